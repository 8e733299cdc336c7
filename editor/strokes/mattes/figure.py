"""The shape that a matte is grown from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import Bits, unpack
from editor.strokes.kernel.silhouette import Silhouette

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

    def inverse(self) -> "Figure":
        return replace(self, inside=not self.inside)

    def plane_of(self, bits: Bits) -> Plane:
        plane = unpack(bits).view(np.uint8).reshape(self.alphas.shape)
        return np.negative(plane, out=plane)  # 1 becomes 255.
