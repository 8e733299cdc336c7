"""Strokes as the kernel paints them: one part for each side of the edge."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from editor.strokes.kernel.distance import SEAM
from editor.strokes.style import Stroke, Style

Kind = tuple[bool, bool, str]
"""What decides how distances are measured: `inside`, `smooth` and the brush."""


@dataclass(frozen=True)
class Part:
    stroke: Stroke
    inside: bool
    width: float
    holes_only: bool = False

    @cached_property
    def smooth(self) -> bool:
        return self.stroke.method != "pixel"

    @cached_property
    def depth(self) -> float:
        """From the edge to where the part has faded out."""
        return self.width + self.stroke.softness

    @cached_property
    def offset(self) -> tuple[int, int]:
        return int(self.stroke.offset[0]), int(self.stroke.offset[1])

    @cached_property
    def shift(self) -> int:
        return max(map(abs, self.offset))

    @cached_property
    def varies(self) -> bool:
        """Whether its colour changes from pixel to pixel."""
        return self.stroke.color_end is not None or self.stroke.inherit > 0

    @cached_property
    def is_thick(self) -> bool:
        """Whether it needs distances for more than a thin band."""
        return self.varies or self.stroke.softness > 2 or self.stroke.shape != "round"

    @cached_property
    def kind(self) -> Kind:
        return self.inside, self.smooth, self.stroke.shape

    @cached_property
    def is_measured(self) -> bool:
        """Whether it needs distances at all."""
        return self.smooth or self.varies or self.stroke.softness > 0

    @cached_property
    def needs_colors(self) -> bool:
        """Whether its distances must carry the nearest colour along."""
        return self.stroke.inherit > 0 and not self.inside

    @cached_property
    def reach(self) -> int:
        """The furthest, along either axis, that the art can affect a painted pixel from."""
        return math.ceil(self.depth) + self.shift + (SEAM + 1 if self.smooth else 0)


@lru_cache(maxsize=64)
def parts_of(style: Style) -> tuple[Part, ...]:
    """What the visible `pixel` and `smooth` strokes draw, top first."""
    parts = [
        part
        for stroke in style.strokes
        if stroke.visible and stroke.method != "shader"
        for part in _sides(stroke)
        if part.depth or part.shift
    ]
    if style.holes == "fill" and parts and all(part.inside or part.shift for part in parts):
        # No stroke would cover the holes by itself, so the top one lends its colour.
        filler = replace(parts[0].stroke, offset=(0, 0), softness=0, color_end=None, inherit=0)
        parts.insert(0, Part(filler, inside=False, width=0, holes_only=True))
    return tuple(parts)


def _sides(stroke: Stroke) -> list[Part]:
    if stroke.position != "center":
        return [Part(stroke, stroke.position == "inside", stroke.width)]
    inner = stroke.width // 2 if stroke.method == "pixel" else stroke.width / 2
    return [Part(stroke, False, stroke.width - inner), Part(stroke, True, inner)]
