"""Screen-space outlines: a distance from the object's mask, worked out only around the object."""

import math
from typing import cast

import moderngl
import numpy as np

from editor.core.color import to_rgba
from editor.gl.canvas import Canvas
from editor.gl.figures import Figure
from editor.gl.surfaces import Surfaces

_LEAN = 4
"""Pixels that a ring comes forward for each pixel outwards, to clear the floor under it."""

_MAX_WIDTH = 500
"""What a seed's bits can hold."""

_DEPTHS, _SEEDS, _ROWS = 3, 4, 5


class Outline:
    """One figure's outline: `measure` its mask, then `paint` once the scene is drawn."""

    def __init__(self, surfaces: Surfaces, canvas: Canvas, figure: Figure, scale: float) -> None:
        self.context = surfaces.context
        self.programs = surfaces.programs
        self.projection = surfaces.projection
        self.canvas = canvas
        self.figure = figure
        self.width = min(figure.style.outline_width * scale, _MAX_WIDTH)
        self.region = self._region()

    @property
    def in_sight(self) -> bool:
        left, bottom, right, top = self.region
        return left <= right and bottom <= top

    def measure(self, mask: moderngl.Framebuffer) -> None:
        """From a framebuffer that holds the depths of the selected parts alone."""
        self.context.enable_only(moderngl.NOTHING)
        _use(mask.depth_attachment, _DEPTHS)
        self._fill(self.canvas.seeds, "outline_seeds.frag")
        _use(self.canvas.seeds.color_attachments[0], _SEEDS)
        self._fill(self.canvas.rows, "outline_rows.frag")

    def paint(self) -> None:
        style, scene = self.figure.style, self.canvas.scene
        self.context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        _use(self.canvas.rows.color_attachments[0], _ROWS)
        scene.depth_mask = False
        if style.xray:
            self.context.depth_func = ">"
            self._fill(scene, "outline_ring.frag", style.xray_color, xray=True)
        self.context.depth_func = "<="
        self._fill(scene, "outline_ring.frag", style.outline_color)
        scene.depth_mask = True

    def _fill(
        self, target: moderngl.Framebuffer, shader: str, color: str = "#000", xray: bool = False
    ) -> None:
        left, bottom, right, top = self.region
        *rgb, alpha = (value / 255 for value in to_rgba(color))
        target.use()
        target.viewport = left, bottom, right - left + 1, top - bottom + 1
        self.programs.fill(
            shader,
            {"SAMPLES": self.canvas.samples, "XRAY": xray},
            depths=_DEPTHS,
            seeds=_SEEDS,
            rows=_ROWS,
            region=self.region,
            reach=math.ceil(self.width),
            width=self.width,
            color=(*(value * alpha for value in rgb), alpha),
            lean=self._lean(),
        )
        target.viewport = 0, 0, *target.size

    def _lean(self) -> tuple[float, float]:
        """`_LEAN` pixels as a change of depth, which under perspective depends on the depth."""
        step = _LEAN * 2 / (self.projection[1, 1] * self.canvas.size[1])
        squeeze = self.projection[2, 2]
        ortho = self.projection[3, 3]
        return (-step * squeeze / 2, 0) if ortho else (step * (1 - squeeze) / 2, step)

    def _region(self) -> tuple[int, ...]:
        """The first and the last pixel that the outline may touch."""
        first, last = np.zeros(2), np.subtract(self.canvas.size, 1)
        points = self.figure.selected_hull @ self.projection.T
        if points[:, 3].min() > 0:
            pixels = (points[:, :2] / points[:, 3:] + 1) / 2 * self.canvas.size
            first = np.fmax(first, pixels.min(axis=0) - self.width - 2)
            last = np.fmin(last, pixels.max(axis=0) + self.width + 2)
        return tuple(map(math.floor, (*first, *last)))


def _use(attachment: moderngl.Texture | moderngl.Renderbuffer, unit: int) -> None:
    cast("moderngl.Texture", attachment).use(unit)
