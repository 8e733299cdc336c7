"""Images ready to be drawn at any zoom, and the part of them that a pane has in sight."""

from dataclasses import dataclass, replace
from math import log2
from typing import Self

from PySide6.QtCore import QPointF, QRectF, QSizeF

from editor.core.color import Rgba
from editor.core.pixels import Pixels
from editor.sprite.grid import Grid
from editor.sprite.model import Size
from editor.sprite.placement import UNMOVED, Placement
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
    placement: Placement = UNMOVED
    """From the original's frame, or each of its cells."""
    stretch: Stretch = UNSTRETCHED
    art_over: "Picture | None" = None
    """Lies over the middle of a draft that has only the strokes."""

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
        """Where its top left corner lies in the world, which is centred on it."""
        return QPointF(-(self.size[0] // 2), -(self.size[1] // 2))

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, *self.size)

    def cell(self, grid: Grid, index: int) -> "Picture":
        """One cell as a picture of its own. `grid` is the original's."""
        x, y, width, height = self.placement.grid(grid).rect(index)
        patches = (Patch(each.pixels, each.rect.translated(-x, -y)) for each in self.patches)
        return Picture((width, height), tuple(patches), self.placement)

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


class PictureCache:
    """One picture for each array that it is called with, unless `shared` has that already."""

    def __init__(self, shared: "PictureCache | None" = None) -> None:
        self._made: dict[int, Picture] = {}
        self._shared = shared._made if shared else {}

    def __call__(self, pixels: Pixels) -> Picture:
        key = id(pixels)  # A picture holds its array, which keeps the id from being reused.
        known = self._shared.get(key) or self._made.get(key)
        return known or self._made.setdefault(key, Picture.of(pixels))


@dataclass(frozen=True, eq=False)
class Pictures:
    """All that the panes show of one frame, sheet or atlas page."""

    original: Picture | None = None
    art: Picture | None = None
    """What gets outlined: the original after its colour key and choice of layers."""
    result: Picture | None = None
    bare: Picture | None = None
    """The art in the result's layout, where cells or frames move, if it was asked for."""
    grid: Grid | None = None
    """The original's cells, if it is a sheet."""
    style: Style | None = None
    """The style that they were asked for with."""
    precision: float = 0
    """The file's own, or else the style's."""
    is_final: bool = False
    """Whether `result` is what an export holds."""

    def of_cell(self, index: int | None) -> "Pictures":
        """Only that cell, if there is one, as though it were a frame."""
        if (grid := self.grid) is None or index is None or index >= grid.count:
            return self
        original, art, result, bare = (
            each and each.cell(grid, index)
            for each in (self.original, self.art, self.result, self.bare)
        )
        return replace(self, original=original, art=art, result=result, bare=bare, grid=None)


@dataclass(frozen=True)
class Sight:
    """What a pane has in view."""

    center: QPointF
    zoom: float
    room: QSizeF
    """The pane's size, in device pixels as the zoom is."""
    ratio: float
    needs_bare: bool = False
    fitted: bool = False

    def following(self, size: Size) -> Self:
        """A fitted view is about to zoom out for a picture that has outgrown it."""
        largest = min(self.room.width() / size[0], self.room.height() / size[1])
        return replace(self, zoom=largest) if self.fitted and largest < self.zoom else self

    def covers(self, later: "Sight") -> bool:
        """A fitted view holds the whole picture, so it sees nothing new as it zooms out."""
        is_refitted = replace(self, center=later.center, zoom=later.zoom) == later
        return self.fitted and is_refitted and later.zoom <= self.zoom

    def visible(self, stretch: Stretch) -> QRectF:
        """The part of a picture's world that is in view, starting on a whole device pixel."""
        left = round(self.center.x() * stretch[0] * self.zoom - self.room.width() / 2)
        top = round(self.center.y() * stretch[1] * self.zoom - self.room.height() / 2)
        return QRectF(QPointF(left, top) / self.zoom, self.room / self.zoom)

    @property
    def shrink(self) -> int:
        """A draft's reduction: to about the screen's logical pixels, erring towards speed."""
        return 1 if self.zoom >= 1 else 1 << round(log2(self.ratio / self.zoom) + 0.2)
