"""Painting a settled style on any tile of a stack of frames."""

import numpy as np

from editor.core.pixels import OPAQUE, VISIBLE, Words
from editor.strokes.kernel.bits import Bits, Mask, any_set, pack, unpack
from editor.strokes.kernel.coats import Coat, Coater, plain_coat
from editor.strokes.kernel.compositing import paint_onto, paint_under
from editor.strokes.kernel.distance import SEAM
from editor.strokes.kernel.silhouette import Silhouette, solid_in
from editor.strokes.parts import Part, parts_of
from editor.strokes.shader import shader_strokes, tapped
from editor.strokes.style import Stroke, Style
from editor.strokes.tiles import Tile, cut, edges_of, split, surroundings, whole


class Painter:
    def __init__(self, art: Words, style: Style, holes: Mask | None, outline_only: bool) -> None:
        """`art` and `holes` are shaped (frames, rows, columns)."""
        self._art, self._style, self._holes = art, style, holes
        self._outline_only = outline_only
        self._edges = edges_of(style.canvas)
        self._parts = parts_of(style)
        self._shaded = shader_strokes(style)
        self._underneath = _outside_in_order(style, self._parts, self._shaded)
        self._palette = style.palette if isinstance(style.palette, tuple) else ()
        self._reach = max((part.reach for part in self._parts), default=0)
        self._spread = max(
            (part.shift + SEAM + 1 if part.inside else part.reach for part in self._parts),
            default=0,
        )
        self.painted = False
        """Whether any stroke has reached a pixel."""

    def tiles(self, box: Tile) -> list[Tile]:
        weight = sum(part.weight for part in self._parts) + (self._holes is not None)
        return split(box, self._reach, min(max(weight, 1), 8))

    def paint(self, tile: Tile) -> Words:
        box = surroundings(tile, whole(self._art), self._edges, self._reach, self._spread)
        words = cut(self._art, box, self._edges).reshape(-1)
        solid = solid_in(words, self._style.precision)
        result = np.zeros_like(words) if self._outline_only else words
        holes = None if self._holes is None else cut(self._holes, box, self._edges).ravel()
        busy = self._busy_rows(solid if holes is None else solid | holes, len(box.columns))
        if busy.stop:
            art = Silhouette(words[busy], len(box.columns), self._style.precision, solid[busy])
            wanted = _bits_of(tile, box)[busy.start // 8 : busy.stop // 8]
            replaced = self._replaced(art, box, wanted)
            layer = result[busy] if self._outline_only else None
            self._paint(art, wanted, None if holes is None else holes[busy], replaced, layer)
        return result.reshape(box.shape)[tile.within(box)]

    def _busy_rows(self, solid: Mask, stride: int) -> slice:
        """The run of pixels within reach of a solid one, in whole blocks of 8 rows."""
        if self._shaded:  # Its taps come from beyond the box.
            return slice(0, len(solid))
        block = 8 * stride
        blocks = np.flatnonzero(solid.reshape(-1, block).any(axis=1)).tolist()
        if not blocks:
            return slice(0, 0)
        margin = self._reach // 8 + 1
        return slice(max(0, blocks[0] - margin) * block, (blocks[-1] + 1 + margin) * block)

    def _paint(
        self,
        art: Silhouette,
        wanted: Bits,
        holes: Mask | None,
        replaced: dict[Stroke, Bits],
        layer: Words | None,
    ) -> None:
        """Paint on the art's own pixels or, if there is one, on `layer`."""
        result = art.words
        if len(self._parts) + len(replaced) > 1:  # Later coats measure the art as it was.
            art = Silhouette(result.copy(), art.stride, art.precision, art.solid)
        coater = Coater(art, self._parts, holes, self._style.holes == "fill")

        for part in reversed(self._parts):
            if part.inside:
                coat = coater.coat(part, wanted & pack(art.words >= VISIBLE), result)
                paint_onto(result, self._noted(coat), part.stroke.blend, self._palette, layer)
        for bits in replaced.values():
            result[unpack(bits)] = 0  # The shader replaces a pixel, however translucent.

        target = result if layer is None else layer
        for drawn in self._underneath:
            if isinstance(drawn, Part):
                uncovered = wanted & pack(target < OPAQUE) if drawn.smooth else wanted
                coat = coater.coat(drawn, uncovered, target)
            else:
                coat = plain_coat(drawn.color, replaced[drawn], target)
            paint_under(target, self._noted(coat), self._palette)

    def _replaced(self, art: Silhouette, box: Tile, wanted: Bits) -> dict[Stroke, Bits]:
        """The pixels that each shader stroke takes."""
        empty = wanted & art.side(False)
        return {
            stroke: empty & pack(tapped(self._art, box, self._style, stroke.width))
            for stroke in self._shaded
        }

    def _noted(self, coat: Coat) -> Coat:
        if coat.patches or (coat.flat is not None and any_set(coat.flat)):
            self.painted = True
        return coat


def _outside_in_order(
    style: Style, parts: tuple[Part, ...], shaded: list[Stroke]
) -> list[Part | Stroke]:
    """The outside parts and the shader strokes, top first."""
    ordered: list[Part | Stroke] = [part for part in parts if part.holes_only]
    for stroke in style.strokes:
        own = [
            part for part in parts if part.stroke == stroke and not (part.inside or part.holes_only)
        ]
        ordered += [stroke] if stroke in shaded else own[:1]
    return ordered


def _bits_of(tile: Tile, box: Tile) -> Bits:
    _, rows, columns = tile.within(box)
    row = np.zeros(len(box.columns), np.bool_)
    row[columns] = True
    bits = np.zeros((*box.shape[:2], len(row) // 8), np.uint8)
    bits[:, rows] = pack(row)
    return bits.reshape(-1)
