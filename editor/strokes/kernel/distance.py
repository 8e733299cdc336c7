"""What the ways of measuring distance from the contour share: rays, cast from its crossings.

Images here hold closeness: a constant less the distance (squared, for a round brush), in fixed
point. So zeroed memory means "out of reach", and the nearest crossing is the maximum. Where
colours are wanted, the low 24 bits carry the colour behind the crossing, and ride along.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import OPAQUE, RGB, Words
from editor.strokes.kernel.bits import Bits, Places
from editor.strokes.kernel.silhouette import Crossings, Floats, Silhouette

Closeness = NDArray[np.signedinteger[Any]]

SEAM = 2
"""How far a smooth stroke runs on behind the contour, in pixels, so that no seam shows."""
BATCH = 1 << 19
"""Values worked on at a time: enough to outweigh a call, few enough for the cache."""

SLANT_OVERSHOOT = 0.1
"""A slanted contour passes nearer than its crossings do: by this, in squared pixels, on average."""
_COLOR_BITS = 24


class Distances:
    """How far pixels are from the contour: right up to `far` on one side and, if `smooth`, to
    `SEAM` on the other. Elsewhere the answer is too large. Each subclass is one algorithm.
    """

    _squared = True
    _image: Closeness

    def __init__(
        self, silhouette: Silhouette, inside: bool, smooth: bool, far: float, colors: bool = False
    ) -> None:
        self._silhouette, self._inside, self._smooth = silhouette, inside, smooth
        self._shift = _COLOR_BITS * colors
        self._far = far = max(far, SEAM) if smooth else far
        self._dtype, self._scale, self._top = _fixed_point(far, 1 + self._squared, colors)
        stride = silhouette.stride
        # Spare rows keep each column of a transposed image out of reach of the next.
        self._height = len(silhouette.alphas) // stride + sideways(far)
        self._margin = (int(far) + 3) * (max(stride, self._height) + 1)
        self._length = stride * self._height + 2 * self._margin

    def at(self, places: Places, behind: bool = False) -> Floats:
        """With `behind`, for pixels on the other side."""
        closeness = self._closeness(places, SEAM if behind else self._far)
        if self._shift:
            closeness >>= self._shift
        measure: Floats = closeness.astype(np.float32)
        measure -= self._top
        measure *= -1 / self._scale
        measure.clip(0, self._top / self._scale, out=measure)
        return np.sqrt(measure, out=measure) if self._squared else measure

    def signed_at(self, places: Places) -> Floats:
        """For pixels on either side: negative behind the contour."""
        distance, behind = self.at(places), self._silhouette.behind(places, self._inside)
        distance[behind] = -self.at(places[behind], behind=True)
        return distance

    def colors_at(self, places: Places) -> Words:
        """The nearest colour on the other side: opaque, or clear where there is none in reach."""
        return _colors_in(self._closeness(places, self._far))

    def colors_everywhere(self) -> Words:
        """The same, from an algorithm that measures all pixels at once."""
        return _colors_in(self._image[self._margin :][: len(self._silhouette.alphas)])

    def _closeness(self, places: Places, far: float) -> Closeness:
        return self._image[self._margin :].take(places)

    def _cost(self, measure: int) -> int:
        return measure * self._scale << self._shift

    def _route(self, places: Places, steps: Places) -> None:
        """Move the rays along x, in place, to where the algorithm keeps them."""

    def _cast(self, axes: tuple[int, ...], lengths: list[int], among: Bits | None = None) -> None:
        """Have each crossing write its closeness to the pixels straight ahead of it.

        Length 0 is its neighbour on the measured side, and -1 its other one.
        """
        for crossings in self._silhouette.crossings(axes, self._smooth, among) if lengths else ():
            self._cast_from(crossings, lengths)

    def _cast_from(self, crossings: Crossings, lengths: list[int]) -> None:
        places, steps, firsts, leaving, fractions, slanted = crossings
        onwards = leaving != self._inside
        if self._shift:
            assert self._silhouette.colors is not None
            colors = self._silhouette.colors.take(places + ~onwards * steps) & RGB
        places = places + onwards * steps
        steps = steps * (2 * onwards.view(np.int8) - 1)
        self._route(places[:firsts], steps[:firsts])
        places += self._margin
        gaps = np.ones(len(places), np.float32) if fractions is None else abs(onwards - fractions)
        allowance = np.float32(SLANT_OVERSHOOT * self._scale if self._squared else 0)
        top = slanted * allowance + np.float32(self._top + 0.5)

        batch = max(1, 2 * BATCH // self._image.itemsize // len(places))
        for first in range(0, len(lengths), batch):
            some = np.array(lengths[first : first + batch])[:, None]
            measure = gaps + some.astype(np.float32)
            measure *= measure if self._squared else np.sign(measure)
            measure *= -self._scale
            measure += top
            closeness = measure.astype(self._dtype)
            if self._shift:
                closeness = closeness << self._shift | colors
            targets = some * steps
            targets += places
            np.maximum.at(self._image, targets.ravel(), closeness.ravel())


def _colors_in(closeness: Closeness) -> Words:
    opaque: Words = closeness.astype(np.uint32) | OPAQUE
    return opaque * (closeness > RGB)


def relax(image: Closeness, step: int, cost: int) -> None:
    """Let each pixel take the closeness `step` to either side of it, less `cost`."""
    moved = np.maximum(image[: -2 * step], image[2 * step :])
    moved -= cost
    np.maximum(image[step:-step], moved, out=image[step:-step])


def bytes_a_pixel(far: float, shape: str, colors: bool) -> int:
    """The memory that `Distances` takes."""
    return 2 * np.dtype(_fixed_point(far, 1 + (shape == "round"), colors)[0]).itemsize


def sideways(far: float) -> int:
    """A crossing only serves directions within 45° of its axis; the other axis has the rest."""
    return min(round(far * math.sqrt(0.5) + 0.25), math.ceil(far) - 1)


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
