"""Painting a resolved style on any tile of a stack of frames."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from editor.core.pixels import Words
from editor.strokes.boxes import (
    Box,
    cut,
    cut_into,
    edges_of,
    near,
    surroundings,
    whole,
)
from editor.strokes.kernel.bits import Bits, Mask, pack
from editor.strokes.kernel.compositing import paint_onto, paint_under
from editor.strokes.kernel.contours import Contours, plugged
from editor.strokes.kernel.coverage import Coverage, coverage_of, matte_coverage, plain_coverage
from editor.strokes.kernel.silhouette import Alphas, Silhouette, copy_alpha, least_solid_alpha
from editor.strokes.kernel.surface import Surface
from editor.strokes.measuring import paint_distances
from editor.strokes.resolve import ResolvedStyle
from editor.strokes.rings import Ring, paint_order
from editor.strokes.scheduler import allowance_for, for_each_tile, holding
from editor.strokes.shader import tapped
from editor.strokes.states import apply_state, has_state
from editor.strokes.style import Stroke

if TYPE_CHECKING:
    from editor.strokes.mattes.shaping import Mattes

_WORTH_CROPPING = 500_000
"""Pixels in a tile."""
_WORTH_COPYING = 0.9
"""The share of them that is left."""
_MATTE_PIXELS = 1_000_000
"""Small frames have their mattes drawn together, up to this size."""


class Rasterizer:
    def __init__(
        self, art: Words, style: ResolvedStyle, holes: Mask | None, outline_only: bool
    ) -> None:
        """`art` and `holes` are shaped (frames, rows, columns)."""
        self._art, self._style, self._holes = art, style, holes
        self._outline_only = outline_only
        self._edges = edges_of(style.canvas)
        self._order = paint_order(style)
        self._palette = style.palette or ()
        self._mattes: Mattes | None = None
        self.painted = False
        """Whether any stroke has reached a pixel."""

    def for_each_tile(self, work: Callable[[Box], None], box: Box, scratch: int = 0) -> None:
        """`scratch` is the bytes a pixel that `work` takes besides painting."""
        reach, scratch = self._order.reach, self._order.scratch + scratch
        if not self._order.matted:
            for_each_tile(work, box, reach, scratch)
            return
        from editor.strokes.mattes.shaping import Mattes, matte_box

        held = matte_box(self._style, whole(self._art), box)
        count = max(1, _MATTE_PIXELS // math.prod(held.shape[1:]))
        for first in range(0, len(box.frames), count):
            frames = box.frames[first : first + count]
            drawn, painted = held._replace(frames=frames), box._replace(frames=frames)
            with holding(max(0, allowance_for(drawn) - allowance_for(painted))):  # Their margin.
                self._mattes = Mattes(self._art, self._holes, self._style, drawn)
            with holding(self._mattes.nbytes):
                for_each_tile(work, painted, reach, scratch)
            self._mattes = None

    def paint(self, tile: Box, result: Words, extent: Box) -> None:
        """Fill `tile` of `result`, a contiguous array that holds `extent`."""
        self._paint_strokes(tile, result, extent)
        if has_state(self._style) and not self._outline_only:
            apply_state(result[tile.within(extent)], cut(self._art, tile, self._edges), self._style)

    def _paint_strokes(self, tile: Box, result: Words, extent: Box) -> None:
        if self._outline_only:
            result[tile.within(extent)] = 0
        else:
            cut_into(result[tile.within(extent)], self._art, tile, self._edges)
        box, alphas = self._alphas_around(tile)
        # The shader's taps, and what mattes hold, come from beyond the box.
        if alphas.size > _WORTH_CROPPING and not (self._order.shaded or self._mattes):
            solid = self._bounds(alphas, box)
            tile &= solid.grown(self._order.spread, self._order.spread)
            if not (solid.rows and tile.rows and tile.columns):
                return
            box, alphas = _cropped(alphas, box, self._surroundings(tile, solid))
        colors = cut(self._art, box, self._edges).ravel() if self._order.inherits else None
        art = Silhouette(alphas.ravel(), len(box.columns), self._style.precision, colors)
        known = None if self._outline_only else art.alphas
        self._paint(art, Surface(result, extent, tile, box, known), tile, box)

    def _paint(self, art: Silhouette, surface: Surface, tile: Box, box: Box) -> None:
        holes = None if self._holes is None else cut(self._holes, box, self._edges).ravel()
        contours = Contours(art, self._order.direct, holes, self._style)
        wanted = _bits_of(tile, box)
        only = self._style.only
        if self._order.inside and (only is None or only[1]):
            body, layer = surface, None
            if self._outline_only:
                body, layer = Surface(cut(self._art, tile, self._edges), tile, tile, box), surface
            visible = wanted & pack(art.alphas)
            for ring in self._order.inside:
                coverage = self._noted(self._coverage(contours, ring, visible, body, box))
                shown = layer if only in (None, (ring.number, True)) else None
                paint_onto(body, coverage, ring.stroke.blend, self._palette, shown)
        if only and only[1]:
            return
        if self._style.ground and self._style.bounds:
            wanted.reshape(*box.shape[:2], -1)[
                :, max(0, self._style.bounds[3] - box.rows.start) :
            ] = 0
        self._paint_outside(surface, contours, wanted, box)
        if self._style.paints_distances:
            paint_distances(surface, contours, self._order.direct[0], wanted)

    def _coverage(
        self, contours: Contours, ring: Ring, wanted: Bits, surface: Surface, box: Box
    ) -> Coverage:
        if self._mattes and ring in self._order.matted:
            return matte_coverage(contours, ring, self._mattes.cut(ring, box), wanted, surface)
        return coverage_of(contours, ring, wanted, surface)

    def _alphas_around(self, tile: Box) -> tuple[Box, Alphas]:
        seen = near(tile, whole(self._art), self._edges, self._order.reach)
        box = self._surroundings(tile, seen)
        alphas = np.zeros(box.shape, np.uint8)
        cut_into(alphas[seen.within(box)], self._art, seen, self._edges, copy_alpha)
        return box, alphas

    def _surroundings(self, tile: Box, solid: Box) -> Box:
        return surroundings(tile, solid, self._order.reach, self._order.spread)

    def _bounds(self, alphas: Alphas, seen: Box) -> Box:
        """The least box around the solid pixels and the holes."""
        if self._holes is not None:
            alphas = plugged(alphas, cut(self._holes, seen, self._edges))
        plane = np.maximum.reduce(alphas) if len(alphas) > 1 else alphas[0]
        least = least_solid_alpha(self._style.precision)
        rows = _span(np.maximum.reduce(plane, 1, initial=0) >= least)
        columns = _span(np.maximum.reduce(plane[rows], 0, initial=0) >= least)
        return Box(seen.frames, seen.rows[rows], seen.columns[columns])

    def _paint_outside(self, surface: Surface, contours: Contours, wanted: Bits, box: Box) -> None:
        replaced = self._replaced(contours.art, box, wanted)
        for bits in () if self._outline_only else replaced.values():
            surface.fill(bits, np.uint32(0))  # The shader replaces a pixel, however translucent.
            surface.forget_alphas()
        for drawn in self._order.outside:
            if isinstance(drawn, Ring):
                uncovered = wanted & surface.at_most(254) if drawn.smooth else wanted
                coverage = self._coverage(contours, drawn, uncovered, surface, box)
            else:
                coverage = plain_coverage(drawn.color, replaced[drawn], surface)
            paint_under(surface, self._noted(coverage), self._palette)

    def _replaced(self, art: Silhouette, box: Box, wanted: Bits) -> dict[Stroke, Bits]:
        """The pixels that each shader stroke takes."""
        return {
            stroke: tapped(self._art, box, self._style, stroke.width, wanted & art.side(False))
            for stroke in self._order.shaded
        }

    def _noted(self, coverage: Coverage) -> Coverage:
        if not coverage.is_empty:
            self.painted = True
        return coverage


def _cropped(alphas: Alphas, box: Box, smaller: Box) -> tuple[Box, Alphas]:
    if math.prod(smaller.shape) > _WORTH_COPYING * alphas.size:
        return box, alphas
    both, cropped = smaller & box, np.zeros(smaller.shape, np.uint8)
    cropped[both.within(smaller)] = alphas[both.within(box)]
    return smaller, cropped


def _span(mask: Mask) -> slice:
    """From the first that is set to the last."""
    marks = mask.tobytes()
    return slice(max(0, marks.find(1)), marks.rfind(1) + 1)


def _bits_of(tile: Box, box: Box) -> Bits:
    _, rows, columns = tile.within(box)
    frames, height, width = box.shape
    row = (1 << columns.stop) - (1 << columns.start)
    bits = np.zeros((frames, height, width // 8), np.uint8)
    bits[:, rows] = np.frombuffer(row.to_bytes(width // 8, "little"), np.uint8)
    return bits.ravel()
