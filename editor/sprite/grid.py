"""Sheets of equal cells, and a choice of them, spelled `all`, `none` or `0-7,12,20-`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from editor.core.errors import ParameterError
from editor.sprite.model import Rect, Size

_RANGE = re.compile(r"([0-9]{1,9})(-([0-9]{1,9})?)?")


@dataclass(frozen=True)
class Grid:
    """Cells laid over an image of `size`. What lies outside them is the sheet's gutter."""

    size: Size
    cell: Size
    spacing: int = 0
    margin: int = 0

    def __str__(self) -> str:
        return f"{self.columns}×{self.rows} cells of {self.measures}"

    @property
    def measures(self) -> str:
        """All that a game needs to slice it."""
        gaps = f", {self.spacing} px apart" if self.spacing else ""
        margin = f", with a margin of {self.margin} px" if self.margin else ""
        return f"{self.cell[0]}×{self.cell[1]} px{gaps}{margin}"

    def over(self, size: Size) -> Self:
        """The same cells, on an image of another size."""
        return replace(self, size=size)

    @property
    def pitch(self) -> Size:
        return self.cell[0] + self.spacing, self.cell[1] + self.spacing

    @property
    def columns(self) -> int:
        return max(0, (self.size[0] - self.margin + self.spacing) // self.pitch[0])

    @property
    def rows(self) -> int:
        return max(0, (self.size[1] - self.margin + self.spacing) // self.pitch[1])

    @property
    def count(self) -> int:
        return self.columns * self.rows

    def rect(self, index: int) -> Rect:
        row, column = divmod(index, self.columns)
        return self.margin + column * self.pitch[0], self.margin + row * self.pitch[1], *self.cell

    def index_at(self, x: float, y: float) -> int | None:
        """The cell that holds a point."""
        column, across = divmod(x - self.margin, self.pitch[0])
        row, down = divmod(y - self.margin, self.pitch[1])
        inside = across < self.cell[0] and down < self.cell[1]
        if inside and 0 <= column < self.columns and 0 <= row < self.rows:
            return int(row) * self.columns + int(column)
        return None

    def corners(self) -> NDArray[np.intp]:
        """Each cell's (x, y), row by row."""
        rows, columns = np.divmod(np.arange(self.count), self.columns)
        corners: NDArray[np.intp] = np.stack((columns, rows), axis=1) * self.pitch + self.margin
        return corners

    def view(self, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The cells of `image` in place, shaped (rows, columns, height, width, ...)."""
        down, across = image.strides[:2]
        return as_strided(
            image[self.margin :, self.margin :],
            (self.rows, self.columns, self.cell[1], self.cell[0], *image.shape[2:]),
            (down * self.pitch[1], across * self.pitch[0], *image.strides),
        )

    def cut(self, image: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """The cells as one stack, row by row."""
        cells = np.ascontiguousarray(self.view(image))
        return cells.reshape(self.count, *cells.shape[2:])

    def gutters(self, axis: int) -> NDArray[np.intp]:
        """The x (`axis` 0) or y (1) coordinates that no cell covers."""
        index, within = np.divmod(np.arange(self.size[axis]) - self.margin, self.pitch[axis])
        beyond = (index < 0) | (index >= (self.columns, self.rows)[axis])
        return np.flatnonzero(beyond | (within >= self.cell[axis]))

    def stray_pixels(self, image: NDArray[np.uint8]) -> int:
        """How many visible pixels lie outside every cell."""
        alpha, columns, rows = image[..., 3], self.gutters(0), self.gutters(1)
        across, down = alpha[rows], alpha[:, columns]
        return int(np.count_nonzero(across) + np.count_nonzero(down) - np.count_nonzero(down[rows]))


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
