"""An Aseprite file's chunks, as an `AsepriteFile` whose pixels are still compressed."""

import struct
import zlib
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import MAX_PIXELS, check_size
from editor.core.pixels import Pixels
from editor.formats.images.aseprite.blending import GREY_MODES, MODE_NAMES, MODES, OLD_MODES, Mix
from editor.formats.images.aseprite.values import Cursor, damaged, read_user_data
from editor.formats.images.indexed import PALETTE_SIZE
from editor.formats.images.samples import aspect_of, check_extent, opaque_palette
from editor.sprite.model import Size, Slice, SliceKey, Tag

INDEXED, GREY, RGBA = 1, 2, 4
"""The colour modes, as bytes a pixel."""
_FRAME_MAGIC = 0xF1FA
_LAYER_OPACITY, _COMPOSE_GROUPS = 1, 2
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP, _TILEMAP = 1, 2
_RAW_CEL, _LINKED_CEL, _COMPRESSED_CEL, _TILEMAP_CEL = range(4)
DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
_DEEPEST_GROUP = 64
_CEL_EXTRA, _USER_DATA = 0x2006, 0x2020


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
    blend_name: str
    opacity: int
    tileset: int | None
    user_data: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    content: Stored
    user_data: dict[str, Any]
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
class AsepriteFile:
    size: Size
    mode: int
    transparent: int
    composes_groups: bool
    """Whether a group is drawn alone first, and then blended as one layer."""
    aspect: Size | None
    layers: list[Layer] = field(default_factory=list)
    stills: list[Still] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[Slice] = field(default_factory=list)
    profile: bytes | None = None
    gamma: float | None = None
    user_data: dict[str, Any] = field(default_factory=dict)

    def lineage(self, index: int | None) -> list[int]:
        """A layer's groups, outermost first, and then the layer."""
        found = []
        while index is not None:
            found.append(index)
            index = self.layers[index].parent
        return found[::-1]


def measure(file: BinaryIO) -> tuple[int, int, int]:
    frames, width, height = struct.unpack("<6xHHH", file.read(12))
    return width, height, frames


def parse(data: bytes) -> AsepriteFile:
    return _ChunkReader(Cursor(memoryview(data))).document


class _ChunkReader:
    def __init__(self, file: Cursor) -> None:
        frames, width, height, bits, self._flags, speed, clear, *pixel = file.read(
            "6xHHHHIH8xB5xBB92x"
        )
        check_extent(width, height, frames)
        if bits not in (8, 16, 32):
            raise damaged(f"it claims {bits} bits a pixel")
        composes_groups = bool(self._flags & _COMPOSE_GROUPS)
        self.document = AsepriteFile(
            (width, height), bits // 8, clear, composes_groups, aspect_of(*pixel)
        )
        self._groups: list[int] = []
        self._extensions: dict[int, str] = {}
        # The user data of what the last chunk described, which the next chunks fill in turn.
        self._unfilled: deque[dict[str, Any]] = deque()
        self._has_new_palette = self._has_old_palette = False
        palette = np.zeros((0, 4), np.uint8)
        for _ in range(frames):
            length, magic, few_chunks, duration, chunks = file.read("IHHH2xI")
            if magic != _FRAME_MAGIC:
                raise damaged("a frame's header is missing")
            self._still = Still(duration or speed, palette)
            self._read_chunks(Cursor(file.take(length - 16)), chunks or few_chunks)
            self.document.stills.append(self._still)
            palette = self._still.palette
        self.document.tags = [
            replace(tag, last=min(tag.last, frames - 1))
            for tag in self.document.tags
            if tag.first <= min(tag.last, frames - 1)
        ]

    def _read_chunks(self, frame: Cursor, count: int) -> None:
        readers = {
            0x0004: lambda chunk: self._old_palette(chunk, 255),
            0x0011: lambda chunk: self._old_palette(chunk, 63),
            0x2004: self._layer,
            0x2005: self._cel,
            0x2007: self._color_profile,
            0x2008: self._external_files,
            0x2018: self._tags,
            0x2019: self._palette,
            _USER_DATA: self._user_data,
            0x2022: self._slice,
            0x2023: self._tileset,
        }
        for _ in range(count):
            length, kind = frame.read("IH")
            chunk = Cursor(frame.take(length - 6))
            if kind not in (_CEL_EXTRA, _USER_DATA):
                self._unfilled.clear()
            if kind in readers:
                readers[kind](chunk)

    def _coming_user_data(self) -> dict[str, Any]:
        self._unfilled.append({})
        return self._unfilled[-1]

    def _user_data(self, chunk: Cursor) -> None:
        if self._unfilled:
            self._unfilled.popleft().update(read_user_data(chunk, self._extensions))

    def _external_files(self, chunk: Cursor) -> None:
        for _ in range(*chunk.read("I8x")):
            (number,) = chunk.read("I8x")
            self._extensions[number] = chunk.text()

    def _layer(self, chunk: Cursor) -> None:
        flags, kind, level, blend, opacity = chunk.read("HHH4xHB3x")
        name, layers = chunk.text(), self.document.layers
        if level > len(self._groups):
            raise damaged(f"layer {name!r} is in a group that does not exist")
        if level > _DEEPEST_GROUP:
            raise RimlineError(f"its groups are nested over the limit of {_DEEPEST_GROUP} deep")
        if kind > _TILEMAP or blend >= len(MODES):
            raise RimlineError(f"layer {name!r} is of a kind or blend mode that is not supported")
        del self._groups[level:]
        parent = self._groups[-1] if self._groups else None
        if kind == _GROUP:
            self._groups.append(len(layers))
        shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE
        background = bool(flags & _BACKGROUND)
        # Only older versions save both kinds of palette.
        modes = OLD_MODES if self._has_old_palette and self._has_new_palette else MODES
        modes = GREY_MODES if self.document.mode == GREY else modes
        layer = Layer(
            name=name,
            parent=parent,
            visible=shown and (parent is None or layers[parent].visible),
            is_group=kind == _GROUP,
            is_background=background,
            blend=None if background else modes[blend],
            blend_name=MODE_NAMES[blend],
            user_data=self._coming_user_data(),
            opacity=opacity if self._flags & _LAYER_OPACITY and not background else 255,
            tileset=chunk.read("I")[0] if kind == _TILEMAP else None,
        )
        layers.append(layer)

    def _cel(self, chunk: Cursor) -> None:
        layer, x, y, opacity, kind, z_index = chunk.read("HhhBHh5x")
        if layer >= len(self.document.layers):
            raise damaged("a cel is on a layer that does not exist")
        masks: tuple[int, ...] = ()
        user_data = self._coming_user_data()
        if kind == _LINKED_CEL:
            (frame,), stills = chunk.read("H"), self.document.stills
            if frame >= len(stills) or layer not in stills[frame].cels:
                raise damaged("a cel is linked to one that does not exist")
            linked = stills[frame].cels[layer]
            content, masks, user_data = linked.content, linked.tile_masks, linked.user_data
        elif kind in (_RAW_CEL, _COMPRESSED_CEL):
            content = Stored(chunk.read("HH"), self.document.mode, chunk.rest, kind != _RAW_CEL)
        elif kind == _TILEMAP_CEL:
            size, (bits,), masks = chunk.read("HH"), chunk.read("H"), chunk.read("4I10x")
            if bits not in (8, 16, 32):
                raise damaged(f"a tilemap claims {bits} bits a tile")
            content = Stored(size, bits // 8, chunk.rest)
        else:
            raise RimlineError(f"cels of kind {kind} are not supported")
        check_size(*content.size)
        self._still.cels[layer] = Cel(x, y, opacity, z_index, content, user_data, masks)

    def _tileset(self, chunk: Cursor) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        chunk.text()
        if not width or not height or width * height * count > MAX_PIXELS:
            raise damaged(f"a tileset claims {count:,} tiles of {width}×{height} px")
        check_size(width, height)
        if flags & 1:
            chunk.take(8)
        tiles = None
        if flags & 2:
            tiles = Stored(
                (width, height * count), self.document.mode, chunk.take(*chunk.read("I"))
            )
        self.document.tilesets[number] = Tileset((width, height), tiles)

    def _palette(self, chunk: Cursor) -> None:
        self._has_new_palette = True
        self._unfilled.append(self.document.user_data)
        size, first, last = chunk.read("III8x")
        colors = np.zeros((min(size, PALETTE_SIZE), 4), np.uint8)
        kept = self._still.palette[: len(colors)]
        colors[: len(kept)] = kept
        for at in range(first, min(last + 1, len(colors))):
            named, *colors[at] = chunk.read("H4B")
            if named & 1:
                chunk.text()
        self._still.palette = colors

    def _old_palette(self, chunk: Cursor, top: int) -> None:
        self._has_old_palette = True
        self._unfilled.append(self.document.user_data)
        if self._has_new_palette:
            return
        colors, at = self._still.palette.tolist(), 0
        for _ in range(*chunk.read("H")):
            skip, count = chunk.read("BB")
            rgb = bytes(min(value * 255 // top, 255) for value in chunk.take((count or 256) * 3))
            at += skip
            colors += [[0, 0, 0, 255]] * (min(at, PALETTE_SIZE) - len(colors))
            colors[at : at + len(rgb) // 3] = opaque_palette(rgb).tolist()
            at += len(rgb) // 3
        self._still.palette = np.array(colors[:PALETTE_SIZE], np.uint8).reshape(-1, 4)

    def _tags(self, chunk: Cursor) -> None:
        for _ in range(*chunk.read("H8x")):
            first, last, direction, repeat = chunk.read("HHBH10x")
            way = DIRECTIONS[direction if direction < len(DIRECTIONS) else 0]
            tag = Tag(chunk.text(), first, last, way, repeat, self._coming_user_data())
            self.document.tags.append(tag)

    def _slice(self, chunk: Cursor) -> None:
        count, flags = chunk.read("II4x")
        name = chunk.text()
        keys = tuple(
            SliceKey(
                frame=chunk.read("I")[0],
                bounds=chunk.read("iiII"),
                center=chunk.read("iiII") if flags & 1 else None,
                pivot=chunk.read("ii") if flags & 2 else None,
            )
            for _ in range(count)
        )
        self.document.slices.append(Slice(name, keys, self._coming_user_data()))

    def _color_profile(self, chunk: Cursor) -> None:
        kind, has_gamma, gamma = chunk.read("HHI8x")
        if kind == 2:
            self.document.profile = bytes(chunk.take(*chunk.read("I"))) or None
        elif has_gamma & 1 and gamma:
            self.document.gamma = 0x10000 / gamma
