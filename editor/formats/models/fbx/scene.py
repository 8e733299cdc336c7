"""An FBX scene, as a model."""

import ufbx

from editor.core.limits import check_triangles
from editor.formats.models.fbx.binding import load
from editor.formats.models.fbx.deformers import channels_of, clusters_of, morph_weights, read_skin
from editor.formats.models.fbx.materials import Materials
from editor.formats.models.fbx.meshes import read_mesh
from editor.formats.models.fbx.takes import read_takes
from editor.formats.models.source import Source
from editor.scene.model import Model, Part, Skin
from editor.scene.nodes import ROOT, Node
from editor.scene.primitive import Primitive


def read_scene(source: Source) -> Model:
    scene = load(source.path.read_bytes())
    drawn = [(node, node.mesh) for node in scene.nodes if node.mesh and node.mesh.num_triangles]
    check_triangles(sum(mesh.num_triangles for _, mesh in drawn))
    materials = Materials(source)
    primitives: dict[tuple[int, ...], list[Primitive]] = {}
    parts: list[Part] = []
    skins: list[Skin] = []
    for node, mesh in drawn:
        used = list(node.materials) or list(mesh.materials)
        key = mesh.typed_id, *(each.typed_id for each in used)
        if key not in primitives:
            primitives[key] = list(read_mesh(mesh, [materials.get(each) for each in used]))
        if clusters := clusters_of(mesh):
            skins.append(read_skin(clusters, node))
        skin = len(skins) - 1 if clusters else None
        parts += (Part(node.typed_id + 1, primitive, skin) for primitive in primitives[key])
    blends = {node.typed_id + 1: found for node, mesh in drawn if (found := channels_of(mesh))}
    nodes = [_node(node, blends.get(node.typed_id + 1)) for node in scene.nodes]
    clips = read_takes(scene, blends)
    return Model((Node(source.path.stem), *nodes), tuple(parts), tuple(skins), tuple(clips))


def _node(node: ufbx.Node, channels: list[ufbx.BlendChannel] | None) -> Node:
    parent, local = node.parent, node.local_transform
    helper = node.is_geometry_transform_helper or node.is_scale_helper
    name = parent.name if helper and parent else node.name
    return Node(
        name or (f"Node {node.typed_id}" if parent else "Scene"),
        parent.typed_id + 1 if parent else ROOT,
        tuple(local.translation),
        tuple(local.rotation),
        tuple(local.scale),
        weights=morph_weights(channels, [[c.weight] for c in channels])[0] if channels else None,
    )
