"""A crowd of any number of one shared figure, in each model format."""

import math
from functools import cache

import numpy as np
import trimesh

from editor.formats.models import read_model
from tests.corpus import MODELS
from tests.gltf import Gltf

_FIGURE = MODELS / "maya_kenney_character_7700_binary/maya_kenney_character_4.obj"
_FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {{
FBXVersion: 7400
}}
Objects: {{
Model: 1, "Model::Crowd", "Mesh" {{
}}
Geometry: 2, "Geometry::", "Mesh" {{
Vertices: {}
PolygonVertexIndex: {}
}}
}}
Connections: {{
C: "OO",1,0
C: "OO",2,1
}}
"""


@cache
def figure():
    """Points, one unit tall about the origin, and triangles."""
    [part] = read_model(_FIGURE).parts
    points = part.primitive.positions.astype(float)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return (points - middle) / np.ptp(points, axis=0).max(), part.primitive.triangles.astype(int)


def write_mesh(suffix, folder, triangles, **options):
    """The crowd as one mesh."""
    mesh = trimesh.util.concatenate(_crowd(triangles))
    path = folder / f"crowd.{suffix}"
    if suffix == "fbx":
        corners = mesh.faces ^ (0, 0, -1)  # A polygon's last corner is complemented.
        path.write_text(_FBX.format(_fbx_array(mesh.vertices.round(5)), _fbx_array(corners)))
    elif suffix in ("glb", "gltf"):
        _write_gltf(path, [mesh])
    else:
        mesh.export(path, **{"file_type": suffix, **options})
    return path


def write_parts(folder, triangles):
    """The crowd with a node for each figure."""
    return _write_gltf(folder / "crowd.glb", _crowd(triangles))


def _crowd(triangles):
    points, faces = figure()
    count = triangles // len(faces)
    columns = math.isqrt(count)
    places = [(number % columns, number // columns, 0) for number in range(count)]
    return [trimesh.Trimesh(points + place, faces, process=False) for place in places]


def _write_gltf(path, meshes):
    gltf, nodes = Gltf(), []
    for number, mesh in enumerate(meshes):
        shape = gltf.mesh({"POSITION": mesh.vertices}, mesh.faces.astype(np.uint32).ravel())
        nodes.append(gltf.add("nodes", name=f"Figure {number}", mesh=shape))
    gltf.add("scenes", nodes=nodes)
    return gltf.save(path)


def _fbx_array(values):
    return f"*{values.size} {{\na: {','.join(map(str, values.ravel().tolist()))}\n}}"
