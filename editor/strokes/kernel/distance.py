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
        stride = silhouette.stride
        # Spare rows keep each column of a transposed image out of reach of the next.
        self._height = len(silhouette.words) // stride + _sideways(far)
        self._margin = (int(far) + 3) * (max(stride, self._height) + 1)
        self._length = stride * self._height + 2 * self._margin
        self._searched = self._round and not dense

        behind = [*range(-SEAM, 0)] if smooth else []
        if not self._round:
            self._image = self._chamfer(_steps(shape, stride), [*behind[-1:], 0])
            return
        shortest = max(0, math.ceil(near * math.sqrt(0.5) - 1))
        self._image = np.zeros(2 * self._length, self._dtype)
        self._cast(self._image, (1, stride), [*behind, *range(shortest, math.ceil(far))])
        if dense:
            down, across = np.split(self._image, 2)
            self._spread(down, 1)
            self._spread(across, stride)
            np.maximum(down, across, out=down)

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
        if not self._searched:
            return self._image[self._margin :].take(places)
        both = self._search(np.concatenate([places, self._turned(places) + self._length]), far)
        best = np.maximum(both[: len(places)], both[len(places) :])
        return np.maximum(best, 0, out=best)

    def _search(self, places: Places, far: float) -> Closeness:
        """Each place's best ray, among those in the run of memory around it."""
        side = _sideways(far)
        length = _run_length(side)
        item, start = self._image.itemsize, self._margin - side
        count = len(self._image) - 2 * self._margin
        runs = np.ndarray(count, f"V{length * item}", self._image, start * item, (item,))
        costs = _run_costs(side, self._cost(1), self._image.dtype)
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
        return best

    def _turned(self, places: Places) -> Places:
        """The same pixels in a transposed image."""
        stride, height = self._silhouette.stride, self._height
        turned: Places = places * height - places // stride * (stride * height - 1)
        return turned

    def _cost(self, measure: int) -> int:
        return measure * self._scale << self._shift

    def _cast(self, image: Closeness, axes: tuple[int, ...], lengths: list[int]) -> None:
        """Have each crossing write its closeness to the pixels straight ahead of it.

        Length 0 is its neighbour on the measured side, and -1 its other one. A round brush's
        rays along x go into a second image, which is transposed if it is to be searched: a search
        reads across the rays, and is quickest along memory.
        """
        silhouette = self._silhouette
        places, steps, counts, leaving, fractions, slanted = silhouette.crossings(
            axes, self._smooth
        )
        onwards = leaving != self._inside
        if self._shift:
            colors = silhouette.words.take(places + ~onwards * steps) & RGB
        places, along_x = places + onwards * steps, slice(counts[0])
        steps = np.where(onwards, steps, -steps)
        if self._searched:
            places[along_x] = self._turned(places[along_x])
            steps[along_x] *= self._height
        if self._round:
            places[along_x] += self._length
        places += self._margin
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

    def _spread(self, rays: Closeness, across: int) -> None:
        """Carry every ray sideways. The odd numbers sum to the squares, so this is exact."""
        for k in range(1, _sideways(self._far) + 1):
            _relax(rays, across, self._cost(2 * k - 1))

    def _chamfer(self, steps: tuple[int, ...], lengths: list[int]) -> Closeness:
        """Count the steps to the contour, in strides that double."""
        image = np.zeros(self._length, self._dtype)
        for start in range(0, len(steps), 2):
            self._cast(image, steps[start : start + 2], lengths)
        for step in steps:
            for power in range(int(self._far).bit_length()):
                _relax(image, step << power, self._cost(1 << power))
        return image


def _sideways(far: float) -> int:
    """A crossing only serves directions within 45° of its axis; the other axis has the rest."""
    return min(round(far * math.sqrt(0.5) + 0.25), math.ceil(far) - 1)


def _run_length(side: int) -> int:
    """numpy copies runs of 8 and 16 bytes fastest."""
    return 4 * (side // 2 + 1) if side < 4 else 2 * side + 1


@lru_cache(maxsize=8)
def _run_costs(side: int, unit: int, dtype: np.dtype[Any]) -> Closeness:
    """What each step to the side costs, over a whole batch of runs. Spare steps never win."""
    run = np.full(_run_length(side), np.iinfo(dtype).max, dtype)
    run[: 2 * side + 1] = np.arange(-side, side + 1) ** 2 * unit
    return np.tile(run, _BATCH // len(run))


def _relax(image: Closeness, step: int, cost: int) -> None:
    """Let each pixel take the closeness `step` to either side of it, less `cost`."""
    moved = np.maximum(image[: -2 * step], image[2 * step :])
    moved -= cost
    np.maximum(image[step:-step], moved, out=image[step:-step])


def _steps(shape: str, stride: int) -> tuple[int, ...]:
    return {
        "horizontal": (1,),
        "vertical": (stride,),
        "diamond": (1, stride),
        "square": (1, stride, stride - 1, stride + 1),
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
