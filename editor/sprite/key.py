"""The colour key: a background colour that stands for transparency."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.color import to_hex, to_rgba
from editor.core.pixels import RGB, Pixels, as_pixels, as_words
from editor.sprite.model import Frame, LayerSplit, Sprite

_BLOCK = 16
"""Lossy formats spread an edge's noise over blocks of up to this side."""
_FLAT_NOISE, _MOST_NOISE = 16, 56
_CONTRAST_PER_NOISE = 4


def keyed(sprite: Sprite, key: str | None) -> tuple[Sprite, str | None]:
    """The sprite with the key's colour made transparent, and that colour."""
    color = detect_key(sprite) if key == "auto" else key
    if color is None:
        return sprite, None
    rgb = to_rgba(color)[:3]
    word = np.uint32(int.from_bytes(rgb, "little"))
    done: dict[int, Pixels] = {}

    def clear(pixels: Pixels) -> Pixels:
        if id(pixels) not in done:  # Frames that share their pixels go on sharing them.
            words = as_words(pixels)
            art = ~_noisy_background(pixels, rgb) if sprite.traits.lossy else words & RGB != word
            done[id(pixels)] = as_pixels(words * art)
        return done[id(pixels)]

    def clear_frame(frame: Frame) -> Frame:
        split = frame.split
        if split:
            split = LayerSplit(clear(split.under), clear(split.body), clear(split.over))
        return replace(frame, pixels=clear(frame.pixels), split=split)

    return replace(sprite, frames=tuple(map(clear_frame, sprite.frames))), color


def detect_key(sprite: Sprite) -> str | None:
    """The border's commonest colour, unless that is transparent."""
    sides = []
    for image in _images(sprite):
        words = as_words(image)
        sides += [words[0], words[-1], words[1:-1, 0], words[1:-1, -1]]
    border = np.concatenate(sides)
    colors, counts = np.unique(border * (border > RGB), return_counts=True)
    red, green, blue, alpha = int(colors[counts.argmax()]).to_bytes(4, "little")
    return to_hex(red, green, blue) if alpha else None


def is_opaque(sprite: Sprite) -> bool:
    """Whether no pixel is at all transparent."""
    images = [as_words(image) for image in _images(sprite)]
    # The top row nearly always tells, without a pass over the image.
    return all(words[:rows].min() >> 24 == 255 for rows in (1, None) for words in images)


def _noisy_background(pixels: Pixels, rgb: tuple[int, ...]) -> NDArray[np.bool_]:
    """What is all but the key, and the noise that joins it, which is strongest by strong edges."""
    distance = np.zeros(pixels.shape[:2], np.uint8)
    for channel, value in enumerate(rgb):
        table = abs(np.arange(256) - value).astype(np.uint8)
        np.maximum(distance, table[pixels[..., channel]], out=distance)
    contrast = distance
    for _ in range(_BLOCK - 1):
        contrast = _spread(contrast)
    noise = distance <= (contrast // _CONTRAST_PER_NOISE).clip(_FLAT_NOISE, _MOST_NOISE)
    background = distance <= _FLAT_NOISE
    for _ in range(_BLOCK // 2):
        background = _spread(background) & noise
    return background


def _spread(plane: NDArray[Any]) -> NDArray[Any]:
    """The largest value in each 3×3 square."""
    for _ in range(2):
        wider = plane.copy(order="K")
        np.maximum(wider[1:], plane[:-1], out=wider[1:])
        np.maximum(wider[:-1], plane[1:], out=wider[:-1])
        plane = wider.T
    return plane


def _images(sprite: Sprite) -> list[Pixels]:
    """What the file holds: un-trimming gives an atlas's frames borders that it never had."""
    return [each.pixels for each in (sprite.atlas.pages if sprite.atlas else sprite.frames)]
