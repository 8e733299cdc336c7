"""The art's nearest colour to every pixel, for a matte that inherits it."""

import math

import numpy as np

from editor.core.pixels import OPAQUE, Words
from editor.strokes.boxes import CLEAR, Box, cut, surroundings, whole
from editor.strokes.kernel.bits import unpack
from editor.strokes.kernel.silhouette import Silhouette
from editor.strokes.kernel.spreading import EuclideanDistances
from editor.strokes.mattes.figure import Figure
from editor.strokes.mattes.quadtree import spread_colors
from editor.strokes.rings import is_wide
from editor.strokes.scheduler import for_each_tile, holding

_SCRATCH = 36
"""Bytes a pixel."""


def add_nearest_colors(figure: Figure, colors: Words, far: float) -> None:
    """Make the figure's opaque. Give the rest its nearest, or none if that is past `far`."""
    colors |= OPAQUE
    colors *= unpack(figure.bits).reshape(colors.shape)
    if is_wide(far, math.inf):
        spread_colors(figure, colors, far)
        return
    extent, reach = whole(colors), math.ceil(far) + 3

    def fill(tile: Box) -> None:
        box = surroundings(tile, extent, reach, reach // 2)
        alphas, own = cut(figure.alphas, box, CLEAR).ravel(), cut(colors, box, CLEAR).ravel()
        art = Silhouette(alphas, len(box.columns), figure.precision, own)
        field = EuclideanDistances(art, False, figure.smooth, far, colors=True)
        nearest = np.where(alphas < art.least, field.colors_everywhere(), own)
        colors[tile.within(extent)] = nearest.reshape(box.shape)[tile.within(box)]

    with holding(colors.nbytes + figure.alphas.nbytes):
        for_each_tile(fill, extent, reach, _SCRATCH)
