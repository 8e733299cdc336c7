"""Which pixels of a tile are solid, and where its contour runs between them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Bits, Mask, Places, dilate, pack

Floats = NDArray[np.float32]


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


class Silhouette:
    """All that a tile's strokes have in common, each piece computed once."""

    def __init__(self, words: Words, stride: int, precision: float) -> None:
        self.words = words
        self.stride = stride
        self.precision = precision
        self.solid = solid_in(words, precision)
        self._level = np.float32(255 * precision)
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
        here, there = (
            (self.words.take(at) >> 24).astype(np.float32) for at in (places, places - steps)
        )
        return Crossings(places, steps, (self._level - here) / (there - here))
