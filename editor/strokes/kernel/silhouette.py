"""Which pixels of a tile are solid, and where its contour runs between them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Bits, Mask, Places, dilate, pack

Floats = NDArray[np.floating[Any]]


@lru_cache(maxsize=256)
def least_solid_alpha(precision: float) -> int:
    return next(alpha for alpha in range(256) if alpha / 255 > precision)


def solid_in(words: Words, precision: float) -> Mask:
    return words >= least_solid_alpha(precision) << 24


@dataclass(frozen=True)
class Crossings:
    """Where the contour passes between two neighbours, seen from one side of it."""

    places: Places
    """The neighbour on that side."""
    steps: Places
    """The flat step that leads on, away from the contour."""
    gaps: Floats
    """From the contour to that neighbour, in steps."""
    slanted: Mask | bool = False
    """Whether the contour surely runs aslant here, as both neighbours are partly covered."""


class Silhouette:
    """All that a tile's strokes have in common, each piece computed once."""

    def __init__(self, words: Words, stride: int, precision: float) -> None:
        self.words = words
        self.stride = stride
        self.precision = precision
        self.solid = solid_in(words, precision)
        least = least_solid_alpha(precision)
        self._level = np.float32(min(max(255 * precision, least - 1), least - 1e-3))
        self._bits = pack(self.solid)
        self._pairs: dict[int, Places] = {}
        self._reached: dict[tuple[object, ...], Bits] = {}

    def side(self, inside: bool) -> Bits:
        return self._bits if inside else ~self._bits

    def reached(
        self, inside: bool, shape: str, radius: float, offset: tuple[int, int] = (0, 0)
    ) -> Bits:
        """The other side, and what a brush on it reaches of this one."""
        if radius < 1 and offset == (0, 0):
            return self.side(not inside)
        key = inside, shape, radius, offset
        if key not in self._reached:
            self._reached[key] = dilate(self.side(not inside), self.stride, shape, radius, offset)
        return self._reached[key]

    def crossings(self, step: int, inside: bool, smooth: bool) -> Crossings:
        """Those between pixels `step` apart. Unless `smooth`, they lie on the far pixel."""
        if step not in self._pairs:
            self._pairs[step] = (self.solid[:-step] != self.solid[step:]).nonzero()[0]
        firsts = self._pairs[step]
        onwards = self.solid.take(firsts) != inside
        places = firsts + onwards * step
        steps = onwards * (2 * step) - step
        if not smooth:
            return Crossings(places, steps, np.ones(len(places), np.float32))
        here, there = self._alpha(places), self._alpha(places - steps)
        if step not in (1, self.stride):
            down = np.sign(steps) * self.stride
            beside = self._alpha(places - down), self._alpha(places - steps + down)
            return Crossings(places, steps, self._diagonal_gaps(here, there, *beside))
        slanted = (np.minimum(here, there) > 0) & (np.maximum(here, there) < 255)
        return Crossings(places, steps, self._gaps(here, there), slanted)

    def _alpha(self, places: Places) -> Floats:
        return (self.words.take(places, mode="clip") >> 24).astype(np.float32)

    def _gaps(self, start: Floats, end: Floats) -> Floats:
        return (self._level - start) / (end - start)

    def _diagonal_gaps(self, here: Floats, there: Floats, one: Floats, other: Floats) -> Floats:
        """Where the contour, straight within each 2×2 block, meets the block's diagonal.

        An edge is sharper than a diagonal step, so interpolating along that would wobble.
        """
        swap = abs(one - here) > abs(other - here)
        near, far = np.where(swap, other, one), np.where(swap, one, other)
        with np.errstate(all="ignore"):  # Each formula is used only where it is defined.
            a, b = self._gaps(here, far), self._gaps(near, there)
            around_here = 1 / (1 / a + 1 / self._gaps(here, near))
            around_there = 1 - 1 / (1 / (1 - b) + 1 / self._gaps(there, far))
            between = a / np.maximum(1 + a - b, 1e-6)
        side = here > self._level
        return np.select(
            [
                (near == far) & ((near == here) | (near == there)),  # A right angle stays sharp.
                (near > self._level) != side,
                (far > self._level) == side,
            ],
            [self._gaps(here, there), abs(around_here), abs(around_there)],
            between,
        )
