"""The sharp corners of a figure's contour.

A corner is where two nearly straight arms of the contour meet, close to it, at a greater angle
than their own bending explains. Points and directions are complex numbers, x + iy.
"""

import math
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.strokes.boxes import CLEAR, Box, cut, surroundings, whole
from editor.strokes.kernel.bits import Mask, Places
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Figure
from editor.strokes.rings import CORNER_CONTEXT
from editor.strokes.scheduler import for_each_tile

Points = NDArray[np.complexfloating]

_STRAIGHT, _STAIRS = 0.24, 0.75
_ARMS = (
    (1, 3, _STRAIGHT),
    (2, 6, _STRAIGHT),
    (2, 10, _STRAIGHT),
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
_OUTWARDS = np.array([1, 1j, -1, -1j])
_SCRATCH = 100
"""Bytes a pixel, where the contour is everywhere."""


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
        found.append(_corners(replace(figure, alphas=cut(figure.alphas, box, CLEAR)), box, tile))

    for_each_tile(look_in, extent, CORNER_CONTEXT, _SCRATCH)
    return Corners(*map(np.concatenate, zip(*found, strict=True)))


def _corners(figure: Figure, box: Box, tile: Box) -> Corners:
    """Those within `tile`, of a figure that holds `box`."""
    frames, points, ahead, is_crisp = _contour(figure)
    points += complex(box.columns.start, box.rows.start)
    back = np.empty_like(ahead)
    back[ahead] = np.arange(len(ahead))
    sharpness = np.angle((points[ahead[ahead]] - points) * (points - points[back[back]]).conj())
    is_peak = sharpness >= np.maximum(sharpness[ahead], sharpness[back]).clip(_LEAST_TURN / 2)
    for place, span in (points.imag, tile.rows), (points.real, tile.columns):
        is_peak &= (span.start <= place) & (place < span.stop)
    at = np.flatnonzero(is_peak)

    is_stairs = (is_crisp & is_crisp[ahead[ahead]] & is_crisp[back[back]])[at]
    before, after = (_arms(points, at, onwards, is_stairs) for onwards in (back, ahead))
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
    wear = (tips * np.exp(-1j * np.angle(arriving - leaving))).real
    is_corner &= (abs(wear) * np.cos(turn / 2) < _BLUNTNESS) & (abs(tips) < 8)
    found = Corners(frames[at] + box.frames.start, points[at], tips, arriving, leaving)
    return found.taken(is_corner.nonzero()[0])


def _contour(figure: Figure) -> tuple[Places, Points, Places, Mask]:
    """Each crossing's frame and place, the next one clockwise, and whether it is unblended."""
    solid = figure.plane_of(figure.bits) > 0
    solid[:, [0, -1]] = solid[:, :, [0, -1]] = False  # So that every contour closes.
    width, flat = solid.shape[2], solid.ravel()
    steps = np.array([1, width, -1, -width])
    keys = np.concatenate(
        [4 * np.flatnonzero(flat > np.roll(flat, -step)) + way for way, step in enumerate(steps)]
    )
    keys.sort()
    places, ways = keys >> 2, keys & 3
    outside, beside = places + steps[ways], places + steps[(ways + 1) & 3]
    across = beside + steps[ways]
    following = np.select(
        [flat[across], flat[beside]],
        [4 * across + ((ways - 1) & 3), 4 * beside + ways],
        4 * places + ((ways + 1) & 3),
    )
    here, there = (figure.alphas.take(each).astype(np.float32) for each in (places, outside))
    is_crisp = (abs(here - there) == 255) | (not figure.smooth)
    fractions = (255 * figure.precision - here) / np.where(here == there, 1, there - here)
    fractions = fractions.clip(0, 1) if figure.smooth else np.full(len(keys), 0.5)
    frames, y, x = np.unravel_index(places, solid.shape)
    # In 256ths, a place is exact wherever the tile starts.
    points = x + 1j * y + _OUTWARDS[ways] * (np.rint(fractions * 256) / 256)
    return frames, points.astype(np.complex64), keys.searchsorted(following), is_crisp


def _arms(points: Points, at: Places, onwards: Places, is_stairs: Mask) -> _Arms:
    chain = [at]
    for _ in range(_ARMS[-1][1]):
        chain.append(onwards.take(chain[-1]))
    way = points.take(np.stack(chain)) - points.take(at)
    arms = _Arms(*(np.zeros(len(at), kind) for kind in (complex, complex, float, bool)))
    for first, last, slack in _ARMS:
        run = way[first : last + 1]
        length = abs(run[-1] - run[0]).clip(1e-6)
        direction = (run[-1] - run[0]) / length
        strays = _cross(run, direction)
        strays = strays - strays[0]
        fits = (abs(strays).max(axis=0) < slack) & (length > 0.4 * (last - first))
        if slack == _STAIRS:  # An arm that runs true along the grid is better as it is.
            fits &= is_stairs & (arms.is_short | (abs(arms.bend) > 1e-5))
        curvature = 12 * strays[1:-1].mean(axis=0) / length**2 * (slack == _STRAIGHT)
        found = run[0], direction, curvature * (length / 2 + first), first == 1
        for field, values in zip(arms, found, strict=True):
            np.copyto(field, values, where=fits)
    return arms


def _cross(one: Points, other: Points) -> Floats:
    product: Floats = one.real * other.imag - one.imag * other.real
    return product
