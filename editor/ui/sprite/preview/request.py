"""Snapshots of what to preview, which are safe to hand to another thread."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import log2
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF

from editor.sprite.model import Size, Sprite
from editor.sprite.options import SpriteOptions
from editor.strokes.style import Style
from editor.ui.sprite.preview.picture import Stretch

if TYPE_CHECKING:
    from editor.ui.sprite.preview.subject import Subject


@dataclass(frozen=True)
class Recipe:
    """Everything that decides the result."""

    subject: Subject
    style: Style
    options: SpriteOptions
    format: str | None


def stays_atlas(sprite: Sprite, format: str | None) -> bool:
    """As a sheet with JSON, any other kind of atlas is laid out like an animation."""
    return sprite.atlas is not None and (format != "json" or sprite.format == "json")


class Place(NamedTuple):
    """The frame that is shown, unless an atlas page is."""

    frame: int
    page: int | None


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

    def following(self, size: Size) -> Sight:
        """A fitted view is about to zoom out for a picture that has outgrown it."""
        largest = min(self.room.width() / size[0], self.room.height() / size[1])
        return replace(self, zoom=largest) if self.fitted and largest < self.zoom else self

    def visible(self, stretch: Stretch) -> QRectF:
        """The part of a picture's world that is in view, starting on a whole device pixel."""
        left = round(self.center.x() * stretch[0] * self.zoom - self.room.width() / 2)
        top = round(self.center.y() * stretch[1] * self.zoom - self.room.height() / 2)
        return QRectF(QPointF(left, top) / self.zoom, self.room / self.zoom)

    @property
    def shrink(self) -> int:
        """A draft's reduction: to about the screen's logical pixels, erring towards speed."""
        return 1 if self.zoom >= 1 else 1 << round(log2(self.ratio / self.zoom) + 0.2)
