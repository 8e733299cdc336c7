"""The sharp corners of a figure's contour.

A corner is where two nearly straight arms of the contour meet, close to it, at a greater angle
than their own bending explains. Points and directions are complex numbers, x + iy.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from editor.strokes.boxes import CLEAR, Box, cut, surroundings, whole
from editor.strokes.kernel.bits import Mask, Places
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Figure
from editor.strokes.mattes.tracing import Points, trace
from editor.strokes.rings import CORNER_CONTEXT
from editor.strokes.scheduler import for_each_tile

_STRAIGHT, _STAIRS = 0.24, 0.75
_MIDDLING = 10
"""Crossings, after which few arms are worth following further."""
_ARMS = (
    (1, 3, _STRAIGHT),
    (2, 6, _STRAIGHT),
    (2, _MIDDLING, _STRAIGHT),
    (2, 18, _STAIRS),
    (2, 18, _STRAIGHT),
    (2, 34, _STRAIGHT),
)
"""An arm's first and last crossing, and how far any may stray. The last that fits is taken."""
_LEAST_TURN = math.radians(28)
_LEAST_ROUGH_TURN = math.radians(62)
"""On stairs, and between the shortest arms, a curve also seems to turn by 45° at once."""
_MOST_TURN, _MOST_SHORT_TURN = math.radians(175), math.radians(100)
"""A stray pixel or two must not grow a spike."""
_BLUNTNESS = 0.62
"""Pixels by which anti-aliasing may have worn each side of a corner."""
_BATCH = 4000
"""Likely corners whose arms are fitted at a time."""
_BYTES_A_PIXEL, _BYTES_A_CROSSING = 12, 90


class Corners(NamedTuple):
    frames: Places
    crossings: Points
    tips: Points
    """From the crossing."""
    arriving: Points
    leaving: Points

    def taken(self, some: Places) -> "Corners":
        return Corners(*map(itemgetter(some), self))


class _Arms(NamedTuple):
    start: Points
    """From the corner's crossing."""
    direction: Points
    """Away from the corner; 0 where no arm is straight."""
    bend: Floats
    """How far it would turn, bending as it does, from the corner to its middle."""
    is_short: Mask


def find_corners(figure: Figure) -> Corners:
    extent = whole(figure.alphas)
    found: list[Corners] = []

    def look_in(tile: Box) -> None:
        box = surroundings(tile, extent, CORNER_CONTEXT, 0)
        piece = replace(figure, alphas=cut(figure.alphas, box, CLEAR))
        found.extend(_corners(piece, box, tile))

    scratch = _BYTES_A_PIXEL + math.ceil(_BYTES_A_CROSSING * _busiest(figure))
    for_each_tile(look_in, extent, CORNER_CONTEXT, scratch, is_whole_plane=True)
    return Corners(*map(np.concatenate, zip(*found, strict=True)))


def repeating_corners(
    figure_in: Callable[[Box], Figure], box: Box, periods: list[int], beyond: int
) -> Corners:
    """Those of a figure that repeats, in `box` and so far `beyond` it. One period stands for all.

    `periods` are along y and x, and 0 where it does not repeat.
    """
    spans = [*box[1:]]
    for axis in np.flatnonzero(periods):
        start = spans[axis].start - beyond - CORNER_CONTEXT
        length = min(periods[axis], len(spans[axis]) + 2 * beyond) + 2 * CORNER_CONTEXT
        spans[axis] = range(start, start + length + -length % 8)
    corners = find_corners(figure_in(Box(box.frames, *spans)))
    for axis in np.flatnonzero(periods):
        way, part = ((1j, np.imag), (1, np.real))[axis]
        period, length = periods[axis], len(box[1 + axis]) + 2 * beyond
        places = part(corners.crossings) - CORNER_CONTEXT
        own = np.flatnonzero((places >= 0) & (places < period))
        turns, which = np.nonzero(places[own] < np.arange(length, 0, -period)[:, None])
        corners = corners.taken(own[which])
        corners.crossings[:] += way * (turns * period - beyond - CORNER_CONTEXT)
    return corners


def _busiest(figure: Figure) -> float:
    """Crossings to a pixel, in the eight rows that have the most."""
    width = figure.alphas.shape[2]
    counts = np.bitwise_count(figure.silhouette.changes((1, width)).view(np.uint64))
    return float(counts.reshape(2, -1, width // 8).sum(axis=(0, 2)).max() / (8 * width))


def _corners(figure: Figure, box: Box, tile: Box) -> Iterator[Corners]:
    """Those within `tile`, of a figure that holds `box`."""
    frames, points, ahead, is_crisp = trace(figure)
    points += complex(box.columns.start, box.rows.start)
    back = np.empty_like(ahead)
    back[ahead] = np.arange(len(ahead))
    next_but_one, last_but_one = ahead.take(ahead), back.take(back)
    onwards = points.take(next_but_one) - points
    sharpness = np.angle(onwards * onwards.take(last_but_one).conj())
    is_peak = sharpness >= np.maximum(sharpness.take(ahead), sharpness.take(back))
    at = (is_peak & (sharpness >= _LEAST_TURN / 2)).nonzero()[0]
    for part, span in (np.imag, tile.rows), (np.real, tile.columns):
        places = part(points.take(at))
        at = at[(span.start <= places) & (places < span.stop)]

    links = np.concatenate([back, ahead + len(ahead)])
    coordinates = np.concatenate([points.real] * 2 + [points.imag] * 2).reshape(2, -1)
    for start in range(0, len(at) or 1, _BATCH):
        some = at[start : start + _BATCH]
        is_stairs = is_crisp[some] & is_crisp[next_but_one[some]] & is_crisp[last_but_one[some]]
        before, after = _arms(coordinates, links, some, is_stairs)
        is_corner, tips = _meeting(before, after, is_stairs)
        own = frames[some].astype(np.intp) + box.frames.start, points[some]
        yield Corners(*own, tips, -before.direction, after.direction).taken(is_corner.nonzero()[0])


def _meeting(before: _Arms, after: _Arms, is_stairs: Mask) -> tuple[Mask, Points]:
    """Whether the arms make a corner, and where they meet."""
    arriving, leaving = -before.direction, after.direction
    turn = np.angle(leaving * arriving.conj())
    is_short = before.is_short | after.is_short
    least = np.where(is_stairs | is_short, _LEAST_ROUGH_TURN, _LEAST_TURN)
    is_corner = turn > np.maximum(least, _LEAST_TURN + 2 * (after.bend - before.bend))
    is_corner &= (arriving * leaving != 0) & (
        turn < np.where(is_short, _MOST_SHORT_TURN, _MOST_TURN)
    )
    onwards = _cross(after.start - before.start, leaving) / np.where(is_corner, np.sin(turn), 1)
    tips = before.start + arriving * onwards
    outwards = arriving - leaving
    wear = (tips * outwards.conj()).real / np.maximum(abs(outwards), 1e-6)
    is_corner &= (abs(wear) * np.cos(turn / 2) < _BLUNTNESS) & (abs(tips) < 8)
    return is_corner, tips


def _arms(coordinates: Floats, links: Places, at: Places, is_stairs: Mask) -> list[_Arms]:
    """Backwards and forwards. The first two hold every crossing twice, once for each."""
    ends = np.concatenate([at, at + len(links) // 2])
    arms, live = np.zeros((6, len(ends)), np.float32), np.arange(len(ends))
    *_, bends, shorts = arms
    is_stairs, way = np.concatenate([is_stairs, is_stairs]), coordinates.take(ends, axis=1)[:, None]
    for first, last, slack in _ARMS:
        if more := last + 1 - way.shape[1]:
            chain = _followed(links, ends, more)
            ends, way = chain[-1], np.concatenate([way, coordinates.take(chain, axis=1)], axis=1)
        x, y = way[:, first + 1 :] - way[:, first : first + 1]
        length = np.sqrt(x[-1] ** 2 + y[-1] ** 2) + 1e-9
        across, down = x[-1] / length, y[-1] / length
        strays = x[:-1] * down - y[:-1] * across
        furthest = np.maximum.reduce(abs(strays))
        fits = (furthest < slack) & (length > 0.4 * (last - first))
        if slack == _STAIRS:  # An arm that runs true along the grid is better as it is.
            fits &= is_stairs & ((shorts[live] > 0) | (abs(bends[live]) > 1e-5))
        curvature = np.add.reduce(strays) * (12 * (slack == _STRAIGHT) / len(strays)) / length**2
        bend, is_short = curvature * (length / 2 + first), np.full_like(length, first == 1)
        found = np.array([*(way[:, first] - way[:, 0]), across, down, bend, is_short])
        arms[:, live[fits]] = found.compress(fits, axis=1)
        if last == _MIDDLING:  # No part of an arm that fits strays by more than twice as much.
            kept = (furthest < 2 * np.where(is_stairs, _STAIRS, _STRAIGHT)).nonzero()[0]
            live, ends, is_stairs, way = (a.take(kept, -1) for a in (live, ends, is_stairs, way))
    return [
        _Arms(x + 1j * y, across + 1j * down, bend, is_short > 0)
        for x, y, across, down, bend, is_short in arms.reshape(6, 2, -1).swapaxes(0, 1)
    ]


def _followed(links: Places, starts: Places, count: int) -> list[Places]:
    """The next `count` crossings after each."""
    chain = [links.take(starts)]
    while len(chain) < count:
        chain.append(links.take(chain[-1]))
    return chain


def _cross(one: Points, other: Points) -> Floats:
    product: Floats = one.real * other.imag - one.imag * other.real
    return product
