"""The item that fills a pane: the background, a picture or two, and what lies over them."""

from dataclasses import dataclass, field
from math import ceil

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QColorSpace, QPainter, QPen, QRegion, QTransform

from editor.sprite.grid import Grid
from editor.sprite.model import Size
from editor.sprite.placement import Placement
from editor.ui.shell import theme
from editor.ui.sprite.preview.picture import UNSTRETCHED, Picture, Pictures, Stretch
from editor.ui.sprite.view import painting
from editor.ui.widgets.background import CHECKER, backdrop_brush

_CHECKER_PERIOD = 16
_CAPTION_MARGIN = 10


@dataclass(frozen=True)
class Shown:
    """The picture that an overlay lies on."""

    size: Size
    placement: Placement
    """From the original's frame, or each of its cells."""
    grid: Grid | None
    """Its own cells, if it is a sheet."""
    is_result: bool
    """Whether it has the result's layout."""
    zoom: float
    """Logical screen pixels to one of its pixels."""
    visible: QRectF
    """The part that is on screen, in its pixels."""


class Overlay:
    def paint(self, painter: QPainter, shown: Shown) -> None:
        """Draw in the picture's pixel coordinates; use cosmetic pens."""

    def click(self, x: int, y: int, shown: Shown) -> bool:
        """Take a click on the picture's pixel (x, y), and say whether it was used."""
        return False


@dataclass
class Look:
    """What both panes draw, and how."""

    pictures: Pictures = field(default_factory=Pictures)
    space: QColorSpace | None = None
    """The art's colour profile, through which it is shown."""
    background: str = CHECKER
    checker: str = CHECKER
    """The one on which this art shows."""
    pixel_grid: bool = True
    tinting: bool = False
    overlays: list[Overlay] = field(default_factory=list)


class Stage(pg.GraphicsObject):
    def __init__(self, look: Look, shows_result: bool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.look = look
        self.shows_result = shows_result
        self.is_alone = False
        self.is_aiming = False
        """Whether the keyboard points at its middle."""
        self.wipe: float | None = None
        """The share of the pane, from its left, that shows the original."""
        self.ratio = 1.0
        self.visible = QRectF()
        self._zoom = 1.0

    @property
    def stretch(self) -> Stretch:
        picture = self.picture_at(1)
        return picture.stretch if picture else UNSTRETCHED

    def look_at(self, visible: QRectF, zoom: float) -> None:
        self.prepareGeometryChange()
        self.visible, self._zoom = visible, zoom

    def boundingRect(self) -> QRectF:
        return self.visible

    def picture_at(self, share: float) -> Picture | None:
        """The picture that is shown at a share of the pane's width."""
        pictures = self.look.pictures
        if self.wipe is not None and share < self.wipe:
            return pictures.bare or pictures.original
        return pictures.result if self.shows_result else pictures.original

    def shown(self, picture: Picture) -> Shown:
        is_result = picture is not self.look.pictures.original
        visible = self.visible.translated(-picture.corner).intersected(picture.rect)
        grid = self.look.pictures.grid and picture.placement.grid(self.look.pictures.grid)
        return Shown(
            picture.size, picture.placement, grid, is_result, self._zoom / self.ratio, visible
        )

    def paint(self, painter: QPainter, *_: object) -> None:
        # Device pixels keep every image an unscaled or whole-number copy, which is fast and crisp.
        painter.setWorldTransform(QTransform.fromScale(1 / self.ratio, 1 / self.ratio))
        size = (self.visible.size() * self._zoom + QSizeF(0.49, 0.49)).toSize()
        pane = QRect(0, 0, size.width(), size.height())
        divider = round((self.wipe or 0) * pane.width())
        if divider:
            left = QRect(0, 0, divider, pane.height())
            self._paint_side(painter, left, self.picture_at(0))
        self._paint_side(painter, pane.adjusted(divider, 0, 0, 0), self.picture_at(1))
        painter.resetTransform()
        self._paint_furniture(painter, QRectF(0, 0, *(QSizeF(size) / self.ratio).toTuple()))

    def _paint_side(self, painter: QPainter, area: QRect, picture: Picture | None) -> None:
        background = self.look.background
        surround = QColor(theme.RAISED if background == CHECKER else background)
        if picture is None:
            painter.fillRect(area, surround)
            return
        shift = (picture.corner - self.visible.topLeft()) * self._zoom
        to_device = QTransform(self._zoom, 0, 0, self._zoom, shift.x(), shift.y())
        canvas = painting.device_rect(to_device, picture.rect)
        visible = to_device.inverted()[0].mapRect(QRectF(area)).intersected(picture.rect)
        painter.save()
        painter.setClipRegion(QRegion(area).subtracted(QRegion(canvas)))
        painter.fillRect(area, surround)
        ink = 0 if surround.lightness() > 128 else 255
        painter.setPen(QPen(QColor(ink, ink, ink, 56), 0))
        painter.drawRect(canvas.adjusted(-1, -1, 0, 0))
        if not visible.isEmpty():
            painter.setClipRect(area.intersected(canvas))
            self._paint_canvas(painter, picture, to_device, visible)
            painter.setClipRect(area)
            painter.setWorldTransform(to_device, combine=True)
            self._paint_overlays(painter, picture)
        painter.restore()

    def _paint_canvas(
        self, painter: QPainter, picture: Picture, to_device: QTransform, visible: QRectF
    ) -> None:
        look = self.look
        # A pattern that repeats on whole pixels does not clash with the art's own.
        pixel = max(1, round(self._zoom))
        period = pixel * ceil(_CHECKER_PERIOD * self.ratio / pixel)
        painter.setBrushOrigin((-self.visible.topLeft() * self._zoom).toPoint())
        area = painter.clipBoundingRect().toAlignedRect()
        backdrop = look.checker if look.background == CHECKER else look.background
        painter.fillRect(area, backdrop_brush(backdrop, period))

        def draw(layer: Picture, tint_above: float | None = None) -> None:
            shift = layer.corner - picture.corner
            moved = QTransform(to_device).translate(shift.x(), shift.y())
            space = look.space if tint_above is None else None
            painting.draw_picture(
                painter, layer, moved, visible.translated(-shift), tint_above, space
            )

        draw(picture)
        if picture.art_over:
            draw(picture.art_over)
        if look.tinting and (art := self._art_under(picture)):
            draw(art, look.pictures.precision)
        if look.pixel_grid and self._zoom >= painting.GRID_ZOOM * self.ratio:
            painting.draw_pixel_grid(painter, to_device, visible)

    def _art_under(self, picture: Picture) -> Picture | None:
        """The art to tint. Beside the original, the result stays as it will be exported."""
        pictures = self.look.pictures
        if picture is pictures.original:
            return pictures.art
        return (pictures.bare or pictures.art) if self.is_alone else None

    def _paint_overlays(self, painter: QPainter, picture: Picture) -> None:
        shown = self.shown(picture)
        for overlay in self.look.overlays:
            painter.save()
            overlay.paint(painter, shown)
            painter.restore()

    def _paint_furniture(self, painter: QPainter, pane: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.wipe is not None:
            _draw_divider(painter, QPointF(round(self.wipe * pane.width()), pane.center().y()))
            _draw_caption(painter, "Original", pane)
            _draw_caption(painter, "Result", pane, on_right=True)
        elif not self.is_alone and self.look.pictures.original:
            _draw_caption(painter, "Result" if self.shows_result else "Original", pane)
        if self.is_aiming:
            _draw_cross(painter, pane.center())


def _draw_cross(painter: QPainter, middle: QPointF) -> None:
    ways = QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)
    for color, width in ("black", 4), (theme.ACCENT, 2):
        painter.setPen(QPen(QColor(color), width))
        painter.drawLines([QLineF(way * 5.0, way * 14.0).translated(middle) for way in ways])


def _draw_divider(painter: QPainter, middle: QPointF) -> None:
    accent = QColor(theme.ACCENT)
    painter.fillRect(QRectF(middle.x() - 1, 0, 2, 2 * middle.y()), accent)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(accent)
    painter.drawRoundedRect(QRectF(middle.x() - 6, middle.y() - 16, 12, 32), 6, 6)
    for side in (-2.5, 1.5):
        painter.fillRect(QRectF(middle.x() + side, middle.y() - 6, 1, 12), QColor(theme.CANVAS))


def _draw_caption(painter: QPainter, text: str, pane: QRectF, on_right: bool = False) -> None:
    width = painter.fontMetrics().horizontalAdvance(text) + 16
    left = pane.right() - width - _CAPTION_MARGIN if on_right else _CAPTION_MARGIN
    plate = QRectF(left, _CAPTION_MARGIN, width, 22)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.PANEL))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(QColor(theme.MUTED))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
