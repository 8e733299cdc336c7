"""Writing TIFF. Pillow compresses a strip at a time, since it holds the GIL while it does."""

import struct
from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO

import numpy as np
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from editor.core.pixels import Pixels
from editor.formats.images.indexed import PALETTE_SIZE, kept_indexed
from editor.formats.images.pillow import from_pixels
from editor.sprite.model import Frame, Sprite, Traits

Field = tuple[int, int, bytes]
"""A tag's type, its count and its values."""

_STRIP_BYTES = 1 << 18
_SHORT, _LONG, _RATIONAL, _UNDEFINED = 3, 4, 5, 7
_LZW = 5
_RGB, _INDEXED = 2, 3
_STRAIGHT_ALPHA = _INCHES = 2


def encode(sprite: Sprite) -> bytes:
    file = bytearray(b"II*\0\0\0\0\0")
    for frame in sprite.frames:
        link = len(file) - 4
        fields = _add_page(file, frame, frame.traits or sprite.traits)
        struct.pack_into("<I", file, link, _add_directory(file, fields))
    return bytes(file)


def _add_page(file: bytearray, frame: Frame, traits: Traits) -> dict[int, Field]:
    """A TIFF palette has no alpha, so only an opaque result stays indexed."""
    indexed = kept_indexed([frame], traits)
    fields: dict[int, Field]
    if indexed and indexed.palette[:, 3].min() == 255:
        image, samples, model = indexed.frames[0], 1, _INDEXED
        colors = np.zeros((3, PALETTE_SIZE), int)
        colors[:, : len(indexed.palette)] = indexed.palette[:, :3].T
        fields = {Tag.ColorMap: _shorts(*(colors * 257).flat)}
    else:
        image, samples, model = frame.pixels, 4, _RGB
        fields = {Tag.ExtraSamples: _shorts(_STRAIGHT_ALPHA)}
    rows = min(len(image), max(1, _STRIP_BYTES // image[0].size))
    places = [(_add(file, strip), len(strip)) for strip in _compressed(image, rows)]
    fields |= {
        Tag.ImageWidth: _longs(frame.size[0]),
        Tag.ImageLength: _longs(frame.size[1]),
        Tag.BitsPerSample: _shorts(*[8] * samples),
        Tag.Compression: _shorts(_LZW),
        Tag.PhotometricInterpretation: _shorts(model),
        Tag.StripOffsets: _longs(*(offset for offset, _ in places)),
        Tag.SamplesPerPixel: _shorts(samples),
        Tag.RowsPerStrip: _longs(rows),
        Tag.StripByteCounts: _longs(*(size for _, size in places)),
        Tag.PlanarConfiguration: _shorts(1),
    }
    if traits.dpi:
        fields[Tag.XResolution], fields[Tag.YResolution] = map(_rational, traits.dpi)
        fields[Tag.ResolutionUnit] = _shorts(_INCHES)
    if traits.icc_profile:
        fields[Tag.InterColorProfile] = _UNDEFINED, len(traits.icc_profile), traits.icc_profile
    return fields


def _compressed(image: Pixels, rows: int) -> Iterator[bytes]:
    for top in range(0, len(image), rows):
        strip, alone = image[top : top + rows], BytesIO()
        from_pixels(strip).save(alone, "TIFF", compression="tiff_lzw", strip_size=strip.size)
        alone.seek(0)
        tags = TiffImageFile(alone).tag_v2
        [start], [size] = tags[Tag.StripOffsets], tags[Tag.StripByteCounts]
        yield alone.getvalue()[start : start + size]


def _add_directory(file: bytearray, fields: dict[int, Field]) -> int:
    """It ends the file, with an empty link to the next page."""
    entries = [struct.pack("<H", len(fields))]
    for tag, (kind, count, values) in sorted(fields.items()):
        held = values if len(values) <= 4 else struct.pack("<I", _add(file, values))
        entries.append(struct.pack("<HHI4s", tag, kind, count, held))
    return _add(file, b"".join(entries) + bytes(4))


def _add(file: bytearray, data: bytes) -> int:
    """Returns its offset, which TIFF wants even."""
    file += bytes(len(file) % 2) + data
    return len(file) - len(data)


def _shorts(*values: int) -> Field:
    return _SHORT, len(values), struct.pack(f"<{len(values)}H", *values)


def _longs(*values: int) -> Field:
    return _LONG, len(values), struct.pack(f"<{len(values)}I", *values)


def _rational(value: float) -> Field:
    ratio = Fraction(min(value, 1e6)).limit_denominator(4096).as_integer_ratio()
    return _RATIONAL, 1, struct.pack("<II", *ratio)
