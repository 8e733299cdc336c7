"""A GIF's blocks, with the pixels left compressed."""

import struct
from dataclasses import dataclass

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.samples import cut_short, opaque_palette
from editor.sprite.model import Rect, Size

SCREEN = struct.Struct("<6sHHBBB")
"""signature, width, height, flags, background index, pixel aspect."""
DESCRIPTOR = struct.Struct("<cHHHHB")
"""introducer, x, y, width, height, flags."""
CONTROL = struct.Struct("<3sBHBx")
"""introducer, flags, hundredths of a second, transparent index."""
CONTROL_START = b"!\xf9\4"
LOOP_START = b"!\xff\x0bNETSCAPE2.0\3\1"
HAS_PALETTE = 0x80
_INTERLACED = 0x40


@dataclass(frozen=True, eq=False)
class Patch:
    rect: Rect
    palette: Pixels | None
    """Its own, if it has one."""
    transparent: int | None
    disposal: int
    duration: int
    interlaced: bool
    stream: memoryview


@dataclass(frozen=True, eq=False)
class Blocks:
    size: Size
    palette: Pixels | None
    plays: int
    patches: tuple[Patch, ...]


def read_blocks(data: bytes) -> Blocks:
    try:
        return _read(data)
    except (IndexError, struct.error):
        raise cut_short() from None


def _read(data: bytes) -> Blocks:
    _, width, height, flags, _, _ = SCREEN.unpack_from(data)
    palette, at = _palette(data, SCREEN.size, flags)
    plays, patches, control = 1, [], (0, 0, 0)
    while (introducer := data[at]) != ord(";"):
        if introducer == ord(","):
            patch, at = _patch(data, at, *control)
            patches.append(patch)
            control = (0, 0, 0)
        elif introducer == ord("!"):
            if data.startswith(CONTROL_START, at):
                control = CONTROL.unpack_from(data, at)[1:]
            elif data.startswith(LOOP_START, at):
                (repeats,) = struct.unpack_from("<H", data, at + len(LOOP_START))
                plays = repeats and repeats + 1
            at = _past_sub_blocks(data, at + 2)
        elif introducer == 0:
            at += 1
        else:
            raise RimlineError("damaged GIF file: it has a block of no known kind")
    if patches:  # Browsers let the first frame enlarge a screen that is too small.
        x, y, across, down = patches[0].rect
        width, height = max(width, x + across), max(height, y + down)
    return Blocks((width, height), palette, plays, tuple(patches))


def _patch(data: bytes, at: int, control: int, delay: int, transparent: int) -> tuple[Patch, int]:
    _, x, y, width, height, flags = DESCRIPTOR.unpack_from(data, at)
    palette, start = _palette(data, at + DESCRIPTOR.size, flags)
    end = _past_sub_blocks(data, start + 1)
    patch = Patch(
        rect=(x, y, width, height),
        palette=palette,
        transparent=transparent if control & 1 else None,
        disposal=control >> 2 & 7,
        duration=delay * 10,
        interlaced=bool(flags & _INTERLACED),
        stream=memoryview(data)[start:end],
    )
    return patch, end


def _palette(data: bytes, at: int, flags: int) -> tuple[Pixels | None, int]:
    if not flags & HAS_PALETTE:
        return None, at
    end = at + (6 << (flags & 7))
    return opaque_palette(data[at:end]), end


def _past_sub_blocks(data: bytes, at: int) -> int:
    while length := data[at]:
        at += length + 1
    return at + 1
