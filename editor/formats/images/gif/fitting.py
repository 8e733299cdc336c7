"""What GIF cannot hold, and the nearest thing that it can."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from editor.core.pixels import OPAQUE, VISIBLE, Pixels, Words, as_pixels, as_words
from editor.formats.images.indexed import PALETTE_SIZE, distinct
from editor.formats.images.samples import strips
from editor.formats.images.timing import in_steps
from editor.sprite.model import Frame, Sprite

_HALF_OPAQUE = 0x80000000
_TICK = 10
_SAMPLE_PIXELS = 1 << 18


def delays(frames: Sequence[Frame]) -> list[int]:
    """In hundredths of a second. Players slow anything under 2 down to 10."""
    steps = in_steps(frames, _TICK)
    return [
        min(step if frame.duration % _TICK == 0 else max(step, 2), 0xFFFF)
        for frame, step in zip(frames, steps, strict=True)
    ]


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
    if len(durations) > 1 and durations != [delay * _TICK for delay in delays(sprite.frames)]:
        return "GIF cannot hold durations finer than a hundredth of a second"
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
        for frame, pixels, delay in zip(sprite.frames, hard, delays(sprite.frames), strict=True)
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
    return as_pixels((words | OPAQUE) * (words >= _HALF_OPAQUE))


def _common_palette(images: list[Pixels]) -> Words:
    """One entry short of full, which leaves room for transparency."""
    step = max(1, sum(image.size // 4 for image in images) // _SAMPLE_PIXELS)
    visible = (words[words > 0] for words in map(as_words, images))
    sample = as_pixels(np.concatenate([words[::step].copy() for words in visible]))
    quantized = Image.fromarray(sample[None, :, :3]).quantize(
        PALETTE_SIZE - 1, Image.Quantize.MAXCOVERAGE, kmeans=2
    )
    return distinct(as_words(np.asarray(quantized.convert("RGBA"))))


def _snap(pixels: Pixels, palette: Words) -> None:
    """Give each visible pixel its nearest palette colour. Pillow's mapping drops two bits."""
    words = as_words(pixels)
    colors = distinct(words)
    choices = as_pixels(palette)[:, :3].astype(np.float32)
    nearest = np.empty_like(colors)
    for some in strips(len(colors), len(palette) // 8):
        wanted = as_pixels(colors[some])[:, :3].astype(np.float32)
        nearest[some] = palette[((choices**2).sum(1) - 2 * wanted @ choices.T).argmin(1)]
    nearest[colors == 0] = 0
    for rows in strips(*words.shape):
        words[rows] = nearest[colors.searchsorted(words[rows])]
