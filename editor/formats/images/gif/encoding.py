"""Writing GIF: every frame whole, in its exact colours, or else the nearest that GIF holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from editor.core.pixels import OPAQUE, VISIBLE, Pixels, Words, as_pixels, as_words
from editor.formats.images.animation import in_steps
from editor.formats.images.gif.decoding import (
    ASPECT_BIAS,
    ASPECT_UNIT,
    COMMENT_START,
    CONTROL,
    CONTROL_START,
    DESCRIPTOR,
    HAS_PALETTE,
    LOOP_START,
    SCREEN,
    SHORTEST_DELAY,
    XMP_END,
    XMP_START,
)
from editor.formats.images.indexed import PALETTE_SIZE, Indexed, distinct, index_frames
from editor.formats.images.pillow import from_pixels
from editor.formats.images.samples import strips
from editor.formats.images.table import XMP
from editor.sprite.model import Frame, Sprite

_EIGHT_BIT_COLOR = 0x70
_CLEAR_AFTER = 2 << 2
_CODE_SIZE = 8
_HALF_OPAQUE = 0x80000000
_TICK = 10
_SAMPLE_PIXELS = 1 << 18


def encode(sprite: Sprite) -> bytes:
    """The sprite must have no `obstacle`."""
    return b"".join(_blocks(sprite))


def _blocks(sprite: Sprite) -> Iterator[bytes]:
    frames, size = sprite.frames, sprite.frames[0].size
    shared = _index(frames, sprite.traits.palette)
    flags, table = _color_table(shared.palette) if shared else (0, b"")
    background = (_transparent(shared.palette) if shared else None) or 0
    aspect = sprite.traits.aspect
    ratio = (
        min(max(round(aspect[0] / aspect[1] * ASPECT_UNIT) - ASPECT_BIAS, 1), 255) if aspect else 0
    )
    yield SCREEN.pack(b"GIF89a", *size, flags | _EIGHT_BIT_COLOR, background, ratio) + table
    if sprite.plays != 1 and len(frames) > 1:
        repeats = min(sprite.plays and sprite.plays - 1, 0xFFFF)
        yield LOOP_START + repeats.to_bytes(2, "little") + b"\0"
    yield from (
        _text(key, value.encode()) for key, value in sprite.traits.text if holds_text(key, value)
    )
    for at, (frame, delay) in enumerate(zip(frames, _delays(frames), strict=True)):
        indexed = shared or _index([frame], None)
        assert indexed
        clear = _transparent(indexed.palette)
        control = _CLEAR_AFTER | (clear is not None)
        yield CONTROL.pack(CONTROL_START, control, delay, clear or 0)
        flags, table = (0, b"") if shared else _color_table(indexed.palette)
        yield DESCRIPTOR.pack(b",", 0, 0, *size, flags) + table + bytes([_CODE_SIZE])
        yield from_pixels(indexed.frames[at if shared else 0]).tobytes("gif", "P", _CODE_SIZE, 0)
        yield b"\0"
    yield b";"


def _index(frames: Sequence[Frame], palette: Pixels | None) -> Indexed | None:
    """On the source's palette if GIF can hold it and there is room, else on a new one."""
    # Without a transparent entry, some decoders clear a frame to an opaque colour.
    starts = [np.zeros((1, 4), np.uint8), np.zeros((0, 4), np.uint8)]
    if palette is not None and palette[palette[:, 3] < 255, 3].tolist() in ([], [0]):
        starts.insert(0, palette)
    return next(filter(None, (index_frames(frames, start, exact=False) for start in starts)), None)


def _transparent(palette: Pixels) -> int | None:
    clear = np.flatnonzero(palette[:, 3] == 0)
    return int(clear[0]) if len(clear) else None


def _color_table(palette: Pixels) -> tuple[int, bytes]:
    bits = max(1, (len(palette) - 1).bit_length())
    return HAS_PALETTE | bits - 1, palette[:, :3].tobytes().ljust(3 << bits, b"\0")


def _delays(frames: Sequence[Frame]) -> list[int]:
    return [min(max(step, SHORTEST_DELAY), 0xFFFF) for step in in_steps(frames, _TICK)]


def holds_text(keyword: str, value: str) -> bool:
    return keyword == "Comment" or (keyword == XMP and "\0" not in value)


def _text(keyword: str, value: bytes) -> bytes:
    if keyword == XMP:
        return XMP_START + value + XMP_END
    parts = [value[at : at + 255] for at in range(0, len(value), 255)]
    return COMMENT_START + b"".join(bytes([len(part)]) + part for part in [*parts, b""])


def obstacle(sprite: Sprite) -> str | None:
    for frame in sprite.frames:
        colors = _colors(frame.pixels)
        if ((colors > 0) & (colors < OPAQUE)).any():
            return "GIF cannot hold partial transparency"
        if len(colors) > PALETTE_SIZE:
            return f"GIF cannot hold more than {PALETTE_SIZE} colours in a frame"
    if sprite.traits.bled:
        return "GIF cannot hold the colours that bleed puts under transparency"
    durations = [frame.duration for frame in sprite.frames]
    if len(durations) > 1 and durations != [delay * _TICK for delay in _delays(sprite.frames)]:
        return "GIF cannot hold durations finer than a hundredth of a second, or under two"
    return None


def reduce(sprite: Sprite) -> Sprite:
    """Alpha is cut at half. Frames with too many colours share one palette, so none flickers."""
    hard = [_hard_edged(frame.pixels) for frame in sprite.frames]
    if any(len(_colors(pixels)) > PALETTE_SIZE for pixels in hard):
        palette = _common_palette(hard)
        for pixels in hard:
            _snap(pixels, palette)
    frames = tuple(
        replace(frame, pixels=pixels, duration=delay * _TICK)
        for frame, pixels, delay in zip(sprite.frames, hard, _delays(sprite.frames), strict=True)
    )
    return replace(sprite, frames=frames, traits=replace(sprite.traits, bled=False))


def _colors(pixels: Pixels) -> Words:
    """The colours in use, with all clear ones as 0. Stops once they are too many."""
    words, colors = as_words(pixels), np.empty(0, np.uint32)
    for rows in strips(*words.shape):
        found = distinct(words[rows])
        found[found < VISIBLE] = 0
        colors = distinct(np.concatenate((colors, found)))
        if len(colors) > PALETTE_SIZE:
            break
    return colors


def _hard_edged(pixels: Pixels) -> Pixels:
    words = as_words(pixels)
    hard = np.empty(words.shape, np.uint32)
    for rows in strips(*words.shape):
        np.multiply(words[rows] | OPAQUE, words[rows] >= _HALF_OPAQUE, out=hard[rows])
    return as_pixels(hard)


def _common_palette(images: list[Pixels]) -> Words:
    """One entry short of full, which leaves room for transparency."""
    step = max(1, sum(image.size // 4 for image in images) // _SAMPLE_PIXELS)
    sample = as_pixels(np.concatenate([part for each in images for part in _sampled(each, step)]))
    quantized = Image.fromarray(sample[None, :, :3]).quantize(
        PALETTE_SIZE - 1, Image.Quantize.MAXCOVERAGE, kmeans=2
    )
    return distinct(as_words(np.asarray(quantized.convert("RGBA"))))


def _sampled(pixels: Pixels, step: int) -> Iterator[Words]:
    """Every `step`th visible pixel."""
    words, first = as_words(pixels), 0
    for rows in strips(*words.shape):
        visible = words[rows][words[rows] > 0]
        yield visible[first::step].copy()
        first = (first - len(visible)) % step


def _snap(pixels: Pixels, palette: Words) -> None:
    """Give each visible pixel its nearest palette colour. Pillow's mapping drops two bits."""
    words = as_words(pixels)
    colors = distinct(np.concatenate([distinct(words[rows]) for rows in strips(*words.shape)]))
    choices = as_pixels(palette)[:, :3].astype(np.float32)
    nearest = np.empty_like(colors)
    for some in strips(len(colors), len(palette) // 8):
        wanted = as_pixels(colors[some])[:, :3].astype(np.float32)
        nearest[some] = palette[((choices**2).sum(1) - 2 * wanted @ choices.T).argmin(1)]
    nearest[colors == 0] = 0
    for rows in strips(*words.shape):
        words[rows] = nearest[colors.searchsorted(words[rows])]
