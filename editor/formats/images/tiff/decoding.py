"""Reading TIFF."""

import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from io import BytesIO
from typing import BinaryIO

import numpy as np
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory
from PIL.TiffImagePlugin import TiffImageFile

from editor.core.errors import RimlineError
from editor.formats.images.exif import with_exif
from editor.formats.images.pillow import read_frame
from editor.formats.images.pillow_internals import silence_libtiff
from editor.formats.images.samples import (
    check_extent,
    cut_short,
    deep_frame,
    depth_notes,
    sprite_of,
)
from editor.formats.images.tiff.deep import is_deep, read_deep
from editor.sprite.model import Frame, Sprite, Traits

_THUMBNAIL_OR_MASK = 0b101
_JPEG = (6, 7)
_ASSOCIATED_ALPHA = 1
_RGB_OR_GREY = (1, 2)
_UNNAMED, _STRAIGHT_ALPHA = 0, 2

silence_libtiff()


def measure(file: BinaryIO) -> tuple[int, int, int]:
    """The largest page's size stands for all."""
    sizes = [
        (tags[Tag.ImageWidth], tags[Tag.ImageLength]) for _, tags in _pages(_directories(file))
    ]
    return max(width for width, _ in sizes), max(height for _, height in sizes), len(sizes)


def decode(data: bytes) -> Sprite:
    check_extent(*measure(BytesIO(data)))
    directories = [*_directories(BytesIO(data))]
    pages = dict(_pages(directories))

    @cache
    def by_pillow() -> TiffImageFile:
        unnamed = [tags for tags in pages.values() if _has_unnamed_alpha(tags)]
        return TiffImageFile(BytesIO(_with_alpha_named(data, unnamed) if unnamed else data))

    stills = [_page(data, number, tags, by_pillow) for number, tags in pages.items()]
    if len(pages) < len(directories):
        stills[0] = replace(stills[0], omitted=(*stills[0].omitted, "its thumbnails and masks"))
    if len(stills) == 1:
        return stills[0]
    return Sprite(
        tuple(replace(still.frames[0], traits=still.traits) for still in stills),
        traits=replace(stills[0].traits, lossy=any(still.traits.lossy for still in stills)),
        notes=tuple(dict.fromkeys(note for still in stills for note in still.notes)),
        omitted=tuple(dict.fromkeys(what for still in stills for what in still.omitted)),
    )


def _page(
    data: bytes, number: int, tags: Directory, by_pillow: Callable[[], TiffImageFile]
) -> Sprite:
    facts, xmp = dict(tags), tags.get(Tag.XMLPacket)
    if is_deep(tags):
        frame = deep_frame(read_deep(data, tags))
    else:
        try:
            (page := by_pillow()).seek(number)
        except SyntaxError as error:
            raise RimlineError("this TIFF's kind of samples is not supported") from error
        page.info["icc_profile"] = tags.get(Tag.InterColorProfile)
        frame = _twelve_bit_grey(page) if page.mode == "I;16" else read_frame(page)
        # Pillow has applied the orientation, and taken it out of the XMP.
        facts[Tag.Orientation], xmp = 1, page.info.get("xmp")
        if _has_unnamed_alpha(tags) and not (alpha := frame.pixels[..., 3]).any():
            alpha[:] = 255  # The channel was only filler.
    traits = Traits(
        tags.get(Tag.InterColorProfile),
        palette=frame.traits.palette if frame.traits else None,
        lossy=tags.get(Tag.Compression) in _JPEG,
        unmultiplied=tags.get(Tag.ExtraSamples, ())[:1] == (_ASSOCIATED_ALPHA,),
    )
    notes = depth_notes(max(tags.get(Tag.BitsPerSample, (1,))), 8 if frame.deep is None else 16)
    still = sprite_of(replace(frame, traits=traits), notes)
    if len(tags.get(Tag.ExtraSamples, ())) > 1:
        still = replace(still, omitted=("the extra channels",))
    return with_exif(still, facts, xmp[0] if isinstance(xmp, tuple) else xmp)


def _pages(directories: Iterable[Directory]) -> Iterator[tuple[int, Directory]]:
    """Each page's number and tags, without thumbnails and masks."""
    for number, tags in enumerate(directories):
        if not (number and tags.get(Tag.NewSubfileType, 0) & _THUMBNAIL_OR_MASK):
            yield number, tags


def _directories(file: BinaryIO) -> Iterator[Directory]:
    head = file.read(16)
    order, seen = head[:2], set[int]()
    head = b"II+\0" + head[4:] if b"+" in head[2:4] else head[:8]  # Pillow knows one BigTIFF mark.
    at = Directory(head, order).next
    while at and at not in seen:
        file.seek(at)
        tags = Directory(head, order)
        tags.next = -1  # Pillow takes a directory that is cut short, but then leaves this alone.
        tags.load(file)
        if tags.next < 0:
            raise cut_short()
        yield tags
        seen.add(at)
        at = tags.next


def _has_unnamed_alpha(tags: Directory) -> bool:
    """Photoshop saves an alpha channel as an unnamed extra one, which Pillow would drop."""
    model = tags.get(Tag.PhotometricInterpretation)
    return tags.get(Tag.ExtraSamples) == (_UNNAMED,) and model in _RGB_OR_GREY


def _with_alpha_named(data: bytes, pages: list[Directory]) -> bytearray:
    """The file, with one entry of each page's directory changed."""
    layout = ("<" if data.startswith(b"II") else ">") + ("HHQH" if b"+" in data[2:4] else "HHIH")
    old, new = (struct.pack(layout, Tag.ExtraSamples, 3, 1, k) for k in (_UNNAMED, _STRAIGHT_ALPHA))
    named = bytearray(data)
    for tags in pages:
        at = data.index(old, tags.offset)
        named[at : at + len(old)] = new
    return named


def _twelve_bit_grey(page: TiffImageFile) -> Frame:
    grey = (np.asarray(page, np.uint32) * 0xFFFF + 0x7FF) // 0xFFF
    return deep_frame(np.dstack((grey, grey, grey, np.full_like(grey, 0xFFFF))).astype(np.uint16))
