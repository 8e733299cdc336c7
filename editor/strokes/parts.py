"""Strokes as the kernel paints them: one part for each side of the edge."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from editor.strokes.kernel.distance import SEAM, bytes_a_pixel
from editor.strokes.shader import shader_strokes
from editor.strokes.style import Stroke, Style

_MASKS = 5
"""Bytes a pixel, for alphas and bits."""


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
    def kind(self) -> tuple[bool, bool, str]:
        return self.inside, self.smooth, self.stroke.shape

    @cached_property
    def scratch(self) -> int:
        """The bytes a pixel that measuring it takes."""
        if not (self.smooth or self.varies or self.stroke.softness):
            return 0
        colors = self.stroke.inherit > 0 and not self.inside
        return bytes_a_pixel(self.depth + 0.5, self.stroke.shape, colors) + 3 * self.is_thick

    @cached_property
    def reach(self) -> int:
        """The furthest, along either axis, that the art can affect a painted pixel from."""
        return math.ceil(self.depth) + self.shift + (SEAM + 1 if self.smooth else 0)


class Brushwork(NamedTuple):
    """What a style paints, and in which order."""

    parts: tuple[Part, ...]
    inside: tuple[Part, ...]
    """Bottom first."""
    outside: tuple[Part | Stroke, ...]
    """With the shader strokes; top first."""
    shaded: tuple[Stroke, ...]
    inherits: bool
    reach: int
    spread: int
    """The furthest past the solid pixels that any part paints."""
    scratch: int
    """Bytes a pixel, while a tile is painted."""


@lru_cache(maxsize=64)
def brushwork_of(style: Style) -> Brushwork:
    parts, shaded = _parts_of(style), tuple(shader_strokes(style))
    outside: list[Part | Stroke] = [part for part in parts if part.holes_only]
    for stroke in style.strokes:
        own = [p for p in parts if p.stroke == stroke and not (p.inside or p.holes_only)]
        outside += [stroke] if stroke in shaded else own[:1]
    has_holes = style.holes != "outline"
    inherits = any(part.stroke.inherit for part in parts)
    # Thick parts of a kind share their distances, which are kept; a thin part's are not.
    kinds = {part.kind if part.is_thick else None for part in parts}
    scratch = sum(
        max(part.scratch for part in parts if (part.kind if part.is_thick else None) == kind)
        for kind in kinds
    )
    return Brushwork(
        parts=parts,
        inside=tuple(part for part in reversed(parts) if part.inside),
        outside=tuple(outside),
        shaded=shaded,
        inherits=inherits,
        reach=max((part.reach for part in parts), default=0),
        spread=max((p.shift + SEAM + 1 if p.inside else p.reach for p in parts), default=0),
        scratch=_MASKS
        + scratch * (1 + (inherits and has_holes))
        + 6 * has_holes
        + 4 * (inherits or bool(shaded)),
    )


def _parts_of(style: Style) -> tuple[Part, ...]:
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
