"""Uploaded models, and the scene's objects as one frame draws them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from editor.gl.batches import Batch, batches_of
from editor.gl.extents import Extents
from editor.scene.camera import Camera
from editor.scene.geometry import Floats
from editor.scene.model import Model
from editor.scene.scene import SceneObject

JOINTS_A_ROW = 256
JOINTS_UNIT = 0


class Run(NamedTuple):
    start: int
    end: int
    mirrored: bool
    closed: bool


class UploadedModel:
    """It must not refer to its model, whose end is what frees it."""

    def __init__(self, context: moderngl.Context, model: Model) -> None:
        self.batches = batches_of(context, model)
        self.extents = Extents(model)
        rows = -(-len(model.rest.matrices) // JOINTS_A_ROW)
        self._rows = np.zeros((rows * JOINTS_A_ROW, 3, 4), np.float32)
        self._joints = context.texture((3 * JOINTS_A_ROW, rows), 4, dtype="f4")
        self._joints.filter = moderngl.NEAREST, moderngl.NEAREST
        self._shown: Floats | None = None

    def take_pose(self, figure: "Figure") -> None:
        if self._shown is not figure.matrices:
            self._shown = figure.matrices
            self._rows[: len(figure.matrices)] = figure.matrices[:, :3]
            self._joints.write(self._rows)
            for batch in self.batches:
                batch.morph(figure.pose)
        self._joints.use(JOINTS_UNIT)


class Figure:
    """An object of the scene, seen from a camera."""

    def __init__(self, placed: SceneObject, model: UploadedModel, camera: Camera) -> None:
        self.placed = placed
        self.model = model
        self.style = placed.style
        self.pose = placed.pose
        self._near = camera.clipping[0]
        self._to_view = camera.view() @ placed.placement
        # Joined in doubles, so that a model far from the origin does not jitter.
        self.matrices: Floats = self._to_view @ self.pose.matrices
        self.selected = frozenset(placed.selected_parts)
        self.unselected = frozenset(placed.visible_parts) - self.selected

    @property
    def outlined(self) -> bool:
        wanted = self.style.highlight in ("both", "outline")
        return wanted and bool(self.selected and self.style.outline_width)

    @property
    def rimmed(self) -> bool:
        return self.style.highlight in ("both", "rim")

    @cached_property
    def selected_hull(self) -> Floats:
        return self.hull(self.placed.selected_parts)

    @cached_property
    def visible_hull(self) -> Floats:
        return self.hull(self.placed.visible_parts) if self.unselected else self.selected_hull

    @cached_property
    def is_whole(self) -> bool:
        """Whether the near plane leaves it uncut, so that no closed shell shows its inside."""
        return bool(self.visible_hull[:, 2].max() < -self._near)

    @cached_property
    def nearness(self) -> Floats:
        """For each part, a number that grows towards the eye."""
        nearness: Floats = self.model.extents.middles(self.pose) @ self._to_view[2]
        return nearness

    def hull(self, parts: Sequence[int]) -> Floats:
        """(n, 4) points in view space that enclose `parts`."""
        return self.model.extents.hull(self.pose, parts) @ self._to_view.T

    def runs(self, batch: Batch, parts: frozenset[int]) -> list[Run]:
        """The batch's indices that hold `parts`, in as few draws as can be."""
        runs: list[Run] = []
        for run in sorted(
            Run(start, end, self.pose.mirrored(part), closed)
            for part in parts & batch.members
            for start, end, closed in batch.stretches[part]
        ):
            follows = runs and runs[-1][1:] == (run.start, run.mirrored, run.closed)
            runs.append(run._replace(start=runs.pop().start) if follows else run)
        return runs


def pixel_span(hull: Floats, projection: Floats, size: tuple[int, int], margin: float) -> Floats:
    """The first and the last canvas pixel within `margin` of a hull. Off it, first is the later."""
    first, last = np.zeros(2), np.subtract(size, 1)
    points = projection @ hull.T
    if points[3].min() > 0:
        flat = points[:2] / points[3]
        first = np.fmax(first, (flat.min(axis=1) + 1) / 2 * size - margin)
        last = np.fmin(last, (flat.max(axis=1) + 1) / 2 * size + margin)
    return np.array([first, last])
