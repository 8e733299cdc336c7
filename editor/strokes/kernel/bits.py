"""Masks packed eight pixels to a byte, and their exact dilation by a brush."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]

_BATCH = 80_000
"""Pixels listed at a time."""


def pack(mask: Mask | NDArray[np.uint8]) -> Bits:
    return np.packbits(mask, bitorder="little")


def unpack(bits: Bits) -> Mask:
    return np.unpackbits(bits, bitorder="little").view(np.bool_)


def any_set(bits: Bits) -> bool:
    return bool(np.count_nonzero(bits))


def places_of(bits: Bits) -> Iterator[Places]:
    """The flat indices of the set pixels, ascending, in batches that bound the memory."""
    every = (bits != 0).nonzero()[0]
    total = 8 * len(every)
    if total > _BATCH:
        total = int(np.bitwise_count(bits.view(np.uint64)).sum())
    count = math.ceil(total / _BATCH)
    for batch in range(count):
        busy = every[len(every) * batch // count : len(every) * (batch + 1) // count]
        within = unpack(bits.take(busy)).nonzero()[0]
        busy <<= 3
        places: Places = busy.take(within >> 3)
        within &= 7
        places |= within
        yield places


def changes(bits: Bits, steps: tuple[int, ...]) -> Bits:
    """A row for each step: the pixels that have another that far on, and differ from it."""
    rows = np.zeros((len(steps), len(bits)), np.uint8)
    for row, step in zip(rows, steps, strict=True):
        whole_bytes, shift = divmod(step, 8)
        end = len(bits) - whole_bytes
        row[:end] = bits[whole_bytes:]
        if shift:
            words = row.view(np.uint64)
            carried = words[1:] << (64 - shift)
            words >>= shift
            words[:-1] |= carried
        row[:end] ^= bits[:end]
        row[end - 1] &= 0xFF >> shift
    return rows


def doublings(total: int) -> Iterator[int]:
    """The fewest lengths whose sums make every number up to `total`."""
    done = 0
    while length := min(done + 1, total - done):
        yield length
        done += length


def is_sparse(bits: Bits) -> bool:
    """Whether listing its pixels is quicker than a pass over the whole tile."""
    return bool(np.count_nonzero(bits) * 12 < len(bits))


def dilate(
    bits: Bits, stride: int, shape: str, radius: float, offset: tuple[int, int] = (0, 0)
) -> Bits:
    """Every pixel within `radius` of a set one, moved by `offset`.

    A brush is a row of columns. One copy of the mask grows downwards from the shortest column to
    the tallest, and is ORed in at each. Moves by rows and by whole bytes are slices, and free; so
    columns are gathered by their remaining 0 to 7 bits, and each group is shifted once.
    """
    heights = _half_heights(shape, radius)
    row, size = stride // 8, len(bits)
    margin = (heights[0] + abs(offset[1])) * row + (len(heights) + abs(offset[0])) // 8 + 16
    column = np.zeros(size + 2 * margin, np.uint8)
    column[margin:-margin] = bits
    height = 1
    groups: dict[int, Bits] = {}
    stacked = np.empty((min(8, 2 * len(heights) - 1), size + 8), np.uint8)
    for dx in reversed(range(len(heights))):
        while step := min(height, 2 * heights[dx] + 1 - height):
            column = column[: -step * row] | column[step * row :]
            height += step
        for x in {dx, -dx}:
            whole_bytes, shift = divmod(x + offset[0], 8)
            start = margin - (heights[dx] + offset[1]) * row - whole_bytes
            moved = column[start - 8 : start + size]  # With a word before it, to carry from.
            if shift in groups:
                groups[shift] |= moved
            else:
                stacked[len(groups)] = moved
                groups[shift] = stacked[len(groups)]

    words, shifts = stacked.view(np.uint64), np.array([*groups], np.uint64)[:, None]
    carried = np.bitwise_or.reduce(words >> (64 - shifts))
    words <<= shifts
    result: Bits = (np.bitwise_or.reduce(words)[1:] | carried[:-1]).view(np.uint8)
    return result


@lru_cache(maxsize=256)
def _half_heights(shape: str, radius: float) -> tuple[int, ...]:
    """How far the brush extends above its centre, at 0, 1, 2... columns from it."""
    whole = int(radius)
    columns = range(whole + 1)
    match shape:
        case "round":
            return tuple(math.isqrt(int(radius * radius) - dx * dx) for dx in columns)
        case "diamond":
            return tuple(whole - dx for dx in columns)
        case "square":
            return (whole,) * len(columns)
        case "horizontal":
            return (0,) * len(columns)
    return (whole,)
