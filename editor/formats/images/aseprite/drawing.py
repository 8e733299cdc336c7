"""Drawing an Aseprite document's visible layers, frame by frame."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from editor.core.pixels import Pixels
from editor.formats.images.aseprite.blending import blend
from editor.formats.images.aseprite.cels import Cels
from editor.formats.images.aseprite.document import INDEXED, Document, Still
from editor.formats.images.aseprite.parsing import parse
from editor.formats.images.layers import choose_layers, layer_names, three_parts
from editor.sprite.model import Frame, LayerSplit, Sprite, Traits


def decode(data: bytes, wanted: tuple[str, ...]) -> Sprite:
    document = parse(data)
    layers = document.layers
    visible = [at for at, layer in enumerate(layers) if layer.visible and not layer.is_group]
    paths = [tuple(layers[each].name for each in document.lineage(at)) for at in visible]
    choice = choose_layers(paths, wanted)
    artist = _Artist(document, visible, frozenset(visible[at] for at in choice.chosen))
    return Sprite(
        tuple(map(artist.frame, document.stills)),
        tags=tuple(document.tags),
        slices=tuple(document.slices),
        layers=layer_names(paths),
        traits=Traits(document.profile, document.gamma, palette=_palette(document)),
        notes=choice.notes,
    )


def _palette(document: Document) -> Pixels | None:
    palette = document.stills[0].palette.copy()
    if document.mode != INDEXED or not len(palette):
        return None
    if not any(layer.is_background and layer.visible for layer in document.layers):
        palette[document.transparent : document.transparent + 1, 3] = 0
    return palette


class _Artist:
    def __init__(self, document: Document, visible: list[int], chosen: frozenset[int]) -> None:
        self._document = document
        self._visible = set(visible)
        self._chosen = chosen
        self._cels = Cels(document)
        self._shape = document.size[::-1]
        # The groups that are drawn alone before they are blended, for each layer.
        self._groups = {
            at: document.lineage(at)[:-1] if document.composes_groups else [] for at in visible
        }

    def frame(self, still: Still) -> Frame:
        order = self._order(still)
        split = None
        if self._chosen:
            parts = three_parts(order, self._chosen)
            split = LayerSplit(
                *(self._draw(still, [at for at in order if at in part]) for part in parts)
            )
        indices = self._indices(still, order) if self._document.mode == INDEXED else None
        return Frame(self._draw(still, order), still.duration, indices=indices, split=split)

    def _order(self, still: Still) -> list[int]:
        """The layers with a cel, bottom first. A z-index moves a cel by so many layers."""

        def place(at: int) -> list[tuple[int, int]]:
            z_index = still.cels[at].z_index
            return [*((group, 0) for group in self._groups[at]), (at + z_index, z_index)]

        return sorted(self._visible.intersection(still.cels), key=place)

    def _draw(self, still: Still, order: Sequence[int], depth: int = 0) -> Pixels:
        canvas = np.zeros((*self._shape, 4), np.uint8)
        for group, members in groupby(order, lambda at: self._groups[at][depth : depth + 1]):
            if group:
                layer = self._document.layers[group[0]]
                blend(canvas, self._draw(still, [*members], depth + 1), layer.blend, layer.opacity)
            else:
                self._draw_cels(canvas, still, members)
        return canvas

    def _draw_cels(self, canvas: Pixels, still: Still, order: Iterable[int]) -> None:
        for at in order:
            layer, cel = self._document.layers[at], still.cels[at]
            if placed := self._cels.place(layer, cel):
                colors = self._cels.colors(layer, placed, still.palette)
                opacity = round(layer.opacity * cel.opacity / 255)
                blend(canvas[placed.area], colors, layer.blend, opacity)

    def _indices(self, still: Still, order: Iterable[int]) -> Pixels:
        """The topmost index at each pixel."""
        clear = self._document.transparent
        indices = np.full(self._shape, clear, np.uint8)
        for at in order:
            if placed := self._cels.place(self._document.layers[at], still.cels[at]):
                own = placed.samples[..., 0]
                np.copyto(indices[placed.area], own, where=own != clear)
        return indices
