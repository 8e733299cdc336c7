"""Distances for a few pixels: each looks for the best of the rays that pass to its sides.

A ray `k` pixels away costs `k²` units. Narrow searches gather one pixel at a time. Wide ones gather
whole runs of memory, which costs about six such gathers however long the run is.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import Bits, Places, dilate, doublings
from editor.strokes.kernel.distance import BATCH, SEAM, Closeness, Distances, sideways
from editor.strokes.kernel.silhouette import Silhouette

_NARROW = 5
"""Pixels to each side, up to which `_best_around` is the quicker."""
_BLOCK = 8
_SHORT_BAND = 0.7
"""A band this much shorter than the contour leaves most of that buried, as on busy art."""


class SearchedDistances(Distances):
    """For a round brush, from `near` to `far`. A `band` promises that no other pixel on that side
    is asked about, and `seam=False` that none on the other side is.

    The rays along x go into a second image, which is transposed for a wide search: that reads
    across the rays, and is quickest along memory.
    """

    def __init__(
        self,
        silhouette: Silhouette,
        inside: bool,
        smooth: bool,
        far: float,
        near: float = 0,
        band: Bits | None = None,
        seam: bool = True,
    ) -> None:
        super().__init__(silhouette, inside, smooth, far)
        side, axes = sideways(self._far), (1, silhouette.stride)
        self._is_turned = side > _NARROW
        self._image = np.zeros(2 * self._length, self._dtype)
        lengths = [*range(max(0, math.ceil(near * math.sqrt(0.5) - 1)), math.ceil(self._far))]
        if smooth and (seam or near < side):  # A pixel may lie beside a crossing, and behind it.
            lengths[:0] = range(-SEAM if seam else -1, 0)
        if band is not None and self._is_turned:
            contour = silhouette.changes(axes)[0]
            if np.count_nonzero(band) < _SHORT_BAND * np.count_nonzero(contour):
                near_band = dilate(band, axes[1], "square", self._far + 1)
                self._cast(axes, [n for n in lengths if n > SEAM], near_band)
                lengths = [n for n in lengths if n <= SEAM]
        self._cast(axes, lengths)

    def _route(self, places: Places, steps: Places) -> None:
        if self._is_turned:
            places[:] = self._turned(places, self._length)
            steps *= self._height
        else:
            places += self._length

    def _closeness(self, places: Places, far: float) -> Closeness:
        side, unit, count = sideways(far), self._cost(1), len(places)
        if not self._is_turned:
            lines = [(self._margin, 1), (self._margin + self._length, self._silhouette.stride)]
            return _best_around(self._image, lines, places, side, unit)
        both = np.empty(2 * count, np.intp)
        both[:count], both[count:] = places, self._turned(places, self._length)
        if side > _NARROW:
            best = _best_in_runs(self._image, self._margin, both, side, unit)
        else:
            best = _best_around(self._image, [(self._margin, 1)], both, side, unit)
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


def _best_around(
    image: Closeness, lines: list[tuple[int, int]], places: Places, side: int, unit: int
) -> Closeness:
    """Over several `lines`: each is where place 0 is in `image`, and a step to the side."""

    def best_at(starts: list[int]) -> Closeness:
        best = image[starts.pop() :].take(places)
        for start in starts:
            np.maximum(best, image[start:].take(places), out=best)
        return best

    best = best_at([start for start, _ in lines])
    for k in range(1, side + 1):
        found = best_at([start + away * step for start, step in lines for away in (-k, k)])
        found -= k * k * unit
        np.maximum(best, found, out=best)
    return best


def _best_in_runs(image: Closeness, start: int, places: Places, side: int, unit: int) -> Closeness:
    """Along memory, with place 0 at `start` in `image`."""
    costs, length = _run_costs(side, unit, image.dtype)
    item, first = image.itemsize, start - side
    runs = np.ndarray(len(image) - first - length, f"V{length * item}", image, first * item, item)
    best = np.empty(len(places), image.dtype)
    batch = len(costs) // length
    for at in range(0, len(places), batch):
        found = runs[places[at : at + batch]].view(image.dtype)
        found -= costs[: len(found)]
        best[at : at + batch] = _best_of_each(found, length)
    return best


def _best_of_each(runs: Closeness, length: int) -> Closeness:
    """The maximum of each `length` values. numpy's own is slow along a short axis."""
    if length > 4 * _BLOCK:
        blocks = runs.view(f"V{_BLOCK * runs.itemsize}").reshape(-1, length // _BLOCK)
        runs, length = np.maximum.reduce(blocks.T.copy().view(runs.dtype)), _BLOCK
    for step in doublings(length - 1):
        runs = np.maximum(runs[:-step], runs[step:])
    return runs[::length]


@lru_cache(maxsize=8)
def _run_costs(side: int, unit: int, dtype: np.dtype[Any]) -> tuple[Closeness, int]:
    """What each step costs, over a whole batch of runs, and their length. Spare steps never win."""
    length = 2 * side + 1
    if length > 4 * _BLOCK:
        length += -length % _BLOCK
    run = np.full(length, np.iinfo(dtype).max, dtype)
    run[: 2 * side + 1] = np.arange(-side, side + 1) ** 2 * unit
    return np.tile(run, BATCH // length), length
