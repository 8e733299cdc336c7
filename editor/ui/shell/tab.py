"""What the window asks of a tab."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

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
