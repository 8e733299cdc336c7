"""A choice of grid cells, spelled as text: `all`, `none` or `0-7,12,20-`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from editor.core.errors import ParameterError

_RANGE = re.compile(r"([0-9]{1,9})(-([0-9]{1,9})?)?")


@dataclass(frozen=True)
class CellList:
    """The parameter kind."""

    hint = "LIST"

    def parse(self, value: object) -> str:
        parts = value if isinstance(value, list | tuple) else [value]
        text = re.sub(r"\s*([-,])\s*", r"\1", ",".join(map(str, parts)).strip().lower())
        list(_ranges(text))
        return text


def chosen_cells(cells: str, count: int) -> NDArray[np.bool_]:
    """Which of `count` cells the list names."""
    chosen = np.zeros(count, bool)
    for span in _ranges(cells):
        chosen[span] = True
    return chosen


def names_cells_past(cells: str, count: int) -> bool:
    return any(max(span.start + 1, span.stop or 0) > count for span in _ranges(cells))


def spell_cells(chosen: NDArray[np.bool_]) -> str:
    """The shortest list that `chosen_cells` turns back into `chosen`."""
    if chosen.all():
        return "all"
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
    spans = (f"{start}-{stop - 1}" if stop - start > 1 else f"{start}" for start, stop in edges)
    return ",".join(spans) or "none"


def _ranges(cells: str) -> Iterator[slice]:
    if cells == "none":
        return
    for part in ("0-" if cells == "all" else cells).split(","):
        match = _RANGE.fullmatch(part)
        if not match or (match[3] and int(match[3]) < int(match[1])):
            raise ParameterError(f"{part!r} is not a cell number or a range such as 4-7")
        last = match[3] if match[2] else match[1]
        yield slice(int(match[1]), int(last) + 1 if last else None)
