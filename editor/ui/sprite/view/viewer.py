"""The two linked panes, and the ways to arrange them."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColorSpace
from PySide6.QtWidgets import QHBoxLayout, QWidget

from editor.core.color import Rgba, to_hex
from editor.ui.sprite.preview.picture import Pictures, Sight
from editor.ui.sprite.view.camera import Camera
from editor.ui.sprite.view.pane import Pane
from editor.ui.sprite.view.stage import Look, Stage
from editor.ui.widgets.background import clearest_checker
from editor.ui.widgets.color import Eyedropper

MODES = ("split", "wipe", "result")


class Viewer(QWidget):
    sight_changed = Signal()
    readout_changed = Signal(str)
    painted = Signal()
    """A new result has reached the screen."""

    def __init__(self, eyedropper: Eyedropper) -> None:
        super().__init__()
        self.camera = Camera(self)
        self.look = Look()
        self.mode = MODES[0]
        self.original = Pane(self.camera, Stage(self.look, shows_result=False))
        self.result = Pane(self.camera, Stage(self.look, shows_result=True))
        self._eyedropper = eyedropper
        self._pointer: tuple[Pane, QPointF] | None = None
        self._is_fresh = self._is_new = False
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.original, 1)
        layout.addWidget(self.result, 1)
        for pane in (self.original, self.result):
            self._connect(pane)
        self.result.resized.connect(lambda: self.camera.set_room(self.result.sight.room))
        self.result.painted.connect(self._report_paint)
        self.camera.changed.connect(self.sight_changed)

    @property
    def sight(self) -> Sight:
        needs_bare = self.mode == "wipe" or (self.mode == "result" and self.look.tinting)
        return replace(self.result.sight, needs_bare=needs_bare, fitted=self.camera.fitted)

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        self.original.setVisible(mode == "split")
        self.result.stage.is_alone = mode != "split"
        self.result.stage.wipe = 0.5 if mode == "wipe" else None
        self.redraw()
        self.sight_changed.emit()

    def set_background(self, background: str) -> None:
        self.look.background = background
        self.redraw()

    def set_profile(self, profile: bytes | None) -> None:
        """It shows with the next pictures."""
        self.look.space = QColorSpace.fromIccProfile(profile) if profile else None

    def set_pixel_grid(self, visible: bool) -> None:
        self.look.pixel_grid = visible
        self.redraw()

    def set_tinting(self, tinting: bool) -> None:
        self.look.tinting = tinting
        self.redraw()
        self.sight_changed.emit()

    def show_pictures(self, pictures: Pictures, refit: bool = False) -> None:
        """Repaints the original only if it changed, since a drag has no time to spare."""
        before, self.look.pictures = self.look.pictures, pictures
        if sizes := [each.size for each in (pictures.original, pictures.result) if each]:
            size = max(width for width, _ in sizes), max(height for _, height in sizes)
            self.camera.set_content(size, self.result.stage.stretch, pictures.is_final)
        if refit:
            self.camera.fit()
            self._is_new = True
        if self._is_new and pictures.original and pictures.original.patches:
            self._is_new = False  # Once a file, or the checker would flicker as frames play.
            self.look.checker = clearest_checker(pictures.original.patches[-1].pixels)
        is_retinted = self.look.tinting and pictures.precision != before.precision
        if is_retinted or (pictures.original, pictures.art) != (before.original, before.art):
            self.original.redraw()
        self._is_fresh = True
        self.result.redraw()
        self._read_out()

    def redraw(self) -> None:
        self.original.redraw()
        self.result.redraw()

    def _connect(self, pane: Pane) -> None:
        pane.hovered.connect(lambda place: self._hover(pane, place))
        pane.clicked.connect(lambda place: self._click(pane, place))
        self._eyedropper.armed_changed.connect(pane.set_picking)

    def _report_paint(self) -> None:
        if self._is_fresh:
            self._is_fresh = False
            self.painted.emit()

    def _hover(self, pane: Pane, place: QPointF | None) -> None:
        self._pointer = None if place is None else (pane, place)
        if place is None:
            self.readout_changed.emit("")
        self._read_out()

    def _read_out(self) -> None:
        if self._pointer:
            pane, place = self._pointer
            text = ""
            if hit := pane.pixel_at(place):
                picture, x, y = hit
                text = _readout(x, y, picture.color_at(x, y))
            self.readout_changed.emit(text)

    def _click(self, pane: Pane, place: QPointF) -> None:
        if not (hit := pane.pixel_at(place)):
            return
        picture, x, y = hit
        if not self._eyedropper.armed:
            shown = pane.stage.shown(picture)
            any(overlay.click(x, y, shown) for overlay in reversed(self.look.overlays))
        elif (color := picture.color_at(x, y)) and color[3]:
            self._eyedropper.pick(to_hex(*color[:3]))


def _readout(x: int, y: int, color: Rgba | None) -> str:
    if color is None:
        return f"{x}, {y}"
    return f"{x}, {y}     RGBA {', '.join(map(str, color))}     {to_hex(*color)}"
