"""The nine-tap outline shader common in Unity projects, gaps on thin parts included."""

from itertools import product

import numpy as np

from editor.core.pixels import Words
from editor.strokes.boxes import CLAMPED, Box, Edges, cut_into, edges_of
from editor.strokes.kernel.bits import Bits, Mask, pack, places_of, unpack
from editor.strokes.kernel.silhouette import copy_alpha, least_solid_alpha
from editor.strokes.style import Stroke, Style


def shader_strokes(style: Style) -> list[Stroke]:
    return [s for s in style.strokes if s.method == "shader" and s.visible and s.width]


def width_in_pixels(percent: float, size: tuple[int, int]) -> float:
    """How far the taps reach along the sprite's longer side."""
    return max(size) * percent / 100


def width_in_percent(pixels: float, size: tuple[int, int]) -> float:
    return 100 * pixels / max(size)


def tapped(art: Words, box: Box, style: Style, width: float, among: Bits) -> Bits:
    """Those `among` the box's pixels at which one of the eight outer taps is solid."""
    edges = CLAMPED if style.canvas == "keep" else edges_of(style.canvas)
    reach_y, reach_x = (side * width / 100 for side in art.shape[1:])
    hit = unpack(~among).reshape(box.shape)  # No tap interpolates where one has hit.
    for j, i in product((-1, 0, 1), repeat=2):
        if i or j:
            _tap(hit, art, box, edges, (j * reach_y, i * reach_x), style.precision)
    return pack(hit) & among


def _tap(
    hit: Mask, art: Words, box: Box, edges: Edges, shift: tuple[float, float], precision: float
) -> None:
    (top, down), (left, across) = (divmod(each, 1) for each in shift)
    top, left = box.rows.start + int(top), box.columns.start + int(left)
    _, height, width = box.shape
    seen = Box(box.frames, range(top, top + height + 1), range(left, left + width + 1))
    texels = np.empty(seen.shape, np.uint8)
    cut_into(texels, art, seen, edges, copy_alpha)
    solid = texels >= least_solid_alpha(precision)
    every, some = solid[:, 1:] & solid[:, :-1], solid[:, 1:] | solid[:, :-1]
    hit |= every[..., 1:] & every[..., :-1]
    # Only a sample between solid and empty texels needs interpolating.
    for mixed in places_of(pack((some[..., 1:] | some[..., :-1]) > hit)):
        rows = mixed // width
        corners = mixed + rows + rows // height * (width + 1)  # Texels have a row and column more.
        a, b, c, d = (
            texels.take(corners + step).astype(np.float64) for step in (0, 1, width + 1, width + 2)
        )
        upper, lower = a + (b - a) * across, c + (d - c) * across
        hit.put(mixed, (upper + (lower - upper) * down) / 255 > precision)
