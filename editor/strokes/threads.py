"""The threads that tiles are painted on. numpy releases the GIL, so they run side by side."""

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_limit = min(os.cpu_count() or 1, 8)


def limit_threads(count: int) -> None:
    """Cap this process's threads, where other processes already use the other cores."""
    global _limit
    _limit = max(1, count)


def in_threads(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if min(len(items), _limit) <= 1:
        return [work(item) for item in items]

    from concurrent.futures import ThreadPoolExecutor  # Small sprites never pay for this import.

    with ThreadPoolExecutor(_limit) as pool:
        return list(pool.map(work, items))
