"""A figure's contour, as its crossings in their order around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import Mask, Places, changes, places_of, unpack
from editor.strokes.mattes.figure import Figure

Points = NDArray[np.complexfloating]
"""x + iy."""


class Contour(NamedTuple):
    """A value for each crossing."""

    frames: NDArray[np.uint32]
    points: Points
    ahead: Places
    """The next one, clockwise."""
    is_crisp: Mask
    """Whether it lies between unblended pixels."""


def trace(figure: Figure) -> Contour:
    """A crossing's key is its left pixel's place, or its upper one's in a second image."""
    count, height, width = figure.alphas.shape
    size, bits = figure.alphas.size, figure.bits.reshape(count, height, -1).copy()
    bits[:, [0, -1]] = 0  # So that every contour closes.
    bits[..., 0] &= 0xFE
    bits[..., -1] &= 0x7F
    crossed = changes(bits.ravel(), (1, width)).ravel()
    keys = np.concatenate([np.empty(0, np.intp), *places_of(crossed)])
    along_x, solid = keys.searchsorted(size), unpack(bits.ravel()).view(np.uint8)
    firsts = keys.copy()
    firsts[along_x:] -= size
    seconds = firsts + 1
    seconds[along_x:] += width - 1

    ways = 2 * solid.take(seconds).astype(np.intp)
    ways[along_x:] += 1
    beside, across, onwards = _neighbours(width, size)
    runs_on, turns_left = (solid.take(firsts + each.take(ways)) for each in (beside, across))
    turns = np.maximum(runs_on, 2 * turns_left)
    numbers = np.empty(2 * size, np.int32)
    numbers[keys] = np.arange(len(keys), dtype=np.int32)
    ahead = numbers.take(keys + onwards.take(3 * ways + turns)).astype(np.intp)

    here, there = (figure.alphas.take(each).astype(np.float32) for each in (firsts, seconds))
    rise, fractions = there - here, np.full(len(keys), 0.5, np.float32)
    if figure.smooth:
        exact = (255 * figure.precision - here) / (rise + (rise == 0))
        fractions = np.rint(exact.clip(0, 1) * 256) / 256  # Exact, wherever the tile starts.
    rows = firsts.astype(np.uint32) // width
    frames, points = rows // height, np.empty(len(keys), np.complex64)
    points.real, points.imag = firsts - rows * width, rows - frames * height
    points.real[:along_x] += fractions[:along_x]
    points.imag[along_x:] += fractions[along_x:]
    return Contour(frames, points, ahead, (abs(rise) == 255) | (not figure.smooth))


def _neighbours(width: int, size: int) -> tuple[Places, Places, Places]:
    """What to add to a crossing, by its way out of the solid pixel: right, down, left or up.

    For the solid pixel's neighbour along the contour, and the one across the contour from that;
    then for the next key, as the contour turns right, runs on or turns left.
    """
    steps = 1, width, -1, -width

    def key(pixel: int, way: int) -> int:
        return pixel + min(steps[way % 4], 0) + way % 2 * size

    beside, across, onwards = [], [], []
    for way, step in enumerate(steps):
        own = max(-step, 0)
        beside.append(own + steps[(way + 1) % 4])
        across.append(beside[-1] + step)
        nexts = key(own, way + 1), key(beside[-1], way), key(across[-1], way - 1)
        onwards += [each - key(own, way) for each in nexts]
    return np.array(beside), np.array(across), np.array(onwards)
