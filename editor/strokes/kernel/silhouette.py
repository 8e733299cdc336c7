"""Which pixels of a tile are solid, and where its contour runs between them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Bits, Mask, Places, changes, dilate, pack, places_of

Floats = NDArray[np.floating[Any]]
Alphas = NDArray[np.uint8]


@lru_cache(maxsize=256)
def least_solid_alpha(precision: float) -> int:
    return next(alpha for alpha in range(256) if alpha / 255 > precision)


def alpha_of(words: Words) -> Floats:
    return (words >> 24).view(np.int32).astype(np.float32)


def copy_alpha(alphas: Alphas, words: Words) -> None:
    """numpy narrows words several times faster than it picks out every fourth byte."""
    channels, last = words.view(np.uint8), words.shape[-1] - 1
    np.copyto(alphas[..., :last], channels[..., 3:-1].view(np.uint32), casting="unsafe")
    alphas[..., last:] = channels[..., -1:]


def solid_in(words: Words, precision: float) -> Mask:
    return words >= least_solid_alpha(precision) << 24


def are_slanted(here: Alphas | Floats, there: Alphas | Floats) -> Mask:
    """Whether the contour between these alphas surely runs aslant, as both are partly covered."""
    found: Mask = (np.minimum(here, there) > 0) & (np.maximum(here, there) < 255)
    return found


class Crossings(NamedTuple):
    """Where the contour passes between two neighbours."""

    places: Places
    """The first neighbour."""
    steps: Places
    """From the first neighbour to the second."""
    firsts: int
    """How many have the first step. The rest have the second."""
    leaving: Mask
    """Whether the first is the solid one."""
    fractions: Floats | None
    """How far from the first to the second the contour is; `None` for whole pixels."""
    slanted: Mask | bool = False


class Silhouette:
    """All that a tile's strokes have in common, each piece computed once."""

    def __init__(
        self, alphas: Alphas, stride: int, precision: float, colors: Words | None = None
    ) -> None:
        """`alphas` and `colors` are the tile's rows, one after another."""
        least = least_solid_alpha(precision)
        self.alphas = alphas
        self.stride = stride
        self.precision = precision
        self.colors = colors
        self.least = least
        self._level = np.float32(min(max(255 * precision, least - 1), least - 1e-3))
        self._bits = pack(alphas >= least)
        self._empty = ~self._bits
        self._changes: dict[tuple[int, ...], Bits] = {}
        self._reached: dict[tuple[object, ...], Bits] = {}

    def solid_at(self, places: Places) -> Mask:
        return self.alphas.take(places) >= self.least

    def behind(self, places: Places, inside: bool) -> Places:
        """Which of `places` lie across the contour from that side."""
        found: Places = (self.solid_at(places) != inside).nonzero()[0]
        return found

    def side(self, inside: bool) -> Bits:
        return self._bits if inside else self._empty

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

    def changes(self, steps: tuple[int, ...]) -> Bits:
        """For each step, the pixels with the contour between them and the one that far on."""
        if steps not in self._changes:
            self._changes[steps] = changes(self._bits, steps)
        return self._changes[steps]

    def crossings(
        self, steps: tuple[int, ...], smooth: bool, among: Bits | None = None
    ) -> Iterator[Crossings]:
        """Those between pixels one of up to two `steps` apart: all straight, or all diagonal."""
        changed = self.changes(steps) if among is None else self.changes(steps) & among
        for places in places_of(changed.ravel()):
            yield self._crossings(places, steps, smooth)

    def _crossings(self, places: Places, steps: tuple[int, ...], smooth: bool) -> Crossings:
        firsts = int(places.searchsorted(len(self.alphas)))
        places[firsts:] -= len(self.alphas)
        ahead = np.empty_like(places)
        ahead[:firsts], ahead[firsts:] = steps[0], steps[-1]
        if not smooth:
            return Crossings(places, ahead, firsts, self.solid_at(places), None)
        here, there = self._alpha(places), self._alpha(places + ahead)
        if steps[0] not in (1, self.stride):
            below = np.minimum(places + self.stride, len(self.alphas) - 1)
            beside = self._alpha(below), self._alpha(places + ahead - self.stride)
            fractions = self._diagonal_gaps(here, there, *beside)
            return Crossings(places, ahead, firsts, here > there, fractions)
        fractions = self.gaps(here, there)
        return Crossings(places, ahead, firsts, here > there, fractions, are_slanted(here, there))

    def _alpha(self, places: Places) -> Floats:
        return self.alphas.take(places).astype(np.float32)

    def gaps(self, start: Floats, end: Floats) -> Floats:
        """How far from the one alpha to the other the contour is."""
        return abs((self._level - start) / (end - start))  # Never -0, whose inverse is -inf.

    def _diagonal_gaps(self, here: Floats, there: Floats, one: Floats, other: Floats) -> Floats:
        """Where the contour, straight within each 2×2 block, meets the block's diagonal.

        An edge is sharper than a diagonal step, so interpolating along that would wobble.
        """
        swap = abs(one - here) > abs(other - here)
        near, far = np.where(swap, other, one), np.where(swap, one, other)
        with np.errstate(all="ignore"):  # Each formula is used only where it is defined.
            a, b = self.gaps(here, far), self.gaps(near, there)
            around_here = 1 / (1 / a + 1 / self.gaps(here, near))
            around_there = 1 - 1 / (1 / (1 - b) + 1 / self.gaps(there, far))
            between = a / np.maximum(1 + a - b, 1e-6)
        side = here > self._level
        return np.select(
            [
                (near == far) & ((near == here) | (near == there)),  # A right angle stays sharp.
                (near > self._level) != side,
                (far > self._level) == side,
            ],
            [self.gaps(here, there), around_here, around_there],
            between,
        )
