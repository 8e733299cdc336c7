"""The parts a tab is laid out with."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionToolButton,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor.ui.shell.settings import Settings
from editor.ui.shell.theme import icon
from editor.ui.widgets.text import menu_text, tooltip

GAP = 6
PANEL_WIDTH = 320
CONTENT_WIDTH = 297
"""A scroll bar takes the right margin's place, so controls hold still when it appears."""
ICON_BESIDE_TEXT = QSize(20, 16)
"""Wider than the icon, which keeps it off the text."""
_UNLIMITED = 1 << 14
_LEAST_SCROLLED = 34
_UNDER_PINNED = 200
"""The room that a panel's sections ask for. They get more only where it is spare."""


def row(*widgets: QWidget, stretch: QWidget | None = None) -> QWidget:
    """The widgets side by side; `stretch` takes the spare room."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(GAP)
    for widget in widgets:
        layout.addWidget(widget, widget is stretch)
    return holder


def column(holder: QWidget, *widgets: QWidget, gap: int = GAP) -> QVBoxLayout:
    """Stack the widgets in `holder`, without margins."""
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


class _ToolButton(QToolButton):
    """Fades when disabled. Qt's own greying hardly changes a light icon on a dark panel."""

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionToolButton()
        self.initStyleOption(option)
        option.state |= QStyle.StateFlag.State_Enabled
        option.palette.setCurrentColorGroup(QPalette.ColorGroup.Active)
        with QStylePainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.35)
            self.style().drawComplexControl(
                QStyle.ComplexControl.CC_ToolButton, option, painter, self
            )


def tool_button(name: str, tip: str, handler: Callable[[], object] | None = None) -> QToolButton:
    """A flat button with the icon `name`."""
    button = _ToolButton()
    button.setIcon(icon(name))
    button.setToolTip(tooltip(tip))
    button.setAccessibleName(tip)
    if handler:
        button.clicked.connect(lambda: handler())
    return button


def action_button(action: QAction, text: bool = False) -> QToolButton:
    button = _ToolButton()
    button.setDefaultAction(action)
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setIconSize(ICON_BESIDE_TEXT)
    return button


def primary_button(action: QAction) -> QPushButton:
    """The one gold button of a tab, which follows `action`."""
    button = QPushButton()
    button.setProperty("role", "primary")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def follow() -> None:
        button.setText(menu_text(action.iconText()))
        button.setToolTip(action.toolTip())
        button.setEnabled(action.isEnabled())

    follow()
    action.changed.connect(follow)
    button.clicked.connect(action.trigger)
    return button


class Toolbar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.setFixedHeight(38)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(8, 0, 8, 0)
        self._layout.setSpacing(3)

    def add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget, 0, Qt.AlignmentFlag.AlignVCenter)

    def add_action(self, action: QAction, text: bool = False) -> QToolButton:
        button = action_button(action, text)
        self.add(button)
        return button

    def add_separator(self) -> None:
        line = QFrame()
        line.setObjectName("separator")
        line.setFixedSize(1, 18)
        self._layout.addSpacing(4)
        self.add(line)
        self._layout.addSpacing(4)

    def add_stretch(self) -> None:
        self._layout.addStretch(1)


class Scroller(QScrollArea):
    """Asks for its content's height, up to `most`. It scrolls where there is less room."""

    def __init__(self, content: QWidget, most: int = _UNLIMITED) -> None:
        super().__init__(widgetResizable=True)
        self._content, self._most = content, most
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.verticalScrollBar().setMinimumHeight(_LEAST_SCROLLED)
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        content = self._content
        wrapped = content.heightForWidth(content.width())
        height = wrapped if wrapped >= 0 else content.sizeHint().height()
        return QSize(0, min(max(height, content.minimumHeight()), self._most))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), _LEAST_SCROLLED))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


class SidePanel(QFrame):
    """A scrolling column of controls, between pinned ones and a footer that stay in view."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("sidePanel")
        self.setFixedWidth(PANEL_WIDTH)
        content, body = QWidget(), QWidget()
        content.setFixedWidth(CONTENT_WIDTH)
        self._content = column(content, gap=0)
        self._content.addStretch(1)
        scroller = Scroller(content, _UNDER_PINNED)
        scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._body = column(body, scroller, gap=0)
        self._body.setContentsMargins(11, 0, 0, 0)
        footer = QFrame()
        footer.setObjectName("footer")
        self.footer = QVBoxLayout(footer)
        self.footer.setContentsMargins(11, 8, 11, 8)
        self.footer.setSpacing(GAP)
        column(self, body, footer, gap=0)

    def pin(self, widget: QWidget) -> None:
        """It takes none of a tall window's spare room."""
        widget.setSizePolicy(widget.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Maximum)
        self._body.insertWidget(self._body.count() - 1, widget)

    def add(self, widget: QWidget) -> None:
        self._content.insertWidget(self._content.count() - 1, widget)


class Section(QFrame):
    """A titled group that folds away. Given `settings`, it stays as the user left it."""

    toggled = Signal(bool)

    def __init__(
        self,
        title: str,
        *widgets: QWidget,
        expanded: bool = True,
        settings: Settings | None = None,
    ) -> None:
        super().__init__()
        self.setObjectName("section")
        self.title = QPushButton(menu_text(title))
        self.title.setObjectName("sectionTitle")
        self.title.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.title.setIconSize(QSize(14, 14))
        self.title.clicked.connect(lambda: self.set_expanded(not self.expanded))
        self._body = QWidget()
        self._layout = column(self._body, *widgets)
        self._layout.setContentsMargins(0, 0, 0, 10)
        self._heading = row(self.title, stretch=self.title)
        column(self, self._heading, self._body, gap=0)
        key = f"section.{title}"
        self.set_expanded(settings.get(key, expanded) if settings else expanded)
        if settings:
            self.toggled.connect(lambda expanded: settings.set(key, expanded))

    @property
    def expanded(self) -> bool:
        return not self._body.isHidden()

    def set_expanded(self, expanded: bool) -> None:
        self.title.setIcon(icon("chevron-down" if expanded else "chevron-right"))
        self._body.setVisible(expanded)
        self.toggled.emit(expanded)

    def add(self, widget: QWidget) -> None:
        self._layout.addWidget(widget)

    def fill_later(self, fill: Callable[[], object]) -> None:
        """Call `fill` on first unfolding, which keeps its widgets out of start-up."""
        if self.expanded:
            fill()
        else:
            self.toggled.connect(lambda _: fill(), Qt.ConnectionType.SingleShotConnection)

    def add_to_heading(self, widget: QWidget) -> None:
        """Put `widget` right of the title, where it shows while folded too."""
        layout = self._heading.layout()
        assert layout
        layout.setSpacing(0)
        layout.addWidget(widget)
