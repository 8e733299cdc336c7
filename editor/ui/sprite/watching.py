"""Notices when other programs save some files."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from editor.ui.shell.worker import Worker

Stamps = dict[Path, tuple[int, int, int] | None]

_QUIET_MS = 120


def stamps_of(paths: Iterable[Path]) -> Stamps:
    """What changes when a file is saved; `None` for a missing one."""
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        except OSError:
            stamps[path] = None
    return stamps


def _look_at(paths: Iterable[Path]) -> tuple[set[str], Stamps]:
    """What to watch, and the files' stamps."""
    # A save by rename puts a new file in the old one's place, which only its folder sees.
    files = [path.resolve() for path in paths]
    places = {*files, *(file.parent for file in files)}
    return {str(place) for place in places if place.exists()}, stamps_of(paths)


class SaveWatcher(QObject):
    saved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: Stamps = {}
        self._seen: Stamps = {}
        self._watcher = QFileSystemWatcher(self)
        self._looker = Worker(self)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._look)
        self._watcher.fileChanged.connect(self._look_soon)
        self._watcher.directoryChanged.connect(self._look_soon)

    def watch(self, stamps: Stamps) -> None:
        """Report once the files differ from `stamps`, which they may do already."""
        self._looker.cancel()
        self._known = self._seen = stamps
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)
        if stamps:
            self._look_soon()
        else:
            self._quiet.stop()

    def _look_soon(self) -> None:
        if not self._quiet.isActive():  # A busy folder must not put the check off for ever.
            self._quiet.start()

    def _look(self) -> None:
        self._looker.submit(partial(_look_at, self._known), self._check)

    def _check(self, found: tuple[set[str], Stamps]) -> None:
        wanted, stamps = found
        new = wanted.difference(self._watcher.files(), self._watcher.directories())
        if new and len(self._watcher.addPaths(list(new))) < len(new):
            self._look_soon()  # A save since the look went unreported.
        before, self._seen = self._seen, stamps
        if self._seen != before:
            self._look_soon()  # It may still be being written.
        elif self._seen != self._known and all(self._seen.values()):
            self._known = self._seen
            self.saved.emit()
