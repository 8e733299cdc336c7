"""Reading PNG and APNG."""

import struct
from collections.abc import Iterator, Mapping
from typing import IO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels, as_pixels, as_words
from editor.formats.images.compositing import Canvas, Disposal
from editor.formats.images.png import chunks
from editor.formats.images.png.scanlines import DEPTHS, Scanlines
from editor.formats.images.samples import check_extent, depth_notes, opaque_palette
from editor.sprite.model import Frame, Size, Sprite
from editor.strokes.kernel.blending import under

_Patch = tuple[memoryview, list[memoryview]]
"""A frame's control chunk and its data."""


def measure(file: IO[bytes]) -> tuple[int, int, int]:
    width, height = struct.unpack(">16xII9x", file.read(33))
    while (prefix := file.read(8))[4:] not in (b"IDAT", b""):
        if prefix[4:] == b"acTL":
            return width, height, int.from_bytes(file.read(4))
        file.seek(int.from_bytes(prefix[:4]) + 4, 1)
    return width, height, 1


def decode(data: bytes) -> Sprite:
    found, still, patches = _sort_chunks(data)
    if b"CgBI" in found:
        raise RimlineError("Apple's CgBI variant of PNG is not supported")
    if len(found.get(b"IHDR", b"")) != chunks.HEADER.size:
        raise RimlineError("damaged PNG file: it has no header")
    width, height, bits, color_type, _, _, interlaced = chunks.HEADER.unpack(found[b"IHDR"])
    count, plays = struct.unpack(">II", found[b"acTL"]) if b"acTL" in found else (0, 0)
    check_extent(width, height, count or 1)
    scanlines = _scanlines(found, bits, color_type, bool(interlaced))
    if not count:
        pixels, indices = scanlines.decode(b"".join(still), (width, height))
        frames: tuple[Frame, ...] = (Frame(pixels, indices=indices),)
    elif count == len(patches):
        frames = tuple(_play(patches, scanlines, (width, height)))
    else:
        raise RimlineError(f"damaged APNG file: it has {len(patches)} of its {count} frames")
    traits = chunks.read_traits(found, scanlines.palette)
    sprite = Sprite(frames, plays=plays, traits=traits, notes=depth_notes(bits))
    if b"eXIf" in found:
        from editor.formats.images.exif import upright

        return upright(sprite, bytes(found[b"eXIf"]))
    return sprite


def _sort_chunks(data: bytes) -> tuple[dict[bytes, memoryview], list[memoryview], list[_Patch]]:
    """The single chunks, the default image's data, and the animation's frames."""
    found: dict[bytes, memoryview] = {}
    still: list[memoryview] = []
    patches: list[_Patch] = []
    for kind, body in chunks.read_chunks(data):
        if kind == b"IDAT":
            still.append(body)
        elif kind == b"fcTL":
            # The default image is a frame only if a control chunk comes before it.
            patches.append((body, [] if still else still))
        elif kind == b"fdAT" and patches:
            patches[-1][1].append(body[4:])
        else:
            found.setdefault(kind, body)
    return found, still, patches


def _scanlines(
    found: Mapping[bytes, memoryview], bits: int, color_type: int, interlaced: bool
) -> Scanlines:
    if bits not in DEPTHS.get(color_type, ()):
        raise RimlineError(f"damaged PNG file: colour type {color_type} with {bits} bits")
    transparency = found.get(b"tRNS", b"")
    palette: Pixels | None = None
    key: tuple[int, ...] = ()
    if color_type == chunks.INDEXED:
        palette = opaque_palette(found.get(b"PLTE", b""))
        if not len(palette):
            raise RimlineError("damaged PNG file: it has no palette")
        palette[: len(transparency), 3] = np.frombuffer(transparency[: len(palette)], np.uint8)
    elif (color_type, len(transparency)) in ((chunks.GREY, 2), (chunks.RGB, 6)):
        key = struct.unpack(f">{len(transparency) // 2}H", transparency)
    return Scanlines(bits, color_type, interlaced, palette, key)


def _play(patches: list[_Patch], scanlines: Scanlines, size: Size) -> Iterator[Frame]:
    canvas = Canvas(np.zeros((size[1], size[0], 4), np.uint8))
    places = Canvas(np.zeros((size[1], size[0]), np.uint8))
    for control, parts in patches:
        _, width, height, x, y, ticks, rate, disposal, blends = chunks.FRAME_CONTROL.unpack(control)
        if not (0 < width <= size[0] - x and 0 < height <= size[1] - y):
            raise RimlineError("damaged APNG file: a frame lies outside the image")
        area, then = (slice(y, y + height), slice(x, x + width)), Disposal(disposal)
        pixels, indices = scanlines.decode(b"".join(parts), (width, height))
        if indices is not None:
            if blends:
                indices = np.where(pixels[..., 3], indices, places.under(area))
            indices = places.show(indices, area, then)
        if blends:
            pixels = _over(pixels, canvas.under(area))
        yield Frame(canvas.show(pixels, area, then), ticks * 1000 / (rate or 100), indices=indices)


def _over(top: Pixels, bottom: Pixels) -> Pixels:
    return as_pixels(under(as_words(top).ravel(), as_words(bottom).ravel())).reshape(top.shape)
