"""Working the window without a mouse or a screen: the Tab order, arrow keys and spoken names."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLayout, QScrollArea, QToolButton, QWidget

ARROWS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down
_WAYS = dict(zip(ARROWS, ((-1, 0), (1, 0), (0, -1), (0, 1)), strict=True))


def way_of(event: QKeyEvent) -> QPointF:
    """Where an arrow key points; for any other, nowhere."""
    return QPointF(*_WAYS.get(Qt.Key(event.key()), (0, 0)))


def is_by_keyboard(event: QFocusEvent) -> bool:
    return event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


def is_an_interruption(event: QFocusEvent) -> bool:
    """Whether the focus only leaves for a menu or another window, or comes back from one."""
    reasons = Qt.FocusReason
    others = reasons.ActiveWindowFocusReason, reasons.PopupFocusReason, reasons.MenuBarFocusReason
    return event.reason() in others


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """In the order that they are laid out, whenever they were made."""
    inner = widget.widget() if isinstance(widget, QScrollArea) else None
    if inner:
        yield from tab_stops(inner)
    elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    elif layout := widget.layout():
        yield from _stops_in(layout)


def _stops_in(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield from tab_stops(widget)
        elif inner := item.layout():
            yield from _stops_in(inner)


def order_tab_stops(widget: QWidget) -> None:
    for first, second in pairwise(tab_stops(widget)):
        QWidget.setTabOrder(first, second)


def name_controls(widget: QWidget, name: str) -> None:
    """Give `name` to each part that takes the focus, before any that the part already has."""
    for part in tab_stops(widget):
        if isinstance(part, QAbstractButton) and part.text() and not part.accessibleName():
            part.setAccessibleDescription(name)  # Its text may change, and is read anyway.
        else:
            part.setAccessibleName(": ".join(filter(None, (name, part.accessibleName()))))


def works(event: QKeyEvent, control: QWidget | None) -> bool:
    """Whether the key is one that the control needs, and so no shortcut."""
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return False
    if isinstance(control, QComboBox):  # A letter jumps to the entry that it starts.
        keys = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space
        return event.key() in keys or event.text().isalnum()
    if isinstance(control, QAbstractButton) and event.key() == Qt.Key.Key_Space:
        return True
    return event.key() in getattr(control, "own_keys", ())


class OptionButton(QToolButton):
    """One of a group. Qt's arrow keys would check the next one without clicking it."""

    own_keys = ARROWS

    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        buttons = self.group().buttons()
        step = -1 if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Up) else 1
        other = buttons[(buttons.index(self) + step) % len(buttons)]
        other.setFocus(Qt.FocusReason.TabFocusReason)
        other.click()
