"""What a style paints, in which order, and the room that it takes."""

from functools import lru_cache
from typing import NamedTuple

from editor.strokes.kernel.distance import SEAM, bytes_a_pixel
from editor.strokes.parts import Kind, Part, parts_of
from editor.strokes.shader import shader_strokes
from editor.strokes.style import Stroke, Style

# Bytes a pixel.
_MASKS = 5
_COLORS = 4
_SECOND_SILHOUETTE = 6
_THICK_PATCHES = 3


class Brushwork(NamedTuple):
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
    parts, shaded = parts_of(style), tuple(shader_strokes(style))
    outside: list[Part | Stroke] = [part for part in parts if part.holes_only]
    for stroke in style.strokes:
        own = [p for p in parts if p.stroke == stroke and not (p.inside or p.holes_only)]
        outside += [stroke] if stroke in shaded else own[:1]

    inherits = any(part.stroke.inherit for part in parts)
    scratch = _MASKS + _distances_scratch(parts) + _COLORS * (inherits or bool(shaded))
    if style.holes != "outline":
        scratch += _SECOND_SILHOUETTE + _distances_scratch(parts) * inherits
    return Brushwork(
        parts=parts,
        inside=tuple(part for part in reversed(parts) if part.inside),
        outside=tuple(outside),
        shaded=shaded,
        inherits=inherits,
        reach=max((part.reach for part in parts), default=0),
        spread=max((p.shift + SEAM + 1 if p.inside else p.reach for p in parts), default=0),
        scratch=scratch,
    )


def _distances_scratch(parts: tuple[Part, ...]) -> int:
    """Thick parts of a kind share a field, which is kept. Thin parts' distances take turns."""
    largest: dict[Kind | None, int] = {}
    for part in parts:
        if part.is_measured:
            size = bytes_a_pixel(part.depth + 0.5, part.stroke.shape, part.needs_colors)
            key = part.kind if part.is_thick else None
            largest[key] = max(largest.get(key, 0), size + _THICK_PATCHES * part.is_thick)
    return sum(largest.values())
