"""Writing GIF: every frame whole, in its exact colours."""

from collections.abc import Iterator, Sequence

import numpy as np

from editor.core.pixels import Pixels
from editor.formats.images.gif import blocks
from editor.formats.images.gif.fitting import delays
from editor.formats.images.indexed import Indexed, index_frames
from editor.formats.images.pillow import from_pixels
from editor.sprite.model import Frame, Sprite

_EIGHT_BIT_COLOR = 0x70
_CLEAR_AFTER = 2 << 2
_CODE_SIZE = 8


def encode(sprite: Sprite) -> bytes:
    """The sprite must have no `obstacle`."""
    return b"".join(_blocks(sprite))


def _blocks(sprite: Sprite) -> Iterator[bytes]:
    frames, size = sprite.frames, sprite.frames[0].size
    shared = _index(frames, sprite.traits.palette)
    flags, table = _color_table(shared.palette) if shared else (0, b"")
    background = (_transparent(shared.palette) if shared else None) or 0
    yield blocks.SCREEN.pack(b"GIF89a", *size, flags | _EIGHT_BIT_COLOR, background, 0) + table
    if sprite.plays != 1 and len(frames) > 1:
        repeats = min(sprite.plays and sprite.plays - 1, 0xFFFF)
        yield blocks.LOOP_START + repeats.to_bytes(2, "little") + b"\0"
    for at, (frame, delay) in enumerate(zip(frames, delays(frames), strict=True)):
        indexed = shared or _index([frame], None)
        assert indexed
        clear = _transparent(indexed.palette)
        control = _CLEAR_AFTER | (clear is not None)
        yield blocks.CONTROL.pack(blocks.CONTROL_START, control, delay, clear or 0)
        flags, table = (0, b"") if shared else _color_table(indexed.palette)
        yield blocks.DESCRIPTOR.pack(b",", 0, 0, *size, flags) + table + bytes([_CODE_SIZE])
        yield from_pixels(indexed.frames[at if shared else 0]).tobytes("gif", "P", _CODE_SIZE, 0)
        yield b"\0"
    yield b";"


def _index(frames: Sequence[Frame], palette: Pixels | None) -> Indexed | None:
    """On the source's palette if GIF can hold it and there is room, else on a new one."""
    # Without a transparent entry, some decoders clear a frame to an opaque colour.
    starts = [np.zeros((1, 4), np.uint8), np.zeros((0, 4), np.uint8)]
    if palette is not None and palette[palette[:, 3] < 255, 3].tolist() in ([], [0]):
        starts.insert(0, palette)
    return next(filter(None, (index_frames(frames, start, exact=False) for start in starts)), None)


def _transparent(palette: Pixels) -> int | None:
    clear = np.flatnonzero(palette[:, 3] == 0)
    return int(clear[0]) if len(clear) else None


def _color_table(palette: Pixels) -> tuple[int, bytes]:
    bits = max(1, (len(palette) - 1).bit_length())
    return blocks.HAS_PALETTE | bits - 1, palette[:, :3].tobytes().ljust(3 << bits, b"\0")
