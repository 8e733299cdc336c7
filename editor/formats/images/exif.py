"""EXIF orientation, which is applied on reading because exports carry no EXIF of the source's."""

import struct
from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image

from editor.core.pixels import Pixels
from editor.sprite.model import Sprite

# Orientation: whether the axes swap, and then the step along rows and along columns.
_TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}


def read_exif(data: bytes) -> dict[int, object]:
    """The main tags. Damaged EXIF says nothing, and does not spoil the picture."""
    exif = Image.Exif()
    try:
        exif.load(data)
        return dict(exif)
    except (SyntaxError, ValueError, struct.error):
        return {}


def upright(sprite: Sprite, exif: bytes) -> Sprite:
    orientation = read_exif(exif).get(ExifTags.Base.Orientation)
    if not isinstance(orientation, int) or orientation not in _TURNS:
        return sprite
    swap, down, across = _TURNS[orientation]

    def turn(array: Pixels) -> Pixels:
        return np.ascontiguousarray((array.swapaxes(0, 1) if swap else array)[::down, ::across])

    frames = tuple(
        replace(f, pixels=turn(f.pixels), indices=None if f.indices is None else turn(f.indices))
        for f in sprite.frames
    )
    dpi = sprite.traits.dpi
    traits = replace(sprite.traits, dpi=dpi[::-1] if dpi and swap else dpi)
    return replace(sprite, frames=frames, traits=traits)
