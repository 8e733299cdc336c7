"""Distances in some directions only: along each chosen side, and between neighbouring ones."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import Mask, doublings
from editor.strokes.kernel.distance import BATCH
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.style import SIDES

Step = tuple[int, int]
"""Along y and x."""

STEPS = dict(
    zip(SIDES, [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)], strict=True)
)
_DIAGONAL_COST = {"round": math.sqrt(2), "square": 1, "diamond": 2}
_OCTAGON = 1 / math.cos(math.pi / 8)
"""Straight and diagonal steps make a way at most this much longer."""


def swept(
    starts: NDArray[Any], steps: set[Step], brush: str | None, far: int, near: float
) -> NDArray[Any]:
    """The least of `starts` plus the brush's distance from it; with no brush, of `starts` alone.

    It reaches along each step, and through the wedge between two neighbouring steps. A place in
    a wedge is so many straight steps away, and then so many diagonal ones. Up to `near`, it may be
    too large.
    """
    straight_cost, diagonal_cost = (1, _DIAGONAL_COST.get(brush, 0)) if brush else (0, 0)
    best = starts.copy()
    for y, x in steps:
        line = _along(starts, (y, x), diagonal_cost if x and y else straight_cost, far)
        np.minimum(best, line, out=best)
        for diagonal in steps & {(y or -1, x or -1), (y or 1, x or 1)} - {(y, x)}:
            wedge = _along(line, diagonal, diagonal_cost, far)
            if brush == "round":
                may_win = wedge < _OCTAGON * (np.minimum(best, far) + 1)
                _round_off(wedge, line, diagonal, may_win & (np.minimum(best, wedge) > near), far)
            np.minimum(best, wedge, out=best)
    return best


def _round_off(wedge: Floats, line: Floats, diagonal: Step, wanted: Mask, far: int) -> None:
    """From counted steps, which make an octagon, to true distances where those may matter."""
    most = math.ceil(far * math.sqrt(0.5)) + 1
    roomy = np.pad(line, ((0, 0), (most, most), (most, most)), constant_values=np.inf)
    stride = diagonal[0] * roomy.shape[2] + diagonal[1]
    places = np.flatnonzero(wanted)
    places = places.take(wedge.take(places).argsort())  # The nearer, the fewer steps to try.
    batch = max(1, BATCH // most)
    for first in range(0, len(places), batch):
        frames, rows, columns = at = np.unravel_index(places[first : first + batch], line.shape)
        counts = np.arange(1, min(most, int(wedge[at][-1] * math.sqrt(0.5)) + 2) + 1)[:, None]
        own = np.ravel_multi_index((frames, rows + most, columns + most), roomy.shape)
        squares, aside = roomy.take(own - counts * stride), counts.astype(np.float32)
        squares += aside
        squares *= squares
        squares += aside * aside
        wedge[at] = np.minimum(wedge[at], np.sqrt(squares.min(axis=0)))


def _along(starts: NDArray[Any], step: Step, cost: float, far: int) -> NDArray[Any]:
    """Up to `far` steps, in strides that double."""
    line = starts.copy()
    for count in doublings(far):
        to, source = _moved(step, count)
        np.minimum(line[to], line[source] + count * cost, out=line[to])
    return line


def _moved(step: Step, count: int) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """Where a plane's pixels land after `count` steps, and which of them do."""
    ends = {1: slice(count, None), 0: slice(None), -1: slice(-count)}
    y, x = step
    return (ends[0], ends[y], ends[x]), (ends[0], ends[-y], ends[-x])
