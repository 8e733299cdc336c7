"""A progress bar with the time left, on a terminal only."""

import sys
import time
from typing import TYPE_CHECKING, NoReturn, Self

from editor.cli.terminal import say

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 0.3
_LAYOUT = "{percentage:3.0f}% {bar} {desc}, {remaining} left"


class Progress:
    def __init__(self, unit: str = "file") -> None:
        self._unit = unit
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else None
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, done: int, total: int, share: float | None = None) -> None:
        """`share` is the part of the work that is done, where items differ in cost."""
        if self._due is None or time.monotonic() < self._due:
            return
        share = done / max(total, 1) if share is None else share
        count = f"{done:,} of {total:,} {self._unit}s"
        if self._bar is None:
            from tqdm import tqdm  # A short run never waits for it.

            tqdm.monitor_interval = 0
            self._bar = tqdm(
                desc=count, total=1, initial=share, bar_format=_LAYOUT, leave=False, miniters=0
            )
        self._bar.set_description_str(count, refresh=False)
        self._bar.update(min(share, 1) - self._bar.n)

    def say(self, line: str) -> None:
        """Write a line above the bar."""
        if self._bar is not None:
            self._bar.clear()
        say(line)
