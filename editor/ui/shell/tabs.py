"""The stack of tabs. Each is imported and built when it is first needed."""

from importlib import import_module

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from editor.ui.shell.hub import Hub
from editor.ui.shell.icons import icon
from editor.ui.shell.tab import Tab

NAMES = ("sprite", "mesh", "batch")


class Tabs(QStackedWidget):
    changed = Signal()
    """Another tab is showing, or the title, commands or history of one changed."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub = hub
        self.built: dict[str, Tab] = {}
        self.current_name = NAMES[0]
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for name in NAMES:
            self.bar.addTab(icon(name), name.title())
        self.bar.currentChanged.connect(lambda index: self.show_tab(NAMES[index]))

    @property
    def current(self) -> Tab:
        return self.tab(self.current_name)

    def tab(self, name: str) -> Tab:
        if name not in self.built:
            self.built[name] = self._build(name)
        return self.built[name]

    def show_tab(self, name: str) -> None:
        if name == self.current_name:
            return
        try:
            self.setCurrentWidget(self.tab(name))
            self.current_name = name
        finally:  # If the tab cannot be built, the bar goes back.
            self.bar.setCurrentIndex(NAMES.index(self.current_name))
        self.current.setFocus()
        self._hub.show_readout("")
        self.changed.emit()

    def _build(self, name: str) -> Tab:
        module = import_module(f"editor.ui.{name}.tab")
        tab: Tab = getattr(module, f"{name.title()}Tab")(self._hub)
        for child in tab.findChildren(QWidget):
            child.setAcceptDrops(False)  # Or a text field would take a dropped file as its text.
        tab.windowTitleChanged.connect(self.changed)
        tab.commands_changed.connect(self.changed)
        tab.history.changed.connect(self.changed)
        self.addWidget(tab)
        return tab
