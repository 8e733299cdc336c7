"""Reading GIF as browsers play it: a disposed area becomes transparent."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import check_size
from editor.core.pixels import Pixels, as_words
from editor.formats.images.compositing import Canvas, Disposal
from editor.formats.images.gif.blocks import Blocks, Patch, read_blocks
from editor.formats.images.pillow import from_pixels
from editor.formats.images.samples import check_extent, look_up
from editor.sprite.model import Frame, Sprite, Traits

_DISPOSALS = {2: Disposal.CLEAR, 3: Disposal.RESTORE, 4: Disposal.RESTORE}


def measure(file: BinaryIO) -> tuple[int, int, int]:
    blocks = read_blocks(file.read())
    return *blocks.size, len(blocks.patches)


def decode(data: bytes) -> Sprite:
    blocks = read_blocks(data)
    check_extent(*blocks.size, len(blocks.patches))
    for patch in blocks.patches:
        check_size(*patch.rect[2:], len(blocks.patches))
    first = blocks.patches[0]
    palette = _palette(first, blocks).copy()
    if first.transparent is not None:
        palette = np.resize(palette, (max(len(palette), first.transparent + 1), 4))
        palette[first.transparent, 3] = 0
    return Sprite(tuple(_play(blocks)), plays=blocks.plays, traits=Traits(palette=palette))


def _palette(patch: Patch, blocks: Blocks) -> Pixels:
    palette = blocks.palette if patch.palette is None else patch.palette
    if palette is None:
        raise RimlineError("damaged GIF file: it has no palette")
    return palette


def _play(blocks: Blocks) -> Iterator[Frame]:
    width, height = blocks.size
    canvas = Canvas(np.zeros((height, width, 4), np.uint8))
    places = Canvas(np.full((height, width), blocks.patches[0].transparent or 0, np.uint8))
    for patch in blocks.patches:
        x, y, across, down = patch.rect
        area = (slice(y, y + down), slice(x, x + across))
        indices = _unpack(patch)[: max(0, height - y), : max(0, width - x)]
        pixels = look_up(_palette(patch, blocks), indices)
        if patch.transparent is not None:
            clear = indices == patch.transparent
            np.copyto(as_words(pixels), as_words(canvas.under(area)), where=clear)
            np.copyto(indices, places.under(area), where=clear)
        then = _DISPOSALS.get(patch.disposal, Disposal.KEEP)
        yield Frame(
            canvas.show(pixels, area, then),
            patch.duration,
            indices=places.show(indices, area, then),
        )


def _unpack(patch: Patch) -> Pixels:
    indices = np.zeros((patch.rect[3], patch.rect[2]), np.uint8)
    if indices.size:
        code_size, codes = patch.stream[0], bytes(patch.stream[1:])
        from_pixels(indices).frombytes(codes, "gif", code_size, patch.interlaced, -1)
    return indices
