"""Distances from the contour, in a brush's own metric.

Images here hold closeness: a constant less the distance (squared, for a round brush), in fixed
point. So zeroed memory means "out of reach", and the nearest crossing is the maximum. Where
colours are wanted, the low 24 bits carry the colour behind the crossing, and ride along.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import OPAQUE, RGB, Words
from editor.strokes.kernel.bits import Places
from editor.strokes.kernel.silhouette import Floats, Silhouette

Closeness = NDArray[np.signedinteger[Any]]

SEAM = 2
"""How far a smooth stroke runs on behind the contour, in pixels, so that no seam shows."""

_SLANT_OVERSHOOT = 0.1
"""A slanted contour passes nearer than its crossings do: by this, in squared pixels, on average."""
_COLOR_BITS = 24
_BATCH = 1 << 17
"""Values worked on at a time: enough to outweigh a call, few enough for the cache."""


class Distances:
    """How far pixels are from the contour: right from `near` to `far` on one side and, if
    `smooth`, to `SEAM` on the other. Elsewhere the answer is too large.

    With `dense`, every pixel is measured at once. Otherwise each is searched for when it is asked
    about, which is cheaper for a thin band.
    """

    def __init__(
        self,
        silhouette: Silhouette,
        *,
        inside: bool,
        smooth: bool,
        shape: str,
        far: float,
        near: float = 0,
        dense: bool = False,
        colors: bool = False,
    ) -> None:
        self._silhouette, self._inside, self._smooth = silhouette, inside, smooth
        self._round = shape == "round"
        self._shift = _COLOR_BITS * colors
        self._far = far = max(far, SEAM) if smooth else far
        self._dtype, self._scale, self._top = _fixed_point(far, 1 + self._round, colors)
        stride, size = silhouette.stride, len(silhouette.words)
        self._margin = (int(far) + 3) * (max(stride, size // stride) + 1)
        self._field: Closeness | None = None

        behind = [*range(-SEAM, 0)] if smooth else []
        if not self._round:
            self._field = self._chamfer(_steps(shape, stride), [*behind[-1:], 0])
            return
        lengths = [*behind, *range(max(0, int(near * math.sqrt(0.5)) - 1), int(far) + 1)]
        # A search reads across the rays, which is quickest where that runs along memory.
        self._across = self._cast(self._blank(), 1, lengths, transposed=not dense)
        self._down = self._cast(self._blank(), stride, lengths)
        if dense:
            self._spread(self._across, stride)
            self._spread(self._down, 1)
            self._field = np.maximum(self._across, self._down, out=self._across)
            del self._down

    def at(self, places: Places, behind: bool = False) -> Floats:
        """With `behind`, for pixels on the other side."""
        closeness = self._closeness(places, SEAM if behind else self._far)
        if self._shift:
            closeness >>= self._shift
        measure: Floats = np.maximum(self._top - closeness, 0).astype(np.float32)
        measure *= 1 / self._scale
        return np.sqrt(measure, out=measure) if self._round else measure

    def colors_at(self, places: Places) -> Words:
        """The nearest colour on the other side: opaque, or clear where there is none in reach."""
        closeness = self._closeness(places, self._far)
        opaque: Words = closeness.astype(np.uint32) | OPAQUE
        return opaque * (closeness > RGB)

    def _closeness(self, places: Places, far: float) -> Closeness:
        if self._field is not None:
            return self._field[self._margin :].take(places)
        best = self._search(self._down, places, far)
        return np.maximum(best, self._search(self._across, self._turned(places), far), out=best)

    def _search(self, rays: Closeness, places: Places, far: float) -> Closeness:
        """Each place's best ray, among those in the run of memory around it."""
        side = _sideways(far)
        length = 2 * side + 1
        item, start = rays.itemsize, self._margin - side
        runs = np.ndarray(
            len(self._silhouette.words), f"V{length * item}", rays, start * item, (item,)
        )
        costs = _run_costs(side, self._cost(1), self._dtype)
        best = np.empty(len(places), self._dtype)
        batch = len(costs) // length
        for first in range(0, len(places), batch):
            found = runs[places[first : first + batch]].view(self._dtype)
            found -= costs[: len(found)]
            covered = 1
            while step := min(covered, length - covered):
                found = np.maximum(found[:-step], found[step:])
                covered += step
            best[first : first + batch] = found[::length]
        return np.maximum(best, 0, out=best)

    def _turned(self, places: Places) -> Places:
        """The same pixels in a transposed image."""
        stride, size = self._silhouette.stride, len(self._silhouette.words)
        turned: Places = places * (size // stride) - places // stride * (size - 1)
        return turned

    def _blank(self) -> Closeness:
        return np.zeros(len(self._silhouette.words) + 2 * self._margin, self._dtype)

    def _cost(self, measure: int) -> int:
        return measure * self._scale << self._shift

    def _cast(
        self, image: Closeness, step: int, lengths: list[int], transposed: bool = False
    ) -> Closeness:
        """Have each crossing write its closeness to the pixels straight ahead of it.

        Length 0 is its neighbour on the measured side, and -1 its other one.
        """
        silhouette = self._silhouette
        places, leaving, fractions, slanted = silhouette.crossings(step, self._smooth)
        onwards = leaving != self._inside
        if self._shift:
            colors = silhouette.words.take(places + ~onwards * step) & RGB
        if transposed:
            places, step = self._turned(places), len(silhouette.words) // silhouette.stride
        steps = onwards * step
        places = places + steps + self._margin
        steps += steps - step
        gaps = np.ones(len(places), np.float32) if fractions is None else abs(onwards - fractions)
        allowance = np.float32(_SLANT_OVERSHOOT * self._scale if self._round else 0)
        top = slanted * allowance + np.float32(self._top + 0.5)

        batch = max(1, _BATCH // max(1, len(places)))
        for first in range(0, len(lengths), batch):
            some = np.array(lengths[first : first + batch])[:, None]
            measure = gaps + some.astype(np.float32)
            measure *= measure if self._round else np.sign(measure)
            measure *= -self._scale
            measure += top
            closeness = measure.astype(self._dtype)
            if self._shift:
                closeness = closeness << self._shift | colors
            targets = some * steps
            targets += places
            np.maximum.at(image, targets.ravel(), closeness.ravel())
        return image

    def _spread(self, rays: Closeness, across: int) -> None:
        """Carry every ray sideways. The odd numbers sum to the squares, so this is exact."""
        for k in range(1, _sideways(self._far) + 1):
            _relax(rays, across, self._cost(2 * k - 1))

    def _chamfer(self, steps: list[int], lengths: list[int]) -> Closeness:
        """Count the steps to the contour, in strides that double."""
        image = self._blank()
        for step in steps:
            self._cast(image, step, lengths)
        for step in steps:
            for power in range(int(self._far).bit_length()):
                _relax(image, step << power, self._cost(1 << power))
        return image


def _sideways(far: float) -> int:
    """A crossing only serves directions within 45° of its axis; the other axis has the rest."""
    return round(far * math.sqrt(0.5) + 0.25)


@lru_cache(maxsize=8)
def _run_costs(side: int, unit: int, dtype: type[np.signedinteger[Any]]) -> Closeness:
    """What each step to the side costs, over a whole batch of runs."""
    run = (np.arange(-side, side + 1) ** 2 * unit).astype(dtype)
    return np.tile(run, _BATCH // len(run))


def _relax(image: Closeness, step: int, cost: int) -> None:
    """Let each pixel take the closeness `step` to either side of it, less `cost`."""
    moved = np.maximum(image[: -2 * step], image[2 * step :])
    moved -= cost
    np.maximum(image[step:-step], moved, out=image[step:-step])


def _steps(shape: str, stride: int) -> list[int]:
    return {
        "horizontal": [1],
        "vertical": [stride],
        "diamond": [1, stride],
        "square": [1, stride, stride - 1, stride + 1],
    }[shape]


def _fixed_point(
    far: float, power: int, colors: bool
) -> tuple[type[np.signedinteger[Any]], int, int]:
    """The narrowest type that holds the measures finely enough, its scale, and the top value."""
    scale = min(1024, 1 << int(32_000 / (far + 1) ** power).bit_length() >> 1)
    narrow = scale >= 4  # Quarters hold the square of every half-pixel distance exactly.
    if not narrow:
        scale = 16
    dtype = np.int64 if colors else np.int16 if narrow else np.int32
    return dtype, scale, int(far**power * scale) + 1
