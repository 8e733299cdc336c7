"""Outlining an image, or a stack of frames of one size."""

from typing import NamedTuple

import numpy as np

from editor.core.color import to_rgba
from editor.core.limits import check_size
from editor.core.pixels import Pixels, Words, as_pixels, as_words
from editor.strokes.bleed import bleed_colors
from editor.strokes.boxes import Box, edges_of, whole
from editor.strokes.enlarged import rasterizer_for
from editor.strokes.holes import find_holes
from editor.strokes.kernel.silhouette import solid_in
from editor.strokes.rasterizer import Rasterizer
from editor.strokes.resolve import ResolvedStyle, least_padding, resolve
from editor.strokes.rings import paint_order, rings_of
from editor.strokes.style import Style

_EDGE = 4
"""Pixels past the canvas in which a stroke that crosses its edge shows."""


class Outlined(NamedTuple):
    pixels: Pixels
    clipped: bool
    """Whether a stroke ran off the canvas."""
    painted: bool
    """Whether a stroke reached any pixel."""


def outline_stack(
    frames: Pixels, style: Style, *, outline_only: bool = False, bleed: bool = False
) -> Outlined:
    """Outline each frame of a (count, height, width, 4) stack by itself."""
    art = as_words(frames if frames.strides[2:] == (4, 1) else np.ascontiguousarray(frames))
    count, height, width = art.shape
    style = resolve(style, as_pixels(art)).for_size((width, height))
    padding = style.padding
    canvas = whole(art).grown(padding, padding)
    check_size(width, height, count)
    if not art.size:
        return Outlined(np.zeros((*canvas.shape, 4), np.uint8), clipped=False, painted=False)

    edges = edges_of(style.canvas)
    holes = None if style.holes == "outline" else find_holes(solid_in(art, style.precision), edges)
    rasterizer = rasterizer_for(art, style, holes, outline_only)
    result = np.empty(canvas.shape, np.uint32)

    # Painting past a canvas that may be too small shows whether it is.
    lacking = _probe_depth(style, (width, height))
    probed = canvas.grown(*(0 if edge == "wrap" else lacking for edge in edges))
    spills = []

    def paint(tile: Box) -> None:
        if not lacking or tile & canvas == tile:
            rasterizer.paint(tile, result, canvas)
        else:
            spills.append(_spills(rasterizer, tile, result, canvas))

    rasterizer.for_each_tile(paint, probed, scratch=result.itemsize * (probed != canvas))
    if bleed:
        bleed_colors(result, edges)
    return Outlined(as_pixels(result), any(spills), rasterizer.painted)


def _probe_depth(style: ResolvedStyle, size: tuple[int, int]) -> int:
    """How far past the canvas a stroke that runs off it may first show."""
    lacking = max(0, least_padding(style, size) - style.padding)
    may_start_clear = (each.color_end and to_rgba(each.color)[3] < 255 for each in style.strokes)
    if not lacking or paint_order(style).shaded or any(may_start_clear):
        return lacking
    leaps = sum(ring.shift for rings in rings_of(style) for ring in rings)
    return min(lacking, (leaps + _EDGE) * style.pixel_size)


def _spills(rasterizer: Rasterizer, tile: Box, result: Words, canvas: Box) -> bool:
    """Paint a tile that overhangs the canvas. Returns whether any paint lands beyond it."""
    painted, kept = np.empty(tile.shape, np.uint32), tile & canvas
    rasterizer.paint(tile, painted, tile)
    result[kept.within(canvas)] = painted[kept.within(tile)]
    painted[kept.within(tile)] = 0
    return bool(painted.any())
