"""Windows icons, read only: the largest image in the file."""

import struct
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from PIL.IcoImagePlugin import IcoFile

from editor.formats.images import png
from editor.formats.images.pillow import read_frame
from editor.formats.images.png.chunks import SIGNATURE
from editor.formats.images.samples import check_extent, sprite_of
from editor.sprite.model import Sprite


def measure(file: BinaryIO) -> tuple[int, int, int]:
    return *max(IcoFile(file).sizes()), 1


def decode(data: bytes) -> Sprite:
    icon = IcoFile(BytesIO(data))
    best = max(icon.entry, key=lambda entry: (entry.square, entry.color_depth))
    if data.startswith(SIGNATURE, best.offset):
        sprite = png.decode(data[best.offset :])
    else:
        width, height_with_mask = struct.unpack_from("<4xii", data, best.offset)
        check_extent(width, abs(height_with_mask) // 2)
        sprite = sprite_of(read_frame(icon.frame(icon.entry.index(best))))
    if len(icon.entry) > 1:
        note = f"only the largest of the icon's {len(icon.entry)} images was read"
        return replace(sprite, notes=(*sprite.notes, note))
    return sprite
