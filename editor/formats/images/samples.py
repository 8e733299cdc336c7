"""Turning the samples that files store into RGBA, and back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from editor.core.errors import RimlineError
from editor.core.limits import check_size
from editor.core.pixels import OPAQUE, Pixels, as_pixels, as_words
from editor.sprite.model import Frame, Size, Sprite, Traits

_STRIP_PIXELS = 1 << 16


def aspect_of(width: float, height: float) -> Size | None:
    """Of a pixel, in terms that every format can hold. Files give 0 for "not known"."""
    if not (width != height != 0 and 1 / 255 <= width / height <= 255):
        return None
    from fractions import Fraction  # Few files need it.

    short, long = (
        Fraction(min(width, height) / max(width, height)).limit_denominator(255).as_integer_ratio()
    )
    return None if short == long else (long, short) if width > height else (short, long)


def cut_short() -> RimlineError:
    return RimlineError("the file is cut short")


def check_extent(width: int, height: int, frames: int = 1) -> None:
    if min(width, height, frames) < 1:
        raise RimlineError("the image has no pixels")
    check_size(width, height, frames)


def depth_notes(bits: int, kept: int = 8) -> tuple[str, ...]:
    return (f"{bits} bits a channel were reduced to {kept}",) if bits > kept else ()


def strips(height: int, width: int) -> Iterator[slice]:
    """Runs of rows whose temporary arrays stay small."""
    step = max(1, _STRIP_PIXELS // max(1, width))
    return (slice(top, top + step) for top in range(0, height, step))


def to_8_bits(samples: NDArray[np.integer], top: int) -> Pixels:
    """Samples that run from 0 to `top`, scaled and rounded."""
    wide = samples.astype(np.uint32 if top < 1 << 23 else np.uint64)
    return ((wide * 255 + top // 2) // top).astype(np.uint8)


def deep_frame(samples: NDArray[np.uint16]) -> Frame:
    """A frame of 16-bit RGBA, which is shown and outlined as its nearest 8 bits."""
    pixels = np.empty(samples.shape, np.uint8)
    for rows in strips(*samples.shape[:2]):
        pixels[rows] = to_8_bits(samples[rows], 0xFFFF)
    return Frame(pixels, deep=np.ascontiguousarray(samples, ">u2").view(np.uint8))


def deep_samples(frame: Frame, rows: slice = slice(None)) -> NDArray[np.uint16]:
    """Big-endian 16-bit RGBA: the source's own, wherever nothing has changed the pixel."""
    pixels = frame.pixels[rows]
    samples: NDArray[np.uint16] = pixels.repeat(2, axis=2).view(">u2")
    if frame.deep is not None:
        original = frame.deep[rows].view(">u2")
        for some in strips(*pixels.shape[:2]):
            same = as_words(to_8_bits(original[some], 0xFFFF)) == as_words(pixels[some])
            np.copyto(samples[some], original[some], where=same[..., None])
    return samples


def opaque_palette(rgb: bytes | memoryview) -> Pixels:
    count = min(len(rgb) // 3, 256)
    palette = np.full((count, 4), 255, np.uint8)
    palette[:, :3] = np.frombuffer(rgb, np.uint8, count * 3).reshape(count, 3)
    return palette


def look_up(palette: Pixels, indices: Pixels) -> Pixels:
    """The colours of `indices`. One past the palette's end is black, as browsers draw it."""
    colors = np.full(256, OPAQUE, np.uint32)
    colors[: len(palette)] = as_words(palette)
    pixels = np.empty((*indices.shape, 4), np.uint8)
    words = as_words(pixels)
    for rows in strips(*indices.shape):
        colors.take(indices[rows], out=words[rows], mode="wrap")
    return pixels


def unpack_bit_fields(stored: Pixels, masks: tuple[int, ...]) -> Pixels:
    """Little-endian pixels, shaped (height, width, bytes), with RGBA under the four masks."""
    height, width, size = stored.shape
    whole_bytes = [0xFF << 8 * at for at in range(size)]
    pixels = as_pixels(np.full((height, width), OPAQUE, np.uint32))
    for rows, (channel, mask) in product(strips(height, width), enumerate(masks)):
        if mask in whole_bytes:
            pixels[rows, :, channel] = stored[rows, :, whole_bytes.index(mask)]
        elif mask:
            packed = np.zeros_like(pixels[rows])
            packed[..., :size] = stored[rows]
            shift = (mask & -mask).bit_length() - 1
            pixels[rows, :, channel] = to_8_bits((as_words(packed) & mask) >> shift, mask >> shift)
    return pixels


def stored_pixels(
    data: bytes, start: int, size: Size, pixel_bytes: int, alignment: int = 1
) -> Pixels:
    """A (height, width, pixel_bytes) view of uncompressed rows."""
    width, height = size
    stride = -(-width * pixel_bytes // alignment) * alignment
    if start + height * stride > len(data):
        raise cut_short()
    rows = np.frombuffer(data, np.uint8, height * stride, start).reshape(height, stride)
    return rows[:, : width * pixel_bytes].reshape(height, width, pixel_bytes)


def sprite_of(frame: Frame, notes: tuple[str, ...] = ()) -> Sprite:
    """A still, from a frame that carries its file's traits."""
    return Sprite((replace(frame, traits=None),), traits=frame.traits or Traits(), notes=notes)
