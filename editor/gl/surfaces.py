"""Draws triangles: shaded, or as a mask."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import moderngl
import numpy as np

from editor.core.color import to_rgba
from editor.gl.batches import Batch
from editor.gl.figures import JOINTS_A_ROW, JOINTS_UNIT, Figure
from editor.gl.programs import Program, Programs
from editor.gl.textures import Textures
from editor.scene.geometry import Floats, Vector
from editor.scene.material import FAINTEST, Texture, srgb_to_linear
from editor.scene.style import MeshStyle

Maps = Mapping[str, Texture]
"""The images that styles name as `texture` and `normal_map`, by those names."""

_ALPHA_TO_COVERAGE, _ALPHA_TO_ONE = 0x809E, 0x809F
_UNITS = {"main_texture": 1, "normal_map": 2}


@dataclass(frozen=True)
class Surfaces:
    """What the draws of one frame share."""

    context: moderngl.Context
    programs: Programs
    textures: Textures
    maps: Maps
    projection: Floats
    feathered: bool
    """Whether cut-outs are anti-aliased by coverage, which is not needed under supersampling."""

    def draw_solid(self, figure: Figure, parts: frozenset[int]) -> None:
        for batch in figure.model.batches:
            if batch.material.alpha_mode != "blend":
                self._draw(figure, batch, parts, shaded=True)

    def draw_mask(self, figure: Figure) -> None:
        for batch in figure.model.batches:
            self._draw(figure, batch, figure.selected, shaded=False)

    def draw_blended(self, figures: list[Figure]) -> None:
        """Part by part, the furthest first."""
        queue = [
            (figure.nearness[part], figure, batch, part)
            for figure in figures
            for batch in figure.model.batches
            if batch.material.alpha_mode == "blend"
            for part in batch.stretches
            if part in figure.selected or part in figure.unselected
        ]
        for _, figure, batch, part in sorted(queue, key=lambda entry: entry[0]):
            self._draw(figure, batch, frozenset({part}), shaded=True)

    def _draw(self, figure: Figure, batch: Batch, parts: frozenset[int], shaded: bool) -> None:
        """`parts` are all selected, or none of them is."""
        if not (runs := figure.runs(batch, parts)):
            return
        material, context = batch.material, self.context
        blended = shaded and material.alpha_mode == "blend"
        feathered = self.feathered and material.alpha_mode == "mask"
        rimmed = shaded and figure.rimmed and not parts.isdisjoint(figure.selected)
        program = self._program(figure.style, batch, shaded, rimmed, feathered)
        figure.model.take_pose(figure)

        # Through glass, the inside of its far wall lies under its near wall.
        hidden_sides = ("front", "back") if blended and material.double_sided else ("back",)
        switches = moderngl.DEPTH_TEST | (moderngl.BLEND if blended else 0)
        coverage = (_ALPHA_TO_COVERAGE, _ALPHA_TO_ONE) if feathered else ()
        for switch in coverage:
            context.enable_direct(switch)
        for side in hidden_sides:
            context.cull_face = side
            for start, end, mirrored, closed in runs:
                culled = blended or not material.double_sided or (closed and figure.is_whole)
                context.enable_only(switches | (moderngl.CULL_FACE if culled else 0))
                context.front_face = "cw" if mirrored else "ccw"
                batch.draw(program, start, end)
        for switch in coverage:
            context.disable_direct(switch)

    def _program(
        self, style: MeshStyle, batch: Batch, shaded: bool, rimmed: bool, feathered: bool
    ) -> Program:
        """The variant that does no needless work, with its textures bound and uniforms set."""
        material = batch.material
        solid, blend = material.alpha_mode == "opaque", material.alpha_mode == "blend"
        colored = shaded or not solid
        images = {
            "main_texture": colored
            and batch.has_uvs
            and (self.maps.get(style.texture or "") or material.texture),
            "normal_map": shaded
            and batch.has_bump_uvs
            and (self.maps.get(style.normal_map or "") or material.normal_map),
        }
        program = self.programs.get(
            "surface.vert",
            "surface.frag",
            JOINTS_A_ROW=JOINTS_A_ROW,
            SAMPLES=1,
            SKINNED=batch.skinned,
            SHADED=shaded,
            RIMMED=rimmed,
            TEXTURED=bool(images["main_texture"]),
            BUMPED=bool(images["normal_map"]),
            MIRRORED=any(image and "mirror" in image.wrap for image in images.values()),
            TINTED=colored and batch.tinted,
            LINEAR=shaded and style.color_space == "linear",
            BLENDED=shaded and blend,
            CUT=not solid and not (shaded and blend),
            FEATHERED=feathered,
        )
        for name, image in images.items():
            if image:
                mirror = self.textures.use(image, _UNITS[name])
                program.set(**{name: _UNITS[name], f"{name}_mirror": mirror})
        program.set(
            joints=JOINTS_UNIT,
            projection=self.projection.T.ravel().tolist(),
            base_color=material.color,
            cutoff=FAINTEST if blend else material.alpha_cutoff,
            bump_scale=(material.normal_scale, material.normal_scale * (-1) ** style.flip_green),
            **_lighting(style, perspective=1 - self.projection[3, 3]),
        )
        return program


def light_direction(style: MeshStyle) -> Vector:
    """Towards the light, in view space."""
    yaw, pitch = math.radians(style.light_yaw), math.radians(style.light_pitch)
    return math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)


@lru_cache(maxsize=16)
def _lighting(style: MeshStyle, perspective: float) -> dict[str, Any]:
    light = _working(style, style.light_color)
    return {
        "the_light": (*light_direction(style), perspective),
        "the_diffuse": tuple(light),
        "the_ambient": tuple(_working(style, style.ambient)),
        "the_specular": (*_working(style, style.specular_color) * light, 128 * style.shininess),
        "the_rim": (*_working(style, style.rim_color) * style.rim_intensity, style.rim_power),
        "style_color": tuple(_working(style, style.color)),
    }


def _working(style: MeshStyle, color: str) -> Floats:
    """A colour's red, green and blue, in the space that the style computes in."""
    values = np.divide(to_rgba(color), 255)
    return (srgb_to_linear(values) if style.color_space == "linear" else values)[:3]
