"""The bars above and below the tabs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QMenuBar, QStatusBar, QTabBar

from editor.ui.shell.actions import MENUS
from editor.ui.widgets.chrome import action_button, row
from editor.ui.widgets.text import ElidedLabel, label, tooltip

_MESSAGE_MS = 8000


class Header(QFrame):
    """Menus, tabs and a few buttons on one line, which leaves more height for the art."""

    def __init__(self, tab_bar: QTabBar, buttons: Sequence[QAction]) -> None:
        super().__init__()
        self.setObjectName("header")
        self.menu_bar = QMenuBar(self)
        self.menus = {title: self.menu_bar.addMenu(title) for title in MENUS}
        layout = QGridLayout(self)
        layout.setContentsMargins(4, 0, 8, 0)
        align = Qt.AlignmentFlag
        layout.addWidget(self.menu_bar, 0, 0, align.AlignLeft | align.AlignVCenter)
        layout.addWidget(tab_bar, 0, 1, align.AlignBottom)
        layout.addWidget(row(*map(action_button, buttons)), 0, 2, align.AlignRight)
        layout.setColumnStretch(0, 1)
        layout.setColumnStretch(2, 1)

    def offer(self, actions: Sequence[QAction]) -> None:
        """Fill the menus with these, in the order of the table."""
        named = {action.objectName(): action for action in actions}
        for title, menu in self.menus.items():
            for old in menu.actions():  # PySide's `clear` would delete the tabs' actions.
                menu.removeAction(old)
                if old.isSeparator():
                    old.deleteLater()
            for block in MENUS[title]:
                if found := [named[each.name] for each in block if each.name in named]:
                    if not menu.isEmpty():
                        menu.addSeparator()
                    menu.addActions(found)


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setContentsMargins(8, 0, 8, 0)
        self.message = ElidedLabel()
        self.readout = label(role="muted")
        self.readout.setMinimumWidth(1)  # So that a long name cannot widen the window.
        self.addPermanentWidget(self.message, 1)
        self.addPermanentWidget(self.readout)
        self._fading = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._fading.timeout.connect(self.message.clear)

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setToolTip(tooltip(text))
        self._fading.start()
