"""Distances from the contour, in a brush's own metric.

Images here hold closeness: a constant less the distance (squared, for a round brush), in fixed
point. So zeroed memory means "out of reach", and the nearest crossing is the maximum. Where
colours are wanted, the low 24 bits carry the colour behind the crossing, and ride along.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Places
from editor.strokes.kernel.silhouette import Floats, Silhouette

Closeness = NDArray[np.signedinteger[Any]]

_RGB = 0xFFFFFF
_SLANT_OVERSHOOT = 0.1
"""A slanted contour passes nearer than its crossings do: by this, in squared pixels, on average."""


class Distances:
    """How far one side's pixels are from the contour: right from `near` to `far`, more beyond.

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
        self._unit = _RGB + 1 if colors else 1
        self._dtype, self._scale, self._top = _fixed_point(far**2 if self._round else far, colors)
        self._margin = (int(far) + 2) * (silhouette.stride + 1)
        # A crossing only serves directions within 45° of its axis; the other axis has the rest.
        self._sideways = round(far * math.sqrt(0.5) + 0.25)
        self._rays: list[tuple[Closeness, int]] = []
        self._field: Closeness | None = None

        if not self._round:
            self._field = self._chamfer(_steps(shape, silhouette.stride), far)
            return
        lengths = range(max(0, int(near * math.sqrt(0.5)) - 1), int(far) + 1)
        for along, across in (1, silhouette.stride), (silhouette.stride, 1):
            self._rays.append((self._cast(self._blank(), along, lengths), across))
        if dense:
            first, second = (self._spread(*self._rays.pop()) for _ in range(2))
            self._field = np.maximum(first, second, out=first)

    def at(self, places: Places) -> Floats:
        closeness = self._closeness(places)
        if self._unit > 1:
            closeness >>= 24
        measure: Floats = (self._top - closeness).astype(np.float32)
        measure /= self._scale
        return np.sqrt(measure, out=measure) if self._round else measure

    def colors_at(self, places: Places) -> Words:
        """The nearest colour on the other side: opaque, or clear where there is none in reach."""
        closeness = self._closeness(places)
        opaque: Words = closeness.astype(np.uint32) | np.uint32(0xFF000000)
        return opaque * (closeness > _RGB)

    def _closeness(self, places: Places) -> Closeness:
        if self._field is not None:
            return self._field[self._margin :].take(places)
        best = np.zeros(len(places), self._dtype)
        for rays, across in self._rays:
            np.maximum(best, rays[self._margin :].take(places), out=best)
            for k in range(1, self._sideways + 1):
                found = rays[self._margin - k * across :].take(places)
                np.maximum(found, rays[self._margin + k * across :].take(places), out=found)
                found -= self._cost(k * k)
                np.maximum(best, found, out=best)
        return best

    def _blank(self) -> Closeness:
        return np.zeros(len(self._silhouette.words) + 2 * self._margin, self._dtype)

    def _cost(self, measure: int) -> int:
        return measure * self._scale * self._unit

    def _cast(self, image: Closeness, step: int, lengths: range) -> Closeness:
        """Have each crossing write its closeness to the pixels straight ahead of it."""
        crossings = self._silhouette.crossings(step, self._inside, self._smooth)
        places = crossings.places + crossings.steps * lengths.start + self._margin
        if self._unit > 1:
            colors = self._silhouette.words.take(crossings.places - crossings.steps) & _RGB
        allowance = np.float32(_SLANT_OVERSHOOT * self._scale if self._round else 0)
        top = crossings.slanted * allowance + (self._top + 0.5)
        for length in lengths:
            measure = crossings.gaps + length
            if self._round:
                measure *= measure
            closeness = (top - measure * self._scale).clip(0, self._top).astype(self._dtype)
            if self._unit > 1:
                closeness = closeness << 24 | colors
            np.maximum.at(image, places, closeness)
            places += crossings.steps
        return image

    def _spread(self, rays: Closeness, across: int) -> Closeness:
        """Carry every ray sideways. The odd numbers sum to the squares, so this is exact."""
        for k in range(1, self._sideways + 1):
            _relax(rays, across, self._cost(2 * k - 1))
        return rays

    def _chamfer(self, steps: list[int], far: float) -> Closeness:
        """Count the steps to the contour, in strides that double."""
        image = self._blank()
        for step in steps:
            self._cast(image, step, range(1))
        for step in steps:
            for power in range(int(far).bit_length()):
                _relax(image, step << power, self._cost(1 << power))
        return image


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


def _fixed_point(largest: float, colors: bool) -> tuple[type[np.signedinteger[Any]], int, int]:
    """The narrowest type that holds `largest` finely enough, its scale, and the top closeness."""
    scale = min(1024, 1 << int(32_000 / (largest + 1)).bit_length() >> 1)
    narrow = scale >= 4  # Quarters hold the square of every half-pixel distance exactly.
    if not narrow:
        scale = 16
    dtype = np.int64 if colors else np.int16 if narrow else np.int32
    return dtype, scale, int(largest * scale) + 1
