"""FBX skins and blend shapes."""

from collections.abc import Sequence

import numpy as np
import ufbx

from editor.formats.models.fbx.binding import floats, integers, matrix
from editor.formats.models.limits import check_morphs
from editor.scene.geometry import Floats, Ints
from editor.scene.model import Skin


def clusters_of(mesh: ufbx.Mesh) -> list[ufbx.SkinCluster]:
    skins = list(mesh.skin_deformers)[:1]
    return [each for skin in skins for each in skin.clusters if each.bone_node and each.num_weights]


def read_skin(clusters: list[ufbx.SkinCluster], node: ufbx.Node) -> Skin:
    """Joint 0 is the mesh's own node, for vertices that no bone moves."""
    joints = [node, *(each.bone_node or node for each in clusters)]
    binds = [np.eye(4), *(matrix(each.geometry_to_bone) for each in clusters)]
    return Skin(np.array([joint.typed_id + 1 for joint in joints]), np.array(binds))


def influences(clusters: list[ufbx.SkinCluster], count: int) -> tuple[Ints, Floats]:
    """Each vertex's four strongest joints, and their weights."""
    vertices = np.concatenate([integers(each.vertices) for each in clusters])
    amounts = np.concatenate([floats(each.weights, 1)[:, 0] for each in clusters])
    bones = np.repeat(np.arange(len(clusters)) + 1, [each.num_weights for each in clusters])
    order = np.lexsort((-amounts, vertices))
    ranks = np.arange(len(order)) - vertices[order].searchsorted(vertices[order])
    wanted = (ranks < 4) & (vertices[order] < count)
    order, ranks = order[wanted], ranks[wanted]
    joints, weights = np.zeros((count, 4), np.int32), np.zeros((count, 4), np.float32)
    joints[vertices[order], ranks], weights[vertices[order], ranks] = bones[order], amounts[order]
    return joints, weights


def channels_of(mesh: ufbx.Mesh) -> list[ufbx.BlendChannel]:
    return [each for blend in mesh.blend_deformers for each in blend.channels if each.keyframes]


def morph_offsets(channels: list[ufbx.BlendChannel], count: int) -> tuple[Floats, Floats | None]:
    """Positions and normals as (vertices, targets, 3). In-between shapes are targets too."""
    shapes = [key.shape for channel in channels for key in channel.keyframes]
    check_morphs(len(shapes) * count)
    positions, normals = np.zeros((2, count, len(shapes), 3), np.float32)
    for index, shape in enumerate(shapes):
        vertices = integers(shape.offset_vertices)
        known = vertices < count
        for table, offsets in (positions, shape.position_offsets), (normals, shape.normal_offsets):
            if len(offsets) == len(vertices):
                table[vertices[known], index] = floats(offsets, 3)[known]
    return positions, normals if normals.any() else None


def morph_weights(channels: list[ufbx.BlendChannel], amounts: Sequence[Sequence[float]]) -> Floats:
    """(moments, targets), from each channel's amount at those moments."""
    columns = []
    for channel, amount in zip(channels, np.array(amounts), strict=True):
        peaks = [key.target_weight for key in channel.keyframes]
        if len(peaks) == 1:
            columns.append(amount / (peaks[0] or 1))
            continue
        stops = sorted([0, *peaks])
        columns += (np.interp(amount, stops, np.equal(stops, peak)) for peak in peaks)
    return np.column_stack(columns)
