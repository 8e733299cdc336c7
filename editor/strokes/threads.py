"""The threads that tiles are painted on. numpy releases the GIL, so they run side by side."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from editor.core.endings import Cancelled

T = TypeVar("T")
R = TypeVar("R")

_limit = min(os.cpu_count() or 1, 8)
_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


def limit_threads(count: int) -> None:
    """Cap this process's threads, where other processes already use the other cores."""
    global _limit
    _limit = max(1, count)


@contextmanager
def interruptible(stop: Event) -> Iterator[None]:
    """Within this, painting raises `Cancelled` at the next tile once `stop` is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    stop = _stop.get()

    def unless_stopped(item: T) -> R:
        if stop is not None and stop.is_set():
            raise Cancelled
        return work(item)

    # With at most half of the tiles under way, their buffers stay within twice the image.
    count = min(len(items) // 2, _limit)
    if count <= 1:
        return [unless_stopped(item) for item in items]

    from concurrent.futures import ThreadPoolExecutor  # Small sprites never pay for this import.

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(unless_stopped, items))
