"""Limits that only models have, and counting triangles in a file before it is parsed."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import BinaryIO

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import MAX_TRIANGLES
from editor.scene.geometry import Flags

_MAX_MORPH_OFFSETS = 50_000_000
_MAX_PARTS = 100_000
_CHUNK = 1 << 18


def check_morphs(offsets: int) -> None:
    if offsets > _MAX_MORPH_OFFSETS:
        raise RimlineError(
            f"{offsets:,} morph offsets (targets times vertices) are over the limit of "
            f"{_MAX_MORPH_OFFSETS:,}"
        )


def check_parts(count: int) -> None:
    if count > _MAX_PARTS:
        raise RimlineError(f"{count:,} parts are over the limit of {_MAX_PARTS:,}")


def check_least_triangles(counts: Iterable[int]) -> None:
    """For counts that may fall short of the total. Takes no more once they pass the limit."""
    if any(total > MAX_TRIANGLES for total in accumulate(counts)):
        raise RimlineError(f"it is over the limit of {MAX_TRIANGLES:,} triangles")


def chunks_of(file: BinaryIO) -> Iterator[bytes]:
    """The rest of a text file, a little at a time, cut between lines."""
    while chunk := file.read(_CHUNK):
        yield chunk + file.readline(_CHUNK)


def word_starts(text: bytes) -> Flags:
    starts: Flags = np.frombuffer(text, np.uint8) > ord(" ")
    starts[1:] &= ~starts[:-1]
    return starts
