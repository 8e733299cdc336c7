"""Reading PNG and APNG: from chunks to frames, and from compressed scanlines to pixels."""

import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np
from deflate import DeflateError, zlib_compress, zlib_decompress

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels, as_pixels, as_words
from editor.formats.images.animation import USUAL_DURATION, Disposal, Screen
from editor.formats.images.pillow_internals import decode_into
from editor.formats.images.png import chunks
from editor.formats.images.png.chunks import GREY, GREY_ALPHA, INDEXED, RGB, RGBA
from editor.formats.images.samples import (
    check_extent,
    deep_frame,
    look_up,
    opaque_palette,
    strips,
)
from editor.sprite.model import Frame, Size, Sprite
from editor.strokes.kernel.blending import under

_Subimage = tuple[memoryview, list[memoryview]]
"""A frame's control chunk and its data."""
_DEPTHS = {
    GREY: (1, 2, 4, 8, 16),
    RGB: (8, 16),
    INDEXED: (1, 2, 4, 8),
    GREY_ALPHA: (8, 16),
    RGBA: (8, 16),
}
_LAYOUTS = {RGB: ("RGBX", "RGB"), GREY_ALPHA: ("RGBA", "LA"), RGBA: ("RGBA", "RGBA")}
_LARGE = 256 * 256


class _Scanlines(NamedTuple):
    """How a file stores its pixels."""

    bits: int
    color_type: int
    interlaced: bool
    palette: Pixels | None
    key: tuple[int, ...]
    """The one grey or RGB value that is transparent, if there is one."""

    def decode(self, stream: bytes, size: Size) -> Frame:
        if size[0] * size[1] * self.bits // 8 > len(stream) * chunks.BEST_COMPRESSION:
            raise _damaged()
        if self.bits == 16:
            return self._deep(stream, size)
        is_large = size[0] * size[1] > _LARGE
        if self.color_type == RGBA and is_large and not self.interlaced:
            with suppress(DeflateError, ValueError):  # The general path judges an odd stream.
                return Frame(_inflate_rgba(stream, size))
        if self.color_type in _LAYOUTS:
            pixels = self._inflate(stream, size, *_LAYOUTS[self.color_type])
            if self.key:
                red, green, blue = (sample & 255 for sample in self.key)
                words = as_words(pixels)
                words[words == 0xFF000000 | blue << 16 | green << 8 | red] &= 0xFFFFFF
            return Frame(pixels)
        indices = self._inflate(stream, size, "P", "P" if self.bits == 8 else f"P;{self.bits}")
        if self.palette is None:
            return Frame(look_up(self._greys(), indices))
        return Frame(look_up(self.palette, indices), indices=indices)

    def _greys(self) -> Pixels:
        top = (1 << self.bits) - 1
        ramp = np.full((top + 1, 4), 255, np.uint8)
        ramp[:, :3] = np.arange(0, 256, 255 // top)[:, None]
        if self.key:
            ramp[self.key[0] & top, 3] = 0
        return ramp

    def _deep(self, stream: bytes, size: Size) -> Frame:
        """Pillow keeps one byte of a 16-bit sample, so the two are fetched apart."""
        if self.color_type in (GREY, GREY_ALPHA):
            both = self._inflate(stream, size, "RGBA", "LA" if self.color_type == GREY else "RGBA")
            high = both[..., [0, 0, 0, 2]]
            low = both[..., [3, 3, 3, 3] if self.color_type == GREY else [1, 1, 1, 3]]
        else:
            mode = _LAYOUTS[self.color_type][1]
            high, low = (self._inflate(stream, size, mode, f"{mode};16{end}") for end in "BL")
        samples = np.ascontiguousarray(np.stack((high, low), axis=-1)).view(">u2")[..., 0]
        del high, low
        if self.color_type in (GREY, RGB):
            samples[..., 3] = 0xFFFF
        if self.key:
            samples[(samples[..., :3] == self.key).all(axis=-1), 3] = 0
        return deep_frame(samples)

    def _inflate(self, stream: bytes, size: Size, mode: str, raw: str) -> Pixels:
        width, height = size
        array = np.empty((height, width) if mode == "P" else (height, width, 4), np.uint8)
        # Pillow accepts a stream that ends early. Marking the row that is filled last shows
        # that; art that happens to equal the first mark cannot also equal the second.
        last = array[height - 1 - (height > 1 and self.interlaced and height % 2)]
        for mark in (b"\xa5", b"\x5a"):
            last.fill(mark[0])
            try:
                decode_into(array, mode, stream, "zip", raw, self.interlaced)
            except ValueError:
                break
            if last.tobytes() != mark * last.size:
                return array
        raise _damaged()


def measure(file: IO[bytes]) -> tuple[int, int, int]:
    width, height = struct.unpack(">16xII9x", file.read(33))
    while (prefix := file.read(8))[4:] not in (b"IDAT", b""):
        if prefix[4:] == b"acTL":
            return width, height, int.from_bytes(file.read(4))
        file.seek(int.from_bytes(prefix[:4]) + 4, 1)
    return width, height, 1


def decode(data: bytes) -> Sprite:
    others, still, patches = _sort_chunks(data)
    found = dict(reversed(others))
    if b"CgBI" in found:
        raise RimlineError("Apple's CgBI variant of PNG is not supported")
    if len(found.get(b"IHDR", b"")) != chunks.HEADER.size:
        raise RimlineError("damaged PNG file: it has no header")
    width, height, bits, color_type, _, _, interlaced = chunks.HEADER.unpack(found[b"IHDR"])
    count, plays = struct.unpack(">II", found[b"acTL"]) if b"acTL" in found else (0, 0)
    check_extent(width, height, count or 1)
    scanlines = _scanlines(found, bits, color_type, bool(interlaced))
    if not count:
        frames: tuple[Frame, ...] = (scanlines.decode(b"".join(still), (width, height)),)
    elif count == len(patches):
        frames = tuple(_play(patches, scanlines, (width, height)))
    else:
        raise RimlineError(f"damaged APNG file: it has {len(patches)} of its {count} frames")
    if len(offsets := found.get(b"grAb", b"")) == chunks.OFFSETS.size:
        frames = tuple(replace(frame, pivot=chunks.OFFSETS.unpack(offsets)) for frame in frames)
    traits = chunks.read_traits(others, scanlines.palette)
    sprite = Sprite(frames, plays=plays, traits=traits, omitted=chunks.omitted(others))
    if b"eXIf" in found:
        from editor.formats.images.exif import read_exif, with_exif

        return with_exif(sprite, read_exif(bytes(found[b"eXIf"])))
    return sprite


def _sort_chunks(data: bytes) -> tuple[list[chunks.Chunk], list[memoryview], list[_Subimage]]:
    """The other chunks, the default image's data, and the animation's frames."""
    others: list[chunks.Chunk] = []
    still: list[memoryview] = []
    patches: list[_Subimage] = []
    for kind, body in chunks.read_chunks(data):
        if kind == b"IDAT":
            still.append(body)
        elif kind == b"fcTL":
            # The default image is a frame only if a control chunk comes before it.
            patches.append((body, [] if still else still))
        elif kind == b"fdAT" and patches:
            patches[-1][1].append(body[4:])
        else:
            others.append((kind, body))
    return others, still, patches


def _scanlines(
    found: Mapping[bytes, memoryview], bits: int, color_type: int, interlaced: bool
) -> _Scanlines:
    if bits not in _DEPTHS.get(color_type, ()):
        raise RimlineError(f"damaged PNG file: colour type {color_type} with {bits} bits")
    transparency = found.get(b"tRNS", b"")
    palette: Pixels | None = None
    key: tuple[int, ...] = ()
    if color_type == INDEXED:
        palette = opaque_palette(found.get(b"PLTE", b""))
        if not len(palette):
            raise RimlineError("damaged PNG file: it has no palette")
        palette[: len(transparency), 3] = np.frombuffer(transparency[: len(palette)], np.uint8)
    elif (color_type, len(transparency)) in ((GREY, 2), (RGB, 6)):
        key = struct.unpack(f">{len(transparency) // 2}H", transparency)
    return _Scanlines(bits, color_type, interlaced, palette, key)


def _play(patches: list[_Subimage], scanlines: _Scanlines, size: Size) -> Iterator[Frame]:
    screen = Screen(np.zeros((size[1], size[0], 4), np.uint8))
    places = Screen(np.zeros((size[1], size[0]), np.uint8))
    originals = Screen(np.zeros((size[1], size[0], 8 * (scanlines.bits == 16)), np.uint8))
    for control, parts in patches:
        _, width, height, x, y, ticks, rate, disposal, blends = chunks.FRAME_CONTROL.unpack(control)
        if not (0 < width <= size[0] - x and 0 < height <= size[1] - y):
            raise RimlineError("damaged APNG file: a frame lies outside the image")
        area, then = (slice(y, y + height), slice(x, x + width)), Disposal(disposal)
        patch = scanlines.decode(b"".join(parts), (width, height))
        pixels, indices, deep = patch.pixels, patch.indices, patch.deep
        if indices is not None:
            if blends:
                indices = np.where(pixels[..., 3], indices, places.under(area))
            indices = places.show(indices, area, then)
        if deep is not None:
            if blends:
                deep = np.where(pixels[..., 3:], deep, originals.under(area))
            deep = originals.show(deep, area, then)
        if blends:
            pixels = _over(pixels, screen.under(area))
        duration = ticks * 1000 / (rate or 100) or USUAL_DURATION
        yield Frame(screen.show(pixels, area, then), duration, indices=indices, deep=deep)


def _over(top: Pixels, bottom: Pixels) -> Pixels:
    return as_pixels(under(as_words(top).ravel(), as_words(bottom).ravel())).reshape(top.shape)


def _inflate_rgba(stream: bytes, size: Size) -> Pixels:
    """libdeflate inflates several times faster than Pillow, which only undoes the filters."""
    width, height = size
    inflated = zlib_decompress(stream, height * (4 * width + 1))
    lines = np.frombuffer(inflated, np.uint8).reshape(height, 4 * width + 1)
    pixels = np.empty((height, width, 4), np.uint8)
    for rows in strips(height, width):
        # A filter may refer to the row above, so that leads the strip again, unfiltered.
        top = max(0, rows.start - 1)
        if rows.start:
            lines[top, 0], lines[top, 1:] = 0, pixels[top].ravel()
        stored = zlib_compress(lines[top : rows.stop].data, 0)
        decode_into(pixels[top : rows.stop], "RGBA", stored, "zip", "RGBA")
    return pixels


def _damaged() -> RimlineError:
    return RimlineError("damaged PNG file: its pixel data is incomplete or corrupt")
