"""What an output folder's record says about the files in it."""

import os
import stat
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from editor.core.errors import Conflict, FileError, blaming, system_cause
from editor.formats.files import when_free
from editor.formats.images.sequences import sequence_name
from editor.formats.images.table import extension, is_image
from editor.formats.outputs import LAYERED, is_shared
from editor.formats.record import RECORD_NAME, RecordEntry, Written, decode_exports
from editor.jobs.output.fingerprints import (
    Identity,
    Request,
    digest_of,
    digest_of_files,
    locate,
    output_stamp,
)
from editor.jobs.output.names import folded
from editor.jobs.output.staging import STAGING_NAME

_INSIDE = "."
"""Starts the id of a source that lies in the output folder itself."""
_REWRITTEN = (".meta", ".import")
"""Unity or Godot rewrites each of these as it imports it, which is nobody's edit."""


class Ledger:
    def __init__(self, folder: Path) -> None:
        if os.path.isfile(folder):
            raise FileError(folder, "is a file, not a folder")
        self.folder = folder
        self.record = folder / RECORD_NAME
        self._exports: list[RecordEntry] = []
        self._prefix = os.path.join(folder, "")
        self._real_folder: Callable[[str], str] = cache(os.path.realpath)
        self._routes: dict[str, str] = {}
        self._by_name: dict[str, tuple[tuple[RecordEntry, Written], ...]] = {}
        self._by_source: dict[str, list[RecordEntry]] = defaultdict(list)
        self._heirs: dict[str, str] = {}
        self._stamp = self._record_stamp()
        if self._stamp:
            read = partial(self.record.open, encoding="utf-8-sig", errors="replace")
            with blaming(self.record), when_free(self.record, read) as lines:
                self._remember(decode_exports(lines))

    def is_stale(self) -> bool:
        """Whether another export has written here since the record was read."""
        return self._stamp != self._record_stamp()

    def has_leftovers(self) -> bool:
        return os.path.exists(self._prefix + STAGING_NAME)

    def path_of(self, name: str) -> str:
        return self._prefix + name

    def source_id(self, path: str, frames: Sequence[str] = ()) -> str:
        """Follows the route from here to `path`, so it holds when both are moved together.

        Given its `frames`, it is a sequence's, which takes over the outputs of each of them.
        """
        parent, name = os.path.split(path)
        if (route := self._routes.get(parent)) is None:
            route = _route(self._real_folder(self._prefix), self._real_folder(parent))
            self._routes[parent] = route
        source = id_of_route(route + (sequence_name(name) if frames else name))
        for frame in frames:
            self._heirs[self.source_id(frame)] = source
        return source

    def was_made_in_place(self, name: str) -> bool:
        """Whether `name` is the output of a source that shares this folder."""
        return any(export.source.startswith(_INSIDE) for export, _ in self._history(name))

    def last_source(self, name: str) -> str | None:
        history = self._history(name)
        return history[0][0].source if history else None

    def current(
        self, names: Iterable[str], source: str, settings: str, stamp: str, paths: Sequence[str]
    ) -> tuple[str, ...]:
        """The files of an untouched export, under one of `names`, of these sources and settings."""
        for export in (export for name in names for export, _ in self._history(name)):
            if (export.source, export.settings) == (source, settings):
                with suppress(OSError, ValueError):
                    # On Windows, an edit may keep all that a stamp can see.
                    is_stamped = stamp and stamp == export.stamp and sys.platform != "win32"
                    same = is_stamped or digest_of_files(paths) == export.digest
                    if same and all(map(self._serves, export.files)):
                        return tuple(file.name for file in export.files)
        return ()

    def check(
        self, name: str, source: str, protected: Set[Identity], *, quick: bool = False
    ) -> bool:
        """Whether `name` exists. Raises `Conflict` if replacing it takes the user's consent.

        `quick` trusts a file's size and time, which is enough for a plan but not for replacing it.
        """
        try:
            file = locate(self._prefix + name, self._real_folder)
        except FileNotFoundError:
            return False
        except OSError as error:
            raise FileError(self.folder / name, system_cause(error)) from error
        if not protected.isdisjoint(file.identities):
            raise FileError(self.folder / name, "is a source, and sources are never written to")
        if not stat.S_ISREG(file.status.st_mode):
            raise FileError(self.folder / name, "is in the way, and is not a file")
        if is_shared(name):
            return True
        if objection := self._objection(name, source, output_stamp(file.status) if quick else ""):
            raise Conflict(self.folder / name, objection)
        return True

    def maker(self, name: str) -> str | None:
        """The source whose untouched output `name` is."""
        with suppress(OSError, FileError):
            if self._history(name):
                return self._maker(name, output_stamp(os.stat(self._prefix + name)))
        return None

    def keeps(self, file: Written) -> bool:
        """Whether a shared file stays as it is. Only another release's, unedited, is replaced."""
        if not (is_shared(file.name) and os.path.exists(self._prefix + file.name)):
            return False
        return self.maker(file.name) is None or self._is_intact(file)

    def outdated_by(self, new: RecordEntry) -> Iterator[str]:
        """The files that `new` no longer makes, and those that describe a picture it changes.

        A scale that is no longer asked for stays, as long as it matches the others.
        """
        if not (olds := self._by_source.get(new.source)):
            return
        made = {folded(file.name): file.digest for file in new.files}
        request = Request.parse(new.request)

        def own(old: RecordEntry) -> Iterator[Written]:
            latest = (file for file in old.files if self._history(file.name)[0][0] is old)
            return (file for file in latest if not is_shared(file.name))

        changed = [
            any(made.get(folded(f.name), f.digest) != f.digest for f in own(o)) for o in olds
        ]
        for old, is_changed in zip(olds, changed, strict=True):
            earlier = Request.parse(old.request)
            was_with_it = request.scale in earlier.scales
            is_dropped = any(changed) and was_with_it and earlier.scale not in request.scales
            is_gone = (
                request.id
                and request.id == earlier.id
                and (is_dropped or earlier.scale == request.scale)
            )
            for name, _, _ in own(old):
                if folded(name) not in made and (is_gone or (is_changed and not is_image(name))):
                    yield name

    def is_bloated(self) -> bool:
        """Whether half of the record is about files that have been replaced since."""
        return sum(map(len, self._by_name.values())) >= 2 * len(self._by_name) > 0

    def worth_keeping(self) -> list[RecordEntry]:
        """Each name's last export, and any earlier one whose file a kill left in place."""
        return [
            export
            for export in self._exports
            if any(self._history(f.name)[0][0] is export or self._is_there(f) for f in export.files)
        ]

    def _objection(self, name: str, source: str, stamp: str) -> str:
        if not self._history(name):
            return "already exists, and Rimline did not write it"
        if (maker := self._maker(name, stamp)) is None:
            kept = "; replacing it keeps only the clean-up in its Rimline group"
            return "was edited since it was exported" + kept * (extension(name) in LAYERED)
        return (
            "" if source in (maker, self._heirs.get(maker)) else "is the output of another source"
        )

    def _maker(self, name: str, stamp: str) -> str | None:
        history = self._history(name)
        for export, file in history:
            if file.stamp == stamp or name.endswith(_REWRITTEN):
                return export.source
        with blaming(self.folder / name):
            digest = digest_of_files([self._prefix + name])
        return next((export.source for export, file in history if file.digest == digest), None)

    def _serves(self, file: Written) -> bool:
        if is_shared(file.name):
            return os.path.isfile(self._prefix + file.name)
        return self._is_intact(file)

    def _is_intact(self, file: Written) -> bool:
        if file.name.endswith(_REWRITTEN):
            return os.path.isfile(self._prefix + file.name)
        return self._is_there(file) or digest_of_files([self._prefix + file.name]) == file.digest

    def _is_there(self, file: Written) -> bool:
        try:
            return output_stamp(os.stat(self._prefix + file.name)) == file.stamp
        except (OSError, ValueError):
            return False

    def _history(self, name: str) -> tuple[tuple[RecordEntry, Written], ...]:
        """The exports that wrote `name`, newest first."""
        return self._by_name.get(folded(name), ())

    def _remember(self, exports: Iterable[RecordEntry]) -> None:
        for export in exports:
            self._exports.append(export)
            self._by_source[export.source].append(export)
            for file in export.files:
                earlier = self._history(file.name)
                if is_shared(file.name):  # Every source of a batch lists it.
                    earlier = tuple(each for each in earlier if each[1].digest != file.digest)
                self._by_name[folded(file.name)] = ((export, file), *earlier)

    def _record_stamp(self) -> str:
        try:
            status = self.record.stat()
        except OSError:
            return ""
        return output_stamp(status) if status.st_size else ""


def id_of_route(route: str) -> str:
    """Stands for the source at `route`, which starts with `./` or `../`, from the output folder."""
    inside = _INSIDE if route.startswith("./") else ""
    return inside + digest_of(route.encode(errors="surrogatepass"))


def _route(start: str, end: str) -> str:
    try:
        route = os.path.relpath(end, start).replace(os.sep, "/")
    except ValueError:  # Another drive.
        return end + "/"
    if route == ".":
        return "./"
    return f"{route}/" if route.split("/")[0] == ".." else f"./{route}/"
