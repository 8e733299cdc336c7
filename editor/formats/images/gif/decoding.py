"""Reading GIF as browsers play it: a disposed area becomes transparent."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import check_size
from editor.core.pixels import Pixels, as_words
from editor.formats.images.animation import USUAL_DURATION, Disposal, Screen
from editor.formats.images.pillow_internals import decode_into
from editor.formats.images.samples import (
    aspect_of,
    check_extent,
    cut_short,
    look_up,
    opaque_palette,
)
from editor.formats.images.table import XMP
from editor.sprite.model import Frame, Rect, Size, Sprite, Traits

SCREEN = struct.Struct("<6sHHBBB")
"""signature, width, height, flags, background index, pixel aspect."""
DESCRIPTOR = struct.Struct("<cHHHHB")
"""introducer, x, y, width, height, flags."""
CONTROL = struct.Struct("<3sBHBx")
"""introducer, flags, hundredths of a second, transparent index."""
CONTROL_START = b"!\xf9\4"
LOOP_START = b"!\xff\x0bNETSCAPE2.0\3\1"
COMMENT_START = b"!\xfe"
XMP_START = b"!\xff\x0bXMP DataXMP"
XMP_END = bytes([1, *range(255, -1, -1), 0])
"""XMP is stored as plain text. This ramp leads a reader of sub-blocks to its end."""
SHORTEST_DELAY = 2
"""In hundredths of a second. Browsers take anything less for no time given."""
HAS_PALETTE = 0x80
ASPECT_BIAS, ASPECT_UNIT = 15, 64
_OTHER_LOOP_START = b"!\xff\x0bANIMEXTS1.0\3\1"
_INTERLACED = 0x40
_DISPOSALS = {2: Disposal.CLEAR, 3: Disposal.RESTORE, 4: Disposal.RESTORE}


@dataclass(frozen=True, eq=False)
class _Subimage:
    rect: Rect
    palette: Pixels | None
    """Its own, if it has one."""
    transparent: int | None
    disposal: int
    duration: int
    interlaced: bool
    stream: memoryview


@dataclass(frozen=True, eq=False)
class _Blocks:
    size: Size
    palette: Pixels | None
    plays: int
    patches: tuple[_Subimage, ...]
    text: tuple[tuple[str, str], ...]
    has_trailer: bool
    aspect: Size | None


def measure(file: BinaryIO) -> tuple[int, int, int]:
    blocks = _read_blocks(file.read())
    return *blocks.size, len(blocks.patches)


def decode(data: bytes) -> Sprite:
    blocks = _read_blocks(data)
    check_extent(*blocks.size, len(blocks.patches))
    for patch in blocks.patches:
        check_size(*patch.rect[2:], len(blocks.patches))
    first = blocks.patches[0]
    palette = _palette(first, blocks).copy()
    if first.transparent is not None:
        palette = np.resize(palette, (max(len(palette), first.transparent + 1), 4))
        palette[first.transparent, 3] = 0
    traits = Traits(palette=palette, aspect=blocks.aspect, text=blocks.text)
    notes = () if blocks.has_trailer else ("it has no end mark: check that no frame is missing",)
    return Sprite(tuple(_play(blocks)), plays=blocks.plays, traits=traits, notes=notes)


def _read_blocks(data: bytes) -> _Blocks:
    try:
        return _read(data)
    except (IndexError, struct.error):
        raise cut_short() from None


def _read(data: bytes) -> _Blocks:
    _, width, height, flags, _, ratio = SCREEN.unpack_from(data)
    palette, at = _color_table(data, SCREEN.size, flags)
    plays, patches, text, control, frame_end = 1, [], [], (0, 0, 0), 0
    # Some programs stop after the last frame, without the trailer.
    while not at == frame_end == len(data) and (introducer := data[at]) != ord(";"):
        if introducer == ord(","):
            patch, at = _patch(data, at, *control)
            patches.append(patch)
            control, frame_end = (0, 0, 0), at
        elif introducer == ord("!"):
            end = _past_sub_blocks(data, at + 2)
            if data.startswith(CONTROL_START, at):
                control = CONTROL.unpack_from(data, at)[1:]
            elif data.startswith((LOOP_START, _OTHER_LOOP_START), at):
                (repeats,) = struct.unpack_from("<H", data, at + len(LOOP_START))
                plays = repeats and repeats + 1
            elif data.startswith(COMMENT_START, at):
                text.append(("Comment", _joined(data, at + 2)))
            elif data.startswith(XMP_START, at) and data.endswith(XMP_END, at, end):
                text.append((XMP, data[at + len(XMP_START) : end - len(XMP_END)]))
            at = end
        elif introducer == 0:
            at += 1
        else:
            raise RimlineError("damaged GIF file: it has a block of no known kind")
    if patches:  # Browsers let the first frame enlarge a screen that is too small.
        x, y, across, down = patches[0].rect
        width, height = max(width, x + across), max(height, y + down)
    decoded = tuple((keyword, value.decode(errors="replace")) for keyword, value in text)
    aspect = aspect_of(ratio and ratio + ASPECT_BIAS, ASPECT_UNIT)
    return _Blocks((width, height), palette, plays, tuple(patches), decoded, at < len(data), aspect)


def _patch(
    data: bytes, at: int, control: int, delay: int, transparent: int
) -> tuple[_Subimage, int]:
    _, x, y, width, height, flags = DESCRIPTOR.unpack_from(data, at)
    palette, start = _color_table(data, at + DESCRIPTOR.size, flags)
    end = _past_sub_blocks(data, start + 1)
    patch = _Subimage(
        rect=(x, y, width, height),
        palette=palette,
        transparent=transparent if control & 1 else None,
        disposal=control >> 2 & 7,
        duration=delay * 10 if delay >= SHORTEST_DELAY else USUAL_DURATION,
        interlaced=bool(flags & _INTERLACED),
        stream=memoryview(data)[start:end],
    )
    return patch, end


def _color_table(data: bytes, at: int, flags: int) -> tuple[Pixels | None, int]:
    if not flags & HAS_PALETTE:
        return None, at
    end = at + (6 << (flags & 7))
    return opaque_palette(data[at:end]), end


def _joined(data: bytes, at: int) -> bytes:
    parts = []
    while length := data[at]:
        parts.append(data[at + 1 : (at := at + 1 + length)])
    return b"".join(parts)


def _past_sub_blocks(data: bytes, at: int) -> int:
    while length := data[at]:
        at += length + 1
    return at + 1


def _palette(patch: _Subimage, blocks: _Blocks) -> Pixels:
    palette = blocks.palette if patch.palette is None else patch.palette
    if palette is None:
        raise RimlineError("damaged GIF file: it has no palette")
    return palette


def _play(blocks: _Blocks) -> Iterator[Frame]:
    width, height = blocks.size
    screen = Screen(np.zeros((height, width, 4), np.uint8))
    places = Screen(np.full((height, width), blocks.patches[0].transparent or 0, np.uint8))
    for patch in blocks.patches:
        x, y, across, down = patch.rect
        area = (slice(y, y + down), slice(x, x + across))
        indices = _unpack(patch)[: max(0, height - y), : max(0, width - x)]
        pixels = look_up(_palette(patch, blocks), indices)
        if patch.transparent is not None:
            clear = indices == patch.transparent
            np.copyto(as_words(pixels), as_words(screen.under(area)), where=clear)
            np.copyto(indices, places.under(area), where=clear)
        then = _DISPOSALS.get(patch.disposal, Disposal.KEEP)
        yield Frame(
            screen.show(pixels, area, then),
            patch.duration,
            indices=places.show(indices, area, then),
        )


def _unpack(patch: _Subimage) -> Pixels:
    indices = np.zeros((patch.rect[3], patch.rect[2]), np.uint8)
    if indices.size:
        code_size, codes = patch.stream[0], bytes(patch.stream[1:])
        decode_into(indices, "P", codes, "gif", code_size, patch.interlaced, -1)
    return indices
