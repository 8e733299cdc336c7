"""A model's tree of transforms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from editor.core.errors import RimlineError
from editor.scene.geometry import Floats, Ints, compose, unit

ROOT = 0
"""The node that stands for the whole model. It is its own parent, and never moves."""


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    parent: int = ROOT
    translation: Sequence[float] = (0, 0, 0)
    rotation: Sequence[float] = (0, 0, 0, 1)
    scale: Sequence[float] = (1, 1, 1)
    matrix: Floats | None = None
    """Applied after the other three."""
    weights: Floats | None = None
    """Of its morph targets, at rest."""


class Hierarchy:
    """Nodes as arrays. Each step up the tree is twice as long as the last."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.rest: dict[str, Floats] = {
            "translation": np.array([node.translation for node in nodes], float),
            "rotation": unit(np.array([node.rotation for node in nodes], float)),
            "scale": np.array([node.scale for node in nodes], float),
        }
        fixed = {index: node.matrix for index, node in enumerate(nodes) if node.matrix is not None}
        self._fixed = list(fixed)
        self._fixed_matrices = np.array(list(fixed.values()))
        self._steps: list[Ints] = []
        ancestors = np.array([node.parent for node in nodes])
        while ancestors.any():
            if len(self._steps) > len(nodes).bit_length():
                raise RimlineError("a node is its own ancestor")
            self._steps.append(ancestors)
            ancestors = ancestors[ancestors]

    def world(self, translation: Floats, rotation: Floats, scale: Floats) -> Floats:
        """Each node's (4, 4) matrix to the model's space."""
        matrices = compose(translation, rotation, scale)
        if self._fixed:
            matrices[self._fixed] = self._fixed_matrices @ matrices[self._fixed]
        for ancestors in self._steps:
            matrices = matrices[ancestors] @ matrices
        return matrices

    def under(self, nodes: Iterable[int]) -> list[bool]:
        """Whether each node is one of `nodes`, or lies below one."""
        marked = np.zeros(len(self.rest["scale"]), bool)
        marked[list(nodes)] = True
        for ancestors in self._steps:
            marked |= marked[ancestors]
        return list((marked | marked[ROOT]).tolist())
