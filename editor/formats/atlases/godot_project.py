"""A Godot project on disk: `res://` is the folder that holds `project.godot`."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic

from editor.core.errors import RimlineError
from editor.formats.atlases.finding import atlas_pages, is_file

_PROJECT = "project.godot"
_SCHEME = "res://"
_FRESH_SECONDS = 2

_indexes: dict[Path, tuple[float, dict[str, dict[str, list[Path]]]]] = {}
"""For each project, when to look again, and its resources by their images' folders and names."""


def project_root(folder: Path) -> Path | None:
    folder = _normal(folder)
    return next((up for up in (folder, *folder.parents) if is_file(up / _PROJECT)), None)


def resource_path(folder: Path | None, name: str) -> str:
    """How a resource in `folder` names a file beside it. A relative path holds in any project."""
    if folder and (root := project_root(folder)):
        return _SCHEME + (_normal(folder) / name).relative_to(root).as_posix()
    return name


def referred_files(resource: Path, paths: Sequence[str]) -> list[Path] | None:
    """What the paths in `resource` stand for, if they all stay in its project."""
    if not (root := project_root(resource.parent)):
        return None
    files = [
        _normal(root / path[len(_SCHEME) :] if path.startswith(_SCHEME) else resource.parent / path)
        for path in paths
    ]
    return files if all(file.is_relative_to(root) for file in files) else None


def resources_for(folder: Path) -> Mapping[str, Sequence[Path]]:
    """By the folded name of each image in `folder`, the resources in its project that slice it.

    Nothing cheap tells that a project has changed. So what was found serves for a moment, or for
    much longer than it took to find, and a batch walks the project once and not for each image.
    """
    if not (root := _recent_root(folder.absolute(), monotonic() // _FRESH_SECONDS)):
        return {}
    until, index = _indexes.get(root, (0, {}))
    if (start := monotonic()) >= until:
        index = defaultdict(lambda: defaultdict(list))
        for resource in _resources(root):
            with suppress(RimlineError):
                for page in set(map(_key, atlas_pages(resource) or ())):
                    index[str(page.parent)][page.name].append(resource)
        _indexes[root] = monotonic() + _FRESH_SECONDS + 10 * (monotonic() - start), index
    return index.get(str(_key(folder)), {})


@lru_cache(maxsize=16)
def _recent_root(folder: Path, moment: float) -> Path | None:
    return project_root(folder)


def _resources(root: Path) -> Iterator[Path]:
    """Those that Godot itself sees."""
    for folder, folders, names in os.walk(root):
        if ".gdignore" in names or (_PROJECT in names and folder != str(root)):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(folder, name) for name in sorted(names) if name.lower().endswith(".tres"))
        yield from filter(is_file, paths)


def _key(path: Path) -> Path:
    return Path(str(_normal(path)).casefold())


def _normal(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100  Godot does not follow links to the top.
