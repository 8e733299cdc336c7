"""Telling an atlas's metadata from other files, and matching it with its pages."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from time import monotonic

from editor.core.errors import RimlineError, blaming
from editor.formats.atlases.metadata import Metadata, NotAnAtlasError
from editor.formats.atlases.table import (
    ATLAS_SUFFIXES,
    FORMS,
    UNREAD_SUFFIXES,
    form_of,
    imported,
    is_unread_form,
    parse_metadata,
    split_name,
)
from editor.formats.images.reading import measure

MAX_METADATA_BYTES = 32_000_000
NORMAL_MAP_ENDINGS = ("_n", "_normal")

_SIDECARS = tuple(form.suffix for form in FORMS if form.sidecar)
_IN_NAME = r"[^\"'<>/\\=:\x00-\x1f]"
_IMAGE_NAME = re.compile(rf"(?<!{_IN_NAME}){_IN_NAME}*\.(?:png|webp|jpe?g|tga|bmp|gif)")
_CROWDED = 500


def read_metadata(path: Path) -> bytes:
    with path.open("rb") as file:
        if (size := os.fstat(file.fileno()).st_size) > MAX_METADATA_BYTES:
            limit = MAX_METADATA_BYTES // 1_000_000
            raise NotAnAtlasError(f"over the limit of {limit} MB for an atlas's metadata")
        return file.read(size)


def atlas_pages(path: Path) -> tuple[Path, ...] | None:
    """The pages that a metadata file names, then their normal maps; `None` for any other file."""
    if not split_name(path.name)[1]:
        return None
    with blaming(path), suppress(NotAnAtlasError):
        if form_of(path, data := read_metadata(path)):
            pages = page_paths(metadata := parse_metadata(path, data))
            return *pages, *normal_maps(metadata, pages).values()
    return None


def page_paths(metadata: Metadata) -> tuple[Path, ...]:
    """Where the pages are, or should be. A name leads only into the metadata's folder or below."""
    if own := metadata.own_pages():
        return tuple(own)
    path = metadata.path
    pages = [_locate(path.parent, name) for name in metadata.images]
    if len(pages) == 1 and not is_file(pages[0]):
        # Renaming an atlas's two files leaves the old name in the metadata.
        namesake = _locate(path.parent, split_name(path.name)[0] + (pages[0].suffix or ".png"))
        if is_file(namesake) or not metadata.images[0]:
            return (namesake,)
    return tuple(pages)


def normal_maps(metadata: Metadata, pages: tuple[Path, ...]) -> dict[int, Path]:
    """By page: the one that the file names, or else a `hero_n.png` of the size of `hero.png`."""
    maps = {}
    for index, page in enumerate(() if metadata.own_pages() else pages):
        if name := metadata.normal_maps.get(index):
            maps[index] = _locate(metadata.path.parent, name)
            continue
        folder = _folder(page.parent)
        for stem in (page.stem + ending for ending in NORMAL_MAP_ENDINGS):
            path = folder.find(stem + page.suffix)
            if path and path not in pages and not folder.namesakes(stem):
                with suppress(RimlineError):
                    if measure(path) == measure(page):
                        maps[index] = page.with_name(path.name)
    return maps


def find_atlases(image: Path) -> list[Path]:
    """Every metadata file that has `image` as a page, its namesake first."""
    folder = _folder(image.parent)
    names = dict.fromkeys([*folder.namesakes(image.stem), *folder.atlases_of(image.name)])
    paths = [*map(image.with_name, names), *atlases_elsewhere(image.parent)(image.name)]
    return [path for path in dict.fromkeys(paths) if _has_page(path, image)]


def find_atlas(image: Path) -> Path | None:
    return next(iter(find_atlases(image)), None)


def atlases_elsewhere(folder: Path) -> Callable[[str], list[Path]]:
    """From the name of an image in `folder` to the metadata in other folders that cuts it up."""
    indexes = [imported(form.elsewhere)(folder) for form in FORMS if form.elsewhere]
    return lambda name: [path for index in indexes for path in index.get(name.casefold(), ())]


def page_sharers(metadata: Path, page: Path) -> list[str]:
    """The names of the other metadata files that have a page of this name."""
    beside = _folder(metadata.parent).atlases_of(page.name)
    names = [*beside, *(path.name for path in atlases_elsewhere(page.parent)(page.name))]
    return [
        name
        for name in names
        if name != metadata.name
        and (not name.lower().endswith(_SIDECARS) or _has_page(metadata.with_name(name), page))
    ]


def find_unread_metadata(image: Path | str) -> Path | None:
    """A file beside `image` that cuts it into frames, but is damaged or of an unknown form."""
    folder, name = os.path.split(image)
    found = _folder(folder).unread_of(name)
    return Path(folder, found) if found else None


def _has_page(path: Path, image: Path) -> bool:
    """By real path, as some drives give all files one ID. IDs only tell if letter case counts."""
    real = os.path.realpath(image)
    with suppress(RimlineError, OSError):
        for page in map(os.path.realpath, (is_file(path) and atlas_pages(path)) or ()):
            if real == page or (real.casefold() == page.casefold() and image.samefile(page)):
                return True
    return False


class _Folder:
    """One listing, and one reading of its metadata, so that asking about every image is linear."""

    def __init__(self, path: Path) -> None:
        self._path, self._changed, self._listed = path, _change_time(path), monotonic()
        self._names: list[str] = []
        with suppress(OSError):
            self._names = sorted(os.listdir(path))  # noqa: PTH208  Paths take ten times as long.
        self._folded = {name.casefold(): name for name in self._names}
        self._cost = monotonic() - self._listed

    def is_current(self) -> bool:
        """Exports into a crowded folder change it all the time, so it is not read for each."""
        is_recent = len(self._names) > _CROWDED and monotonic() - self._listed < 10 * self._cost
        return is_recent or self._changed == _change_time(self._path)

    def find(self, name: str) -> Path | None:
        found = self._folded.get(name.casefold())
        return self._path / found if found else None

    def namesakes(self, stem: str) -> list[str]:
        names = (self._folded.get(stem.casefold() + suffix) for suffix in ATLAS_SUFFIXES)
        return list(filter(None, names))

    def atlases_of(self, image: str) -> list[str]:
        return self._index[0].get(image.casefold(), [])

    def unread_of(self, image: str) -> str | None:
        return self._index[1].get(image.casefold())

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], dict[str, str]]:
        """By an image's name: the metadata that is read, and that which is not."""
        atlases, unread, start = defaultdict[str, list[str]](list), {}, monotonic()
        for name in self._names:
            if (folded := name.casefold()).endswith(_SIDECARS):
                atlases[folded.rpartition(".")[0]].append(name)
            elif folded.endswith((*ATLAS_SUFFIXES, *UNREAD_SUFFIXES)) and name[0] != ".":
                pages, is_read = _images_cut_by(self._path / name)
                for page in {page.casefold() for page in pages}:
                    if is_read:
                        atlases[page].append(name)
                    else:
                        unread[page] = name
        self._cost += monotonic() - start
        return atlases, unread


def _images_cut_by(path: Path) -> tuple[list[str], bool]:
    """Their names, and whether Rimline can read how."""
    if not is_file(path):
        return [], False
    is_damaged = False
    try:
        if (pages := atlas_pages(path)) is not None:
            return [page.name for page in pages], True
    except RimlineError:
        is_damaged = True
    with suppress(RimlineError, OSError):
        if is_unread_form(path, data := read_metadata(path)) or is_damaged:
            text = data.replace(b"\0", b"").decode(errors="replace").casefold()
            named = [name.strip() for name in _IMAGE_NAME.findall(text)]
            return [*named, f"{split_name(path.name)[0] if is_damaged else path.stem}.png"], False
    return [], False


def _folder(path: Path | str) -> _Folder:
    path, kept = _kept_folder(path if os.path.isabs(path) else Path(path).absolute())  # noqa: PTH117
    if not (kept and kept[0].is_current()):
        kept[:] = [_Folder(path)]
    return kept[0]


@lru_cache(maxsize=16)
def _kept_folder(path: Path | str) -> tuple[Path, list[_Folder]]:
    return Path(path), []


def _change_time(folder: Path) -> int:
    try:
        return folder.stat().st_mtime_ns
    except OSError:
        return 0


def _locate(folder: Path, name: str) -> Path:
    """A path from its author's machine, or an address, gives only its last part."""
    parts = [part for part in re.split(r"[\\/]", name.strip()) if part != "."] or [""]
    plain = all(part.strip(". ") and ":" not in part for part in parts)
    if plain and is_file(below := folder.joinpath(*parts)):
        return below
    last = re.sub(r'[\x00-\x1f:*"<>|]', "_", parts[-1].partition("?")[0]).rstrip(". ") or "_"
    found = _folder(folder).find(last)
    return folder / (found.name if found else last)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  Path.is_file raises for a name that is too long.
