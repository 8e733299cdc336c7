"""Choosing the files that a sprite is written as, and filling them."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from editor.core.limits import check_size
from editor.core.pixels import Pixels
from editor.formats.encoded import Encoded
from editor.formats.images.reading import codec
from editor.formats.images.sequences import counted_stems, numbered_stems
from editor.formats.images.table import FORMATS, SHEET, Format
from editor.sprite.model import Frame, Sprite

FALLBACK = FORMATS["png"]
"""Holds any result."""


class Layout(Enum):
    ONE_FILE = auto()
    NUMBERED = auto()
    SHEET = auto()


def choose(source: str, wanted: str | None, several: bool, numbered: bool) -> tuple[Format, Layout]:
    """The format and layout for a sprite that was read from the format `source`."""
    if wanted == SHEET:
        return FALLBACK, Layout.SHEET
    origin = FORMATS.get(source, FALLBACK)
    format = FORMATS[wanted] if wanted else origin
    if not format.writable:
        format = FALLBACK
    if not several:
        return format, Layout.ONE_FILE
    if numbered:
        joined = wanted is not None and format.animates and format is not FALLBACK
        return format, Layout.ONE_FILE if joined else Layout.NUMBERED
    if format is FALLBACK and origin.codec == "aseprite":
        return format, Layout.SHEET
    if format is FALLBACK and origin.pages:
        return format, Layout.NUMBERED
    return format, Layout.ONE_FILE if format.animates or format.pages else Layout.NUMBERED


def encode_images(
    sprite: Sprite, stem: str, format: Format, layout: Layout, *, insist: bool
) -> Encoded:
    """If `format` cannot hold the sprite, it is reduced when the user insists, else left."""
    parts = _parts(sprite, format, layout)
    notes = []
    if obstacle := _obstacle(parts, format):
        if insist:
            parts = [codec(format.codec).reduce(part) for part in parts]
            notes.append(f"{obstacle}, so the result was reduced to fit")
        else:
            format = FALLBACK
            label = "APNG" if len(parts[0].frames) > 1 else "PNG"
            notes.append(f"{obstacle}, so the result was written as {label}")
    notes += _left_out(sprite, format)
    if layout is Layout.ONE_FILE:
        stems = [stem]
    elif sprite.numbered:
        stems = numbered_stems(stem, [frame.name for frame in sprite.frames])
    else:
        stems = counted_stems(stem, len(parts))
    encode = codec(format.codec).encode
    files = [(f"{s}.{format.name}", encode(part)) for s, part in zip(stems, parts, strict=True)]
    return Encoded(tuple(files), tuple(notes))


def holds(sprite: Sprite, format: Format, layout: Layout) -> bool:
    return not _obstacle(_parts(sprite, format, layout), format)


def reduce_images(sprite: Sprite, format: Format, layout: Layout) -> Sprite:
    """What `encode_images` writes when the user insists."""
    if holds(sprite, format, layout):
        return sprite
    parts = [codec(format.codec).reduce(part) for part in _parts(sprite, format, layout)]
    return replace(sprite, frames=tuple(frame for part in parts for frame in part.frames))


def _left_out(sprite: Sprite, format: Format) -> Iterator[str]:
    if sprite.traits.icc_profile and not format.profile:
        yield f"the colour profile was left out of the {format.label} file"
    timed = FORMATS.get(sprite.format, FALLBACK).animates and not sprite.numbered
    if timed and len(sprite.frames) > 1 and not format.animates:
        yield f"{format.label} keeps every frame, but not their durations"
    if sprite.slices or (sprite.tags and len(sprite.frames) > 1):
        yield f"tags and slices were left out: the format {SHEET!r} keeps them"


def _obstacle(parts: list[Sprite], format: Format) -> str | None:
    if not format.narrow:
        return None
    return next(filter(None, map(codec(format.codec).obstacle, parts)), None)


def _parts(sprite: Sprite, format: Format, layout: Layout) -> list[Sprite]:
    """One sprite for each file."""
    if layout is Layout.NUMBERED:
        return [Sprite((f,), plays=1, traits=f.traits or sprite.traits) for f in sprite.frames]
    if format.animates and len({frame.size for frame in sprite.frames}) > 1:
        return [replace(sprite, frames=_on_one_canvas(sprite.frames))]
    return [sprite]


def _on_one_canvas(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """An animation has one size, in which smaller frames are centred."""
    width, height = map(max, zip(*(frame.size for frame in frames), strict=True))
    check_size(width, height, len(frames))

    def centred(array: Pixels) -> Pixels:
        canvas = np.zeros((height, width, *array.shape[2:]), np.uint8)
        y, x = (height - array.shape[0]) // 2, (width - array.shape[1]) // 2
        canvas[y : y + array.shape[0], x : x + array.shape[1]] = array
        return canvas

    return tuple(
        Frame(
            centred(f.pixels), f.duration, f.name, None if f.indices is None else centred(f.indices)
        )
        for f in frames
    )
