"""The inline colour picker: a saturation and brightness square, over hue and alpha bars."""

from collections.abc import Sequence
from colorsys import hsv_to_rgb, rgb_to_hsv
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QLinearGradient, QPainter, Qt

from editor.core.color import to_hex, to_rgba
from editor.ui.widgets.chrome import column
from editor.ui.widgets.control import Control
from editor.ui.widgets.swatches import paint_patch, to_qcolor
from editor.ui.widgets.track import Track


@dataclass(frozen=True)
class _Hsva:
    hue: float = 0
    saturation: float = 0
    brightness: float = 0
    alpha: float = 1

    @property
    def hex(self) -> str:
        channels = (*hsv_to_rgb(self.hue, self.saturation, self.brightness), self.alpha)
        return to_hex(*(round(255 * each) for each in channels))

    def following(self, color: str) -> "_Hsva":
        """`color`, with this hue if it is a grey, so that the handles do not jump."""
        if color == self.hex:
            return self
        red, green, blue, alpha = (each / 255 for each in to_rgba(color))
        hue, saturation, brightness = rgb_to_hsv(red, green, blue)
        return _Hsva(hue if saturation else self.hue, saturation, brightness, alpha)


class _Bar(Track):
    def __init__(self, name: str, height: int = 16) -> None:
        super().__init__(height)
        self.setAccessibleName(name)
        self.colors: Sequence[QColor] = ()
        self.handle_color = QColor()

    def _gradient(self) -> QBrush:
        gradient = QLinearGradient(self.point_at(0), self.point_at(1))
        for index, color in enumerate(self.colors):
            gradient.setColorAt(index / (len(self.colors) - 1), color)
        return QBrush(gradient)

    def _paint(self, painter: QPainter) -> None:
        paint_patch(painter, QRectF(self.rect()).adjusted(0, 3, 0, -3), self._gradient(), 5)
        self._paint_handle(painter, self.point_at(self.place), self.handle_color)


class _Square(_Bar):
    brightness = 0.0

    def _takes(self, event: QKeyEvent) -> bool:
        return super()._takes(event) or event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)

    def _paint(self, painter: QPainter) -> None:
        shade = QLinearGradient(self.point_at(0, 1), self.point_at(0, 0))
        shade.setColorAt(0, QColor(0, 0, 0, 0))
        shade.setColorAt(1, QColor(0, 0, 0))
        painter.setPen(Qt.PenStyle.NoPen)
        for brush in (self._gradient(), QBrush(shade)):
            painter.setBrush(brush)
            painter.drawRoundedRect(self.rect(), 5, 5)
        self._paint_handle(painter, self.point_at(self.place, self.brightness), self.handle_color)


class Picker(Control):
    def __init__(self, alpha: bool = True) -> None:
        super().__init__()
        self._hsva = _Hsva()
        self.square = _Square("Saturation and brightness", 88)
        self.hue = _Bar("Hue")
        self.hue.colors = [QColor.fromHsvF(sixth / 6 % 1, 1, 1) for sixth in range(7)]
        self.alpha = _Bar("Opacity")
        column(self, self.square, self.hue, self.alpha, gap=3)
        self.alpha.setVisible(alpha)
        self._connect(self.square, "saturation", "brightness")
        self._connect(self.hue, "hue")
        self._connect(self.alpha, "alpha")

    def _connect(self, track: Track, *names: str) -> None:
        """Have the track's x, and perhaps its y, set the named components."""

        def move(places: Sequence[float], final: bool) -> None:
            clamped = (min(max(place, 0), 1) for place in places)
            self._hsva = replace(self._hsva, **dict(zip(names, clamped, strict=False)))
            self._edit(self._hsva.hex, final)
            self._display()  # The hue of a grey moves a handle, yet leaves the value as it is.

        def step(*steps: int) -> None:
            pairs = zip(names, steps, strict=False)
            move([getattr(self._hsva, name) + each / 100 for name, each in pairs], final=True)

        track.dragged.connect(lambda x, y: move((x, y), final=False))
        track.released.connect(lambda: self._edit(self.value))
        track.stepped.connect(lambda x, y: step(x, y))

    def _display(self) -> None:
        hsva = self._hsva = self._hsva.following(self.value)
        pure, opaque = QColor.fromHsvF(hsva.hue % 1, 1, 1), to_qcolor(self.value[:7])
        self.square.colors = (QColor(255, 255, 255), pure)
        self.square.brightness = hsva.brightness
        self.alpha.colors = (to_qcolor(self.value[:7] + "00"), opaque)
        for bar, place, color in (
            (self.square, hsva.saturation, opaque),
            (self.hue, hsva.hue, pure),
            (self.alpha, hsva.alpha, opaque),
        ):
            bar.handle_color = color
            bar.move_to(place)
