"""How far behind the contour a few pixels lie, where a matte runs out under translucent art.

Most of them touch the contour. Each of the others looks at the crossings around it, so that no
image of distances is needed.
"""

import numpy as np

from editor.strokes.kernel.bits import Places
from editor.strokes.kernel.distance import SEAM, SLANT_OVERSHOOT
from editor.strokes.kernel.silhouette import Floats, Silhouette, are_slanted

_STEPS = np.arange(-SEAM, SEAM + 1)[:, None, None]
_AHEAD = _STEPS[:-1].astype(np.float32)
_ASIDE = np.square(_STEPS[1:-1, 0], dtype=np.float32)
_BATCH = 2000


def seam_depths(silhouette: Silhouette, inside: bool, places: Places) -> Floats:
    """For pixels across the contour from that side: right between 1 and `SEAM`, and clamped."""
    alphas, stride, least = silhouette.alphas, silhouette.stride, silhouette.least
    neighbours = alphas.take(places + np.array([[-stride], [-1], [1], [stride]]), mode="clip")
    is_deep = neighbours.max(axis=0) < least if inside else neighbours.min(axis=0) >= least
    deep, depths = is_deep.nonzero()[0], np.ones(len(places), np.float32)
    for start in range(0, len(deep), _BATCH):
        some = deep[start : start + _BATCH]
        around = alphas.take(places.take(some) + (_STEPS * stride + _STEPS[:, 0]), mode="clip")
        # Shaped (axis, along it, across it, pixels).
        lines = np.stack([around[:, 1:-1], around[1:-1].swapaxes(0, 1)])
        here, there = lines[:, :-1], lines[:, 1:]
        is_missed = (here >= least) == (there >= least)
        levels = lines.astype(np.float32)
        squares = silhouette.gaps(levels[:, :-1], levels[:, 1:] + is_missed * np.float32(0.5))
        squares += _AHEAD
        squares *= squares
        squares += _ASIDE - are_slanted(here, there) * np.float32(SLANT_OVERSHOOT)
        squares += is_missed * np.float32(2 * SEAM**2)
        depths[some] = np.sqrt(squares.reshape(-1, len(some)).min(axis=0).clip(1, SEAM**2))
    return depths
