"""Brushes that reach only some ways: along each chosen side, and between neighbouring ones.

A place in the wedge between two sides is so many straight steps away, and then so many slanting
ones. Those make a polygon, which a round brush measures again only where that would show.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from editor.strokes.boxes import Box
from editor.strokes.kernel.bits import Places, pack, places_of
from editor.strokes.kernel.distance import BATCH
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Plane
from editor.strokes.mattes.passes import Step, along, looked_up
from editor.strokes.rings import STAIRS
from editor.strokes.style import SIDES

Field = NDArray[np.uint16]
"""One more than each distance, in fixed point."""

STEPS = dict(
    zip(SIDES, [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)], strict=True)
)
_DIAGONAL_COST = {"round": math.sqrt(2), "square": 1, "diamond": 2}
_TOP = 30_000
"""Stands for out of reach, and leaves room to add any stride."""
_TOLERANCE = 2
"""Levels by which a polygon may fall short of the circle."""
_MOST_STRIDES = 12
"""In one way across a wedge. Each is rounded up."""


def upstream(tile: Box, steps: set[Step], reach: int) -> Box:
    """All that `steps` can carry into `tile`, out to multiples of 8."""
    spans = []
    for axis, span in enumerate(tile[1:]):
        ways = {step[axis] for step in steps}
        start, stop = span.start - reach * (1 in ways), span.stop + reach * (-1 in ways)
        spans.append(range(start - start % 8, stop + -stop % 8))
    return Box(tile.frames, *spans)


def most_opaque(edge: Plane, steps: set[Step], brush: str, beyond: float) -> Plane:
    """The greatest of `edge` that is nearer to each pixel than `beyond`, or nearly so."""

    def straight_after(diagonals: int) -> int:
        if brush == "round":
            return math.ceil(math.sqrt(beyond**2 - diagonals**2)) - 1 - diagonals
        return math.ceil(beyond - diagonals * _DIAGONAL_COST.get(brush, 1)) - 1

    least, slant = ~edge, math.ceil(beyond / _DIAGONAL_COST.get(brush, 1)) - 1
    for step in steps:
        line = along(~edge, step, 0, slant if all(step) else straight_after(0))
        np.minimum(least, line, out=least)
        for diagonal in _beside(step, steps):
            # Stairs cover the wedge: the fewer diagonal steps, the more straight ones.
            line, wedge, taken = ~edge, ~edge, 0
            stairs = range(0, slant + 1, slant // STAIRS + 1)
            for fewest in reversed(stairs):
                along(line, step, 0, straight_after(fewest) - taken)
                taken = straight_after(fewest)
                np.minimum(wedge, line, out=wedge)
                along(wedge, diagonal, 0, stairs.step - (not fewest))
            np.minimum(least, wedge, out=least)
    return np.invert(least, out=least)


class Sweep:
    """A brush that falls off from `near` to `far`, as `levels` says for any distances."""

    def __init__(
        self, brush: str, smooth: bool, near: float, far: float, levels: Callable[[Floats], Plane]
    ) -> None:
        self._brush, self._smooth, self._far, self._levels = brush, smooth, far, levels
        self._ways = _ways(_widest_angle(near, far) if brush == "round" else math.pi)
        self._least_share = math.cos(max(_angle(*pair) for pair in pairwise(self._ways)) / 2)
        """Of its way round the polygon, that a place's true distance is."""
        beyond = far / self._least_share + 3
        self._unit = min(1024, int(_TOP / beyond))
        self._top = int(beyond * self._unit)
        self._distances = np.arange(self._top + 1, dtype=np.float32) / self._unit - 1

    def over(self, edge: Plane, steps: set[Step]) -> Plane:
        """`edge` is the figure's own coverage. A partly covered pixel starts that much behind."""
        plane = np.zeros_like(edge)
        for step in steps:
            length = _DIAGONAL_COST[self._brush] if all(step) else 1
            starts = 1 + (0.5 - np.arange(256) / 255) * self._smooth / length
            table = np.rint(starts * self._unit).astype(np.uint16)
            table[0] = self._top
            line = along(
                looked_up(table, edge), step, self._unit, math.ceil(self._far / length) + 1
            )
            np.maximum(plane, looked_up(self._levels(self._distances * length), line), out=plane)
            for diagonal in _beside(step, steps):
                self._add_wedge(plane, line, step, diagonal)
        return plane

    def _add_wedge(self, plane: Plane, line: Field, straight: Step, diagonal: Step) -> None:
        wedge, is_round = line.copy(), self._brush == "round"
        for ahead, aside in self._ways[1:]:
            y, x = (
                (ahead - aside) * a + aside * b for a, b in zip(straight, diagonal, strict=True)
            )
            length = math.hypot(ahead, aside) if is_round else _DIAGONAL_COST[self._brush]
            along(wedge, (y, x), length * self._unit, int((self._far + 1) / length))
        np.maximum(plane, looked_up(self._levels(self._distances), wedge), out=plane)
        if not is_round:
            return
        least = (self._distances - _MOST_STRIDES / self._unit) * self._least_share
        at_best = np.maximum(self._levels(least), _TOLERANCE) - _TOLERANCE
        for places in places_of(pack(looked_up(at_best, wedge) > plane)):
            levels = self._levels(self._exactly(line, places, diagonal))
            plane.put(places, np.maximum(plane.take(places), levels))

    def _exactly(self, line: Field, places: Places, diagonal: Step) -> Floats:
        """Tries each number of diagonal steps."""
        _, height, width = line.shape
        _, rows, columns = np.unravel_index(places, line.shape)
        room = np.minimum(
            rows if diagonal[0] > 0 else height - 1 - rows,
            columns if diagonal[1] > 0 else width - 1 - columns,
        )
        counts = np.arange(math.ceil(self._far * math.sqrt(0.5)) + 2)[:, None]
        found, batch = np.empty(len(places), np.float32), max(1, BATCH // 4 // len(counts))
        for first in range(0, len(places), batch):
            some = slice(first, first + batch)
            taken = np.minimum(counts, room[some])
            starts = line.take(places[some] - taken * (diagonal[0] * width + diagonal[1]))
            aside = taken.astype(np.float32)
            ahead = self._distances.take(starts) + aside
            found[some] = np.sqrt((ahead * ahead + aside * aside).min(axis=0))
        return found


def _beside(step: Step, steps: set[Step]) -> set[Step]:
    """The diagonals among `steps` to either side of a straight one."""
    y, x = step
    return steps & {(y or -1, x or -1), (y or 1, x or 1)} - {step}


def _widest_angle(near: float, far: float) -> float:
    """Between a polygon's corners. It hides in a long fade, or else leaves 2 px to measure."""
    hidden = 0.19 * math.sqrt((far - near) / far)
    return hidden if far - near > 4 and hidden > 0.06 else 4 / math.sqrt(far)


def _ways(angle: float) -> list[Step]:
    """Ahead and aside, from straight to diagonal. Two neighbours sum to any place between them."""

    def after(one: Step, other: Step) -> Iterator[Step]:
        if _angle(one, other) <= angle:
            yield other
        else:
            middle = one[0] + other[0], one[1] + other[1]
            yield from after(one, middle)
            yield from after(middle, other)

    return [(1, 0), *after((1, 0), (1, 1))]


def _angle(one: Step, other: Step) -> float:
    return math.atan2(other[1], other[0]) - math.atan2(one[1], one[0])
