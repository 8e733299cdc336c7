"""The OpenGL widget, which draws only when told that something changed."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtOpenGLWidgets import QOpenGLWidget

from editor.gl.context import borrowed
from editor.gl.renderer import Renderer
from editor.ui.mesh.loading import MapLoader
from editor.ui.mesh.stage import Stage
from editor.ui.mesh.view.options import ViewOptions
from editor.ui.mesh.view.steering import Steering
from editor.ui.shell.undo import State


def _format() -> QSurfaceFormat:
    wanted = QSurfaceFormat.defaultFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    return wanted


def has_opengl() -> bool:
    """Ask before making a `Surface`: one that cannot draw blackens the whole window."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(_format())
    if not context.create() or context.isOpenGLES() or context.format().version() < (3, 3):
        return False
    surface.setFormat(context.format())
    surface.create()
    usable = context.makeCurrent(surface)
    context.doneCurrent()
    return usable


class Surface(QOpenGLWidget):
    def __init__(
        self, stage: Stage, steering: Steering, images: MapLoader, options: State[ViewOptions]
    ) -> None:
        super().__init__()
        self.stage, self.steering = stage, steering
        self._images, self._options = images, options
        self._renderer: Renderer | None = None
        self.setFormat(_format())
        if sys.platform == "linux":
            # In a window of its own, it does not make Qt rebuild the main one, nor draw the other
            # tabs through OpenGL. The Windows build was seen to leave such a window blank.
            self.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
            self.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        for signal in (stage.changed, steering.moved, images.loaded, options.changed):
            signal.connect(self._redraw)

    def initializeGL(self) -> None:
        context = self.context()
        self._renderer = borrowed(lambda name: context.getProcAddress(name.encode()) or 0)

    def paintGL(self) -> None:
        if not self._renderer:
            return
        ratio, options = self.devicePixelRatioF(), self._options.value
        size = self.size() * ratio
        self._renderer.paint(
            self.stage.shown,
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
