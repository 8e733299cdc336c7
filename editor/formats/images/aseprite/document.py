"""An Aseprite file's contents, with the pixels still compressed."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.aseprite.blending import Mix
from editor.sprite.model import Size, Slice, Tag

INDEXED, GREY, RGBA = 1, 2, 4
"""The colour modes, as bytes a pixel."""


def damaged(cause: str) -> RimlineError:
    return RimlineError(f"damaged Aseprite file: {cause}")


@dataclass(frozen=True, eq=False)
class Stored:
    """A rectangle of pixels or of tile references."""

    size: Size
    depth: int
    data: memoryview
    compressed: bool = True

    def unpack(self) -> Pixels:
        """Shaped (height, width, depth)."""
        length = self.size[0] * self.size[1] * self.depth
        data: bytes | memoryview = self.data
        if self.compressed and length:
            try:
                data = zlib.decompressobj().decompress(data, length)
            except zlib.error:
                raise damaged("its pixel data is corrupt") from None
        if len(data) < length:
            raise damaged("its pixel data is incomplete")
        return np.frombuffer(data, np.uint8, length).reshape(*self.size[::-1], self.depth)


@dataclass(frozen=True, eq=False)
class Tileset:
    tile: Size
    tiles: Stored | None
    """One above the other; None if they are in another file."""


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    parent: int | None
    visible: bool
    """Itself and all its groups."""
    is_group: bool
    is_background: bool
    blend: Mix | None
    opacity: int
    tileset: int | None


@dataclass(frozen=True, eq=False)
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    content: Stored
    tile_masks: tuple[int, ...] = ()
    """For a tilemap: the bits of a tile's number, and of its x, y and diagonal flips."""


@dataclass(eq=False)
class Still:
    """One frame."""

    duration: int
    palette: Pixels
    cels: dict[int, Cel] = field(default_factory=dict)
    """By layer."""


@dataclass(eq=False)
class Document:
    size: Size
    mode: int
    transparent: int
    composes_groups: bool
    """Whether a group is drawn alone first, and then blended as one layer."""
    layers: list[Layer] = field(default_factory=list)
    stills: list[Still] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[Slice] = field(default_factory=list)
    profile: bytes | None = None
    gamma: float | None = None

    def lineage(self, index: int | None) -> list[int]:
        """A layer's groups, outermost first, and then the layer."""
        found = []
        while index is not None:
            found.append(index)
            index = self.layers[index].parent
        return found[::-1]
