"""An image ready to be drawn at any zoom."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QPointF, QRectF

from editor.core.color import Rgba
from editor.core.pixels import Pixels
from editor.sprite.model import Size
from editor.strokes.drafts import reduced
from editor.strokes.style import Style

Stretch = tuple[float, float]
"""How much further apart a sheet's cells lie, across and down, than in the original."""

UNSTRETCHED = (1.0, 1.0)

_SMALL_PIXELS = 400_000
"""A pane reduces this many itself in no time."""


@dataclass(frozen=True, eq=False)
class Patch:
    pixels: Pixels
    rect: QRectF
    """The part of the picture that the pixels cover."""

    @property
    def shrink(self) -> float:
        return float(self.rect.width() / self.pixels.shape[1])


@dataclass(frozen=True, eq=False)
class Picture:
    size: Size
    patches: tuple[Patch, ...]
    """The whole image at halving sizes or, for a draft, only the part that is on screen."""
    padding: int = 0
    stretch: Stretch = UNSTRETCHED

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        height, width = pixels.shape[:2]
        patches = [Patch(pixels, QRectF(0, 0, width, height))]
        while pixels.size > 4 * _SMALL_PIXELS:
            pixels, shrink = reduced(pixels, 2), 2 ** len(patches)
            rect = QRectF(0, 0, pixels.shape[1] * shrink, pixels.shape[0] * shrink)
            patches.append(Patch(pixels, rect))
        return cls((width, height), tuple(patches))

    @property
    def corner(self) -> QPointF:
        return corner_of(self.size)

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, *self.size)

    def patch_for(self, zoom: float) -> Patch | None:
        """The smallest patch that still has a pixel for each of the screen's."""
        sharp = [patch for patch in self.patches if patch.shrink * zoom <= 1]
        return sharp[-1] if sharp else next(iter(self.patches), None)

    def color_at(self, x: int, y: int) -> Rgba | None:
        """`None` off the picture, and where a draft knows it only roughly."""
        for patch in self.patches[:1]:
            if patch.shrink == 1 and patch.rect.contains(x + 0.5, y + 0.5):
                red, green, blue, alpha = patch.pixels[
                    y - round(patch.rect.top()), x - round(patch.rect.left())
                ].tolist()
                return red, green, blue, alpha
        return None


def corner_of(size: Size) -> QPointF:
    """Where a picture's top left corner lies in the world, which is centred on it."""
    return QPointF(-(size[0] // 2), -(size[1] // 2))


@dataclass(frozen=True, eq=False)
class Pictures:
    """All that the panes show of one frame, sheet or atlas page."""

    original: Picture | None = None
    art: Picture | None = None
    """What gets outlined: the original after its colour key and choice of layers."""
    result: Picture | None = None
    bare: Picture | None = None
    """The art in the result's layout, where cells or frames move, if it was asked for."""
    style: Style | None = None
    """The style that they were asked for with."""
    precision: float = 0
    """The file's own, or else the style's."""
    is_final: bool = False
    """Whether `result` is what an export holds."""
