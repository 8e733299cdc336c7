"""Saving, renaming, deleting, importing and exporting presets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from editor.core.errors import RimlineError
from editor.formats import presets
from editor.formats.presets import Preset, PresetEntry
from editor.ui.shell.hub import Hub
from editor.ui.shell.worker import Worker
from editor.ui.style.library import Half, Value, half_of, held_in, merged, with_half
from editor.ui.widgets.dialogs import ask_file, ask_save, ask_text, confirm, show_error

_FILTER = "Presets (*.toml)"
_FOLDER = "folder.preset"


class PresetCommands(QObject):
    imported = Signal(object)
    """A `Preset` that has this half."""

    def __init__(self, bar: QWidget, hub: Hub, half: Half, current: Callable[[], Value]) -> None:
        super().__init__(bar)
        self._bar, self._hub, self._half, self._current = bar, hub, half, current
        self._files = Worker(self, keep_all=True)
        self.base: PresetEntry | None = None
        """The preset that the current value is, or was made from."""

    def save(self) -> None:
        self._try(self._save)

    def rename(self) -> None:
        self._try(self._rename)

    def delete(self) -> None:
        self._try(self._delete)

    def import_file(self) -> None:
        if path := ask_file(self._bar, self._hub.settings, _FOLDER, "Import Preset", _FILTER):
            self._files.submit(
                partial(presets.read_preset, path),
                lambda preset: self._try(partial(self._import, path.stem, preset)),
                self._refuse,
            )

    def export_file(self) -> None:
        name = f"{self.base.name if self.base else 'preset'}.toml"
        if path := ask_save(self._bar, self._hub.settings, _FOLDER, "Export Preset", name, _FILTER):
            work = partial(_export, path, self.base, self._current())
            self._files.submit(work, lambda _: self._report(f"Exported {path.name}"), self._refuse)

    def _try(self, command: Callable[[], str | None]) -> None:
        """A command returns what it did, or nothing if it was cancelled."""
        try:
            if report := command():
                self._report(report)
        except RimlineError as error:
            self._refuse(error)

    def _report(self, done: str) -> None:
        self._hub.say(done)
        self._hub.presets_changed.emit()

    def _refuse(self, error: RimlineError) -> None:
        show_error(self._bar, str(error))

    def _save(self) -> str | None:
        is_own = self.base and not self.base.built_in
        entry = self._ask_name("Save Preset", self.base.name if self.base and is_own else "")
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
        self.base = presets.save_preset(entry.name, with_half(held, self._current()))
        return f"Saved the preset {entry.name}"

    def _rename(self) -> str | None:
        old = self.base
        if not old or not (name := ask_text(self._bar, "Rename Preset", "New name", old.name)):
            return None
        self.base = presets.rename_preset(old.name, name)
        return f"Renamed {old.name} to {self.base.name}"

    def _delete(self) -> str | None:
        if not (entry := self.base):
            return None
        held = held_in(entry.path)
        has_both = half_of(held, "style") and half_of(held, "mesh")
        detail = "It holds both a sprite style and a mesh material." if has_both else ""
        if not confirm(self._bar, f"Delete the preset “{entry.name}”?", "Delete", detail):
            return None
        presets.delete_preset(entry.name)
        self.base = None
        return f"Deleted the preset {entry.name}"

    def _import(self, name: str, preset: Preset) -> str | None:
        entry = self._ask_name("Import Preset", name, ask_first=False)
        if not entry:
            return None
        held = held_in(entry.path)
        if entry.path.exists() and held != preset and not self._may_replace(entry):
            return None
        self.base = presets.save_preset(entry.name, merged(held, preset))
        if half_of(preset, self._half):
            self.imported.emit(preset)
        return f"Imported the preset {entry.name}"

    def _ask_name(self, title: str, name: str, ask_first: bool = True) -> PresetEntry | None:
        """Where a preset of the user's naming goes. It asks again until the name will do."""
        prompt = "Name" if ask_first else ""
        while True:
            if prompt and not (name := ask_text(self._bar, title, prompt, name) or ""):
                return None
            try:
                return presets.saved_entry(name)
            except RimlineError as error:
                prompt = str(error)

    def _may_replace(self, entry: PresetEntry) -> bool:
        return confirm(self._bar, f"Replace the preset “{entry.name}”?", "Replace")


def _export(path: Path, base: PresetEntry | None, value: Value) -> None:
    """The other half comes from `base`, or else from the file that is replaced."""
    preset = with_half(held_in(base.path) if base else None, value)
    presets.write_preset(path, with_half(merged(held_in(path), preset), value))
