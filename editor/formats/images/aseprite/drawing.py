"""Drawing an Aseprite document's visible layers, frame by frame."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.aseprite.blending import blend
from editor.formats.images.aseprite.parsing import (
    GREY,
    INDEXED,
    AsepriteFile,
    Cel,
    Layer,
    Still,
    parse,
)
from editor.formats.images.aseprite.values import damaged
from editor.formats.images.layers import choose_layers, hidden_layers, layer_names, three_parts
from editor.formats.images.samples import look_up, strips
from editor.sprite.model import Frame, LayerSplit, Rect, Sprite, Traits, UserData


def decode(data: bytes, wanted: tuple[str, ...], hide: tuple[str, ...] = ()) -> Sprite:
    document = parse(data)
    layers = document.layers
    paths = {
        at: tuple(layers[each].name for each in document.lineage(at))
        for at, layer in enumerate(layers)
        if layer.visible and not layer.is_group
    }
    hidden = hidden_layers([*paths.values()], hide)
    shown = [at for place, at in enumerate(paths) if place not in hidden.chosen]
    choice = choose_layers([paths[at] for at in shown], wanted)
    compositor = _Compositor(document, shown, frozenset(shown[at] for at in choice.chosen))
    has_background = any(layers[at].is_background for at in shown)
    return Sprite(
        tuple(map(compositor.frame, document.stills)),
        tags=tuple(document.tags),
        slices=tuple(document.slices),
        layers=layer_names([*paths.values()]),
        backdrop=layers[shown[0]].name if has_background and len(shown) > 1 else None,
        user_data={**document.user_data, **_layer_data(document)},
        traits=Traits(
            document.profile,
            document.gamma,
            palette=_palette(document, has_background),
            aspect=document.aspect,
        ),
        notes=hidden.notes + choice.notes,
    )


def _layer_data(document: AsepriteFile) -> UserData:
    """The list of layers in Aseprite's JSON, if any layer or cel has user data.

    A hidden layer with user data is in it too, since it often holds hit boxes or events.
    """
    cels = defaultdict(list)
    for frame, still in enumerate(document.stills):
        for at, cel in still.cels.items():
            if cel.user_data:
                cels[at].append({"frame": frame, **cel.user_data})
    if not cels and not any(layer.user_data for layer in document.layers):
        return {}
    entries = []
    for at, layer in enumerate(document.layers):
        entry: dict[str, object] = {"name": layer.name}
        if layer.parent is not None:
            entry["group"] = document.layers[layer.parent].name
        if not layer.is_group:
            entry |= {"opacity": layer.opacity, "blendMode": layer.blend_name}
        if layer.visible or layer.user_data or at in cels:
            entries.append(entry | layer.user_data | ({"cels": cels[at]} if at in cels else {}))
    return {"layers": entries}


def _palette(document: AsepriteFile, has_background: bool) -> Pixels | None:
    palette = document.stills[0].palette.copy()
    if document.mode != INDEXED or not len(palette):
        return None
    if not has_background:
        palette[document.transparent : document.transparent + 1, 3] = 0
    return palette


class _Compositor:
    def __init__(self, document: AsepriteFile, visible: list[int], chosen: frozenset[int]) -> None:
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


@dataclass(frozen=True, eq=False)
class _PlacedCel:
    area: tuple[slice, slice]
    samples: Pixels
    """Shaped (height, width, bytes a pixel)."""


class Cels:
    """Unpacks cels. Each layer's last one is kept, since linked cels come in runs."""

    def __init__(self, document: AsepriteFile) -> None:
        self._document = document
        self._tiles: dict[int, Pixels] = {}
        self._latest: dict[Layer, tuple[object, _PlacedCel | None]] = {}

    def place(self, layer: Layer, cel: Cel) -> _PlacedCel | None:
        """None if it lies off the canvas."""
        key = (cel.content, cel.x, cel.y)
        if layer not in self._latest or self._latest[layer][0] != key:
            self._latest[layer] = key, self.place_in(layer, cel, (0, 0, *self._document.size))
        return self._latest[layer][1]

    def colors(self, layer: Layer, placed: _PlacedCel, palette: Pixels) -> Pixels:
        return self.to_rgba(placed.samples, palette, layer.is_background)

    def to_rgba(self, samples: Pixels, palette: Pixels, is_background: bool) -> Pixels:
        if self._document.mode == GREY:
            return samples.take((0, 0, 0, 1), axis=2)
        if self._document.mode != INDEXED:
            return samples
        colors = np.zeros((256, 4), np.uint8)
        colors[: len(palette)] = palette
        if not is_background:
            colors[self._document.transparent] = 0
        return look_up(colors, samples[..., 0])

    def place_in(self, layer: Layer, cel: Cel, view: Rect) -> _PlacedCel | None:
        cel = replace(cel, x=cel.x - view[0], y=cel.y - view[1])
        tiles = self._tileset(layer) if cel.tile_masks else None
        tile_height, tile_width = (1, 1) if tiles is None else tiles.shape[1:3]
        (width, height), (across, down) = view[2:], cel.content.size
        left, right = max(cel.x, 0), min(cel.x + across * tile_width, width)
        top, bottom = max(cel.y, 0), min(cel.y + down * tile_height, height)
        if left >= right or top >= bottom:
            return None
        rows, columns = slice(top - cel.y, bottom - cel.y), slice(left - cel.x, right - cel.x)
        stored = cel.content.unpack()
        if tiles is None:
            samples = stored[rows, columns]
            samples = samples if samples.size == stored.size else samples.copy()
        else:
            samples = _laid_out(stored, cel.tile_masks, tiles, rows, columns)
        return _PlacedCel((slice(top, bottom), slice(left, right)), samples)

    def _tileset(self, layer: Layer) -> Pixels:
        """Shaped (count, height, width, bytes a pixel), with an empty tile added last."""
        document = self._document
        if layer.tileset not in document.tilesets:
            raise damaged(f"layer {layer.name!r} has no tileset")
        if layer.tileset not in self._tiles:
            tileset = document.tilesets[layer.tileset]
            if not tileset.tiles:
                raise RimlineError(f"layer {layer.name!r} keeps its tileset in another file")
            shape = (*tileset.tile[::-1], document.mode)
            blank = document.transparent if document.mode == INDEXED else 0
            tiles = tileset.tiles.unpack().reshape(-1, *shape)
            self._tiles[layer.tileset] = np.concatenate((tiles, np.full((1, *shape), blank, "u1")))
        return self._tiles[layer.tileset]


def _laid_out(
    stored: Pixels, masks: tuple[int, ...], tiles: Pixels, rows: slice, columns: slice
) -> Pixels:
    """The pixels of a tilemap in those rows and columns; the rest of it is never drawn."""
    count, height, width, depth = tiles.shape
    references = stored.view(f"<u{stored.shape[2]}")[..., 0]
    row, down = np.divmod(np.arange(rows.start, rows.stop)[:, None], height)
    column, across = np.divmod(np.arange(columns.start, columns.stop), width)
    samples = np.empty((len(row), len(column), depth), np.uint8)
    for strip in strips(len(row), len(column)):
        reference = references[row[strip], column].astype(np.int64)
        number, flip_x, flip_y, swap = (reference & mask for mask in masks)
        x = np.where(flip_x, width - 1 - across, across)
        y = np.where(flip_y, height - 1 - down[strip], down[strip])
        x, y = np.where(swap, y, x), np.where(swap, x, y)
        inside = (number < count) & (x < width) & (y < height)
        samples[strip] = tiles[np.where(inside, number, count - 1), y % height, x % width]
    return samples
