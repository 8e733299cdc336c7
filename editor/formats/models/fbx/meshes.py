"""An FBX mesh, as one primitive for each of its materials."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import ufbx

from editor.formats.models.fbx.binding import floats, integers
from editor.formats.models.fbx.deformers import channels_of, clusters_of, influences, morph_offsets
from editor.formats.models.fbx.materials import MappedMaterial
from editor.formats.models.polygons import triangulate
from editor.formats.models.surface import Vertices, make_primitive, welded
from editor.formats.models.textures import upright
from editor.scene.geometry import Floats
from editor.scene.material import srgb_to_linear
from editor.scene.primitive import Primitive


def read_mesh(mesh: ufbx.Mesh, materials: list[MappedMaterial]) -> Iterator[Primitive]:
    points, corners = _points(mesh), integers(mesh.vertex_indices)
    starts, sizes = floats(mesh.faces, 2).astype(np.intp).T
    triangles, faces = triangulate(points.positions[corners], starts, sizes)
    slots = integers(mesh.face_material)[faces] if len(mesh.face_material) else 0 * faces
    normals, colors = _by_corner(mesh.vertex_normal, 3), _by_corner(mesh.vertex_color, 4)
    if colors is not None:
        # A layer that was never painted is black, and is not meant to be seen.
        colors = srgb_to_linear(colors) if colors[:, :3].any() else None
    uv_sets = {each.name: each.vertex_uv for each in mesh.uv_sets}
    uvs: dict[str, Floats | None] = {}
    for slot in np.unique(slots):
        mapped = materials[slot] if slot < len(materials) else MappedMaterial()
        if mapped.uv_set not in uvs:
            uvs[mapped.uv_set] = _by_corner(uv_sets.get(mapped.uv_set, mesh.vertex_uv), 2)
        at = triangles[slots == slot].ravel()
        tables = {"normals": normals, "colors": colors, "uvs": uvs[mapped.uv_set]}
        own = {name: table[at] for name, table in tables.items() if table is not None}
        vertices, local = welded(points, corners[at], **own)
        if (placed := vertices.uvs) is not None:
            if mapped.uv_matrix is not None:
                placed = placed @ mapped.uv_matrix[:2, :2].T + mapped.uv_matrix[:2, 3]
            vertices = replace(vertices, uvs=upright(placed))
        yield make_primitive(vertices, local, mapped.material)


def _points(mesh: ufbx.Mesh) -> Vertices:
    points = Vertices(floats(mesh.vertices, 3))
    if clusters := clusters_of(mesh):
        joints, weights = influences(clusters, mesh.num_vertices)
        points = replace(points, joints=joints, weights=weights)
    if channels := channels_of(mesh):
        positions, normals = morph_offsets(channels, mesh.num_vertices)
        points = replace(points, morph_positions=positions, morph_normals=normals)
    return points


def _by_corner(attribute: Any, width: int) -> Floats | None:
    if not attribute.exists or not len(attribute.values):
        return None
    return floats(attribute.values, width).take(integers(attribute.indices), axis=0, mode="clip")
