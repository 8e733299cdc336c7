"""The 3D view, which draws only when told that something changed, and the mouse and keys in it."""

import sys

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QOffscreenSurface,
    QOpenGLContext,
    QSurfaceFormat,
    QWheelEvent,
)
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QApplication

from editor.gl.context import in_current_context
from editor.gl.renderer import Renderer
from editor.scene.camera import Ray
from editor.ui.mesh.document import MeshDocument
from editor.ui.mesh.loading import MapLoader
from editor.ui.mesh.pointer import Pointer
from editor.ui.mesh.settings import ViewOptions
from editor.ui.mesh.steering import Steering
from editor.ui.shell.undo import State
from editor.ui.widgets.color import Eyedropper
from editor.ui.widgets.keyboard import ARROWS, way_of

_DEGREES_A_PIXEL = 0.4
_KEY_PIXELS = 12.5
_KEY_NOTCHES = {"+": 1, "=": 1, "-": -1}
_ZOOM_A_NOTCH = 1.15
_PAUSE_MS = 300
_LEFT = Qt.MouseButton.LeftButton
_SHIFT, _CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def _format() -> QSurfaceFormat:
    wanted = QSurfaceFormat.defaultFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    return wanted


def has_opengl() -> bool:
    """Ask before making a `SceneView`: one that cannot draw blackens the whole window."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(_format())
    if not context.create() or context.isOpenGLES() or context.format().version() < (3, 3):
        return False
    surface.setFormat(context.format())
    surface.create()
    usable = context.makeCurrent(surface)
    context.doneCurrent()
    return usable


class SceneView(QOpenGLWidget):
    def __init__(
        self,
        document: MeshDocument,
        steering: Steering,
        images: MapLoader,
        options: State[ViewOptions],
    ) -> None:
        super().__init__()
        self.document, self.steering = document, steering
        self._images, self._options = images, options
        self._renderer: Renderer | None = None
        self.setFormat(_format())
        if sys.platform == "linux":
            # In a window of its own, it does not make Qt rebuild the main one, nor draw the other
            # tabs through OpenGL. The Windows build was seen to leave such a window blank.
            self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
            self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        for signal in (document.changed, steering.moved, images.loaded, options.changed):
            signal.connect(self._redraw)

    def initializeGL(self) -> None:
        context = self.context()
        self._renderer = in_current_context(lambda name: context.getProcAddress(name.encode()) or 0)

    def paintGL(self) -> None:
        if not self._renderer:
            return
        ratio, options = self.devicePixelRatioF(), self._options.value
        size = self.size() * ratio
        self._renderer.paint(
            self.document.shown,
            self.steering.camera,
            self.defaultFramebufferObject(),
            (max(size.width(), 1), max(size.height(), 1)),
            background=options.background,
            maps=self._images.maps,
            smooth=options.anti_aliasing,
            pixel_ratio=ratio,
        )

    def _redraw(self) -> None:
        self.update()


class Viewport(SceneView):
    own_keys = ARROWS

    def __init__(
        self, document: MeshDocument, images: MapLoader, options: State[ViewOptions]
    ) -> None:
        super().__init__(document, Steering(document), images, options)
        self.pointer = Pointer(document, images)
        self.eyedropper = Eyedropper(self)
        self._place: QPointF | None = None
        """Of the pointer, while it is over the view or dragging in it."""
        self._gesture = ""
        """`click` until the pointer moves; then `orbit`, `pan` or `light`."""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._keep_clear)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Model")
        self.setAccessibleDescription("The arrow keys orbit, or pan with Shift; + and - zoom")
        self.setMinimumSize(160, 120)
        self.eyedropper.armed_changed.connect(self._show_armed)
        for signal in (document.selected, options.changed):
            signal.connect(self._keep_clear)
        for signal in (document.moved, document.edited, self.steering.moved):
            signal.connect(self._hover)

    @property
    def aspect(self) -> float:
        return self.width() / self.height()

    def frame_selection(self) -> None:
        self.steering.frame_selection(self.aspect)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._gesture:
            self._place, self._gesture = event.position(), "click"

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step = event.position() - (self._place or event.position())
        if self._gesture == "click":
            if step.manhattanLength() < QApplication.startDragDistance() / 2:
                return
            self._gesture = _gesture_of(event)
            self.pointer.leave()
        self._place = event.position()
        self._drag(self._gesture, step.x(), step.y())
        self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            return
        if self._gesture == "click" and event.button() == _LEFT:
            self._click(event)
        self._let_go()
        self._place = event.position() if self.rect().contains(event.position().toPoint()) else None
        self._hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT and not event.modifiers():
            self.frame_selection()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """About the pointer: what lies under it, as deep as the target, stays there."""
        camera, away = self.steering.camera, event.position() - QPointF(self.rect().center())
        zoomed = camera.zoomed(_ZOOM_A_NOTCH ** (event.angleDelta().y() / 120))
        shift = away * (1 - camera.distance / zoomed.distance)
        self.steering.jump(zoomed.panned(shift.x(), shift.y(), self.height()))
        self._pause.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = way_of(event) * _KEY_PIXELS
        if notches := _KEY_NOTCHES.get(event.text()):
            self.steering.jump(self.steering.camera.zoomed(_ZOOM_A_NOTCH**notches))
        elif not step.isNull():
            self._drag("pan" if event.modifiers() & _SHIFT else "orbit", step.x(), step.y())
        else:
            event.ignore()
            return
        self._pause.start()

    def leaveEvent(self, event: QEvent) -> None:
        if not self._gesture:
            self._place = None
            self.pointer.leave()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()  # No release would come.
        self._pause.stop()
        self.leaveEvent(event)
        self.eyedropper.cancel()

    def _drag(self, gesture: str, right: float, down: float) -> None:
        camera, style = self.steering.camera, self.document.style
        yaw, pitch = right * _DEGREES_A_PIXEL, down * _DEGREES_A_PIXEL
        if gesture == "orbit":
            self.steering.jump(camera.orbited(-yaw, pitch))
        elif gesture == "pan":
            self.steering.jump(camera.panned(right, down, self.height()))
        elif gesture == "light":
            yaw = (style.light_yaw + yaw + 180) % 360 - 180
            pitch = min(max(style.light_pitch - pitch, -90), 90)
            angles = {"light_yaw": round(yaw, 1), "light_pitch": round(pitch, 1)}
            self.document.edit(angles, final=False)

    def _let_go(self) -> None:
        gesture, self._gesture = self._gesture, ""
        if gesture == "light":
            self.document.edit({})
        elif gesture in ("orbit", "pan"):
            self._keep_clear()

    def _click(self, event: QMouseEvent) -> None:
        if self.eyedropper.armed:
            place = (event.position() * self.devicePixelRatioF()).toPoint()
            self.eyedropper.pick(self.grabFramebuffer().pixelColor(place).name())
        else:
            self.pointer.click(self._ray(event.position()), bool(event.modifiers() & _SHIFT))

    def _hover(self) -> None:
        """Also when the scene moves under a still pointer."""
        if self._place is not None and not self._gesture and not self.eyedropper.armed:
            self.pointer.hover(self._ray(self._place))

    def _ray(self, place: QPointF) -> Ray:
        size = self.width(), self.height()
        return self.steering.camera.ray(place.x() + 0.5, place.y() + 0.5, size)

    def _keep_clear(self) -> None:
        if self._options.value.keep_clear and not self._gesture:
            self.steering.clear_view(quietly=True)

    def _show_armed(self, armed: bool) -> None:
        self.setCursor(Qt.CursorShape.CrossCursor if armed else Qt.CursorShape.ArrowCursor)


def _gesture_of(event: QMouseEvent) -> str:
    if not event.buttons() & _LEFT or event.modifiers() & _SHIFT:
        return "pan"
    return "light" if event.modifiers() & _CONTROL else "orbit"
