"""The part of a cel that lies on the canvas, as pixels."""

from dataclasses import dataclass

import numpy as np

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.aseprite.document import GREY, INDEXED, Cel, Document, Layer, damaged
from editor.formats.images.samples import look_up, strips


@dataclass(frozen=True, eq=False)
class Placed:
    area: tuple[slice, slice]
    samples: Pixels
    """Shaped (height, width, bytes a pixel)."""


class Cels:
    """Unpacks cels. Each layer's last one is kept, since linked cels come in runs."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._tiles: dict[int, Pixels] = {}
        self._latest: dict[Layer, tuple[object, Placed | None]] = {}

    def place(self, layer: Layer, cel: Cel) -> Placed | None:
        """None if it lies off the canvas."""
        key = (cel.content, cel.x, cel.y)
        if layer not in self._latest or self._latest[layer][0] != key:
            self._latest[layer] = key, self._place(layer, cel)
        return self._latest[layer][1]

    def colors(self, layer: Layer, placed: Placed, palette: Pixels) -> Pixels:
        if self._document.mode == GREY:
            return placed.samples.take((0, 0, 0, 1), axis=2)
        if self._document.mode != INDEXED:
            return placed.samples
        colors = np.zeros((256, 4), np.uint8)
        colors[: len(palette)] = palette
        if not layer.is_background:
            colors[self._document.transparent] = 0
        return look_up(colors, placed.samples[..., 0])

    def _place(self, layer: Layer, cel: Cel) -> Placed | None:
        tiles = self._tileset(layer) if cel.tile_masks else None
        tile_height, tile_width = (1, 1) if tiles is None else tiles.shape[1:3]
        (width, height), (across, down) = self._document.size, cel.content.size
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
        return Placed((slice(top, bottom), slice(left, right)), samples)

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
