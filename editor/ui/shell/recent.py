"""The Open Recent menu."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from editor.ui.shell.actions import COMMANDS
from editor.ui.shell.hub import Hub
from editor.ui.widgets.text import menu_text

_MOST = 12


class RecentMenu(QMenu):
    def __init__(
        self, parent: QWidget, hub: Hub, open_paths: Callable[[Sequence[Path]], None]
    ) -> None:
        super().__init__(COMMANDS["open_recent"].text, parent)
        self._settings, self._open_paths = hub.settings, open_paths
        self.menuAction().setObjectName("open_recent")
        self.aboutToShow.connect(self._fill)
        hub.opened.connect(self._remember)

    def forget(self, path: Path) -> None:
        self._store([name for name in self._names() if name != str(path)])

    def _remember(self, path: Path) -> None:
        self._store([*dict.fromkeys((str(path), *self._names()))])

    def _fill(self) -> None:
        self.clear()
        for path in map(Path, self._names()):
            text = f"{menu_text(path.name)}\t{menu_text(path.parent.name)}"
            self.addAction(text, partial(self._open_paths, [path]))
        self.addSeparator()
        self.addAction("Clear List", lambda: self._store([])).setEnabled(bool(self._names()))

    def _names(self) -> list[str]:
        stored: list[object] = self._settings.get("recent", [])
        return [name for name in stored if isinstance(name, str)]

    def _store(self, names: list[str]) -> None:
        self._settings.set("recent", names[:_MOST])
