"""Notices when other programs save some files."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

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


class SaveWatcher(QObject):
    saved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: Stamps = {}
        self._seen: Stamps = {}
        self._watcher = QFileSystemWatcher(self)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._check)
        self._watcher.fileChanged.connect(self._look_soon)
        self._watcher.directoryChanged.connect(self._look_soon)

    def watch(self, stamps: Stamps) -> None:
        """Report once the files differ from `stamps`, which they may do already."""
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

    def _check(self) -> None:
        # A save by rename puts a new file in the old one's place, which only its folder sees.
        files = [path.resolve() for path in self._known]
        wanted = {str(path) for path in (*files, *(file.parent for file in files)) if path.exists()}
        if new := wanted.difference(self._watcher.files(), self._watcher.directories()):
            self._watcher.addPaths(list(new))
        before, self._seen = self._seen, stamps_of(self._known)
        if self._seen != before:
            self._look_soon()  # It may still be being written.
        elif self._seen != self._known and all(self._seen.values()):
            self._known = self._seen
            self.saved.emit()
