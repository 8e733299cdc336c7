"""One pyqtgraph view of the world, and what the pointer and the keys do in it."""

from math import floor

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QGraphicsView

from editor.ui.sprite.preview.picture import Picture, Sight
from editor.ui.sprite.view.camera import Camera
from editor.ui.sprite.view.stage import Stage
from editor.ui.widgets.keyboard import ARROWS, is_an_interruption, is_by_keyboard, way_of

_WHEEL_STEP = 120
_DIVIDER_REACH = 8
_KEY_STEP, _LONG_KEY_STEP = 4, 48
_WIPE_STEPS: dict[int, float] = {Qt.Key.Key_PageUp: -0.05, Qt.Key.Key_PageDown: 0.05}
_PAN_BUTTONS = (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton)


class Pane(pg.GraphicsView):
    hovered = Signal(object)
    """The pointer's place in the pane, or `None` once it has left."""
    clicked = Signal(QPointF)
    painted = Signal()
    resized = Signal()

    def __init__(self, camera: Camera, stage: Stage) -> None:
        self.camera, self.stage = camera, stage
        self._box = pg.ViewBox(invertY=True, enableMouse=False, enableMenu=False)
        super().__init__(useOpenGL=False, background=None)  # type: ignore[no-untyped-call]
        self.picking = False
        self._press: QPointF | None = None
        self._last: QPointF | None = None
        self._wiping = False
        self._wheel = 0
        self._box.disableAutoRange()
        self._box.setFlag(self._box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self._box.addItem(stage, ignoreBounds=True)
        self.setCentralItem(self._box)  # type: ignore[no-untyped-call]
        # The stage covers every pixel, so nothing under it needs painting.
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # `redraw` asks for each paint. The scene would ask for another when the view moves.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.viewport().setAutoFillBackground(False)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Result" if stage.shows_result else "Original")
        self.setAccessibleDescription("The arrow keys pan, and Enter clicks under the cross")
        camera.changed.connect(self.redraw)

    @property
    def sight(self) -> Sight:
        ratio = self.devicePixelRatioF()
        return Sight(self.camera.center, self.camera.zoom, QSizeF(self.size()) * ratio, ratio)

    @property
    def own_keys(self) -> tuple[Qt.Key, ...]:
        """After a click in it, the arrow keys still step through a batch."""
        return ARROWS if self.stage.is_aiming else ()

    def to_world(self, place: QPointF) -> QPointF:
        scale = self.devicePixelRatioF() / self.camera.zoom
        return self.stage.visible.topLeft() + place * scale

    def pixel_at(self, place: QPointF) -> tuple[Picture, int, int] | None:
        """The picture under a place in the pane, and which of its pixels that is."""
        picture = self.stage.picture_at(place.x() / max(1, self.width()))
        if picture is None:
            return None
        # The pointer's place is the corner of a screen pixel; its middle is what was drawn.
        middle = QPointF(0.5, 0.5) / self.devicePixelRatioF()
        point = self.to_world(place + middle) - picture.corner
        x, y = floor(point.x()), floor(point.y())
        return (picture, x, y) if 0 <= x < picture.size[0] and 0 <= y < picture.size[1] else None

    def set_picking(self, picking: bool) -> None:
        self.picking = picking
        self._show_cursor(None)

    def redraw(self) -> None:
        visible = self.sight.visible(self.stage.stretch)
        if visible != self.stage.visible and not visible.isEmpty():
            self.stage.look_at(visible, self.camera.zoom)
            self._box.setRange(visible, padding=0)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.stage.ratio != self.devicePixelRatioF():  # It moved to another screen.
            self._adapt()
        super().paintEvent(event)  # type: ignore[no-untyped-call]
        self.painted.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)  # type: ignore[no-untyped-call]
        if event is not None:
            self._adapt()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y()
        if steps := int(self._wheel / _WHEEL_STEP):
            self._wheel -= steps * _WHEEL_STEP
            middle = QPointF(self.width(), self.height()) / 2
            self.camera.step(steps, self._for_camera(event.position() - middle))
            self.hovered.emit(event.position())
        event.accept()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._aim(False)
        if event.button() in _PAN_BUTTONS:
            is_left = event.button() == Qt.MouseButton.LeftButton
            self._press = event.position()
            self._wiping = is_left and self._is_on_divider(self._press)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position()
        if self._wiping:
            self._wipe_to(place.x() / self.width())
        elif self._press is not None:
            moved = (place - self._press).manhattanLength() >= QApplication.startDragDistance() / 2
            if self._last is not None or moved:
                start = self._press if self._last is None else self._last
                self.camera.pan(self._for_camera(place - start))
                self._last = place
        self._show_cursor(place)
        self.hovered.emit(place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._press is not None and self._last is None and not self._wiping
        self._press, self._last, self._wiping = None, None, False
        self._show_cursor(event.position())
        if was_click and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not is_an_interruption(event):
            self._aim(is_by_keyboard(event))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if not is_an_interruption(event):
            self._aim(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        middle, way = QPointF(self.width(), self.height()) / 2, way_of(event)
        if self.stage.is_aiming and not way.isNull():
            is_long = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            pixel = self.camera.zoom / self.devicePixelRatioF()
            step = max(pixel, _LONG_KEY_STEP if is_long else _KEY_STEP)
            self.camera.pan(self._for_camera(-way * step))
            self.hovered.emit(middle)
        elif self.stage.is_aiming and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(middle)
        elif self.stage.wipe is not None and event.key() in _WIPE_STEPS:
            self._wipe_to(self.stage.wipe + _WIPE_STEPS[event.key()])
        else:
            event.ignore()

    def _wipe_to(self, share: float) -> None:
        self.stage.wipe = min(max(share, 0.0), 1.0)
        self.redraw()

    def _aim(self, is_aiming: bool) -> None:
        self.stage.is_aiming = is_aiming
        self.viewport().update()

    def _adapt(self) -> None:
        self.stage.ratio = self.devicePixelRatioF()
        self.redraw()
        self.resized.emit()

    def _for_camera(self, distance: QPointF) -> QPointF:
        across, down = self.stage.stretch
        return QPointF(distance.x() / across, distance.y() / down) * self.devicePixelRatioF()

    def _is_on_divider(self, place: QPointF | None) -> bool:
        wipe = self.stage.wipe
        if wipe is None or place is None or self.picking:
            return False
        return bool(abs(place.x() - wipe * self.width()) <= _DIVIDER_REACH)

    def _show_cursor(self, place: QPointF | None) -> None:
        if self._last is not None:
            shape = Qt.CursorShape.ClosedHandCursor
        elif self._wiping or self._is_on_divider(place):
            shape = Qt.CursorShape.SplitHCursor
        else:
            shape = Qt.CursorShape.CrossCursor if self.picking else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
