"""Mitres: a wedge on a round stroke, at each sharp corner."""

import math
from collections.abc import Iterator

import numpy as np

from editor.strokes.kernel.bits import Places
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.corners import Corners
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.mattes.tracing import Points
from editor.strokes.rings import MITER_LIMIT
from editor.strokes.style import SIDES

_BLOCK = 8
_BATCH = 2000
"""Blocks drawn at a time."""
_DOWN, _ACROSS = np.divmod(np.arange(_BLOCK**2)[:, None], _BLOCK)


def add_miters(
    plane: Plane, figure: Figure, corners: Corners, width: float, sides: tuple[str, ...]
) -> None:
    """To `plane`, which holds the figure with a round stroke of that width."""
    reached = [SIDES[(at + 4 * figure.inside) % 8] in sides for at in range(9)]
    wedges = np.logical_and(reached[:-1], reached[1:])  # Of the eight, clockwise from north.
    _, height, stride = plane.shape
    for owners, top, left in _blocks(plane, corners, width):
        frames, crossings, tips, arriving, leaving = corners.taken(owners)
        first = (left + 1j * top - crossings - tips).astype(np.complex64)
        x, y = first.real + _ACROSS.astype(np.float32), first.imag + _DOWN.astype(np.float32)
        before, past_one = _turned(x, y, arriving)
        after, past_other = _turned(x, y, leaving)
        is_within = (before > -1) & (after < 1) & (past_one + past_other > 0)
        if sides != SIDES:
            is_within &= wedges[np.floor(np.arctan2(x, -y) * (4 / math.pi)).astype(np.intp)]
        x += tips.real.astype(np.float32)
        y += tips.imag.astype(np.float32)
        cut_off = np.sqrt(x * x + y * y) - (MITER_LIMIT - 1) * width
        amounts = width + 0.5 - np.maximum(np.maximum(past_one, past_other), cut_off)
        drawn = np.flatnonzero(is_within & (amounts > (0 if figure.smooth else 0.999)))
        pixels = drawn // len(owners)
        places = ((frames * height + top) * stride + left).take(drawn - pixels * len(owners))
        places += (_DOWN * stride + _ACROSS).take(pixels)
        levels = (amounts.take(drawn).clip(0, 1) * 255 + 0.5).astype(np.uint8)
        np.maximum.at(plane.reshape(-1), places, levels)


def _turned(x: Floats, y: Floats, arm: Points) -> tuple[Floats, Floats]:
    """How far along the arm, and how far out from it."""
    across, down = arm.real.astype(np.float32), arm.imag.astype(np.float32)
    return x * across + y * down, x * down - y * across


def _blocks(plane: Plane, corners: Corners, width: float) -> Iterator[tuple[Places, ...]]:
    """In batches: the corner, top and left of each block that a wedge may add to."""
    count, height, stride = plane.shape
    rows = plane.view(np.int64).reshape(count, height // _BLOCK, _BLOCK, -1)
    is_open = np.bitwise_and.reduce(rows, axis=2) != -1
    hull = _hulls(corners, width)
    (top, tall), (left, wide) = (
        _span(places, side) for places, side in ((hull.imag, height), (hull.real, stride))
    )
    ends = (tall * wide).cumsum()
    total = int(ends[-1]) if len(ends) else 0
    for start in range(0, total, _BATCH):
        numbers = np.arange(start, min(total, start + _BATCH))
        owners = ends.searchsorted(numbers, "right")
        down, across = np.divmod(ends[owners] - 1 - numbers, wide[owners])
        row, column = top[owners] + down, left[owners] + across
        if (kept := is_open[corners.frames[owners], row, column]).any():
            yield owners[kept], row[kept] * _BLOCK, column[kept] * _BLOCK


def _hulls(corners: Corners, width: float) -> Points:
    """Shaped (points, corners): what bounds each wedge."""
    _, crossings, tips, arriving, leaving = corners
    one, other = arriving * -1j, leaving * -1j
    middle = (one + other) / abs(one + other)
    length = np.minimum(width / (middle * one.conj()).real, MITER_LIMIT * width)
    blunt = length * (length == MITER_LIMIT * width)
    one, other = width * one, width * other
    points = 0 * one, one, other, length * middle, one + blunt * arriving, other - blunt * leaving
    hulls: Points = crossings + tips + np.stack(points)
    return hulls


def _span(places: Floats, side: int) -> tuple[Places, Places]:
    """The first block that each hull touches along one axis, and how many."""
    first, last = (
        each.clip(0, side - 1).astype(np.intp) // _BLOCK
        for each in (places.min(axis=0) - 2, places.max(axis=0) + 3)
    )
    return first, last + 1 - first
