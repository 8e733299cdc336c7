"""A Gaussian blur whose cost does not follow its size.

A wide one starts from a reduced copy. One matrix along each axis then both blurs and enlarges it.
Their sums stay whole numbers below 2²⁴, so the result is the same in any order of adding.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from editor.strokes.boxes import CLEAR, Box, cut
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Plane
from editor.strokes.scheduler import in_threads

_SAMPLES_A_SIGMA = 2.5
_WEIGHT = 1 << 14
_STRIP_PIXELS = 1 << 18


def blurred(plane: Plane, sigma: float) -> Plane:
    """All around the plane counts as 0. It may be overwritten."""
    shrink = 1 << max(0, math.floor(math.log2(sigma / _SAMPLES_A_SIGMA)))
    weights = _weights(sigma, shrink)
    block, window = weights.shape
    step = block // shrink
    margin = (window - step) // 2
    count, height, width = plane.shape
    small, result = (
        (_reduced(plane, shrink), plane) if shrink > 1 else (plane, np.empty_like(plane))
    )
    rows = block * max(1, _STRIP_PIXELS // (count * width * block))

    def down(values: Floats) -> Floats:
        windows = sliding_window_view(values, window, axis=1)[:, ::step].swapaxes(2, 3)
        product: Floats = (weights @ windows).reshape(count, -1, values.shape[2])
        return product

    def blur_strip(top: int) -> None:
        strip = result[:, top : top + rows]
        tall, wide = (math.ceil(side / block) * step for side in strip.shape[1:])
        box = Box(range(count), range(top // shrink, top // shrink + tall), range(wide))
        values = cut(small, box.grown(margin, margin), CLEAR).astype(np.float32)
        values = down(values.swapaxes(1, 2))
        values *= 4 / _WEIGHT
        values = down(np.rint(values, out=values).swapaxes(1, 2))
        values *= 1 / (4 * _WEIGHT)
        values += 0.5
        strip[:] = values[:, : strip.shape[1], :width]

    in_threads(blur_strip, range(0, height, rows), most=4)
    return result


def _reduced(plane: Plane, shrink: int) -> Plane:
    from PIL import Image  # Most styles do without it.

    # Pillow would average a last, partial block over only the pixels that it has.
    count, height, width = plane.shape
    box = Box(range(count), range(height + -height % shrink), range(width + -width % shrink))
    blocks = plane if box.shape == plane.shape else cut(plane, box, CLEAR)
    small = np.asarray(Image.fromarray(blocks.reshape(-1, len(box.columns))).reduce(shrink))
    return small.reshape(count, -1, small.shape[1])


@lru_cache(maxsize=16)
def _weights(sigma: float, shrink: int) -> Floats:
    """A row for each pixel of a block, and a column for each reduced pixel that reaches it."""
    block, margin = max(32, shrink), math.ceil(3 * sigma / shrink)
    centres = (np.arange(-margin, block // shrink + margin) + 0.5) * shrink - 0.5
    gaps = np.arange(block)[:, None] - centres
    variance = max(sigma**2 - (shrink**2 - 1) / 12, 1e-6)  # Reducing has blurred it a little.
    weights = np.exp(gaps**2 / (-2 * variance)) * (abs(gaps) <= math.ceil(3 * sigma))
    totals = np.rint(weights.cumsum(axis=1) * (_WEIGHT / weights.sum(axis=1, keepdims=True)))
    whole: Floats = np.diff(totals, prepend=0).astype(np.float32)
    return whole
