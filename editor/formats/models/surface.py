"""From the arrays that a file holds to a checked, complete `Primitive`."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from editor.core.errors import RimlineError
from editor.formats.models.source import Source
from editor.scene.geometry import Floats, Ints, unit
from editor.scene.grouping import distinct, row_keys
from editor.scene.material import Material
from editor.scene.model import Model, Part
from editor.scene.nodes import ROOT, Node
from editor.scene.normals import creased_normals, face_normals
from editor.scene.primitive import Morphs, Primitive


@dataclass(frozen=True, eq=False)
class Vertices:
    """Arrays with one row a vertex. Morphs are (n, targets, 3); joints have any width."""

    positions: Floats
    normals: Floats | None = None
    uvs: Floats | None = None
    normal_uvs: Floats | None = None
    colors: Floats | None = None
    tangents: Floats | None = None
    joints: Ints | None = None
    weights: Floats | None = None
    morph_positions: Floats | None = None
    morph_normals: Floats | None = None

    def taken(self, rows: Ints) -> "Vertices":
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        return Vertices(**{name: each[rows] for name, each in arrays.items() if each is not None})


def make_primitive(
    vertices: Vertices, triangles: Ints, material: Material, *, flat: bool = False
) -> Primitive:
    """The triangles must use every vertex. Missing normals are computed: one a face if `flat`,
    or else smooth but for hard edges."""
    if not np.isfinite(vertices.positions.astype(np.float32, copy=False)).all():
        raise RimlineError("a vertex position is not a number")
    if vertices.normals is None or not vertices.normals.any():
        vertices, triangles = (_flat if flat else _creased)(vertices, triangles)
    assert vertices.normals is not None
    joints, weights = _strongest_four(vertices.joints, vertices.weights)
    tangents = vertices.tangents
    return Primitive(
        positions=_clean(vertices.positions),
        normals=unit(_clean(vertices.normals)),
        triangles=np.ascontiguousarray(triangles, np.uint32),
        material=material,
        uvs=_optional(vertices.uvs),
        normal_uvs=_optional(vertices.normal_uvs),
        colors=_optional(vertices.colors),
        file_tangents=_clean(tangents) if tangents is not None and tangents[:, :3].any() else None,
        joints=joints,
        weights=weights,
        morphs=_morphs(vertices),
    )


def welded(points: Vertices, corners: Ints, **by_corner: Floats | None) -> tuple[Vertices, Ints]:
    """Vertices and triangles, from the point at each corner of each triangle in turn and the
    attributes that corners have of their own."""
    tables = {name: table for name, table in by_corner.items() if table is not None}
    firsts, places = distinct(
        row_keys(*tables.values()) + corners.astype(np.uint64) if tables else corners
    )
    own: dict[str, Any] = {name: table[firsts] for name, table in tables.items()}
    return replace(points.taken(corners[firsts]), **own), places.reshape(-1, 3)


def single_part(source: Source, primitive: Primitive) -> Model:
    return Model((Node(source.path.stem),), (Part(ROOT, primitive),))


def check_corners(corners: Ints, vertices: int) -> None:
    if corners.size and (corners.min() < 0 or corners.max() >= vertices):
        raise RimlineError("a face names a vertex that does not exist")


def used_rows(triangles: Ints, count: int) -> tuple[Ints | slice, Ints]:
    """Which of `count` vertices the triangles use, and the triangles as places among those."""
    check_corners(triangles, count)
    if triangles.size < count:
        rows, places = np.unique(triangles, return_inverse=True)
        return rows, places.reshape(-1, 3)
    used = np.zeros(count, bool)
    used[triangles] = True
    if used.all():
        return slice(None), triangles
    return np.flatnonzero(used), (np.cumsum(used) - 1)[triangles]


def _flat(vertices: Vertices, triangles: Ints) -> tuple[Vertices, Ints]:
    vertices = vertices.taken(triangles.ravel())
    triangles = np.arange(triangles.size).reshape(-1, 3)

    def normals_at(positions: Floats) -> Floats:
        return np.repeat(face_normals(positions, triangles).astype(np.float32), 3, axis=0)

    normals, morphs = normals_at(vertices.positions), vertices.morph_positions
    if morphs is not None:
        shapes = (vertices.positions + offsets for offsets in morphs.swapaxes(0, 1))
        morphs = np.stack([normals_at(shape) - normals for shape in shapes], axis=1)
    return replace(vertices, normals=normals, tangents=None, morph_normals=morphs), triangles


def _creased(vertices: Vertices, triangles: Ints) -> tuple[Vertices, Ints]:
    normals, fans = creased_normals(vertices.positions, triangles)
    others = vertices.uvs, vertices.colors, vertices.joints, vertices.morph_positions
    if all(each is None for each in others):
        keys = fans.ravel()
    else:
        keys = fans.ravel() * len(vertices.positions) + triangles.ravel()
    corners, places = distinct(keys)
    vertices = vertices.taken(triangles.ravel()[corners])
    return replace(vertices, normals=normals[fans.ravel()[corners]]), places.reshape(-1, 3)


def _strongest_four(
    joints: Ints | None, weights: Floats | None
) -> tuple[Ints, Floats] | tuple[None, None]:
    if joints is None or weights is None:
        return None, None
    weights = np.clip(_clean(weights), 0, 1e6)
    if weights.shape[1] > 4:
        strongest = np.argsort(-weights, axis=1)[:, :4]
        joints = np.take_along_axis(joints, strongest, axis=1)
        weights = np.take_along_axis(weights, strongest, axis=1)
    weights[~weights.any(axis=1), 0] = 1
    # Exporters leave any number at all where the weight is zero.
    joints = np.where(weights > 0, joints, 0).astype(np.int32)
    return joints, weights / weights.sum(axis=1, keepdims=True)


def _morphs(vertices: Vertices) -> Morphs | None:
    if vertices.morph_positions is None:
        return None
    normals = vertices.morph_normals
    return Morphs(
        _clean(vertices.morph_positions.swapaxes(0, 1)),
        None if normals is None else _clean(normals.swapaxes(0, 1)),
    )


def _clean(values: Floats) -> Floats:
    values = np.require(values, np.float32, ("C", "A"))
    finite = np.isfinite(values)
    return values if finite.all() else np.where(finite, values, np.float32(0))


def _optional(values: Floats | None) -> Floats | None:
    return None if values is None else _clean(values)
