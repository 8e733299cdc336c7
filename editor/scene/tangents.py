"""Tangents, for a normal map on a mesh whose file has none."""

import numpy as np

from editor.scene.geometry import Floats, Ints, unit
from editor.scene.grouping import summed


def computed_tangents(
    positions: Floats, normals: Floats, uvs: Floats | None, triangles: Ints
) -> Floats:
    """(n, 4), as `Primitive.tangents` describes them."""
    along_u: Floats = np.zeros(positions.shape)
    towards_top = along_u
    if uvs is not None:
        edges = positions[triangles[:, 1:]] - positions[triangles[:, :1]].astype(float)
        steps = uvs[triangles[:, 1:]] - uvs[triangles[:, :1]].astype(float)
        du, dv = steps[..., :1], steps[..., 1:]
        turn = np.sign(du[:, 0] * dv[:, 1] - du[:, 1] * dv[:, 0])
        along_u, towards_top = (
            summed(np.repeat(unit(each * turn), 3, axis=0), triangles.ravel(), len(positions))
            for each in (
                edges[:, 0] * dv[:, 1] - edges[:, 1] * dv[:, 0],
                edges[:, 0] * du[:, 1] - edges[:, 1] * du[:, 0],
            )
        )
    tangents = along_u - normals * np.sum(normals * along_u, axis=1, keepdims=True)
    lost = np.abs(tangents).sum(axis=1) < 1e-6
    tangents[lost] = np.cross(normals[lost], np.eye(3)[np.abs(normals[lost]).argmin(axis=1)])
    mirrored = np.sum(np.cross(normals, tangents) * towards_top, axis=1) < 0
    return np.column_stack([unit(tangents), np.where(mirrored, -1, 1)]).astype(np.float32)
