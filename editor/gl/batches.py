"""A model's triangles on the GPU, joined into one batch for each kind of surface."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import moderngl
import numpy as np

from editor.gl.programs import Program
from editor.scene.geometry import Floats
from editor.scene.model import Model, Part, Pose

_MORPHED = ("in_position", "in_normal")


def is_skinned(part: Part) -> bool:
    return part.skin is not None and part.primitive.joints is not None


def _joints(part: Part, slot: int) -> Floats:
    """Each vertex's places in `Pose.matrices`."""
    joints = part.primitive.joints if is_skinned(part) else None
    return np.add(np.zeros((len(part.primitive.positions), 1)) if joints is None else joints, slot)


_ATTRIBUTES: Mapping[str, Callable[[Part, int], Floats | None]] = {
    "in_position": lambda part, _: part.primitive.positions,
    "in_normal": lambda part, _: part.primitive.normals,
    "in_joints": _joints,
    "in_weights": lambda part, _: part.primitive.weights,
    "in_uv": lambda part, _: part.primitive.uvs,
    "in_color": lambda part, _: part.primitive.colors,
    "in_tangent": lambda part, _: part.primitive.tangents,
    "in_bump_uv": lambda part, _: (
        part.primitive.uvs if part.primitive.normal_uvs is None else part.primitive.normal_uvs
    ),
}


class Batch:
    """Parts that share a material and a shader. Attributes are uploaded when a shader asks."""

    def __init__(self, context: moderngl.Context, model: Model, members: Sequence[int]) -> None:
        self._context = context
        self._parts = {index: (model.parts[index], model.slots[index]) for index in members}
        first = model.parts[members[0]]
        self.material = first.primitive.material
        self.skinned = is_skinned(first)
        self.tinted = first.primitive.colors is not None
        self.has_uvs = first.primitive.uvs is not None
        self.has_bump_uvs = self.has_uvs or first.primitive.normal_uvs is not None

        self.ranges: dict[int, tuple[int, int]] = {}
        """Where each part's indices start and end."""
        self._first_vertices: dict[int, int] = {}
        triangles, vertices, end = [], 0, 0
        for index in members:
            primitive = model.parts[index].primitive
            triangles.append(primitive.triangles + np.uint32(vertices))
            self.ranges[index] = end, (end := end + primitive.triangles.size)
            self._first_vertices[index] = vertices
            vertices += len(primitive.positions)
        self._indices = context.buffer(np.concatenate(triangles, dtype=np.uint32, casting="unsafe"))
        self._buffers: dict[str, tuple[moderngl.Buffer, str]] = {}
        self._arrays: dict[Program, moderngl.VertexArray] = {}
        self._morph_weights = {
            index: b"" for index in members if model.parts[index].primitive.morphs
        }

    def morph(self, pose: Pose) -> None:
        """Rewrite the vertices whose morph weights changed: targets may be any in number."""
        for index, shown in self._morph_weights.items():
            part, _ = self._parts[index]
            weights = pose.weights.get(part.node)
            if weights is None or weights.tobytes() == shown:
                continue
            self._morph_weights[index] = weights.tobytes()
            arrays = (
                part.primitive.morphed_positions(weights),
                part.primitive.morphed_normals(weights),
            )
            for name, values in zip(_MORPHED, arrays, strict=True):
                data = np.ascontiguousarray(values, np.float32)
                self._buffer(name)[0].write(data, self._first_vertices[index] * data[0].nbytes)

    def draw(self, program: Program, start: int, end: int) -> None:
        if program not in self._arrays:
            content = [(*self._buffer(name), name) for name in program.attributes]
            self._arrays[program] = self._context.vertex_array(program.gl, content, self._indices)
        self._arrays[program].render(moderngl.TRIANGLES, end - start, start)

    def _buffer(self, name: str) -> tuple[moderngl.Buffer, str]:
        if name not in self._buffers:
            arrays = [np.asarray(_ATTRIBUTES[name](*each)) for each in self._parts.values()]
            data = np.ascontiguousarray(np.concatenate(arrays, dtype=np.float32))
            self._buffers[name] = self._context.buffer(data), f"{data.shape[1]}f"
        return self._buffers[name]


def batches_of(context: moderngl.Context, model: Model) -> list[Batch]:
    groups = defaultdict(list)
    for index, part in enumerate(model.parts):
        primitive = part.primitive
        optional = (primitive.uvs, primitive.normal_uvs, primitive.colors)
        if len(primitive.triangles):
            kind = (primitive.material, is_skinned(part), *(each is None for each in optional))
            groups[kind].append(index)
    return [Batch(context, model, members) for members in groups.values()]
