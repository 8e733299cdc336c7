"""What the window asks of a tab."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from editor.ui.shell.actions import bind
from editor.ui.shell.hub import Hub
from editor.ui.shell.undo import History

if TYPE_CHECKING:
    from editor.formats.presets import Preset


class Tab(QWidget):
    commands_changed = Signal()

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.hub = hub
        self.history = History()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def action(self, name: str, handler: Callable[..., object], text: str | None = None) -> QAction:
        """Offer a command of the actions table while this tab is showing."""
        action = bind(self, name, handler, text)
        self.commands_changed.emit()
        return action

    def event(self, event: QEvent) -> bool:
        """The focused control keeps the keys that work it from the tab's shortcuts."""
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and _works(event, self.focusWidget()):
            event.accept()
            return True
        return super().event(event)

    def set_title(self, text: str) -> None:
        """Name the open document in the window's title."""
        self.setWindowTitle(text)

    def open_paths(self, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def open_default(self) -> None:
        """Called at start-up on the sprite tab, if no path was meant for it."""

    def apply_preset(self, preset: Preset) -> None:
        """Take this tab's half of a dropped preset, unless that is the hub's style."""

    def can_close(self) -> bool:
        """May ask the user, if closing would cut work short."""
        return True

    def shut_down(self) -> None:
        """Stop background work and store settings. Called once, as the window closes."""


def _works(event: QKeyEvent, control: QWidget | None) -> bool:
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    if isinstance(control, QComboBox):  # A letter jumps to the entry that it starts.
        keys = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space
        return event.key() in keys or event.text().isalnum()
    return isinstance(control, QAbstractButton) and event.key() == Qt.Key.Key_Space
