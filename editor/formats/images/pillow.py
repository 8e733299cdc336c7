"""What the codecs that lean on Pillow share."""

import logging
import warnings
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image, UnidentifiedImageError

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.profiles import cmyk_to_rgb
from editor.formats.images.samples import (
    check_extent,
    look_up,
    opaque_palette,
    strips,
)
from editor.sprite.model import Frame, Traits

# Every codec checks Rimline's own limits from the header, and reports damage itself.
Image.MAX_IMAGE_PIXELS = None
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
logging.getLogger("PIL").addHandler(logging.NullHandler())


def open_image(file: BinaryIO, format: str) -> Image.Image:
    """The image with only its header read."""
    try:
        return Image.open(file, formats=[format])
    except UnidentifiedImageError:
        raise RimlineError(f"damaged or unsupported {format} file (its header)") from None


def read_frame(image: Image.Image) -> Frame:
    """The current picture of an 8-bit image, with its traits."""
    check_extent(*image.size)
    image.load()
    traits = Traits(image.info.get("icc_profile") or None, dpi=dpi_of(image.info.get("dpi")))
    if image.mode == "P" and not image.has_transparency_data:
        palette, indices = opaque_palette(bytes(image.getpalette() or ())), np.asarray(image)
        traits = replace(traits, palette=palette)
        return Frame(look_up(palette, indices), indices=indices, traits=traits)
    return Frame(to_pixels(image), traits=traits)


def to_pixels(image: Image.Image) -> Pixels:
    """Converted a strip at a time, so that no second full copy is made."""
    if image.mode == "CMYK":
        image = cmyk_to_rgb(image)
    elif image.mode == "LAB":
        image = image.convert("RGB")
    width, height = image.size
    pixels = np.empty((height, width, 4), np.uint8)
    for rows in strips(height, width):
        strip = image.crop((0, rows.start, width, min(rows.stop, height)))
        pixels[rows] = np.asarray(strip if strip.mode == "RGBA" else strip.convert("RGBA"))
    return pixels


def from_pixels(pixels: Pixels) -> Image.Image:
    """RGBA or a plane of indices, sharing the array's memory where it can."""
    mode = "RGBA" if pixels.ndim == 3 else "P"
    return Image.frombuffer(mode, (pixels.shape[1], len(pixels)), np.ascontiguousarray(pixels))


def dpi_of(value: object) -> tuple[float, float] | None:
    """A believable resolution; Pillow reports a missing one as 0, 1 or NaN."""
    if isinstance(value, tuple) and all(1 < float(each or 0) < 1e6 for each in value):
        return float(value[0]), float(value[1])
    return None
