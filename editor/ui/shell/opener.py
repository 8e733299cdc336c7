"""Takes in whatever is opened, dropped or pasted, and hands it to its tab."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMenu

from editor.core.errors import RimlineError
from editor.strokes.style import Style
from editor.ui.shell.hub import Hub
from editor.ui.shell.tabs import Tabs
from editor.ui.shell.worker import Worker
from editor.ui.widgets.dialogs import ask_folder, ask_open, message_box
from editor.ui.widgets.text import menu_text

_MOST_RECENT = 12


class Opener(QObject):
    """Imports the formats on first use: opening the sample needs few of them."""

    def __init__(self, hub: Hub, tabs: Tabs) -> None:
        super().__init__(tabs)
        self._hub, self._tabs = hub, tabs
        self._decoder = Worker(self, drop_stale=True)
        self._gathered: list[Path] = []
        self._gathering = QTimer(self, singleShot=True, interval=100)
        self._gathering.timeout.connect(self._open_gathered)
        hub.opened.connect(self._remember)

    def open_paths(self, paths: Sequence[Path]) -> set[str]:
        """Returns the names of the tabs that were given something."""
        from editor.ui.shell.routing import route

        routes = route([path.absolute() for path in paths])
        for path in routes.presets:
            self._apply_preset(path)
        for name, group in routes.tabs.items():
            self._tabs.show_tab(name)
            self._tabs.tab(name).open_paths(group)
            if len(group) == 1 and not os.path.exists(group[0]):  # noqa: PTH110
                self._remember(group[0])  # A missing file drops out of the list.
        return set(routes.tabs)

    def open_soon(self, path: Path) -> None:
        """macOS sends a selection file by file, and it should be routed as a whole."""
        self._gathered.append(path)
        self._gathering.start()

    def ask_for_files(self) -> None:
        from editor.ui.shell.routing import open_filter

        settings = self._hub.settings
        self.open_paths(ask_open(self._tabs, settings, "folder.open", "Open", open_filter()))

    def ask_for_folder(self) -> None:
        if folder := ask_folder(self._tabs, self._hub.settings, "folder.open", "Open Folder"):
            self.open_paths([folder])

    def paste(self) -> None:
        if not self.take(QApplication.clipboard().mimeData()):
            self._hub.say("The clipboard holds no picture or file")

    def take(self, data: QMimeData | None) -> bool:
        """Open dropped or pasted data, once the program that offers it has been let go."""
        from editor.ui.shell.transfer import paths_in, picture_in

        if data is None:
            return False
        if paths := paths_in(data):
            QTimer.singleShot(0, self, lambda: self.open_paths(paths))
        elif decode := picture_in(data):
            self._decoder.submit(decode, lambda made: self._hub.sprite_sent.emit(made, "pasted"))
        else:
            return False
        return True

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in map(Path, self._recent()):
            text = f"{menu_text(path.name)}\t{menu_text(path.parent.name)}"
            menu.addAction(text, partial(self.open_paths, [path]))
        menu.addSeparator()
        clear = menu.addAction("Clear List", lambda: self._hub.settings.set("recent", []))
        clear.setEnabled(bool(self._recent()))

    def _recent(self) -> list[str]:
        stored: list[object] = self._hub.settings.get("recent", [])
        return [name for name in stored if isinstance(name, str)]

    def _remember(self, path: Path) -> None:
        others = [name for name in self._recent() if name != str(path)]
        newest = [str(path)] if os.path.exists(path) else []  # noqa: PTH110 (this never raises)
        self._hub.settings.set("recent", (newest + others)[:_MOST_RECENT])

    def _open_gathered(self) -> None:
        paths, self._gathered = self._gathered, []
        self.open_paths(paths)

    def _apply_preset(self, path: Path) -> None:
        from editor.formats.presets import read_preset

        try:
            preset = read_preset(path)
        except RimlineError as error:
            message_box(self._tabs, "error", str(error)).open()
            return
        if preset.mesh:
            self._tabs.tab("mesh").apply_preset(preset)
        if preset.mesh and preset.style in (Style(), Style(strokes=())):  # Nothing on sprites.
            self._tabs.show_tab("mesh")
        else:
            self._hub.style.set(preset.style)
            if not preset.mesh and self._tabs.current_name == "mesh":
                self._tabs.show_tab("sprite")
        self._hub.say(f"Applied the preset {path.stem}")
