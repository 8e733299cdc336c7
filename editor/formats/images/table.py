"""The image formats, and what each can hold."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple


class Format(NamedTuple):
    name: str
    """The extension, in lower case and without the dot."""
    label: str
    codec: str
    """The module of this package that reads it, and writes it if it is writable."""
    writable: bool = False
    animates: bool = False
    pages: bool = False
    """Holds several images, but no timing."""
    layered: bool = False
    holds: frozenset[str] = frozenset()
    """Which of `PROFILE` and the like an export keeps."""
    lossy: bool = False
    narrow: bool = False
    """Cannot hold every result: its codec has `obstacle` and `reduce`."""


PROFILE, GAMMA, DPI, DEPTH = "the colour profile", "the gamma", "the DPI", "16 bits a channel"
PRIMARIES, VIDEO_COLORS, OFFSETS = "the primaries", "the cICP colour space", "the grAb offsets"
ASPECT = "the pixels' aspect ratio"
DATES, THUMBNAIL, THE_XMP = "the dates", "the thumbnail", "the XMP"
XMP = "XML:com.adobe.xmp"
"""The keyword that PNG, and so `Traits.text`, keeps XMP under."""

_TAGGED = frozenset({PROFILE, DPI})
_ALL = _TAGGED | {GAMMA, DEPTH, PRIMARIES, VIDEO_COLORS, OFFSETS, ASPECT}

FORMATS: Mapping[str, Format] = {
    each.name: each
    for each in (
        Format("png", "PNG", "png", writable=True, animates=True, holds=_ALL),
        Format("apng", "APNG", "png", writable=True, animates=True, holds=_ALL),
        Format(
            "gif",
            "GIF",
            "gif",
            writable=True,
            animates=True,
            holds=frozenset({ASPECT}),
            narrow=True,
        ),
        Format("webp", "WebP", "webp", writable=True, animates=True, holds=_TAGGED, narrow=True),
        Format("tga", "TGA", "tga", writable=True, holds=frozenset({GAMMA, ASPECT})),
        Format("tiff", "TIFF", "tiff", writable=True, pages=True, holds=_TAGGED | {DEPTH}),
        Format("tif", "TIFF", "tiff", writable=True, pages=True, holds=_TAGGED | {DEPTH}),
        Format("qoi", "QOI", "qoi", writable=True),
        Format(
            "avif",
            "AVIF",
            "avif",
            writable=True,
            animates=True,
            holds=_TAGGED | {VIDEO_COLORS},
            lossy=True,
        ),
        Format("jpg", "JPEG", "jpeg"),
        Format("jpeg", "JPEG", "jpeg"),
        Format("jfif", "JPEG", "jpeg"),
        Format("bmp", "BMP", "bmp"),
        Format("ico", "ICO", "ico"),
        Format("dds", "DDS", "dds"),
        Format("svg", "SVG", "svg"),
        Format("psd", "Photoshop", "psd", layered=True, holds=_TAGGED | {ASPECT}),
        Format("psb", "Photoshop", "psd", layered=True),
        Format("ora", "OpenRaster", "zipped"),
        Format("kra", "Krita", "zipped"),
        Format(
            "aseprite",
            "Aseprite",
            "aseprite",
            animates=True,
            layered=True,
            holds=frozenset({PROFILE, ASPECT}),
        ),
        Format("ase", "Aseprite", "aseprite", animates=True, layered=True),
    )
}


def extension(path: Path | str) -> str:
    start, _, ending = str(path).rpartition(".")
    is_named = start and start[-1] not in "/\\" and "/" not in ending and os.sep not in ending
    return ending.lower() if is_named else ""


def is_image(path: Path | str) -> bool:
    """Whether the extension is one that Rimline reads."""
    return extension(path) in FORMATS
