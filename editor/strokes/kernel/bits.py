"""Masks packed eight pixels to a byte, and their exact dilation by a brush."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]


def pack(mask: Mask) -> Bits:
    return np.packbits(mask, bitorder="little")


def unpack(bits: Bits) -> Mask:
    return np.unpackbits(bits, bitorder="little").view(np.bool_)


def any_set(bits: Bits) -> bool:
    return bool(np.count_nonzero(bits))


def places_of(bits: Bits) -> Places:
    """The flat indices of the set pixels, ascending."""
    busy = (bits != 0).nonzero()[0]
    within = unpack(bits.take(busy)).nonzero()[0]
    busy <<= 3
    places: Places = busy.take(within >> 3)
    within &= 7
    places |= within
    return places


def changes(bits: Bits, step: int) -> Bits:
    """The pixels that differ from the one `step` further on, among all that have such a one."""
    whole_bytes, shift = divmod(step, 8)
    if not shift:
        return bits[:-whole_bytes] ^ bits[whole_bytes:]
    words = np.concatenate([bits[whole_bytes:], np.zeros(whole_bytes + 8, np.uint8)]).view("u8")
    changed: Bits = bits ^ (words[:-1] >> shift | words[1:] << (64 - shift)).view(np.uint8)
    changed[-whole_bytes - 1] &= 0xFF >> shift
    return changed[: len(bits) - whole_bytes]


def is_sparse(bits: Bits) -> bool:
    """Whether listing its pixels is quicker than a pass over the whole tile."""
    return bool(np.count_nonzero(bits) * 9 < len(bits))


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
                groups[shift] = moved.copy()

    result = np.zeros(size // 8, np.uint64)
    for shift, group in groups.items():
        words = group.view(np.uint64)
        result |= words[1:] << shift
        if shift:
            result |= words[:-1] >> (64 - shift)
    return result.view(np.uint8)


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
