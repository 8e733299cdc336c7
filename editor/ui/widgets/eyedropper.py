"""Joins a colour control, which asks for a colour, to a canvas, which picks one."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal


class Eyedropper(QObject):
    armed_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._receiver: Callable[[str], object] | None = None

    @property
    def armed(self) -> bool:
        return self._receiver is not None

    def arm(self, receiver: Callable[[str], object]) -> None:
        """Send the next picked colour to `receiver`."""
        self.cancel()
        self._receiver = receiver
        self.armed_changed.emit(True)

    def pick(self, color: str) -> None:
        if receiver := self._receiver:
            self.cancel()
            receiver(color)

    def cancel(self) -> None:
        if self.armed:
            self._receiver = None
            self.armed_changed.emit(False)
