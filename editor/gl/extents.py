"""Where a posed model can be, found without skinning its vertices."""

from collections.abc import Sequence

import numpy as np

from editor.scene.geometry import Floats, Ints, bounds_of, corners
from editor.scene.model import Model, Part, Pose

_SIGNS = corners(np.array([[-1.0] * 3, [1.0] * 3]))


class Extents:
    """A box around the vertices that each joint moves. A skinned vertex is a blend of places
    in its joints' boxes, so it never leaves their hull."""

    def __init__(self, model: Model) -> None:
        found = [_boxes(part) for part in model.parts]
        self._owners = np.repeat(np.arange(len(found)), [len(joints) for joints, _ in found])
        joints = np.concatenate([np.empty(0, int), *(joints for joints, _ in found)])
        boxes = np.concatenate([np.empty((0, 2, 3)), *(boxes for _, boxes in found)])
        self._slots = joints + np.array(model.slots, int)[self._owners]
        self._middles = boxes.mean(axis=1)
        self._halves = boxes[:, 1] - self._middles
        self._morph_reach = {
            index: np.abs(morphs.positions).max(axis=1, initial=0)
            for index, part in enumerate(model.parts)
            if (morphs := part.primitive.morphs)
        }

    def middles(self, pose: Pose) -> Floats:
        """(parts, 4) homogeneous points in the model's space, one within each part."""
        boxes = np.searchsorted(self._owners, np.arange(len(pose.parts)))
        matrices = pose.matrices[self._slots[boxes]]
        turned = np.einsum("nij,nj->ni", matrices[..., :3], self._middles[boxes])
        middles: Floats = turned + matrices[..., 3]
        return middles

    def hull(self, pose: Pose, parts: Sequence[int]) -> Floats:
        """(n, 4) homogeneous points in the model's space, whose hull holds `parts`."""
        halves = self._halves.copy()
        for index, reach in self._morph_reach.items():
            if (weights := pose.weights.get(pose.parts[index].node)) is not None:
                count = min(len(weights), len(reach))
                halves[self._owners == index] += np.abs(weights[:count]) @ reach[:count]
        wanted = np.zeros(len(pose.parts), bool)
        wanted[list(parts)] = True
        chosen = wanted[self._owners]
        points = self._middles[chosen, None] + halves[chosen, None] * _SIGNS
        columns = pose.matrices[self._slots[chosen]].swapaxes(1, 2)
        hull: Floats = (points @ columns[:, :3] + columns[:, 3:]).reshape(-1, 4)
        return hull


def _boxes(part: Part) -> tuple[Ints, Floats]:
    """The joints that move the part, and a (2, 3) box for each."""
    primitive = part.primitive
    if part.skin is None or primitive.joints is None or primitive.weights is None:
        return np.zeros(1, int), bounds_of([primitive.positions])[None]
    vertices, columns = np.nonzero(primitive.weights)
    joints = primitive.joints[vertices, columns]
    order = np.argsort(joints, kind="stable")
    used, starts = np.unique(joints[order], return_index=True)
    points = primitive.positions[vertices[order]]
    ends = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return used, np.stack(ends, axis=1)
