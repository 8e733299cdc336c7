"""Polygons as triangles: a fan for convex ones, ear clipping for the rest."""

import mapbox_earcut
import numpy as np

from editor.core.limits import check_triangles
from editor.scene.geometry import Floats, Ints


def triangulate(corners: Floats, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """(m, 3) places in `corners`, and the polygon that each triangle came from.

    Polygon i is the `sizes[i]` points of `corners` from `starts[i]` on. Winding is kept.
    """
    check_triangles(int(np.maximum(sizes - 2, 0).sum()))
    triangles, owners = [np.empty((0, 3), np.intp)], [np.empty(0, np.intp)]
    for size in np.unique(sizes[sizes > 2]).tolist():
        polygons = np.flatnonzero(sizes == size)
        rings = starts[polygons, None] + np.arange(size)
        local = _cut(corners[rings].astype(float)) if size > 3 else np.arange(3)
        triangles.append((rings[:, :1, None] + local).reshape(-1, 3))
        owners.append(np.repeat(polygons, size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _cut(rings: Floats) -> Ints:
    """(n, size - 2, 3) corners, for (n, size, 3) polygons."""
    count, size = rings.shape[:2]
    steps = np.arange(1, size - 1)
    cuts = np.tile(np.column_stack([0 * steps, steps, steps + 1]), (count, 1, 1))
    spokes = rings[:, 1:] - rings[:, :1]
    areas = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = areas.sum(axis=1)
    folded = (np.einsum("nti,ni->nt", areas, normals) < 0).any(axis=1)
    if size == 4:
        cuts[folded] = [[1, 2, 3], [1, 3, 0]]
        return cuts
    for index in np.flatnonzero(folded):
        ears = _ears(rings[index], normals[index])
        cuts[index] = 0  # Corners on a straight edge leave triangles over.
        cuts[index, : len(ears)] = ears
    return cuts


def _ears(ring: Floats, normal: Floats) -> Ints:
    flat = np.delete(ring, np.abs(normal).argmax(), axis=1).astype(np.float64)
    ends = np.array([len(ring)], np.uint32)
    ears: Ints = mapbox_earcut.triangulate_float64(flat, ends).reshape(-1, 3)
    first, second, third = ring[ears.T]
    backwards = np.cross(second - first, third - first) @ normal < 0
    return np.where(backwards[:, None], ears[:, ::-1], ears)
