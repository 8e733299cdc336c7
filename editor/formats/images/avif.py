"""AVIF, still or animated. Alpha is written exactly, and colours as nearly as YUV allows."""

import re
import struct
from io import BytesIO
from typing import BinaryIO

from editor.formats.images.animation import USUAL_DURATION, in_steps
from editor.formats.images.exif import exif_of, read_exif, with_exif, xmp_of
from editor.formats.images.exif import holds_text as holds_text
from editor.formats.images.pillow import from_pixels, open_image, to_pixels
from editor.formats.images.samples import check_extent, depth_notes
from editor.sprite.model import Frame, Sprite, Traits

# Pillow passes on neither depth, colour space nor loop count, so their boxes are looked up here.
_DEPTH = re.compile(rb"pixi\0{4}.(.)", re.DOTALL)
_COLOR_SPACE = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
_TOTAL_TIME = re.compile(rb"(mvhd\x01.{23}|tkhd\x01.{27})(.{8})", re.DOTALL)
_ONE_PLAY = re.compile(rb"elst\x01\0\0(.)\0\0\0\x01(.{8})", re.DOTALL)
_ENDLESS = b"\xff" * 8
_SRGB_PRIMARIES, _SRGB_CURVES = (1, 2), (1, 2, 6, 13)
"""With "unspecified" and the video curves, which browsers show as sRGB."""


def measure(file: BinaryIO) -> tuple[int, int, int]:
    image = open_image(file, "AVIF")
    return *image.size, getattr(image, "n_frames", 1)


def decode(data: bytes) -> Sprite:
    width, height, count = measure(BytesIO(data))
    check_extent(width, height, count)
    image, boxes = open_image(BytesIO(data), "AVIF"), data.partition(b"mdat")[0]
    frames = []
    for number in range(count):
        image.seek(number)
        pixels = to_pixels(image)
        frames.append(Frame(pixels, (count > 1 and image.info["duration"]) or USUAL_DURATION))
    profile, depth = image.info.get("icc_profile"), _DEPTH.search(boxes)
    traits = Traits(profile, png_chunks=() if profile else _color_chunks(boxes), lossy=True)
    notes = depth_notes(ord(depth[1])) if depth else ()
    sprite = Sprite(tuple(frames), plays=_plays(boxes), traits=traits, notes=notes)
    return with_exif(sprite, read_exif(image.info.get("exif", b"")), image.info.get("xmp"))


def encode(sprite: Sprite) -> bytes:
    first, *rest = (from_pixels(frame.pixels) for frame in sprite.frames)
    traits, output = sprite.traits, BytesIO()
    durations = [max(step, 1) for step in in_steps(sprite.frames, 1)]
    first.save(
        output,
        "AVIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        quality=100,
        speed=7,  # Nearly twice as fast as the default, in a few percent more bytes.
        subsampling="4:4:4",
        icc_profile=traits.icc_profile,
        exif=exif_of(traits),
        xmp=xmp_of(traits),
    )
    boxes, mark, pictures = output.getvalue().partition(b"mdat")
    if len(space := dict(traits.png_chunks).get(b"cICP", b"")) == 4:
        boxes = _COLOR_SPACE.sub(lambda _: b"colrnclx" + struct.pack(">HH", *space[:2]), boxes)
    if sprite.plays:
        total = (sprite.plays * sum(durations)).to_bytes(8)
        boxes = _TOTAL_TIME.sub(lambda box: box[1] + total, boxes)
    return boxes + mark + pictures


def _color_chunks(boxes: bytes) -> tuple[tuple[bytes, bytes], ...]:
    """A colour space other than sRGB, as PNG names it."""
    space = _COLOR_SPACE.search(boxes)
    if not space or (ord(space[1]) in _SRGB_PRIMARIES and ord(space[2]) in _SRGB_CURVES):
        return ()
    return ((b"cICP", space[1] + space[2] + b"\0\1"),)


def _plays(boxes: bytes) -> int:
    edit, total = _ONE_PLAY.search(boxes), _TOTAL_TIME.search(boxes)
    if not edit or not total:
        return 0
    if not ord(edit[1]) & 1:
        return 1
    return (
        0
        if total[2] == _ENDLESS
        else -(-int.from_bytes(total[2]) // max(int.from_bytes(edit[2]), 1)) % (1 << 31)
    )
