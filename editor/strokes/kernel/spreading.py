"""Distances for every pixel of a tile at once, by spreading the rays to their neighbours."""

import math
from itertools import chain

import numpy as np

from editor.strokes.kernel.bits import Places
from editor.strokes.kernel.distance import SEAM, Closeness, Distances, relax, sideways
from editor.strokes.kernel.silhouette import Silhouette

_CACHED = 1_000_000
"""Bytes of a block that is passed over many times."""
_LEAST_COLUMNS = 64


class ChamferDistances(Distances):
    """For a straight-sided brush: counts the steps to the contour, in strides that double."""

    _squared = False

    def __init__(
        self,
        silhouette: Silhouette,
        inside: bool,
        smooth: bool,
        shape: str,
        far: float,
        colors: bool = False,
    ) -> None:
        super().__init__(silhouette, inside, smooth, far, colors)
        kinds = straight_steps(shape, silhouette.stride)
        self._image = np.zeros(self._length, self._dtype)
        for steps in kinds:
            self._cast(steps, [-1, 0] if smooth else [0])
        for step in chain(*kinds):
            for power in range(int(self._far).bit_length()):
                relax(self._image, step << power, self._cost(1 << power))


class EuclideanDistances(Distances):
    """For a round brush. The rays along y fill one image, and those along x a second."""

    def __init__(
        self, silhouette: Silhouette, inside: bool, smooth: bool, far: float, colors: bool = False
    ) -> None:
        super().__init__(silhouette, inside, smooth, far, colors)
        self._image = np.zeros(2 * self._length, self._dtype)
        self._cast((1, silhouette.stride), [*range(-SEAM * smooth, math.ceil(self._far))])
        planes = self._image.reshape(2, -1)[:, self._margin : -self._margin]
        down, across = planes.reshape(2, -1, silhouette.stride)
        # Near a smooth tip, the nearest crossing may lie well off its own axis.
        side = math.ceil(self._far) - 1 if smooth else sideways(self._far)
        _spread_everywhere(down, across, side, self._cost(1))

    def _route(self, places: Places, steps: Places) -> None:
        places += self._length


def straight_steps(shape: str, stride: int) -> list[tuple[int, ...]]:
    """Those of a straight-sided brush: along the axes, and then any diagonals."""
    axes = {"horizontal": (1,), "vertical": (stride,)}.get(shape, (1, stride))
    return [axes, (stride - 1, stride + 1)] if shape == "square" else [axes]


def distances_everywhere(
    silhouette: Silhouette, inside: bool, smooth: bool, shape: str, far: float, colors: bool = False
) -> Distances:
    if shape == "round":
        return EuclideanDistances(silhouette, inside, smooth, far, colors)
    return ChamferDistances(silhouette, inside, smooth, shape, far, colors)


def _spread_everywhere(down: Closeness, across: Closeness, side: int, unit: int) -> None:
    """Leave each pixel's best in `down`, from its rays along y and the rays `across`."""
    height, width = down.shape
    rows, columns = (max(1, _CACHED // down.itemsize // each) for each in (width, height))
    for top in range(0, height, rows):
        _spread(down[top : top + rows], down[top : top + rows], 1, side, unit)
    columns = max(columns, _LEAST_COLUMNS)
    for left in range(0, width, columns):
        rays = across[:, left : left + columns]
        _spread(rays, down[:, left : left + columns], rays.shape[1], side, unit)


def _spread(rays: Closeness, best: Closeness, step: int, side: int, unit: int) -> None:
    """Carry a block's rays sideways. The odd numbers sum to the squares, so this is exact."""
    padded = np.zeros(rays.size + 2 * step, rays.dtype)
    block = padded[step:-step].reshape(rays.shape)
    block[:] = rays
    if block.max():
        for k in range(1, side + 1):
            relax(padded, step, (2 * k - 1) * unit)
        np.maximum(best, block, out=best)
