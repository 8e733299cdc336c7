"""EXIF and XMP. Orientation is applied; credits and DPI are kept; a camera's record is not."""

import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from numbers import Real

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from editor.core.pixels import Pixels
from editor.formats.images.pillow import dpi_of
from editor.formats.images.samples import aspect_of
from editor.formats.images.table import DATES, THUMBNAIL, XMP
from editor.sprite.model import Sprite, Traits

TEXT_TAGS = {
    "Title": Tag.DocumentName,
    "Author": Tag.Artist,
    "Description": Tag.ImageDescription,
    "Copyright": Tag.Copyright,
    "Software": Tag.Software,
}
_NO_UNIT, INCHES, _CENTIMETRES = 1, 2, 3
_OMITTED = {
    "the camera's details and location": {Tag.Make, Tag.Model, Tag.GPSInfo},
    DATES: {Tag.DateTime, Tag.DateTimeOriginal, Tag.DateTimeDigitized},
    THUMBNAIL: {Tag.JpegIFOffset},
}
_XMP_ORIENTATION = re.compile(r"""(?<=tiff:Orientation)(=["']|>)[2-8]""")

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
    """Damaged EXIF says nothing, and does not spoil the picture."""
    exif = Image.Exif()
    try:
        exif.load(data)
        tags = dict(exif)
    except (SyntaxError, ValueError, struct.error):
        return {}
    with suppress(ValueError, OSError, TypeError, struct.error):
        further = exif.get_ifd(IFD.Exif).keys() | exif.get_ifd(IFD.IFD1).keys()
        tags |= dict.fromkeys(further & set().union(*_OMITTED.values()))
    return tags


def with_exif(sprite: Sprite, tags: Mapping[int, object], xmp: object = None) -> Sprite:
    """The sprite upright, and with the text and DPI that it lacked."""
    traits = sprite.traits
    text = {
        # Pillow takes the bytes for Latin-1, where programs write UTF-8.
        keyword: value.encode("latin-1").decode(errors="replace").strip("\0 ")
        for keyword, tag in TEXT_TAGS.items()
        if isinstance(value := tags.get(tag), str)
    }
    if isinstance(xmp, bytes):
        text[XMP] = xmp.decode(errors="replace").rstrip("\0")
    known = dict(traits.text)
    new = tuple(
        (keyword, value) for keyword, value in text.items() if value and keyword not in known
    )
    traits = replace(traits, text=traits.text + new, dpi=traits.dpi or _dpi(tags))
    across, down = tags.get(Tag.XResolution), tags.get(Tag.YResolution)
    is_shape_only = tags.get(Tag.ResolutionUnit) == _NO_UNIT and not (traits.dpi or traits.aspect)
    if is_shape_only and isinstance(across, Real) and isinstance(down, Real):
        traits = replace(traits, aspect=aspect_of(float(down), float(across)))
    omitted = (what for what, own in _OMITTED.items() if own & tags.keys())
    sprite = replace(sprite, traits=traits, omitted=(*dict.fromkeys((*sprite.omitted, *omitted)),))
    return _upright(sprite, tags.get(Tag.Orientation))


def holds_text(keyword: str, value: str) -> bool:
    return keyword == XMP or keyword in TEXT_TAGS


def text_tags(traits: Traits) -> dict[int, bytes]:
    return {TEXT_TAGS[key]: value.encode() for key, value in traits.text if key in TEXT_TAGS}


def exif_of(traits: Traits) -> bytes:
    """Empty if there is nothing to say."""
    exif = Image.Exif()
    exif.update(text_tags(traits))
    if dpi := traits.dpi:
        exif.update({Tag.XResolution: dpi[0], Tag.YResolution: dpi[1], Tag.ResolutionUnit: INCHES})
    return exif.tobytes().removeprefix(b"Exif\0\0") if exif else b""


def xmp_of(traits: Traits) -> bytes:
    return dict(traits.text).get(XMP, "").encode()


def _dpi(tags: Mapping[int, object]) -> tuple[float, float] | None:
    dpi = dpi_of((tags.get(Tag.XResolution), tags.get(Tag.YResolution)))
    unit = tags.get(Tag.ResolutionUnit, INCHES)
    if dpi and unit == _CENTIMETRES:
        return dpi[0] * 2.54, dpi[1] * 2.54
    return dpi if unit == INCHES else None


def _upright(sprite: Sprite, orientation: object) -> Sprite:
    if not isinstance(orientation, int) or orientation not in _TURNS:
        return sprite
    swap, down, across = _TURNS[orientation]

    def turn(array: Pixels) -> Pixels:
        return np.ascontiguousarray((array.swapaxes(0, 1) if swap else array)[::down, ::across])

    dpi, aspect = sprite.traits.dpi, sprite.traits.aspect
    if swap:
        dpi, aspect = dpi and dpi[::-1], aspect and aspect[::-1]
    text = tuple((key, _XMP_ORIENTATION.sub(r"\g<1>1", value)) for key, value in sprite.traits.text)
    traits = replace(sprite.traits, dpi=dpi, aspect=aspect, text=text)
    return replace(sprite, frames=tuple(f.moved(turn) for f in sprite.frames), traits=traits)
