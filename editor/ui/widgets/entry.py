"""The line edit behind every typed value."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QToolTip

from editor.ui.widgets.text import tooltip

_Key = Qt.Key
_Standard = QKeySequence.StandardKey
_UNDO_KEYS = (_Standard.Undo, _Standard.Redo)
_CLIPBOARD_KEYS = (_Standard.SelectAll, _Standard.Cut, _Standard.Copy, _Standard.Paste)


class Entry(QLineEdit):
    """Commits on Enter, on leaving, and before a shortcut acts. Escape takes the typing back."""

    committed = Signal(str)
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""

    def display(self, text: str) -> None:
        self._shown = text
        self.setText(text)
        self.setCursorPosition(0)

    def refuse(self, reason: str) -> None:
        self.display(self._shown)
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tooltip(reason), self)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return super().event(event)
        if self._is_for_the_window(event):
            self._commit()
        elif event.key() in (_Key.Key_Up, _Key.Key_Down, _Key.Key_Escape):
            event.accept()
        else:
            super().event(event)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == _Key.Key_Escape:
            event.setAccepted(self.isModified())  # With nothing to take back, a dialog closes.
            self.display(self._shown)
            self.clearFocus()
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter):
            self._commit()
            self.clearFocus()
            event.ignore()  # A dialog's default button comes next.
        elif event.key() in (_Key.Key_Up, _Key.Key_Down):
            self._commit()
            times = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.stepped.emit(times if event.key() == _Key.Key_Up else -times)
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self._select_untouched)  # After the click placed the cursor.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._commit()
        super().focusOutEvent(event)

    def _is_for_the_window(self, event: QKeyEvent) -> bool:
        """Any Ctrl key but those for editing; Qt's own field would keep Ctrl+E and Ctrl+B."""
        held = event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        editing = _CLIPBOARD_KEYS + (_UNDO_KEYS if self.isModified() else ())
        is_character = event.key() < _Key.Key_Escape
        is_command = is_character and held == Qt.KeyboardModifier.ControlModifier
        return is_command and not any(map(event.matches, editing))

    def _select_untouched(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit(self.text().strip())
