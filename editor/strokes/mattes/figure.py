"""The shape that a matte is grown from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from editor.strokes.boxes import Box
from editor.strokes.kernel.bits import Bits, Places, unpack
from editor.strokes.kernel.silhouette import Floats, Silhouette

Plane = NDArray[np.uint8]
"""Shaped (frames, rows, columns), the last two in multiples of 8."""


@dataclass(frozen=True, eq=False)
class Figure:
    alphas: Plane
    smooth: bool
    """Whether its edge is the contour between pixels, rather than the centres of the last ones."""
    precision: float = 0.5
    inside: bool = False
    """Whether it is all that is not solid, and so grows inwards."""
    is_hard_matte: bool = False
    """Whether its alphas are those of hard strokes, whose edge needs no anti-aliasing again."""

    @cached_property
    def silhouette(self) -> Silhouette:
        return Silhouette(self.alphas.ravel(), self.alphas.shape[2], self.precision)

    @property
    def bits(self) -> Bits:
        return self.silhouette.side(not self.inside)

    def edge(self, steps: tuple[int, ...]) -> Iterator[tuple[Places, Places, Floats]]:
        """In batches: each crossing's first pixel, its step, and how far along that the edge is."""
        for crossings in self.silhouette.crossings(steps, self.smooth):
            fractions = crossings.fractions
            if fractions is None:
                fractions = (crossings.leaving == self.inside).astype(np.float32)
            yield crossings.places, crossings.steps, fractions

    def contour_bounds(self) -> Box | None:
        """The least box around the crossings of all frames, if there are any."""
        count, height, width = self.alphas.shape
        down, across = (self.silhouette.changes((step,)) for step in (width, 1))
        crossed = np.bitwise_or.reduce((down | across).reshape(count, height, -1))
        rows = crossed.max(axis=1).nonzero()[0]
        if not len(rows):
            return None
        columns = unpack(np.bitwise_or.reduce(crossed)).nonzero()[0]
        return Box(range(count), *(range(each[0], each[-1] + 1) for each in (rows, columns)))

    def inverse(self) -> "Figure":
        return replace(self, inside=not self.inside)

    def plane_of(self, bits: Bits) -> Plane:
        plane = unpack(bits).view(np.uint8).reshape(self.alphas.shape)
        return np.negative(plane, out=plane)  # 1 becomes 255.
