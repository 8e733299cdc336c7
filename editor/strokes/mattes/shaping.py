"""Drawing a style's mattes, step by step."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.boxes import CLAMPED, CLEAR, Box, cut, cut_into, edges_of, near, whole
from editor.strokes.holes import find_holes
from editor.strokes.kernel.bits import Mask, any_set, dilate, pack
from editor.strokes.kernel.coverage import Matte
from editor.strokes.kernel.silhouette import copy_alpha
from editor.strokes.mattes.blur import blurred
from editor.strokes.mattes.brushes import falloff, grown
from editor.strokes.mattes.colors import add_nearest_colors
from editor.strokes.mattes.corners import Corners, find_corners, repeating_corners
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.mattes.miters import add_miters
from editor.strokes.mattes.storage import Stored
from editor.strokes.resolve import ResolvedStyle
from editor.strokes.rings import Ring, paint_order
from editor.strokes.scheduler import holding
from editor.strokes.style import SIDES

_LATTICE = 64
"""Reduced pixels and quadtree cells fall alike in boxes that start this far apart."""
_LEEWAY = 1
"""Pixels of ramp to each side of an edge that is to be measured from again, so that it is exact."""
_RAW_BYTES_A_PIXEL, _RAW_BYTES = 5, 16_000_000
"""What is kept past both of these is compressed."""
_COMPRESSED_BYTES_A_PIXEL = 0.15
"""About what a soft matte still takes then."""


def matte_box(style: ResolvedStyle, art: Box, region: Box) -> Box:
    """What the mattes must hold for `region` to be painted."""
    rings = paint_order(style).matted
    room, least_room = max(ring.room for ring in rings), max(ring.least_room for ring in rings)
    spans = []
    for own, shown, edge in zip(art[1:], region[1:], edges_of(style.canvas), strict=True):
        wraps = edge == "wrap"
        context = max(ring.context_in(len(own)) if wraps else ring.context for ring in rings)
        most, least = (context, context) if wraps else (room, least_room)
        first, end = own.start - most, own.stop + most
        start, stop = shown.start - context, shown.stop + context
        # What a stroke encloses depends on all of it. Otherwise, a box that cuts through the art
        # keeps both its margins, as each row runs on into the next.
        if style.holes == "fill" or (start <= first and stop >= end):
            start = max(first, min(own.start - least, shown.start))
            stop = min(end, max(own.stop + least, shown.stop))
        start -= (start - first) % _LATTICE
        spans.append(range(start, start + max(8, math.ceil((stop - start) / 8) * 8)))
    return Box(region.frames, *spans)


class _Drawn(NamedTuple):
    """A `Matte`, until it is painted."""

    amounts: Stored
    nearness: Stored | None


class Mattes:
    """Those of every ring that needs one, over `box`."""

    def __init__(self, art: Words, holes: Mask | None, style: ResolvedStyle, box: Box) -> None:
        self._art, self._holes, self._style, self._box = art, holes, style, box
        self._edges = edges_of(style.canvas)
        self.nbytes = 0
        self._drawn: dict[Ring, _Drawn] = {}
        self._corners: dict[object, Corners] = {}
        self._unions: dict[bool, tuple[int, Plane]] = {}
        """For each side: how many of its rings have been merged so far, and into what."""
        rings = paint_order(style).matted
        for ring in rings:
            with holding(self.nbytes):
                self._drawn[ring] = self._draw(ring)
        self._unions.clear()
        self._colors: dict[tuple[tuple[int, int], bool], Stored] = {}
        """Rings of one offset and method share those of the one that reaches furthest."""
        for ring in sorted(rings, key=lambda ring: -ring.color_reach):
            if ring.needs_colors and (ring.offset, ring.smooth) not in self._colors:
                self._colors[ring.offset, ring.smooth] = self._stored(self._nearest_colors(ring))

    def cut(self, ring: Ring, box: Box) -> Matte:
        """A ring's matte over another box, as flat runs."""
        within, drawn = self._within(box), self._drawn[ring]
        amounts = drawn.amounts.cut(within, CLAMPED if ring.inside else CLEAR).ravel()
        nearness = colors = None
        if drawn.nearness:
            nearness = drawn.nearness.cut(within, CLEAR).ravel()
        elif ring.stroke.color_end is not None and ring.stroke.gradient_angle is not None:
            nearness = self._across_art(ring.stroke.gradient_angle, box).ravel()
        if ring.needs_colors:
            colors = self._colors[ring.offset, ring.smooth].cut(within, CLEAR).ravel()
        return Matte(amounts, nearness, colors)

    def _within(self, box: Box) -> Box:
        return Box(*(range(each.start, each.stop) for each in box.within(self._box)))

    def _stored(self, plane: NDArray[Any]) -> Stored:
        to_come = len(paint_order(self._style).matted) - len(self._drawn)
        room = max(_RAW_BYTES_A_PIXEL * plane.size, _RAW_BYTES)
        room -= int(_COMPRESSED_BYTES_A_PIXEL * plane.size * max(0, to_come - 1))
        stored = Stored(plane, compress=self.nbytes + plane.nbytes > room)
        self.nbytes += stored.nbytes
        return stored

    def _draw(self, ring: Ring) -> _Drawn:
        stroke, figure = ring.stroke, self._figure(ring)
        shape = ring.offset, ring.smooth, ring.inside, ring.above
        if stroke.shape == "miter" and shape not in self._corners:
            self._corners[shape] = self._corners_of(figure, ring)
        amounts = _stroked(figure, ring, self._corners.get(shape))
        nearness = None
        if ring.stroke.is_graded:
            start = 0 if ring.smooth else 1
            end = max(ring.depth + stroke.blur, start + 1e-3)
            nearness = self._stored(_softened(falloff(figure, start, end, ring.brush), ring))
        del figure  # Each step holds only the plane before it, and its own.
        if stroke.rounding:
            amounts = grown(Figure(amounts, ring.smooth, inside=True), stroke.rounding)
            np.invert(amounts, out=amounts)
        if stroke.softness and (stroke.rounding or stroke.shape == "miter"):
            amounts = grown(Figure(amounts, ring.smooth), 0, stroke.softness, "round", stroke.sides)
        if ring.fills and not ring.is_copy:
            self._fill(amounts, ring)
        return _Drawn(self._stored(_softened(amounts, ring)), nearness)

    def _corners_of(self, figure: Figure, ring: Ring) -> Corners:
        if ring.above or "wrap" not in self._edges:
            return find_corners(figure)
        sides = zip(self._art.shape[1:], self._edges, strict=True)
        return repeating_corners(
            partial(self._art_in, ring=ring),
            self._box.moved(*(-each for each in ring.offset)),
            [side * (edge == "wrap") for side, edge in sides],
            max(each.overhang for each in paint_order(self._style).matted),  # They share these.
        )

    def _figure(self, ring: Ring) -> Figure:
        """The art, or that and the strokes above, moved by the ring's offset."""
        box = self._box.moved(*(-each for each in ring.offset))
        if not ring.above:
            return self._art_in(box, ring)
        union = cut(self._union(ring), self._within(box), CLAMPED if ring.inside else CLEAR)
        if all(each.shift or each.stroke.blur for each in ring.above):  # Else one covers the art.
            np.maximum(union, grown(self._art_in(box, ring), 0), out=union)
        is_hard = all(each.is_hard for each in ring.above)
        alphas = ~union if ring.inside else union
        return Figure(alphas, ring.smooth, inside=ring.inside, is_hard_matte=is_hard)

    def _art_in(self, box: Box, ring: Ring) -> Figure:
        alphas = self._alphas(box)
        if self._holes is not None:
            np.copyto(alphas, 255, where=cut(self._holes, box, self._edges))
        for axis, edge in enumerate(self._edges, 1):
            if edge == "wrap":  # Or a contour would pass between one row, or frame, and the next.
                alphas.swapaxes(0, axis)[[0, -1]] = 255 * ring.inside
        return Figure(alphas, ring.smooth, self._style.precision, ring.inside)

    def _union(self, ring: Ring) -> Plane:
        merged, union = self._unions.get(ring.inside) or (0, np.zeros(self._box.shape, np.uint8))
        for each in ring.above[merged:]:
            np.maximum(union, self._drawn[each].amounts.cut(whole(union), CLEAR), out=union)
        self._unions[ring.inside] = len(ring.above), union
        return union

    def _alphas(self, box: Box) -> Plane:
        alphas, seen = np.zeros(box.shape, np.uint8), near(box, whole(self._art), self._edges, 0)
        if seen.rows and seen.columns:
            cut_into(alphas[seen.within(box)], self._art, seen, self._edges, copy_alpha)
        return alphas

    def _nearest_colors(self, ring: Ring) -> Words:
        box = self._box.moved(*(-each for each in ring.offset))
        art = Figure(self._alphas(box), ring.smooth, self._style.precision)
        colors = cut(self._art, box, self._edges)
        add_nearest_colors(art, colors, ring.color_reach)
        return colors

    def _fill(self, amounts: Plane, ring: Ring) -> None:
        """Cover what the stroke encloses, and the anti-aliased fringe around that."""
        np.copyto(amounts, 255, where=self._enclosed(amounts == 255))
        if ring.stroke.softness or not ring.smooth:
            return
        if any_set(behind_thin_walls := pack(self._enclosed(amounts > 127))):
            fringe = dilate(behind_thin_walls, amounts.shape[2], "square", 1)
            amounts |= Figure(amounts, True).plane_of(fringe)

    def _enclosed(self, walls: Mask) -> Mask:
        """Where the canvas wraps, one period of the walls stands for all."""
        period, frames = whole(self._art), range(len(walls))
        spans = [
            own if edge == "wrap" else held
            for own, held, edge in zip(period[1:], self._box[1:], self._edges, strict=True)
        ]
        seen = Box(self._box.frames, *spans)
        holes = find_holes(walls[seen.within(self._box)], self._edges)
        if seen == self._box:
            return holes
        _, rows, columns = self._box.moved(-spans[1].start, -spans[0].start)
        return cut(holes, Box(frames, rows, columns), self._edges)

    def _across_art(self, degrees: float, box: Box) -> Plane:
        """From 255 to 0 between the art's first and last pixels in that direction."""
        left, top, right, bottom = self._style.bounds or (0, 0, 1, 1)
        across, down = math.cos(math.radians(degrees)), -math.sin(math.radians(degrees))
        length = max(abs(across) * (right - left - 1) + abs(down) * (bottom - top - 1), 1)
        x, y = (
            ((np.array(span) - (first + last - 1) / 2) * (-255 * way / length)).astype(np.float32)
            for span, first, last, way in (
                (box.columns, left, right, across),
                (box.rows, top, bottom, down),
            )
        )
        levels = y[:, None] + (x + 128)
        return np.broadcast_to(levels.clip(0, 255, out=levels).astype(np.uint8), box.shape)


def _stroked(figure: Figure, ring: Ring, corners: Corners | None) -> Plane:
    """Before rounding shrinks it back, and before a rounded or mitred stroke is softened."""
    stroke, radius = ring.stroke, ring.stroke.rounding
    is_miter = stroke.shape == "miter"
    if not radius and not is_miter:
        return grown(figure, ring.width, stroke.softness, ring.brush, stroke.sides)

    def widened(shape: Figure, by: float) -> Plane:
        return falloff(shape, by - _LEEWAY, by + _LEEWAY) if by > _LEEWAY else grown(shape, by)

    if ring.smooth and stroke.shape == "round" and stroke.sides == SIDES:
        plane = widened(figure, ring.width + radius)  # Two discs make one.
    else:
        plane = grown(figure, ring.width, 0, ring.brush, stroke.sides)
        if is_miter and corners and ring.width:
            add_miters(plane, figure, corners, ring.width, stroke.sides)
        if radius:
            plane = (widened if ring.smooth else grown)(Figure(plane, ring.smooth), radius)
    return plane


def _softened(plane: Plane, ring: Ring) -> Plane:
    if not ring.stroke.blur:
        return plane
    sigma = ring.stroke.blur / 2
    return ~blurred(~plane, sigma) if ring.inside else blurred(plane, sigma)
