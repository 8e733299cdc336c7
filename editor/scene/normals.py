"""Normals, for a mesh whose file has none."""

import numpy as np

from editor.scene.geometry import Floats, Ints, unit

CREASE = 40
"""Degrees between two faces, above which their edge is hard."""


def face_normals(positions: Floats, triangles: Ints) -> Floats:
    first, second, third = (positions[corner].astype(float) for corner in triangles.T)
    return unit(np.cross(second - first, third - first))


def creased_normals(positions: Floats, triangles: Ints) -> tuple[Floats, Ints]:
    """Normals that are smooth but for hard edges, and which one each of (m, 3) corners takes."""
    faces = face_normals(positions, triangles)
    places = np.unique(row_keys(positions), return_inverse=True)[1][triangles]
    _, fans = np.unique(_smooth_fans(places, faces), return_inverse=True)
    weighted = faces[:, None] * _corner_angles(positions[triangles])[..., None]
    normals = unit(summed(weighted.reshape(-1, 3), fans, int(fans.max()) + 1))
    return normals.astype(np.float32), fans.reshape(-1, 3)


def summed(rows: Floats, groups: Ints, count: int) -> Floats:
    """The sum of the rows in each of `count` groups."""
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Where each different key first appears, in order, and which of those every key is."""
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return firsts[order], ranks[kinds]


def row_keys(*tables: Floats) -> Ints:
    """A 64-bit hash of each row of the tables, side by side."""
    keys = np.zeros(len(tables[0]), np.uint64)
    for table in tables:
        for column in table.T:
            keys += (column.astype(np.float32) + np.float32(0)).view(np.uint32)  # -0 becomes 0.
            keys *= np.uint64(0x9E3779B97F4A7C15)
            keys ^= keys >> np.uint64(29)
    return keys


def _corner_angles(points: Floats) -> Floats:
    edges = unit(np.roll(points, -1, axis=1) - points)
    cosines = -np.einsum("tci,tci->tc", edges, np.roll(edges, 1, axis=1))
    angles: Floats = np.arccos(np.clip(cosines, -1, 1))
    return angles


def _smooth_fans(places: Ints, faces: Floats) -> Ints:
    """A label for each corner, shared by those that meet at one place across soft edges."""
    start, end = places.ravel(), np.roll(places, -1, axis=1).ravel()
    edges = np.minimum(start, end) * (int(places.max()) + 1) + np.maximum(start, end)
    order = np.argsort(edges)
    shared = np.flatnonzero(edges[order[1:]] == edges[order[:-1]])
    one, other = order[shared], order[shared + 1]
    soft = np.einsum("ni,ni->n", faces[one // 3], faces[other // 3]) > np.cos(np.radians(CREASE))
    soft &= start[one] == end[other]
    one, other = one[soft], other[soft]
    after_one, after_other = (each - each % 3 + (each + 1) % 3 for each in (one, other))
    return components(np.r_[one, after_one], np.r_[after_other, other], len(start))


def components(one: Ints, other: Ints, count: int) -> Ints:
    """The lowest member of the group that the links (one, other) put each item in."""
    labels = np.arange(count)
    while (apart := labels[one] != labels[other]).any():
        one, other = labels[one[apart]], labels[other[apart]]
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while ((shorter := labels[labels]) != labels).any():
            labels = shorter
    return labels
