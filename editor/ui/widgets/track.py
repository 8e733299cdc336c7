"""The draggable surface under sliders, colour bars and the histogram."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from editor.ui.shell import theme

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Track(QWidget):
    """Reports places from 0 to 1, x to the right and y upwards. Paints a plain slider."""

    dragged = Signal(float, float)
    released = Signal()
    stepped = Signal(int, int)

    INSET = 7

    def __init__(self, height: int = 26) -> None:
        super().__init__()
        self.place = 0.0
        self.origin = 0.0
        """Where the filled part starts."""
        self._pressed = False
        self.setFixedHeight(height)
        self.setMinimumWidth(48)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def point_at(self, x: float, y: float = 0.5) -> QPointF:
        area = self._area()
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    def move_to(self, place: float) -> None:
        self.place = place
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            area, point = self._area(), event.position()
            x = (point.x() - area.left()) / area.width()
            y = (area.bottom() - point.y()) / max(area.height(), 1)
            self.dragged.emit(min(max(x, 0), 1), min(max(y, 0), 1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()  # No release would come, and the drag would never end.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_go()  # Nor once a dialog has opened.
        super().focusOutEvent(event)

    def event(self, event: QEvent) -> bool:
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._takes(event):
            times = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.stepped.emit(*(times * each for each in _ARROWS[event.key()]))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        fill = theme.ACCENT if self.isEnabled() else theme.DISABLED
        for color, start, end in ((theme.HOVER, 0, 1), (fill, self.origin, self.place)):
            painter.setPen(QPen(QColor(color), 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(self.point_at(start), self.point_at(end))
        self._paint_handle(painter, self.point_at(self.place), QColor(theme.TEXT))

    def _paint_handle(self, painter: QPainter, centre: QPointF, color: QColor) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        ring = theme.ACCENT if self.hasFocus() else theme.TEXT
        for each, radius in ((QColor(0, 0, 0, 130), 7), (QColor(ring), 6), (color, 4)):
            painter.setBrush(each)
            painter.drawEllipse(centre, radius, radius)

    def _takes(self, event: QKeyEvent) -> bool:
        """Up and Down are left to the window, which steps through a batch with them."""
        return event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)

    def _area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(self.INSET, self.INSET, -self.INSET, -self.INSET)

    def _let_go(self) -> None:
        if self._pressed:
            self._pressed = False
            self.released.emit()
