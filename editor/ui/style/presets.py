"""The list of presets that the sprite and mesh tabs share, and its commands."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from editor.core.errors import RimlineError
from editor.formats import presets
from editor.formats.presets import PresetEntry
from editor.ui.shell.hub import Hub
from editor.ui.shell.icons import icon
from editor.ui.shell.worker import Worker
from editor.ui.style.library import (
    Half,
    Item,
    Value,
    half_of,
    held_in,
    merged,
    read_items,
    with_half,
)
from editor.ui.widgets.choices import ComboBox
from editor.ui.widgets.chrome import tool_button
from editor.ui.widgets.dialogs import ask_file, ask_save, ask_text, confirm, show_error
from editor.ui.widgets.text import tooltip

_FILTER = "Presets (*.toml)"


class PresetBar(QWidget):
    chosen = Signal(object)
    """A `Preset`."""
    listed = Signal()
    """`items` changed."""
    matched = Signal()

    def __init__(self, hub: Hub, half: Half, current: Callable[[], Value]) -> None:
        super().__init__()
        self._hub, self._half, self._current = hub, half, current
        self._reader = Worker(self, drop_stale=True)
        self.items: list[Item] = []
        self._base: PresetEntry | None = None
        """The preset that the current value is, or was made from."""
        self.box = ComboBox()
        self.box.setAccessibleName("Preset")
        self.box.setToolTip(tooltip("Presets"))
        self.box.activated.connect(lambda index: self.choose(self.items[index]))
        self.save_button = tool_button("save", "Save as a preset", partial(self._try, self._save))
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 2, 0, 8)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.box, 1)
        self._layout.addSpacing(6)
        self._layout.addWidget(self.save_button)
        self._layout.addWidget(self._menu_button())
        hub.presets_changed.connect(self._reload)
        self.refresh_match()

    def add_button(self, button: QToolButton) -> None:
        self._layout.insertWidget(2, button)

    def choose(self, item: Item) -> None:
        if item.preset:
            self._base = item.entry
            self.chosen.emit(item.preset)
        else:
            show_error(self, item.fault)
        self.refresh_match()

    def refresh_match(self) -> None:
        """Show the preset that equals the current value, if any does."""
        value = self._current()
        equal = [item for item in self.items if half_of(item.preset, self._half) == value]
        base = self._base_item()
        match = base if base in equal else next(iter(equal), None)
        if match:
            self._base = match.entry
        elif value == type(value)():
            self._base = None
            self.box.setPlaceholderText("Default")
        else:
            self.box.setPlaceholderText(f"{base.title} (edited)" if base else "Custom")
        self.box.setCurrentIndex(self.items.index(match) if match else -1)
        self.box.update()
        for action in (self.rename, self.delete):
            action.setEnabled(self._base is not None and not self._base.built_in)
        self.matched.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate and self.items:
            self._reload()  # A preset may have been edited in another program.
        return super().event(event)

    def _menu_button(self) -> QToolButton:
        self.menu = QMenu(self)
        self.rename = self.menu.addAction("Rename…", partial(self._try, self._rename))
        self.delete = self.menu.addAction("Delete…", partial(self._try, self._delete))
        self.menu.addSeparator()
        self.menu.addAction("Import…", partial(self._try, self._import))
        self.menu.addAction("Export…", partial(self._try, self._export))
        self.menu.addSeparator()
        self.menu.addAction("Reset to Defaults", self._reset)
        button = tool_button("more", "Rename, delete, import, export or reset")
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setMenu(self.menu)
        return button

    def _reset(self) -> None:
        self.chosen.emit(with_half(None, type(self._current())()))

    def _reload(self) -> None:
        self._reader.submit(partial(read_items, self._half), self._list)

    def _list(self, items: list[Item]) -> None:
        if items != self.items:
            self.items = items
            self.box.clear()
            for index, item in enumerate(items):
                self.box.addItem(item.title)
                if item.fault:
                    self.box.setItemIcon(index, icon("warning"))
                    self.box.setItemData(index, tooltip(item.fault), Qt.ItemDataRole.ToolTipRole)
            self.listed.emit()
        self.refresh_match()

    def _base_item(self) -> Item | None:
        return next((item for item in self.items if item.entry == self._base), None)

    def _try(self, command: Callable[[], str | None]) -> None:
        """A command returns what it did, or nothing if it was cancelled."""
        try:
            if report := command():
                self._hub.say(report)
                self._hub.presets_changed.emit()
        except RimlineError as error:
            show_error(self, str(error))

    def _save(self) -> str | None:
        is_own = self._base and not self._base.built_in
        entry = self._ask_name("Save Preset", self._base.name if self._base and is_own else "")
        if not entry:
            return None
        held = held_in(entry.path)
        loses = (
            half_of(held, self._half) not in (None, self._current())
            if held
            else entry.path.exists()
        )
        if loses and not self._may_replace(entry):
            return None
        self._base = presets.save_preset(entry.name, with_half(held, self._current()))
        return f"Saved the preset {entry.name}"

    def _rename(self) -> str | None:
        old = self._base
        if not old or not (name := ask_text(self, "Rename Preset", "New name", old.name)):
            return None
        self._base = presets.rename_preset(old.name, name)
        return f"Renamed {old.name} to {self._base.name}"

    def _delete(self) -> str | None:
        if not (entry := self._base):
            return None
        held = held_in(entry.path)
        has_both = half_of(held, "style") and half_of(held, "mesh")
        detail = "It holds both a sprite style and a mesh material." if has_both else ""
        if not confirm(self, f"Delete the preset “{entry.name}”?", "Delete", detail):
            return None
        presets.delete_preset(entry.name)
        self._base = None
        return f"Deleted the preset {entry.name}"

    def _import(self) -> str | None:
        path = ask_file(self, self._hub.settings, "folder.preset", "Import Preset", _FILTER)
        if not path:
            return None
        preset = presets.read_preset(path)
        entry = self._ask_name("Import Preset", path.stem, ask_first=False)
        if not entry:
            return None
        held = held_in(entry.path)
        if entry.path.exists() and held != preset and not self._may_replace(entry):
            return None
        self._base = presets.save_preset(entry.name, merged(held, preset))
        if half_of(preset, self._half):
            self.chosen.emit(preset)
        return f"Imported the preset {entry.name}"

    def _export(self) -> str | None:
        base = self._base_item()
        name = f"{base.entry.name if base else 'preset'}.toml"
        path = ask_save(self, self._hub.settings, "folder.preset", "Export Preset", name, _FILTER)
        if not path:
            return None
        preset = with_half(base.preset if base else None, self._current())
        presets.write_preset(path, with_half(merged(held_in(path), preset), self._current()))
        return f"Exported {path.name}"

    def _ask_name(self, title: str, name: str, ask_first: bool = True) -> PresetEntry | None:
        """Where a preset of the user's naming goes. It asks again until the name will do."""
        prompt = "Name" if ask_first else ""
        while True:
            if prompt and not (name := ask_text(self, title, prompt, name) or ""):
                return None
            try:
                return presets.saved_entry(name)
            except RimlineError as error:
                prompt = str(error)

    def _may_replace(self, entry: PresetEntry) -> bool:
        return confirm(self, f"Replace the preset “{entry.name}”?", "Replace")
