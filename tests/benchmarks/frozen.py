"""The frozen program's start, beside that of the source install that it was frozen from."""

import statistics
import sys
from pathlib import Path

from tests.benchmarks.startup import seconds_to_first_paint
from tests.benchmarks.timing import Row, ms

TARGET = 1.2
BUILD = Path(__file__).resolve().parents[2] / "build"
FROZEN = BUILD / "package" / "rimline" / "rimline"
SOURCE = BUILD / "env" / "build" / "bin" / "rimline"


def rows(rounds=11):
    work = "Start to first painted sprite, frozen"
    if sys.platform != "linux" or not FROZEN.exists():
        yield Row(work, "not timed: it needs `uv run packaging/build.py`, on Linux")
        return
    # The first round fills the caches of the disk and of Python's bytecode.
    times = [
        [seconds_to_first_paint([each]) for each in (FROZEN, SOURCE)] for _ in range(rounds + 1)
    ]
    frozen, source = map(statistics.median, zip(*times[1:], strict=True))
    yield Row(
        work,
        ms(frozen),
        f"{ms(source)} (source install)",
        f"{frozen / source:.2f}× its time",
        f"at most {TARGET}×",
        frozen / source <= TARGET,
    )
