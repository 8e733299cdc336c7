"""Working through frames in independent tiles, on threads and in bounded memory.

numpy releases the GIL, so the threads run side by side.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import product
from threading import Event, Thread
from typing import TypeVar

from editor.core.errors import Cancelled
from editor.core.limits import usable_cores
from editor.strokes.boxes import Box

T = TypeVar("T")

_limit = min(usable_cores(), 8)
_is_stopped: ContextVar[Callable[[], bool]] = ContextVar("is_stopped", default=lambda: False)
_held: ContextVar[int] = ContextVar("held", default=0)
_TILE_AREA = 3_000_000
"""Smaller tiles make numpy calls so short that threads spend their time handing over the GIL."""

# The tiles under way may take this much, however many cores there are: just under two more images.
_BYTES_A_PIXEL = 7
_SPARE_BYTES = 24_000_000
_LEAST_BYTES = 18_000_000

_BATCH_BYTES = 5_000_000
"""What a tile takes besides its planes, for the pixels that it lists."""
_STAGGER = 1.15
"""Tiles seldom peak together."""


def limit_threads(count: int) -> None:
    """Cap this process's threads, where other processes already use the other cores."""
    global _limit
    _limit = max(1, count)


@contextmanager
def interruptible(stop: Event, grace: float = 0) -> Iterator[None]:
    """Within this, painting raises `Cancelled` at the next tile once `stop` is set.

    For the first `grace` seconds it goes on regardless.
    """
    deadline = time.monotonic() + grace
    token = _is_stopped.set(lambda: stop.is_set() and time.monotonic() >= deadline)
    try:
        yield
    finally:
        _is_stopped.reset(token)


@contextmanager
def holding(nbytes: int) -> Iterator[None]:
    """Within this, tiles leave room for that much more, which the job already takes."""
    token = _held.set(_held.get() + nbytes)
    try:
        yield
    finally:
        _held.reset(token)


def in_threads(work: Callable[[T], object], items: Sequence[T], most: int) -> None:
    """On at most `most` threads, of which this is one."""
    is_stopped, waiting = _is_stopped.get(), iter(items)
    failures: list[BaseException] = []

    def take_turns() -> None:
        try:
            for item in waiting:
                if failures or is_stopped():
                    raise Cancelled
                work(item)
        except BaseException as failure:
            failures.append(failure)

    helpers = [Thread(target=take_turns) for _ in range(min(len(items), most, _limit) - 1)]
    for helper in helpers:
        helper.start()
    take_turns()
    for helper in helpers:
        helper.join()
    try:
        if failures:
            raise failures[0]
    finally:
        failures.clear()  # Their tracebacks lead back here: a cycle that would hold every array.


def allowance_for(box: Box) -> int:
    """The bytes that working on it may take, besides the art and the result."""
    return _BYTES_A_PIXEL * math.prod(box.shape) + _SPARE_BYTES


def for_each_tile(
    work: Callable[[Box], object], box: Box, reach: int, scratch: int, is_whole_plane: bool = False
) -> None:
    """Work through `box`, whose tiles each need `scratch` bytes a pixel, out to `reach`.

    If it `is_whole_plane`, nothing lies beyond it, and in one piece it needs no margin.
    """
    allowance = max(allowance_for(box) - _held.get(), _LEAST_BYTES)

    def area_within(size: int) -> int:
        return (size - _BATCH_BYTES) // scratch

    in_one = _area(box, 0 if is_whole_plane else reach)
    if 2 * _area(box, 0) <= _TILE_AREA and in_one <= area_within(allowance):
        in_threads(work, [box], most=1)
    else:  # Small enough for two at a time, unless their margins are too wide for that.
        tiles = _split(box, reach, min(_TILE_AREA, area_within(allowance // 2)))
        needed = _area(tiles[-1], reach) * scratch + _BATCH_BYTES
        in_threads(work, tiles, most=int(_STAGGER * allowance / needed))


def _area(tile: Box, reach: int) -> int:
    return len(tile.frames) * (len(tile.rows) + 2 * reach) * (len(tile.columns) + 2 * reach)


def _split(box: Box, reach: int, most: int) -> list[Box]:
    """Even tiles of about `most` pixels: strips of one large frame, or runs of small ones."""
    # Strips are tall enough for their margins to add little, even if that makes them narrow.
    height = max(most // len(box.columns), min(8 * reach, math.isqrt(most)), 3 * reach, 1)
    rows = _pieces(box.rows, height)
    columns = _pieces(box.columns, max(most // height, height))
    frames = _pieces(box.frames, max(1, most * len(box.frames) // _area(box, reach)))
    return [Box(*spans) for spans in product(frames, rows, columns)]


def _pieces(span: range, longest: int) -> list[range]:
    count = math.ceil(len(span) / longest)
    count = min(count + count % 2, len(span)) if count > 1 else count  # Threads finish together.
    return [span[len(span) * i // count : len(span) * (i + 1) // count] for i in range(count)]
