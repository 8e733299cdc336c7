"""Keeps the queue's selection and the Sprite tab on the same file, with the same options."""

from pathlib import Path

from PySide6.QtCore import QObject

from editor.sprite.options import SpriteOptions
from editor.ui.batch.setup import Setup
from editor.ui.batch.view import QueueView
from editor.ui.shell.hub import Hub
from editor.ui.shell.undo import State


class SpriteLink(QObject):
    def __init__(self, hub: Hub, setup: State[Setup], view: QueueView) -> None:
        super().__init__(view)
        self._hub, self._setup, self._view = hub, setup, view
        self._shown: tuple[Path, SpriteOptions] | None = None
        view.file_chosen.connect(self._show)
        view.activated.connect(self.show_in_sprite_tab)
        hub.file_stepped.connect(self._step)
        hub.file_options_changed.connect(self._take_options)
        setup.changed.connect(self._follow_setup)

    def show_in_sprite_tab(self) -> None:
        if items := self._view.queue.items:
            row = max(0, self._view.currentIndex().row())
            self._view.choose(row)
            self._show(Path(items[row].source.path))
        self._hub.tab_requested.emit("sprite")

    def _step(self, by: int) -> None:
        self._view.step(by)
        if items := self._view.queue.items:
            self._hub.say(f"{self._view.currentIndex().row() + 1:,} of {len(items):,} in the batch")

    def _show(self, path: Path) -> None:
        self._shown = path, self._setup.value.options_of(path)
        self._hub.file_selected.emit(*self._shown)

    def _follow_setup(self) -> None:
        if self._shown and not self._setup.dragging and self._setup.value.inputs:
            path, options = self._shown
            if options != self._setup.value.options_of(path):
                self._show(path)

    def _take_options(self, path: Path, options: SpriteOptions) -> None:
        plan, text = self._view.queue.plan, str(path)
        if plan and any(item.source.path == text for item in plan.items):
            self._shown = path, options
            self._setup.set(self._setup.value.with_options({path: options}))
