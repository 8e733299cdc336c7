"""What every benchmark shares: side-by-side timing, and a row of the report."""

import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def side_by_side(*calls, rounds=5):
    """Each call's median seconds. They take turns, so that drift hits all alike."""
    times = [[] for _ in calls]
    for _ in range(rounds):
        for call, taken in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


def ms(seconds):
    return f"{seconds * 1000:.1f} ms"
