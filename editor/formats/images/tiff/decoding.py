"""Reading TIFF."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageSequence, _imaging
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from editor.core.errors import RimlineError
from editor.core.limits import check_size
from editor.formats.images.pillow import read_frame
from editor.formats.images.samples import check_extent, depth_notes, strips
from editor.sprite.model import Sprite, Traits

_THUMBNAIL_OR_MASK = 0b101
_WHITE_IS_ZERO = 0
_SIGNED = 2
_RGB_OR_GREY = (1, 2)
_UNNAMED, _STRAIGHT_ALPHA = 0, 2

# libtiff prints its own line for damage that Pillow then raises. Pillow has no switch for that,
# and where libtiff is linked statically, its own is out of reach too.
with suppress(OSError, AttributeError):
    ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)


class _Tiff(TiffImageFile):
    """Photoshop saves an alpha channel as an unnamed extra one, which Pillow would drop."""

    guessed_alpha = False

    def _setup(self) -> None:
        tags = self.tag_v2
        self.guessed_alpha = (
            tags.get(Tag.ExtraSamples) == (_UNNAMED,)
            and tags.get(Tag.PhotometricInterpretation) in _RGB_OR_GREY
        )
        if self.guessed_alpha:
            tags[Tag.ExtraSamples] = (_STRAIGHT_ALPHA,)
        super()._setup()


def measure(file: BinaryIO) -> tuple[int, int, int]:
    """The largest page's size stands for all."""
    sizes = [page.size for page in _pages(file)]
    return max(width for width, _ in sizes), max(height for _, height in sizes), len(sizes)


def decode(data: bytes) -> Sprite:
    check_size(*measure(BytesIO(data)))
    frames, deepest, lossy = [], 8, False
    for page in _pages(BytesIO(data)):
        bits = max(page.tag_v2.get(Tag.BitsPerSample, (1,)))
        deepest = max(deepest, bits)
        page.info["icc_profile"] = page.tag_v2.get(Tag.InterColorProfile)
        frames.append(read_frame(_shallow(page, bits) if page.mode[0] in "IF" else page))
        if page.guessed_alpha and not (alpha := frames[-1].pixels[..., 3]).any():
            alpha[:] = 255  # The channel was only filler.
        lossy |= "jpeg" in page.info.get("compression", "")
    traits = replace(frames[0].traits or Traits(), lossy=lossy)
    if len(frames) == 1:
        frames = [replace(frames[0], traits=None)]
    return Sprite(tuple(frames), traits=traits, notes=depth_notes(deepest))


def _pages(file: BinaryIO) -> Iterator[_Tiff]:
    try:
        image = _Tiff(file)
    except SyntaxError as error:
        if "unknown pixel mode" in str(error):
            raise RimlineError(
                "this TIFF's samples (floating-point colour, deep grey or CMYK with alpha, or "
                "extra channels) are not supported"
            ) from error
        raise
    for number, _ in enumerate(ImageSequence.Iterator(image)):
        if not (number and image.tag_v2.get(Tag.NewSubfileType, 0) & _THUMBNAIL_OR_MASK):
            check_extent(*image.size)
            yield image


def _shallow(page: TiffImageFile, bits: int) -> Image.Image:
    """Deep grey, which Pillow would clip instead of scaling."""
    signed = _SIGNED in page.tag_v2.get(Tag.SampleFormat, ())
    samples = np.asarray(page)
    if page.mode == "I" and not signed:
        samples = samples.view(np.uint32)
    top = 1 if page.mode == "F" else (1 << bits - signed) - 1
    grey = np.empty(samples.shape, np.uint8)
    for rows in strips(*samples.shape):
        grey[rows] = np.rint(np.nan_to_num(samples[rows] / top).clip(0, 1) * 255)
    inverted = page.tag_v2.get(Tag.PhotometricInterpretation) == _WHITE_IS_ZERO
    image = Image.fromarray(~grey if inverted else grey)
    image.info = page.info
    return image
