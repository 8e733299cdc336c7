"""Times a feature at its three sizes, and judges how the time grows.

A trial takes a size, a fresh copy of the input and an empty folder. It yields a `Lap` for each of
its steps, and fails unless their results are there.
"""

import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.timing import Row

MOST_GROWTH = 13
MOST_ROUNDS = 3
ENOUGH_SECONDS = 0.3
"""A trial is repeated until it has taken this long, and its best time counts."""


@dataclass(frozen=True)
class Case:
    name: str
    sizes: tuple
    """Small, large and tenfold: each a count, or a width and height."""
    unit: str
    compose: Callable
    """Writes the input of a size into a folder, and returns the file to open."""


@dataclass(frozen=True)
class Lap:
    step: str
    seconds: float
    stall: float | None = None
    """The longest that the UI thread went without handling events."""


def timed(step, call, *arguments):
    """For `result = yield from timed(...)`."""
    start = time.perf_counter()
    result = call(*arguments)
    yield Lap(step, time.perf_counter() - start)
    return result


def rimline(*words):
    run = subprocess.run([sys.executable, "-m", "editor", *map(str, words)], capture_output=True)
    assert not run.returncode, run.stderr.decode()


def growth_rows(case, interface, trial, inputs):
    """A row for each step."""
    by_size = [_laps(case, size, trial, inputs) for size in case.sizes]
    sizes = ", ".join(map(_spelled, case.sizes))
    for step in by_size[0]:
        times = [min(lap.seconds for lap in laps[step]) for laps in by_size]
        figures, growth = _in_ms(times), times[2] / times[1]
        if by_size[0][step][0].stall is not None:
            stalls = [max(lap.stall for lap in laps[step]) for laps in by_size]
            figures += f"; stalls {_in_ms(stalls)}"
        work = f"{case.name} at {sizes} {case.unit}; {interface}: {step}"
        ratio, target = f"grows {growth:.1f}×", f"at most {MOST_GROWTH}×"
        yield Row(work, figures, ratio=ratio, target=target, met=growth <= MOST_GROWTH)


def run_once(case, size, trial, inputs):
    composed = inputs / case.name / _spelled(size)
    opened = composed.with_name(f"{composed.name}.txt")
    if not opened.exists():
        composed.mkdir(parents=True)
        opened.write_text(case.compose(composed, size).name)
    with TemporaryDirectory() as scratch:
        source = shutil.copytree(composed, Path(scratch, "in")) / opened.read_text()
        (out := Path(scratch, "out")).mkdir()
        return list(trial(size, source, out))


def _laps(case, size, trial, inputs):
    laps, spent = defaultdict(list), 0
    for done in range(MOST_ROUNDS):
        is_warming_up = size == case.sizes[0] and done == 1
        if spent > ENOUGH_SECONDS and not is_warming_up:
            break
        for lap in run_once(case, size, trial, inputs):
            laps[lap.step].append(lap)
            spent += lap.seconds
    return laps


def _spelled(size):
    return "×".join(map(str, size)) if isinstance(size, tuple) else str(size)


def _in_ms(times):
    return ", ".join(f"{each * 1000:.{1 if each < 0.01 else 0}f}" for each in times) + " ms"
