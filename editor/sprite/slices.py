"""Moving slices with the art when the canvas grows."""

from dataclasses import replace

import numpy as np

from editor.sprite.grid import Grid
from editor.sprite.model import Slice, SliceKey


def moved_slices(slices: tuple[Slice, ...], grid: Grid, padding: int) -> tuple[Slice, ...]:
    """A frame that is not a sheet is a `grid` of one cell."""
    return tuple(
        replace(each, keys=tuple(moved_key(key, grid, padding) for key in each.keys))
        for each in slices
    )


def moved_key(key: SliceKey, grid: Grid, padding: int) -> SliceKey:
    """The key around the same art, with its centre and pivot on the same pixels.

    A side of a nine-slice that lay on its cell's edge stays on it, to take in the outline.
    """
    bounds, shift = list(key.bounds), [0, 0]
    for axis in (0, 1):
        start, length = key.bounds[axis], key.bounds[axis + 2]
        last = start + max(length - 1, 0)
        inside = np.array([start, last]).clip(0, grid.size[axis] - 1)
        first_move, last_move = (grid.moved(inside, axis, padding) - inside).tolist()
        if key.center:
            pitch = grid.pitch[axis]
            shift[axis] = padding * ((start - grid.margin) % pitch == 0)
            last_move += padding * ((last - grid.margin) % pitch == grid.cell[axis] - 1)
        bounds[axis] += first_move - shift[axis]
        bounds[axis + 2] += last_move - first_move + shift[axis]
    x, y, width, height = bounds
    center, pivot = key.center, key.pivot
    return replace(
        key,
        bounds=(x, y, width, height),
        center=center and (center[0] + shift[0], center[1] + shift[1], center[2], center[3]),
        pivot=pivot and (pivot[0] + shift[0], pivot[1] + shift[1]),
    )
