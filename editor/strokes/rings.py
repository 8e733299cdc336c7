"""Strokes as the kernel paints them: a ring on each side of the edge, and their order."""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from editor.strokes.kernel.distance import SEAM, bytes_a_pixel
from editor.strokes.shader import shader_strokes
from editor.strokes.style import SIDES, Stroke, Style

Kind = tuple[bool, bool, str]
"""What decides how distances are measured: `inside`, `smooth` and the brush."""

MITER_LIMIT = 4
"""Widths, past which a mitre is cut off."""
CORNER_CONTEXT = 40
"""Pixels of contour that tell whether there is a corner."""
LONG_FADE = 17
"""Pixels, from which a fade is gentle even right beside the contour."""
FADE_CONTEXT = 32
"""Pixels past its end from which a gentle fade may take a step."""
STAIRS = 12
"""That stand in for the curve of a one-sided brush. Each may reach past it by its own length."""

POINTS_AT = {"horizontal": ("e", "w"), "vertical": ("n", "s")}
"""The only sides that these brushes reach."""

_SLANTED = ("square", "diamond")


# Bytes a pixel.
_MASKS = 5
_COLORS = 4
_SECOND_SILHOUETTE = 6
_THICK_SAMPLES = 3
_MATTE = 7


def is_gentle(near: float, far: float) -> bool:
    """Whether a fade between these distances hides the errors of measuring every few lines only.

    They are greatest close to the contour, and its reach takes up the bits.
    """
    return far - near >= max(LONG_FADE if near < 10 else 5.99, far / (14 if far < 100 else 8))


def is_band(depth: float, length: float) -> bool:
    """Whether a fade of this length is quickest measured a pixel at a time."""
    return length <= (3 if depth <= 24 else 6)


def is_wide(depth: float, length: float) -> bool:
    """Whether a matte is quicker than the kernel, whose cost grows with the brush.

    `length` is that of the band that the kernel would measure: infinite, for all pixels.
    """
    return depth > max(24, 96 - 5 * length)


@dataclass(frozen=True, eq=False)
class Ring:
    stroke: Stroke
    inside: bool
    width: float
    holes_only: bool = False
    fills: bool = False
    """Whether it also covers what it encloses."""
    above: tuple["Ring", ...] = field(default=(), repr=False)
    """The rings that it is measured from, besides the art."""
    number: int = 0
    """Its stroke's place in the style."""

    @cached_property
    def smooth(self) -> bool:
        return self.stroke.method != "pixel"

    @cached_property
    def depth(self) -> float:
        """From the edge to where the ring has faded out."""
        return self.width + self.stroke.softness

    @cached_property
    def brush(self) -> str:
        return "round" if self.stroke.shape == "miter" else self.stroke.shape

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
        is_thin = is_band(self.depth, self.stroke.softness + 1)
        return self.varies or not is_thin or self.brush != "round"

    @cached_property
    def is_hard(self) -> bool:
        return not (self.stroke.softness or self.stroke.blur)

    @cached_property
    def is_copy(self) -> bool:
        """Whether it has just the shape of the one ring above, as a sticker's shadow does."""
        if len(self.above) != 1 or self.depth or self.stroke.rounding:
            return False
        return self.above[0].is_hard and not self.above[0].shift

    @cached_property
    def kind(self) -> Kind:
        return self.inside, self.smooth, self.brush

    @cached_property
    def is_measured(self) -> bool:
        """Whether it needs distances at all."""
        return self.smooth or self.varies or self.stroke.softness > 0

    @cached_property
    def needs_colors(self) -> bool:
        """Whether its distances must carry the nearest colour along."""
        return self.stroke.inherit > 0 and not self.inside

    @cached_property
    def color_kind(self) -> Kind:
        """By a square or a diamond, whole diagonals of the art are equally near."""
        return self.inside, self.smooth, "round" if self.brush in _SLANTED else self.brush

    @cached_property
    def color_reach(self) -> float:
        """How far from the art it may have to find a colour."""
        stroke = self.stroke
        reach = self.extent - self.shift + stroke.rounding if self.needs_matte else self.depth
        return (reach + 0.5) * (math.sqrt(2) if self.above or stroke.shape == "square" else 1)

    @cached_property
    def needs_matte(self) -> bool:
        stroke = self.stroke
        if self.holes_only:
            return False
        if self.fills or self.above or stroke.rounding or stroke.blur or stroke.sides != SIDES:
            return True
        if stroke.shape == "miter" or (stroke.color_end and stroke.gradient_angle is not None):
            return True
        if self.brush == "round" and self.smooth and is_gentle(self.width - 0.5, self.depth + 0.5):
            return True
        if self.brush == "round" or (self.needs_colors and self.brush in _SLANTED):
            return is_wide(self.depth, math.inf if self.is_thick else stroke.softness + self.smooth)
        # A line inherits along itself, which a matte's colours do not.
        return self.is_measured and not self.needs_colors and is_wide(self.depth, 0)

    @cached_property
    def overhang(self) -> int:
        """How much further than its width a mitre may reach."""
        return math.floor((MITER_LIMIT - 1) * self.width) * (self.stroke.shape == "miter")

    @cached_property
    def edge(self) -> int:
        """The furthest from the art, along either axis, that it lies before it is blurred."""
        width = self.width * (MITER_LIMIT if self.stroke.shape == "miter" else 1)
        start = max((ring.edge for ring in self.above), default=0)
        return start + math.ceil(width + self.stroke.softness) + self.shift

    @cached_property
    def extent(self) -> int:
        """Likewise afterwards. A Gaussian has faded out at three σ."""
        return self.edge + math.ceil(1.5 * self.stroke.blur)

    @cached_property
    def reach(self) -> int:
        """Without a matte: how far off, along either axis, the art can affect a painted pixel."""
        depth = max(self.depth, self.color_reach - 0.5) if self.needs_colors else self.depth
        return math.ceil(depth) + self.shift + (SEAM + 1 if self.smooth else 0)

    @cached_property
    def room(self) -> int:
        """With a matte: the margin around the art that drawing all of it takes."""
        return self.least_room if self.inside else max(self.least_room, self.extent + SEAM + 2)

    @cached_property
    def has_steps(self) -> bool:
        """Whether its matte is grown from another, all of which that needs."""
        stroke = self.stroke
        is_softened_later = stroke.blur or (stroke.shape == "miter" and stroke.softness)
        return bool(self.above or self.fills or stroke.rounding or is_softened_later)

    @cached_property
    def keeps_to_its_plane(self) -> bool:
        """The kernel's rows run on into each other, unlike those of wide or one-sided strokes."""
        if self.stroke.sides != SIDES and not self.stroke.is_graded:
            return True
        is_dilated = self.brush != "round" and not (self.smooth or self.stroke.softness)
        return is_wide(self.depth, 0) and not is_dilated  # As `mattes.brushes` chooses.

    @cached_property
    def least_room(self) -> int:
        """The least margin, where the canvas cuts it off."""
        stroke = self.stroke
        if self.inside or (self.keeps_to_its_plane and not self.has_steps):
            return self.shift + SEAM + 2
        smoothing = max(stroke.rounding, stroke.blur * stroke.is_graded)
        return self.edge + math.ceil(smoothing) + SEAM + 2

    @cached_property
    def context(self) -> int:
        """With a matte: how far off the art can affect it."""
        stroke = self.stroke
        own: float = self.extent - max((ring.edge for ring in self.above), default=0)
        own += 2 * stroke.rounding + stroke.blur + self.depth / STAIRS * (stroke.sides != SIDES)
        own += CORNER_CONTEXT * (stroke.shape == "miter")
        own += FADE_CONTEXT * (self.varies or stroke.softness > 0)
        own += max((ring.context for ring in self.above), default=0)
        return math.ceil(max(own, self.color_reach + self.shift)) + 4 * SEAM

    def context_in(self, period: int) -> int:
        """Along an axis that wraps, where the nearest art is at most half a period off."""
        if self.stroke.shape == "miter" and not (self.above or self.needs_colors):
            return self.context - self.overhang  # The art's corners are found apart.
        is_plain = self.stroke.shape == "round" and self.stroke.sides == SIDES
        if is_plain and self.keeps_to_its_plane and not (self.has_steps or self.needs_colors):
            return min(self.context, period // 2 + self.shift + FADE_CONTEXT + 4 * SEAM)
        return self.context


@lru_cache(maxsize=64)
def rings_of(style: Style) -> tuple[tuple[Ring, ...], ...]:
    """What each stroke draws, unless it is a shader's; top first."""
    found: list[tuple[Ring, ...]] = []
    for number, stroke in enumerate(style.strokes):
        own = []
        for inside, width in _widths(stroke):
            above = tuple(ring for ring in chain(*found) if ring.inside == inside)
            fills = style.holes == "fill" and not inside
            above *= stroke.around == "strokes"
            ring = Ring(stroke, inside, width, False, fills, above, number)
            if ring.extent > max((each.edge for each in ring.above), default=0) or stroke.rounding:
                own.append(ring)
        found.append(tuple(own))
    return tuple(found)


def _widths(stroke: Stroke) -> list[tuple[bool, float]]:
    """For each side of the edge that the stroke lies on, whether that is inside, and how wide."""
    if not stroke.visible or stroke.method == "shader":
        return []
    if not set(stroke.sides) & set(POINTS_AT.get(stroke.shape, SIDES)):
        return []
    if stroke.position != "center":
        return [(stroke.position == "inside", stroke.width)]
    inner = stroke.width // 2 if stroke.method == "pixel" else stroke.width / 2
    return [(False, stroke.width - inner), (True, inner)]


class PaintOrder(NamedTuple):
    direct: tuple[Ring, ...]
    """The rings that the kernel paints straight from the contour."""
    matted: tuple[Ring, ...]
    """The others, top first."""
    inside: tuple[Ring, ...]
    """Bottom first."""
    outside: tuple[Ring | Stroke, ...]
    """With the shader strokes; top first."""
    shaded: tuple[Stroke, ...]
    inherits: bool
    reach: int
    spread: int
    """The furthest past the solid pixels that a direct ring paints."""
    scratch: int
    """Bytes a pixel, while a tile is painted."""


@lru_cache(maxsize=64)
def paint_order(style: Style) -> PaintOrder:
    rings, shaded = [*chain(*rings_of(style))], tuple(shader_strokes(style))
    outside: list[Ring | Stroke] = []
    if style.holes == "fill" and rings and all(ring.inside or ring.shift for ring in rings):
        # No stroke would cover the holes by itself, so the top one lends its colour.
        top = rings[0].stroke
        filler = Stroke(method=top.method, color=top.color, shape=rings[0].brush)
        rings.insert(
            0, Ring(filler, inside=False, width=0, holes_only=True, number=rings[0].number)
        )
        outside.append(rings[0])
    for stroke, own in zip(style.strokes, rings_of(style), strict=True):
        outside += [stroke] if stroke in shaded else [ring for ring in own if not ring.inside]

    followed = {each for ring in rings for each in ring.above}
    matted = tuple(ring for ring in rings if ring.needs_matte or ring in followed)
    direct = tuple(ring for ring in rings if ring not in matted)
    inherits = any(ring.stroke.inherit for ring in rings)
    scratch = _MASKS + _distances_scratch(direct) + _COLORS * (inherits or bool(shaded))
    scratch += (_MATTE + _COLORS * inherits) * bool(matted)
    if style.holes != "outline":
        scratch += _SECOND_SILHOUETTE + _distances_scratch(direct) * inherits
    seam = (SEAM + 1) * bool(matted)
    return PaintOrder(
        direct=direct,
        matted=matted,
        inside=tuple(ring for ring in reversed(rings) if ring.inside),
        outside=tuple(outside),
        shaded=shaded,
        inherits=inherits,
        reach=max([seam, *(ring.reach for ring in direct)]),
        spread=max([seam, *(r.shift + SEAM + 1 if r.inside else r.reach for r in direct)]),
        scratch=scratch,
    )


def _distances_scratch(rings: tuple[Ring, ...]) -> int:
    """Thick rings of a kind share a field, which is kept. Thin rings' distances take turns."""
    largest: dict[Kind | None, int] = {}
    for ring in rings:
        if ring.is_measured:
            size = bytes_a_pixel(ring.depth + 0.5, ring.brush, ring.needs_colors)
            size += bytes_a_pixel(ring.depth, ring.brush, False) * (ring.kind != ring.color_kind)
            key = ring.kind if ring.is_thick else None
            largest[key] = max(largest.get(key, 0), size + _THICK_SAMPLES * ring.is_thick)
    return sum(largest.values())
