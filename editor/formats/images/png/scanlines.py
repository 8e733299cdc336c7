"""A PNG's compressed scanlines, as pixels. Pillow's C decoder writes straight into our arrays."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
from deflate import DeflateError, zlib_compress, zlib_decompress
from PIL import Image

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels, as_words
from editor.formats.images.png.chunks import GREY, GREY_ALPHA, INDEXED, RGB, RGBA
from editor.formats.images.samples import look_up, strips, to_8_bits
from editor.sprite.model import Size

DEPTHS = {
    GREY: (1, 2, 4, 8, 16),
    RGB: (8, 16),
    INDEXED: (1, 2, 4, 8),
    GREY_ALPHA: (8, 16),
    RGBA: (8, 16),
}
_LAYOUTS = {RGB: ("RGBX", "RGB"), GREY_ALPHA: ("RGBA", "LA"), RGBA: ("RGBA", "RGBA")}
_BEST_COMPRESSION = 1032
_LARGE = 256 * 256


@dataclass(frozen=True, eq=False)
class Scanlines:
    """How a file stores its pixels."""

    bits: int
    color_type: int
    interlaced: bool
    palette: Pixels | None
    key: tuple[int, ...]
    """The one grey or RGB value that is transparent, if there is one."""

    def decode(self, stream: bytes, size: Size) -> tuple[Pixels, Pixels | None]:
        """The pixels and, for indexed art, their indices."""
        if size[0] * size[1] * self.bits // 8 > len(stream) * _BEST_COMPRESSION:
            raise _damaged()
        if self.bits == 16:
            return self._deep(stream, size), None
        is_large = size[0] * size[1] > _LARGE
        if self.color_type == RGBA and is_large and not self.interlaced:
            with suppress(DeflateError, ValueError):  # The general path judges an odd stream.
                return _inflate_rgba(stream, size), None
        if self.color_type in _LAYOUTS:
            pixels = self._inflate(stream, size, *_LAYOUTS[self.color_type])
            if self.key:
                red, green, blue = (sample & 255 for sample in self.key)
                words = as_words(pixels)
                words[words == 0xFF000000 | blue << 16 | green << 8 | red] &= 0xFFFFFF
            return pixels, None
        indices = None if is_large or self.interlaced else _unfiltered(stream, size, self.bits)
        if indices is None:
            indices = self._inflate(stream, size, "P", "P" if self.bits == 8 else f"P;{self.bits}")
        if self.palette is None:
            return look_up(self._greys(), indices), None
        return look_up(self.palette, indices), indices

    def _greys(self) -> Pixels:
        top = (1 << self.bits) - 1
        ramp = np.full((top + 1, 4), 255, np.uint8)
        ramp[:, :3] = np.arange(0, 256, 255 // top)[:, None]
        if self.key:
            ramp[self.key[0] & top, 3] = 0
        return ramp

    def _deep(self, stream: bytes, size: Size) -> Pixels:
        """Pillow keeps one byte of a 16-bit sample, so the two are fetched apart."""
        if self.color_type in (GREY, GREY_ALPHA):
            both = self._inflate(stream, size, "RGBA", "LA" if self.color_type == GREY else "RGBA")
            high = both[..., [0, 0, 0, 2]]
            low = both[..., [3, 3, 3, 3] if self.color_type == GREY else [1, 1, 1, 3]]
        else:
            mode, raw = _LAYOUTS[self.color_type]
            high, low = (self._inflate(stream, size, mode, f"{raw};16{end}") for end in "BL")
        pixels = np.empty(high.shape, np.uint8)
        for rows in strips(size[1], size[0]):
            samples = high[rows].astype(np.uint16) << 8 | low[rows]
            if self.color_type in (GREY, RGB):
                samples[..., 3] = 0xFFFF
            if self.key:
                samples[(samples[..., :3] == self.key).all(axis=-1), 3] = 0
            pixels[rows] = to_8_bits(samples, 0xFFFF)
        return pixels

    def _inflate(self, stream: bytes, size: Size, mode: str, raw: str) -> Pixels:
        width, height = size
        array = np.empty((height, width) if mode == "P" else (height, width, 4), np.uint8)
        # Pillow accepts a stream that ends early. Marking the row that is filled last shows
        # that; art that happens to equal the first mark cannot also equal the second.
        last = array[height - 1 - (height > 1 and self.interlaced and height % 2)]
        for mark in (b"\xa5", b"\x5a"):
            last.fill(mark[0])
            image = Image.frombuffer(mode, size, array)
            if raw.startswith("RGB;"):
                # Pillow unpacks deep RGB only into a mode that cannot share an array.
                image = image.convert("RGB")
            try:
                image.frombytes(stream, "zip", raw, self.interlaced)
            except ValueError:
                break
            if image.mode != mode:
                array[..., :3] = np.asarray(image)
            if last.tobytes() != mark * last.size:
                return array
        raise _damaged()


def _lines(stream: bytes, height: int, length: int) -> Pixels:
    """Each starts with its filter. libdeflate inflates several times faster than Pillow."""
    inflated = zlib_decompress(stream, height * (length + 1))
    return np.frombuffer(inflated, np.uint8).reshape(height, length + 1)


def _unfiltered(stream: bytes, size: Size, bits: int) -> Pixels | None:
    """The indices, if no line is filtered, as in most indexed art."""
    width, height = size
    try:
        lines = _lines(stream, height, -(-width * bits // 8))
    except (DeflateError, ValueError):
        return None
    if np.count_nonzero(lines[:, 0]):
        return None
    samples = lines[:, 1:] if bits == 8 else _samples_of_bytes(bits).take(lines[:, 1:], axis=0)
    return samples.reshape(height, -1)[:, :width].copy()


@cache
def _samples_of_bytes(bits: int) -> Pixels:
    shifts = np.arange(8 - bits, -1, -bits)
    return (np.arange(256)[:, None] >> shifts & (1 << bits) - 1).astype(np.uint8)


def _inflate_rgba(stream: bytes, size: Size) -> Pixels:
    """Pillow only undoes the filters."""
    width, height = size
    lines = _lines(stream, height, 4 * width)
    pixels = np.empty((height, width, 4), np.uint8)
    for rows in strips(height, width):
        # A filter may refer to the row above, so that leads the strip again, unfiltered.
        top = max(0, rows.start - 1)
        if rows.start:
            lines[top, 0], lines[top, 1:] = 0, pixels[top].ravel()
        strip = pixels[top : rows.stop]
        stored = zlib_compress(lines[top : rows.stop].data, 0)
        Image.frombuffer("RGBA", (width, len(strip)), strip).frombytes(stored, "zip", "RGBA")
    return pixels


def _damaged() -> RimlineError:
    return RimlineError("damaged PNG file: its pixel data is incomplete or corrupt")
