"""Painting a settled style on any tile of a stack of frames."""

import math
from collections.abc import Callable

import numpy as np

from editor.core.pixels import Words
from editor.strokes.brushwork import brushwork_of
from editor.strokes.kernel.bits import Bits, Mask, pack
from editor.strokes.kernel.coats import Coat, coat_of, plain_coat
from editor.strokes.kernel.compositing import paint_onto, paint_under
from editor.strokes.kernel.contours import Contours, plugged
from editor.strokes.kernel.silhouette import Alphas, Silhouette, copy_alpha, least_solid_alpha
from editor.strokes.kernel.target import Target
from editor.strokes.parts import Part
from editor.strokes.shader import tapped
from editor.strokes.style import Stroke, Style
from editor.strokes.tiles import (
    Tile,
    cut,
    cut_into,
    edges_of,
    near,
    surroundings,
    whole,
)
from editor.strokes.tiling import for_each_tile

_WORTH_CROPPING = 500_000
"""Pixels in a tile."""
_WORTH_COPYING = 0.9
"""The share of them that is left."""


class Painter:
    def __init__(self, art: Words, style: Style, holes: Mask | None, outline_only: bool) -> None:
        """`art` and `holes` are shaped (frames, rows, columns)."""
        self._art, self._style, self._holes = art, style, holes
        self._outline_only = outline_only
        self._edges = edges_of(style.canvas)
        self._work = brushwork_of(style)
        self._palette = style.palette if isinstance(style.palette, tuple) else ()
        self.painted = False
        """Whether any stroke has reached a pixel."""

    def for_each_tile(self, work: Callable[[Tile], None], box: Tile, scratch: int = 0) -> None:
        """`scratch` is the bytes a pixel that `work` takes besides painting."""
        for_each_tile(work, box, self._work.reach, self._work.scratch + scratch)

    def paint(self, tile: Tile, result: Words, extent: Tile) -> None:
        """Fill `tile` of `result`, a contiguous array that holds `extent`."""
        if self._outline_only:
            result[tile.within(extent)] = 0
        else:
            cut_into(result[tile.within(extent)], self._art, tile, self._edges)
        box, alphas = self._alphas_around(tile)
        # The shader's taps come from beyond the box.
        if alphas.size > _WORTH_CROPPING and not self._work.shaded:
            solid = self._bounds(alphas, box)
            tile &= solid.grown(self._work.spread, self._work.spread)
            if not (solid.rows and tile.rows and tile.columns):
                return
            box, alphas = _cropped(alphas, box, self._surroundings(tile, solid))
        colors = cut(self._art, box, self._edges).ravel() if self._work.inherits else None
        art = Silhouette(alphas.ravel(), len(box.columns), self._style.precision, colors)
        known = None if self._outline_only else art.alphas
        self._paint(art, Target(result, extent, tile, box, known), tile, box)

    def _paint(self, art: Silhouette, target: Target, tile: Tile, box: Tile) -> None:
        holes = None if self._holes is None else cut(self._holes, box, self._edges).ravel()
        contours = Contours(art, self._work.parts, holes, self._style.holes == "fill")
        wanted = _bits_of(tile, box)
        if self._work.inside:
            body, layer = target, None
            if self._outline_only:
                body, layer = Target(cut(self._art, tile, self._edges), tile, tile, box), target
            visible = wanted & pack(art.alphas)
            for part in self._work.inside:
                coat = self._noted(coat_of(contours, part, visible, body))
                paint_onto(body, coat, part.stroke.blend, self._palette, layer)
        self._paint_outside(target, contours, wanted, self._replaced(art, box, wanted))

    def _alphas_around(self, tile: Tile) -> tuple[Tile, Alphas]:
        seen = near(tile, whole(self._art), self._edges, self._work.reach)
        box = self._surroundings(tile, seen)
        alphas = np.zeros(box.shape, np.uint8)
        cut_into(alphas[seen.within(box)], self._art, seen, self._edges, copy_alpha)
        return box, alphas

    def _surroundings(self, tile: Tile, solid: Tile) -> Tile:
        return surroundings(tile, solid, self._work.reach, self._work.spread)

    def _bounds(self, alphas: Alphas, seen: Tile) -> Tile:
        """The least box around the solid pixels and the holes."""
        if self._holes is not None:
            alphas = plugged(alphas, cut(self._holes, seen, self._edges))
        plane = np.maximum.reduce(alphas) if len(alphas) > 1 else alphas[0]
        least = least_solid_alpha(self._style.precision)
        rows = _span(np.maximum.reduce(plane, 1, initial=0) >= least)
        columns = _span(np.maximum.reduce(plane[rows], 0, initial=0) >= least)
        return Tile(seen.frames, seen.rows[rows], seen.columns[columns])

    def _paint_outside(
        self, target: Target, contours: Contours, wanted: Bits, replaced: dict[Stroke, Bits]
    ) -> None:
        for bits in () if self._outline_only else replaced.values():
            target.fill(bits, np.uint32(0))  # The shader replaces a pixel, however translucent.
            target.forget_alphas()
        for drawn in self._work.outside:
            if isinstance(drawn, Part):
                uncovered = wanted & target.at_most(254) if drawn.smooth else wanted
                coat = coat_of(contours, drawn, uncovered, target)
            else:
                coat = plain_coat(drawn.color, replaced[drawn], target)
            paint_under(target, self._noted(coat), self._palette)

    def _replaced(self, art: Silhouette, box: Tile, wanted: Bits) -> dict[Stroke, Bits]:
        """The pixels that each shader stroke takes."""
        return {
            stroke: wanted & art.side(False) & tapped(self._art, box, self._style, stroke.width)
            for stroke in self._work.shaded
        }

    def _noted(self, coat: Coat) -> Coat:
        if not coat.is_empty:
            self.painted = True
        return coat


def _cropped(alphas: Alphas, box: Tile, smaller: Tile) -> tuple[Tile, Alphas]:
    if math.prod(smaller.shape) > _WORTH_COPYING * alphas.size:
        return box, alphas
    both, cropped = smaller & box, np.zeros(smaller.shape, np.uint8)
    cropped[both.within(smaller)] = alphas[both.within(box)]
    return smaller, cropped


def _span(mask: Mask) -> slice:
    """From the first that is set to the last."""
    marks = mask.tobytes()
    return slice(max(0, marks.find(1)), marks.rfind(1) + 1)


def _bits_of(tile: Tile, box: Tile) -> Bits:
    _, rows, columns = tile.within(box)
    frames, height, width = box.shape
    row = (1 << columns.stop) - (1 << columns.start)
    bits = np.zeros((frames, height, width // 8), np.uint8)
    bits[:, rows] = np.frombuffer(row.to_bytes(width // 8, "little"), np.uint8)
    return bits.ravel()
