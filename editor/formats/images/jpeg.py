"""JPEG, read only."""

from contextlib import closing
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

from editor.formats.images.exif import read_exif, with_exif
from editor.formats.images.pillow import open_image, read_frame
from editor.formats.images.samples import aspect_of, sprite_of
from editor.formats.images.table import THE_XMP
from editor.sprite.model import Sprite


def measure(file: BinaryIO) -> tuple[int, int, int]:
    return *open_image(file, "JPEG").size, 1


def decode(data: bytes) -> Sprite:
    with closing(open_image(BytesIO(data), "JPEG")) as image:
        sprite, info = sprite_of(read_frame(image)), image.info
    comment = info.get("comment", b"").decode(errors="replace").strip("\0\n ")
    across, down = info.get("jfif_density", (0, 0))
    traits = replace(
        sprite.traits,
        aspect=None if info.get("jfif_unit") else aspect_of(down, across),
        text=(("Comment", comment),) if comment else (),
        lossy=True,
    )
    # A photo's XMP repeats the camera's record, with its location.
    sprite = replace(sprite, traits=traits, omitted=(THE_XMP,) * ("xmp" in info))
    return with_exif(sprite, read_exif(info.get("exif", b"")))
