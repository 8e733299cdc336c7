"""Quick previews: the same rasterizer, on only the visible part of a reduced copy."""

import math
from dataclasses import replace

import numpy as np

from editor.core.color import to_hex, to_rgba
from editor.core.pixels import Pixels, Words, as_pixels, as_words
from editor.strokes.boxes import Box, edges_of
from editor.strokes.enlarged import rasterizer_for
from editor.strokes.holes import find_holes
from editor.strokes.kernel.bits import Mask
from editor.strokes.kernel.silhouette import solid_in
from editor.strokes.resolve import ResolvedStyle
from editor.strokes.rings import paint_order
from editor.strokes.scheduler import in_threads
from editor.strokes.states import has_state
from editor.strokes.style import Stroke, Style

_THINNEST = 0.5
_LEAST_MITER = 2
"""On a thinner stroke, a square corner adds less than a pixel."""
_FROM_FULL_SIZE = 4
"""Past this reduction, reducing a level before is quick enough for the middle of a drag."""
_STRIP_PIXELS = 1 << 17


class DraftStack:
    """Previews of a stack of images of one size, each costing what its own size costs."""

    def __init__(self, stack: Pixels) -> None:
        self.count, height, width = stack.shape[:3]
        self.size = width, height
        self._levels = {1: np.ascontiguousarray(stack)}
        self._holes: tuple[object, Mask] | None = None

    def render(
        self,
        style: ResolvedStyle,
        rect: tuple[int, int, int, int],
        shrink: int = 1,
        outline_only: bool = False,
        chosen: Mask | slice = slice(None),
    ) -> Pixels:
        """The (x, y, width, height) `rect` of each chosen image's output, `shrink` times smaller.

        It is exact when `shrink` is 1, and otherwise placed to the nearest reduced pixel.
        """
        left, top = (round((start - style.padding) / shrink) for start in rect[:2])
        width, height = (math.ceil(side / shrink) for side in rect[2:])
        level, style = as_words(self.level(shrink)), scaled(style.for_size(self.size), shrink)
        art, holes = level[chosen], self._holes_in(level, style)
        region = Box(range(len(art)), range(top, top + height), range(left, left + width))
        rasterizer = rasterizer_for(
            art, style, None if holes is None else holes[chosen], outline_only
        )
        result = np.empty(region.shape, np.uint32)
        rasterizer.for_each_tile(lambda tile: rasterizer.paint(tile, result, region), region)
        return as_pixels(result)

    def level(self, shrink: int) -> Pixels:
        if shrink not in self._levels:
            finer = shrink // (2 if shrink % 3 else 3) if shrink > _FROM_FULL_SIZE else 1
            self._levels[shrink] = _reduced_stack(self.level(finer), shrink // finer)
        return self._levels[shrink]

    def _holes_in(self, art: Words, style: Style) -> Mask | None:
        if style.holes == "outline":
            return None
        key, known = (art.shape, style.precision, style.canvas), self._holes
        if known is None or known[0] != key:
            known = key, find_holes(solid_in(art, style.precision), edges_of(style.canvas))
            self._holes = known
        return known[1]


def _reduced_stack(stack: Pixels, shrink: int) -> Pixels:
    """Each image stays as opaque as it was at its most, or thin art would lose its stroke."""
    count, height, width = stack.shape[:3]
    if count > 1 and height % shrink:
        stack = np.pad(stack, ((0, 0), (0, -height % shrink), (0, 0), (0, 0)))
    small = reduced(stack.reshape(-1, width, 4), shrink)
    small = small.reshape(count, -1, *small.shape[1:])
    was, now = (as_words(each).max(axis=(1, 2), keepdims=True) >> 24 for each in (stack, small))
    if (was != now).any():
        small[..., 3] = small[..., 3] * was // np.maximum(now, 1)
    return small


def reduced(pixels: Pixels, shrink: int) -> Pixels:
    """An image `shrink` times smaller. Colours are averaged by their opacity."""
    from PIL import Image  # `outline()` alone does without it.

    height, width = pixels.shape[:2]
    result = np.empty((-(-height // shrink), -(-width // shrink), 4), np.uint8)
    rows = max(1, _STRIP_PIXELS // (width * shrink))

    def reduce_strip(top: int) -> None:
        strip = pixels[top * shrink : (top + rows) * shrink]
        if len(strip) % shrink or width % shrink:
            strip = np.pad(strip, ((0, -len(strip) % shrink), (0, -width % shrink), (0, 0)))
        result[top : top + rows] = np.asarray(Image.fromarray(strip).reduce(shrink))

    tops = range(0, len(result), rows)
    in_threads(reduce_strip, tops, most=len(tops) // 4)
    return result


def is_slow(style: Style) -> bool:
    """Whether it takes a few times as long as one plain stroke."""
    order = paint_order(style)
    passes = sum(1 + ring.is_thick for ring in order.direct) + has_state(style)
    return bool(order.matted) or passes > 1


def lies_under(style: Style) -> bool:
    """Whether its result is just the art, laid over its strokes."""
    order = paint_order(style)
    return bool(order.outside) and not (order.inside or order.shaded or has_state(style))


def scaled(style: ResolvedStyle, shrink: int) -> ResolvedStyle:
    """A style that looks the same on art `shrink` times smaller."""
    if shrink == 1:
        return style
    pixel_size, rest = divmod(style.pixel_size, shrink)
    strokes, (x, y) = style.strokes, style.pixel_origin
    if rest:
        strokes = tuple(_shrunk(stroke, shrink / style.pixel_size) for stroke in strokes)
    style = replace(
        style,
        strokes=strokes,
        padding=math.ceil(style.padding / shrink),
        pixel_size=1 if rest else pixel_size,
        pixel_origin=(round(x / shrink), round(y / shrink)),
    )
    if not style.bounds:
        return style
    left, top, right, bottom = (round(each / shrink) for each in style.bounds)
    return replace(style, bounds=(left, top, right, bottom))


def _shrunk(stroke: Stroke, shrink: float) -> Stroke:
    if stroke.method == "shader":
        return stroke
    width, softness = stroke.width / shrink, stroke.softness / shrink
    x, y = (math.copysign(max(round(abs(n) / shrink), bool(n)), n) for n in stroke.offset)
    red, green, blue, alpha = to_rgba(stroke.color)
    if 0 < width + softness < _THINNEST and not (x or y or stroke.blur):
        # A smooth stroke cannot get much thinner, so it gets fainter instead.
        alpha = round(alpha * math.sqrt((width + softness) / _THINNEST))
    color, rounding = to_hex(red, green, blue, alpha), stroke.rounding / shrink
    is_round = stroke.shape == "miter" and width < _LEAST_MITER
    return replace(
        stroke,
        method="smooth",
        width=width,
        softness=softness,
        offset=(x, y),
        color=color,
        shape="round" if is_round else stroke.shape,
        rounding=rounding * (rounding >= _THINNEST),
        blur=stroke.blur / shrink,
    )
