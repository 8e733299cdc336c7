"""Distances from the contour, in a brush's own metric.

Images here hold closeness: a constant less the distance (squared, for a round brush), in fixed
point. So zeroed memory means "out of reach", and the nearest crossing is the maximum. Where
colours are wanted, the low 24 bits carry the colour behind the crossing, and ride along.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import OPAQUE, RGB, Words
from editor.strokes.kernel.bits import Bits, Places, dilate
from editor.strokes.kernel.searching import (
    BATCH,
    NARROW,
    Closeness,
    best_around,
    best_in_runs,
    relax,
    spread_everywhere,
)
from editor.strokes.kernel.silhouette import Crossings, Floats, Silhouette

SEAM = 2
"""How far a smooth stroke runs on behind the contour, in pixels, so that no seam shows."""

_SLANT_OVERSHOOT = 0.1
"""A slanted contour passes nearer than its crossings do: by this, in squared pixels, on average."""
_COLOR_BITS = 24
_SHORT_BAND = 0.7
"""A band this much shorter than the contour leaves most of that buried, as on busy art."""


class Distances:
    """How far pixels are from the contour: right from `near` to `far` on one side and, if
    `smooth`, to `SEAM` on the other. Elsewhere the answer is too large.

    With `dense`, every pixel is measured at once. Otherwise each is searched for when it is asked
    about, which is cheaper for a thin band. A `band` promises that no other pixel on that side is
    asked about, and `seam=False` that none on the other side is.
    """

    def __init__(
        self,
        silhouette: Silhouette,
        inside: bool,
        smooth: bool,
        shape: str,
        *,
        far: float,
        near: float = 0,
        dense: bool = False,
        colors: bool = False,
        band: Bits | None = None,
        seam: bool = True,
    ) -> None:
        self._silhouette, self._inside, self._smooth = silhouette, inside, smooth
        self._round = shape == "round"
        self._shift = _COLOR_BITS * colors
        self._far = far = max(far, SEAM) if smooth else far
        self._dtype, self._scale, self._top = _fixed_point(far, 1 + self._round, colors)
        stride = silhouette.stride
        # Spare rows keep each column of a transposed image out of reach of the next.
        self._height = len(silhouette.alphas) // stride + _sideways(far)
        self._margin = (int(far) + 3) * (max(stride, self._height) + 1)
        self._length = stride * self._height + 2 * self._margin
        self._searched = self._round and not dense
        self._is_turned = self._searched and _sideways(far) > NARROW

        behind = [*range(-SEAM, 0)] if smooth else []
        if not self._round:
            self._image = self._chamfer(_steps(shape, stride), [*behind[-1:], 0])
            return
        lengths = [*range(max(0, math.ceil(near * math.sqrt(0.5) - 1)), math.ceil(far))]
        self._image = self._rays(
            behind + lengths if seam or near < _sideways(far) else lengths, band
        )
        if dense:
            planes = self._image.reshape(2, -1)[:, self._margin : -self._margin]
            down, across = planes.reshape(2, -1, stride)
            spread_everywhere(down, across, _sideways(far), self._cost(1))

    def at(self, places: Places, behind: bool = False) -> Floats:
        """With `behind`, for pixels on the other side."""
        closeness = self._closeness(places, SEAM if behind else self._far)
        if self._shift:
            closeness >>= self._shift
        measure: Floats = closeness.astype(np.float32)
        measure -= self._top
        measure *= -1 / self._scale
        measure.clip(0, self._top / self._scale, out=measure)
        return np.sqrt(measure, out=measure) if self._round else measure

    def colors_at(self, places: Places) -> Words:
        """The nearest colour on the other side: opaque, or clear where there is none in reach."""
        closeness = self._closeness(places, self._far)
        opaque: Words = closeness.astype(np.uint32) | OPAQUE
        return opaque * (closeness > RGB)

    def _rays(self, lengths: list[int], band: Bits | None) -> Closeness:
        """Two images: of the rays along y, and of those along x."""
        axes = 1, self._silhouette.stride
        image = np.zeros(2 * self._length, self._dtype)
        if band is not None and self._is_turned:
            contour = self._silhouette.changes(axes)[0]
            if np.count_nonzero(band) < _SHORT_BAND * np.count_nonzero(contour):
                near_band = dilate(band, axes[1], "square", self._far + 1)
                self._cast(image, axes, [n for n in lengths if n > SEAM], near_band)
                lengths = [n for n in lengths if n <= SEAM]
        self._cast(image, axes, lengths)
        return image

    def _closeness(self, places: Places, far: float) -> Closeness:
        if not self._searched:
            return self._image[self._margin :].take(places)
        side, unit, count = _sideways(far), self._cost(1), len(places)
        if not self._is_turned:
            lines = [(self._margin, 1), (self._margin + self._length, self._silhouette.stride)]
            return best_around(self._image, lines, places, side, unit)
        both = np.empty(2 * count, np.intp)
        both[:count], both[count:] = places, self._turned(places, self._length)
        if side > NARROW:
            best = best_in_runs(self._image, self._margin, both, side, unit)
        else:
            best = best_around(self._image, [(self._margin, 1)], both, side, unit)
        return np.maximum(best[:count], best[count:])

    def _turned(self, places: Places, start: int) -> NDArray[np.uint32]:
        """The same pixels in a transposed image at `start`. Overflows cancel out."""
        stride, height = self._silhouette.stride, self._height
        turned = places.astype(np.uint32)  # numpy divides these six times as fast.
        rows = turned // stride
        rows *= stride * height - 1
        turned *= height
        turned -= rows
        turned += start
        return turned

    def _cost(self, measure: int) -> int:
        return measure * self._scale << self._shift

    def _cast(
        self, image: Closeness, axes: tuple[int, ...], lengths: list[int], among: Bits | None = None
    ) -> None:
        """Have each crossing write its closeness to the pixels straight ahead of it.

        Length 0 is its neighbour on the measured side, and -1 its other one. A round brush's
        rays along x go into a second image, which is transposed for a wide search: that reads
        across the rays, and is quickest along memory.
        """
        for crossings in self._silhouette.crossings(axes, self._smooth, among) if lengths else ():
            self._cast_from(crossings, image, lengths)

    def _cast_from(self, crossings: Crossings, image: Closeness, lengths: list[int]) -> None:
        places, steps, firsts, leaving, fractions, slanted = crossings
        onwards = leaving != self._inside
        if self._shift:
            assert self._silhouette.colors is not None
            colors = self._silhouette.colors.take(places + ~onwards * steps) & RGB
        places, along_x = places + onwards * steps, slice(firsts)
        steps = steps * (2 * onwards.view(np.int8) - 1)
        if self._is_turned:
            places[along_x] = self._turned(places[along_x], self._length)
            steps[along_x] *= self._height
        elif self._round:
            places[along_x] += self._length
        places += self._margin
        gaps = np.ones(len(places), np.float32) if fractions is None else abs(onwards - fractions)
        allowance = np.float32(_SLANT_OVERSHOOT * self._scale if self._round else 0)
        top = slanted * allowance + np.float32(self._top + 0.5)

        batch = max(1, 2 * BATCH // image.itemsize // len(places))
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

    def _chamfer(self, steps: tuple[int, ...], lengths: list[int]) -> Closeness:
        """Count the steps to the contour, in strides that double."""
        image = np.zeros(self._length, self._dtype)
        for start in range(0, len(steps), 2):
            self._cast(image, steps[start : start + 2], lengths)
        for step in steps:
            for power in range(int(self._far).bit_length()):
                relax(image, step << power, self._cost(1 << power))
        return image


def bytes_a_pixel(far: float, shape: str, colors: bool) -> int:
    """The memory that `Distances` takes."""
    return 2 * np.dtype(_fixed_point(far, 1 + (shape == "round"), colors)[0]).itemsize


def _sideways(far: float) -> int:
    """A crossing only serves directions within 45° of its axis; the other axis has the rest."""
    return min(round(far * math.sqrt(0.5) + 0.25), math.ceil(far) - 1)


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
