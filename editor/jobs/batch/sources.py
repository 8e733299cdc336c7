"""Finding a job's sources. An atlas with its pages, a sequence, or a model with its maps is one."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from editor.core.errors import FileError, system_cause
from editor.formats.atlases.finding import atlas_pages, atlases_elsewhere, find_atlases
from editor.formats.atlases.table import ATLAS_SUFFIXES
from editor.formats.images.sequences import sequence_key, sequences_in
from editor.formats.images.table import is_image
from editor.formats.job import Job
from editor.formats.models import model_files
from editor.formats.sidecars import SUFFIX, sidecars_of
from editor.jobs.batch.own_outputs import OwnOutputs
from editor.jobs.batch.walk import is_clutter, is_within, names_a_model, walk
from editor.jobs.output.fingerprints import Identity, Located, locate, source_stamp
from editor.jobs.output.ledger import Ledger

Settings = tuple[tuple[str, Any], ...]
"""The items of one file's own settings."""


class SourceFiles(NamedTuple):
    paths: tuple[str, ...]
    """The file to open, then those that it brings with it."""
    mirror: str = ""
    size: int = 0
    stamp: str = ""
    settings: Settings = ()
    error: str = ""
    is_model: bool = False

    @property
    def path(self) -> str:
        return self.paths[0]

    def frames(self, job: Job) -> tuple[str, ...]:
        """Its files, if it is read as a sequence."""
        is_sequence = dict(self.settings).get("sequence", job.options.sequence)
        return tuple(filter(is_image, self.paths)) if is_sequence and not self.is_model else ()

    @property
    def is_group(self) -> bool:
        """Whether it is an atlas, a sequence, or a model with other files."""
        return len(self.paths) > 1 and not self.paths[1].endswith(SUFFIX)


class Found(NamedTuple):
    sources: list[SourceFiles]
    protected: set[Identity]
    """Every file that was found, which no output may replace."""
    notes: list[str]


def find_sources(job: Job, ledger: Ledger) -> Found:
    return _Finder(job, ledger).find()


def default_output(inputs: Sequence[Path]) -> Path:
    """`<folder>_outlined`, beside the first input folder, or the one that holds the first file."""
    first = next((path for path in inputs if os.path.isdir(path)), inputs[0].parent)
    folder = Path(os.path.abspath(first))
    if folder.name and folder != Path.home() and os.access(folder.parent, os.W_OK):
        return folder.with_name(f"{folder.name}_outlined")
    return folder / "outlined"


class _Finder:
    def __init__(self, job: Job, ledger: Ledger) -> None:
        self._job = job
        self._ledger = ledger
        self._protected: set[Identity] = set()
        self._absorbed: set[str] = set()
        self._real: Callable[[str], str] = cache(os.path.realpath)
        self._excluded = {self._place(path) for path in job.exclude} - {None}
        self._settings = {self._place(p): tuple(each.items()) for p, each in job.files.items()}
        self._settings.pop(None, None)
        self._has_sidecars = cache(_has_sidecars)
        self._sequences = cache(sequences_in)
        self._clip_files = [each for name in job.bake.clips for each in model_files(Path(name))]
        self._notes: list[str] = []

    def find(self) -> Found:
        self._absorb(self._job.bake.clips)
        found = [
            each for path, mirror in self._candidates() if (each := self._source(path, mirror))
        ]
        sources = [each for each, key in found if each.is_group or key not in self._absorbed]
        met = {key for _, key in found if key} | self._absorbed | self._excluded
        self._notes += [
            f"{path}: has settings in the job, but is not among its files"
            for path in self._job.files
            if self._place(path) not in met
        ]
        return Found(sources, self._protected, self._notes)

    def _candidates(self) -> Iterator[tuple[str, str | None]]:
        """Each file once, with its mirrored folder, or `None` if it was asked for by name."""
        folders, named = [], {}
        for given in self._job.inputs:
            if os.path.isdir(given):
                folders.append(given)
            elif not is_clutter(given.name):
                atlases = find_atlases(given) if is_image(given) else []
                for path in map(str, self._atlases(str(given), atlases) or [given]):
                    folder, name = os.path.split(path)
                    named[self._real(folder), name] = path
        far: dict[str, str] = {}
        listings = list(walk(folders, self._job.output))
        own = OwnOutputs((each.real, each.names + each.models) for each in listings)
        output = os.path.realpath(self._job.output)
        for path, real, mirror, names, unread, models, error in listings:
            if error:
                yield path, None
            prefix, elsewhere = os.path.join(path, ""), atlases_elsewhere(Path(path))
            names, unread = self._taken(path, names, unread, models)
            outputs = set(own.among(real, [*names, *unread]))
            if (within := _way_down(output, real)) is not None:  # Even if they were edited.
                outputs.update(n for n in names if self._ledger.was_made_in_place(within + n))
            for name in names:
                if name not in outputs:
                    named.pop((real, name), None)
                    yield prefix + name, mirror
                    for atlas in self._atlases(prefix + name, elsewhere(name)):
                        far.setdefault(str(atlas), mirror)
            self._notes += [
                f"{prefix}{name}: passed over, as Rimline does not read this format"
                for name in unread
                if name not in outputs and (real, name) not in named
            ]
        yield from far.items()  # Last, so that one in a walked folder keeps that folder.
        yield from ((path, None) for path in named.values())

    def _taken(
        self, folder: str, names: list[str], unread: list[str], models: list[str]
    ) -> tuple[list[str], list[str]]:
        """Of a folder's files, the job's kind of source, and those that it cannot read."""
        if self._job.sources != "images":
            return (models, []) if self._job.sources == "models" else (models + names, unread)
        if models:
            count = f"{len(models):,} model{'s' * (len(models) > 1)}"
            self._notes.append(f"{folder}: {count} passed over; `rimline render` bakes models")
        return names, unread

    def _atlases(self, page: str, atlases: list[Path]) -> list[Path]:
        """A page stands for its atlases, unless it is to be cut by a grid."""
        if not atlases:
            return []
        settings = dict(self._settings.get(self._place(page), ()))
        return [] if isinstance(settings.get("grid", self._job.options.grid), tuple) else atlases

    def _source(self, path: str, mirror: str | None) -> tuple[SourceFiles, str | None] | None:
        key = None
        try:
            key, status = self._protect(path)
            _check_ordinary(path, status)
            if key in self._absorbed:
                return None
            settings = self._settings.get(key, ())
            is_model = self._job.sources != "images" and names_a_model(path)
            if self._job.sources == "models" and not is_model:
                raise FileError(Path(path), "is not a model that Rimline reads")
            named = mirror is None
            paths = self._model(path) if is_model else self._members(path, settings, named=named)
            statuses = [status] if len(paths) == 1 else self._absorb(paths)
            may_have_sidecars = self._has_sidecars(os.path.dirname(path)) and is_image(path)
            if may_have_sidecars and (sidecars := sidecars_of(paths)):
                paths, statuses = (*paths, *sidecars), [*statuses, *self._absorb(sidecars)]
        except OSError as error:
            source = SourceFiles((path,), mirror or "", error=system_cause(error))
        except FileError as error:
            source = SourceFiles((path,), mirror or "", error=error.cause)
        else:
            if not paths:
                return None
            size = sum(status.st_size for status in statuses)
            stamp = source_stamp(paths, statuses)
            source = SourceFiles(paths, mirror or "", size, stamp, settings, is_model=is_model)
        return None if key in self._excluded else (source, key)

    def _model(self, path: str) -> tuple[str, ...]:
        looks = [variant.look for variant in self._job.variants if variant.look]
        maps = (name for look in looks for name in (look.texture, look.normal_map) if name)
        own = model_files(Path(path))[1:]
        return tuple(dict.fromkeys((path, *map(str, (*own, *self._clip_files, *maps)))))

    def _members(self, path: str, settings: Settings, *, named: bool) -> tuple[str, ...]:
        """The files that opening `path` reads; none for a data file that is no atlas."""
        if path.lower().endswith(ATLAS_SUFFIXES):
            pages = atlas_pages(Path(path))
            return (path, *map(str, pages or ())) if named or pages is not None else ()
        if dict(settings).get("sequence", self._job.options.sequence):
            first = Path(path)
            frames = self._sequences(first.parent).get(sequence_key(first) or (), ())
            return (path, *(str(each) for each in frames if each != first))
        return (path,)

    def _absorb(self, paths: tuple[str, ...]) -> list[os.stat_result]:
        files = []
        for path in paths:
            with suppress(OSError):  # Reading names a missing page.
                files.append(self._protect(path))
        self._absorbed.update(file.place for file in files)
        return [file.status for file in files]

    def _protect(self, path: str) -> Located:
        file = locate(path, self._real)
        self._protected.update(file.identities)
        return file

    def _place(self, path: Path | str) -> str | None:
        try:
            return locate(str(path), self._real).place
        except OSError:
            return None


def _check_ordinary(path: str, status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        os.scandir(path).close()  # Raises whatever kept it from being listed.
    if not stat.S_ISREG(status.st_mode):
        raise FileError(Path(path), "is not an ordinary file")


def _has_sidecars(folder: str) -> bool:
    """One listing spares a look for each image."""
    try:
        return any(name.lower().endswith(SUFFIX) for name in os.listdir(folder or "."))
    except OSError:
        return True


def _way_down(top: str, folder: str) -> str | None:
    if not is_within(folder, top):
        return None
    return os.path.join(folder, "")[len(os.path.join(top, "")) :].replace(os.sep, "/")
