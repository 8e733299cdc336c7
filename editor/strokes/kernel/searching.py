"""The best of the rays that pass each side of a pixel. A ray `k` pixels away costs `k²` units.

Narrow searches gather one pixel at a time. Wide ones gather whole runs of memory, which costs
about six such gathers however long the run is. Where most pixels are wanted, the rays are spread.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import Places

Closeness = NDArray[np.signedinteger[Any]]

BATCH = 1 << 18
"""Values worked on at a time: enough to outweigh a call, few enough for the cache."""
NARROW = 5
"""Pixels to each side, up to which `best_around` is the quicker."""

_BLOCK = 8
_CACHED = 1_000_000
"""Bytes of a block that is passed over many times."""
_LEAST_COLUMNS = 64


def best_around(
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


def best_in_runs(image: Closeness, start: int, places: Places, side: int, unit: int) -> Closeness:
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


def spread_everywhere(down: Closeness, across: Closeness, side: int, unit: int) -> None:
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


def relax(image: Closeness, step: int, cost: int) -> None:
    """Let each pixel take the closeness `step` to either side of it, less `cost`."""
    moved = np.maximum(image[: -2 * step], image[2 * step :])
    moved -= cost
    np.maximum(image[step:-step], moved, out=image[step:-step])


def _best_of_each(runs: Closeness, length: int) -> Closeness:
    """The maximum of each `length` values. numpy's own is slow along a short axis."""
    if length > 4 * _BLOCK:
        blocks = runs.view(f"V{_BLOCK * runs.itemsize}").reshape(-1, length // _BLOCK)
        runs, length = np.maximum.reduce(blocks.T.copy().view(runs.dtype)), _BLOCK
    covered = 1
    while step := min(covered, length - covered):
        runs = np.maximum(runs[:-step], runs[step:])
        covered += step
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
