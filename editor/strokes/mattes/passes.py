"""Passes over a whole contiguous plane, whose rows and frames do not run on into each other."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.strokes.kernel.bits import doublings

Step = tuple[int, int]
"""Along y and x."""

_BATCH = 1 << 16


def along(line: NDArray[Any], step: Step, cost: float, most: int) -> NDArray[Any]:
    """In place: up to `most` steps, in strides that double. numpy is quickest on one flat run."""
    _, height, width = line.shape
    moved, nothing = np.empty_like(line), np.iinfo(line.dtype).max
    for count in doublings(most):
        down, across = step[0] * count, step[1] * count
        if abs(down) < height and abs(across) < width:
            np.add(line, math.ceil(count * cost), out=moved)
            moved[:, _leaving(down)] = moved[..., _leaving(across)] = nothing
            landing, source = _moved(down * width + across)
            np.minimum(line.ravel()[landing], moved.ravel()[source], out=line.ravel()[landing])
    return line


def looked_up(table: NDArray[Any], keys: NDArray[Any]) -> NDArray[Any]:
    """In batches, since numpy first widens the keys to 8 bytes."""
    found, flat = np.empty(keys.shape, table.dtype), keys.ravel()
    for start in range(0, keys.size, _BATCH):
        some = slice(start, start + _BATCH)
        table.take(flat[some], out=found.ravel()[some], mode="wrap")
    return found


def _leaving(by: int) -> slice:
    """Along one axis: the pixels that would land in another row, or frame."""
    return slice(-by, None) if by > 0 else slice(-by)


def _moved(by: int) -> tuple[slice, slice]:
    """Where pixels land, and which of them do."""
    ends = slice(abs(by), None), slice(-abs(by) or None)
    return ends if by >= 0 else ends[::-1]
