"""What every control has in common."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame


class Control(QFrame):
    """Edits one value. `edited(value, final)` is for the user's changes only.

    `final` is false during a drag, which always ends with a final one.
    """

    edited = Signal(object, bool)

    def __init__(self) -> None:
        super().__init__()
        self.value: Any = None

    def set_value(self, value: Any) -> None:
        if value != self.value or value is None:
            self.value = value
            self._display()

    def _edit(self, value: Any, final: bool = True) -> None:
        if final or value != self.value:
            self.value = value
            self._display()
            self.edited.emit(value, final)

    def _display(self) -> None:
        raise NotImplementedError
