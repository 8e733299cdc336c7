"""TGA. The header is handled here, since Pillow inverts 16-bit alpha and drops gamma."""

import struct
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.indexed import PALETTE_SIZE, kept_indexed
from editor.formats.images.pillow import from_pixels
from editor.formats.images.pillow_internals import decode_into
from editor.formats.images.samples import (
    aspect_of,
    check_extent,
    cut_short,
    look_up,
    stored_pixels,
    strips,
    unpack_bit_fields,
)
from editor.formats.images.table import DATES, THUMBNAIL
from editor.sprite.model import Frame, Size, Sprite, Traits
from editor.sprite.premultiplied import unmultiply

_HEADER = struct.Struct("<BBBHHB4xHHBB")
_EXTENSION = struct.Struct("<H41s81s81s81s81s6s101xHHHH4xI4xB")
"""Its own size, the author, four lines of comment, the day, the aspect and gamma as fractions,
where the thumbnail is, and what alpha means."""
_FOOTER = struct.Struct("<I4x18s")
_SIGNATURE = b"TRUEVISION-XFILE.\0"
_INDEXED, _RGB, _GREY, _RUN_LENGTH = 1, 2, 3, 8
_ALPHA_BITS, _FROM_RIGHT, _FROM_TOP = 0x0F, 0x10, 0x20
_STRAIGHT, _PREMULTIPLIED = 3, 4
_MASKS = {
    1: (0xFF, 0xFF, 0xFF, 0),
    2: (0x7C00, 0x3E0, 0x1F, 0x8000),
    3: (0xFF0000, 0xFF00, 0xFF, 0),
    4: (0xFF0000, 0xFF00, 0xFF, 0xFF000000),
}
_GREY_ALPHA_MASKS = (0xFF, 0xFF, 0xFF, 0xFF00)
_TEXT = {"Title": (1, 255), "Author": (1, 40), "Comment": (4, 80)}
"""How many lines each field has, and how many bytes a line."""
_LONGEST_RUN = 128
_LONGEST_ROW = 1 << 25


@dataclass(frozen=True)
class _Extension:
    gamma: float | None = None
    alpha_kind: int = _STRAIGHT
    author: bytes = b""
    comment: bytes = b""
    aspect: Size | None = None
    omitted: tuple[str, ...] = ()


def measure(file: BinaryIO) -> tuple[int, int, int]:
    width, height = struct.unpack("<12xHH", file.read(16))
    return width, height, 1


def decode(data: bytes) -> Sprite:
    skip, has_map, kind, first, count, map_bits, width, height, bits, flags = _HEADER.unpack_from(
        data
    )
    check_extent(width, height)
    size, entry_size = (bits + 1) // 8, (map_bits + 1) // 8
    if (
        bits < 8
        or size not in _MASKS
        or (kind & 7 == _INDEXED and (size > 1 or entry_size not in _MASKS))
    ):
        raise RimlineError(f"a TGA of type {kind} with {bits} bits a pixel is not supported")
    extension = _read_extension(data)
    start = _HEADER.size + skip
    found = data[_HEADER.size : start].partition(b"\0")[0], extension.author, extension.comment
    text = zip(_TEXT, (value.decode(errors="replace").strip() for value in found), strict=True)
    traits = Traits(
        gamma=extension.gamma,
        aspect=extension.aspect,
        text=tuple(each for each in text if each[1]),
        unmultiplied=extension.alpha_kind == _PREMULTIPLIED,
    )
    stored = _stored(data, start + has_map * count * entry_size, width, height, size, kind)
    stored = stored[:: 1 if flags & _FROM_TOP else -1, :: -1 if flags & _FROM_RIGHT else 1]
    if kind & 7 != _INDEXED:
        pixels = _colors(stored, kind & 7 == _GREY, flags, extension)
        return Sprite((Frame(pixels),), traits=traits, omitted=extension.omitted)
    entries = stored_pixels(data, start, (count, 1), entry_size)
    palette = np.zeros((first + count, 4), np.uint8)
    palette[first:] = _colors(entries, False, flags, extension)[0]
    palette, indices = palette[:PALETTE_SIZE], np.ascontiguousarray(stored[..., 0])
    frame = Frame(look_up(palette, indices), indices=indices)
    return Sprite((frame,), traits=replace(traits, palette=palette), omitted=extension.omitted)


def encode(sprite: Sprite) -> bytes:
    frame = sprite.frames[0]
    if indexed := kept_indexed(sprite.frames, sprite.traits):
        color_map = indexed.palette[:, [2, 1, 0, 3]].tobytes()
        fields = (1, _INDEXED | _RUN_LENGTH, 0, len(indexed.palette), 32, *frame.size, 8)
        body = _run_length_coded(indexed.frames[0], "P")
    else:
        color_map, fields = b"", (0, _RGB | _RUN_LENGTH, 0, 0, 0, *frame.size, 32)
        body = _run_length_coded(frame.pixels, "BGRA")
    text = {key: value.encode() for key, value in sprite.traits.text if holds_text(key, value)}
    title, author, comment = (text.get(keyword, b"") for keyword in _TEXT)
    lines = [*comment.split(b"\n"), b"", b"", b""][:4]
    head = _HEADER.pack(len(title), *fields, 8) + title + color_map
    gamma = min(round(1000 / sprite.traits.gamma), 0xFFFF) if sprite.traits.gamma else 0
    aspect = sprite.traits.aspect or (0, 0)
    extension = _EXTENSION.pack(
        _EXTENSION.size, author, *lines, b"", *aspect, gamma, gamma and 1000, 0, _STRAIGHT
    )
    return b"".join((head, body, extension, _FOOTER.pack(len(head) + len(body), _SIGNATURE)))


def holds_text(keyword: str, value: str) -> bool:
    lines, length = _TEXT.get(keyword, (0, 0))
    parts = value.encode().split(b"\n")
    return len(parts) <= lines and max(map(len, parts)) <= length


def _run_length_coded(image: Pixels, raw: str) -> bytes:
    """From the bottom up, and in strips, since Pillow holds the GIL meanwhile."""
    parts = (image[rows] for rows in reversed([*strips(*image.shape[:2])]))
    return b"".join(from_pixels(part).tobytes("tga_rle", raw, -1) for part in parts)


def _read_extension(data: bytes) -> _Extension:
    at = _FOOTER.unpack(data[-_FOOTER.size :])[0] if data.endswith(_SIGNATURE) else 0
    if not 0 < at <= len(data) - _EXTENSION.size:
        return _Extension()
    _, *fields, day, wide, tall, numerator, denominator, thumbnail, alpha_kind = (
        _EXTENSION.unpack_from(data, at)
    )
    author, *lines = (field.partition(b"\0")[0].rstrip() for field in fields)
    # TGA gives the display's exponent, and PNG its inverse.
    gamma = denominator / numerator if numerator and denominator else None
    omitted = (DATES,) * any(day) + (THUMBNAIL,) * bool(thumbnail)
    return _Extension(gamma, alpha_kind, author, b"\n".join(lines), aspect_of(wide, tall), omitted)


def _stored(data: bytes, start: int, width: int, height: int, size: int, kind: int) -> Pixels:
    """(height, width, size) bytes, in the file's own order."""
    if not kind & _RUN_LENGTH:
        return stored_pixels(data, start, (width, height), size)
    if width * height > (len(data) - start) // (size + 1) * _LONGEST_RUN:
        raise cut_short()
    # Old files let a run cross from one row to the next, which Pillow allows only within a row.
    mode, raw = {1: ("L", "L"), 2: ("I;16", "I;16"), 3: ("RGBX", "RGB"), 4: ("RGBA", "RGBA")}[size]
    stored = np.zeros((height, width, 4 if size == 3 else size), np.uint8)
    rows = stored.reshape(1, width * height, -1) if width * height <= _LONGEST_ROW else stored
    decode_into(rows, mode, data[start:], "tga_rle", raw, 1, size * 8)
    return stored[..., :size]


def _colors(stored: Pixels, grey: bool, flags: int, extension: _Extension) -> Pixels:
    size = stored.shape[2]
    masks = _GREY_ALPHA_MASKS if grey and size == 2 else _MASKS[size]
    pixels = unpack_bit_fields(stored, masks)
    # Where the header declares no alpha, a fourth byte still counts if anything was put in it.
    undeclared = size == 4 and extension.alpha_kind >= _STRAIGHT and pixels[..., 3].any()
    if not (flags & _ALPHA_BITS or undeclared):
        pixels[..., 3] = 255
    elif extension.alpha_kind == _PREMULTIPLIED:
        unmultiply(pixels)
    return pixels
