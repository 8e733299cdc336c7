"""The nine-tap outline shader common in Unity projects, gaps on thin parts included."""

import math
from itertools import product

import numpy as np

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Mask
from editor.strokes.kernel.silhouette import solid_in
from editor.strokes.style import Stroke, Style
from editor.strokes.tiles import Edges, Tile, cut, edges_of


def shader_strokes(style: Style) -> list[Stroke]:
    return [s for s in style.strokes if s.method == "shader" and s.visible and s.width]


def width_in_pixels(percent: float, size: tuple[int, int]) -> float:
    """How far the taps reach along the sprite's longer side."""
    return max(size) * percent / 100


def width_in_percent(pixels: float, size: tuple[int, int]) -> float:
    return 100 * pixels / max(size)


def tapped(art: Words, tile: Tile, style: Style, width: float) -> Mask:
    """The tile's pixels for which any of the eight outer taps samples a solid alpha."""
    edges = ("clamp", "clamp") if style.canvas == "keep" else edges_of(style.canvas)
    reach_y, reach_x = (side * width / 100 for side in art.shape[1:])
    hit = np.zeros(tile.shape, np.bool_)
    for j, i in product((-1, 0, 1), repeat=2):
        if i or j:
            hit |= _tap(art, tile, edges, j * reach_y, i * reach_x, style.precision)
    return hit


def _tap(art: Words, tile: Tile, edges: Edges, dy: float, dx: float, precision: float) -> Mask:
    top, left = tile.rows.start + math.floor(dy), tile.columns.start + math.floor(dx)
    _, height, width = tile.shape
    box = Tile(tile.frames, range(top, top + height + 1), range(left, left + width + 1))
    texels = cut(art, box, edges)
    solid = solid_in(texels, precision)
    every, some = solid[:, 1:] & solid[:, :-1], solid[:, 1:] | solid[:, :-1]
    hit: Mask = every[..., 1:] & every[..., :-1]
    # Only a sample between solid and empty texels needs interpolating.
    mixed = np.flatnonzero((some[..., 1:] | some[..., :-1]) ^ hit)
    frame, y, x = np.unravel_index(mixed, tile.shape)
    a, b, c, d = (
        (texels[frame, y + j, x + i] >> 24).astype(np.float64) for j in (0, 1) for i in (0, 1)
    )
    upper, lower = a + (b - a) * (dx % 1), c + (d - c) * (dx % 1)
    hit[frame, y, x] = (upper + (lower - upper) * (dy % 1)) / 255 > precision
    return hit
