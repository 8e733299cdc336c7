"""Draws pictures. The cost follows the pane's size, never the picture's."""

from functools import lru_cache
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QColorSpace, QImage, QPainter, QPen, QTransform

from editor.core.pixels import Pixels, as_pixels
from editor.sprite.model import Size
from editor.strokes.art import solid_mask
from editor.ui.sprite.preview.picture import Patch, Picture

GRID_ZOOM = 8
"""The logical size of a pixel from which the grid shows."""

_TINT = np.frombuffer(bytes((255, 48, 160, 170)), np.uint32)[0]


def as_image(pixels: Pixels) -> QImage:
    """A view of contiguous `pixels`, which must outlive it."""
    height, width = pixels.shape[:2]
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)


def device_rect(to_device: QTransform, rect: QRectF) -> QRect:
    """Each edge is rounded alone, so that neighbours meet."""
    mapped = to_device.mapRect(rect)
    left, top = round(mapped.left()), round(mapped.top())
    return QRect(left, top, round(mapped.right()) - left, round(mapped.bottom()) - top)


def draw_picture(
    painter: QPainter,
    picture: Picture,
    to_device: QTransform,
    visible: QRectF,
    tint_above: float | None = None,
    space: QColorSpace | None = None,
) -> None:
    """Draw the `visible` part, or else tint its solid pixels. The painter is in device pixels."""
    zoom = to_device.m11()
    patch = picture.patch_for(zoom)
    if patch is None or not visible.intersects(patch.rect):
        return
    rows, columns, rect = _crop(patch, visible)
    target = device_rect(to_device, rect)
    target.setSize(target.size().expandedTo(QRect(0, 0, 1, 1).size()))
    is_coarse = zoom < 1 <= zoom * patch.shrink
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_coarse)
    size = target.size().toTuple() if zoom < 1 and not is_coarse else None
    image = _image(patch, rows, columns, size, tint_above)
    if space is not None and space.isValid():
        image = image.copy()
        image.setColorSpace(space)
        image.convertToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    painter.drawImage(target, image)


@lru_cache(maxsize=4)
def _image(
    patch: Patch, rows: range, columns: range, size: Size | None, tint_above: float | None
) -> QImage:
    """Kept, since the art over a draft is the same at each step of a drag."""
    pixels = patch.pixels[rows.start : rows.stop, columns.start : columns.stop]
    if tint_above is not None:
        pixels = as_pixels(solid_mask(pixels, tint_above) * _TINT)
    pixels = np.ascontiguousarray(pixels)
    image = as_image(pixels).convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    if size is None:
        return image
    # This averages whole areas. The painter would only sample, and lose thin lines.
    smoothly = Qt.TransformationMode.SmoothTransformation
    return image.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, smoothly)


def draw_pixel_grid(painter: QPainter, to_device: QTransform, visible: QRectF) -> None:
    area = QRectF(device_rect(to_device, visible))
    zoom, corner = to_device.m11(), to_device.map(QPointF())
    columns = range(floor(visible.left()) + 1, ceil(visible.right()))
    rows = range(floor(visible.top()) + 1, ceil(visible.bottom()))
    xs = (round(corner.x() + column * zoom) for column in columns)
    ys = (round(corner.y() + row * zoom) for row in rows)
    painter.setPen(QPen(QColor(96, 96, 104, min(70, round(3 * zoom))), 0))
    painter.drawLines(
        [QLineF(x, area.top(), x, area.bottom() - 1) for x in xs]
        + [QLineF(area.left(), y, area.right() - 1, y) for y in ys]
    )


def _crop(patch: Patch, visible: QRectF) -> tuple[range, range, QRectF]:
    """The patch's rows and columns that touch `visible`, and the area they cover."""
    area = visible.intersected(patch.rect).translated(-patch.rect.topLeft())
    height, width = patch.pixels.shape[:2]
    across, down = patch.rect.width() / width, patch.rect.height() / height
    rows = range(height)[floor(area.top() / down) : ceil(area.bottom() / down)]
    columns = range(width)[floor(area.left() / across) : ceil(area.right() / across)]
    rect = QRectF(
        columns.start * across, rows.start * down, len(columns) * across, len(rows) * down
    )
    return rows, columns, rect.translated(patch.rect.topLeft())
