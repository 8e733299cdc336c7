"""Sheets of equal cells: cutting the cells out, and laying out grown ones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from editor.core.errors import RimlineError
from editor.sprite.model import Rect, Size
from editor.sprite.options import SpriteOptions


@dataclass(frozen=True)
class Grid:
    """Cells laid over an image of `size`. What lies outside them is the sheet's gutter."""

    size: Size
    cell: Size
    spacing: int = 0
    margin: int = 0

    @classmethod
    def of(cls, size: Size, options: SpriteOptions) -> Self | None:
        """The grid that the options ask for, if any."""
        if options.grid is None:
            return None
        grid = cls(size, options.grid, options.spacing, options.margin)
        if not grid.count:
            margin = f" with a margin of {grid.margin}" if grid.margin else ""
            raise RimlineError(
                f"no {grid.cell[0]}×{grid.cell[1]} px cell fits in {size[0]}×{size[1]} px{margin}"
            )
        return grid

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

    def grown(self, padding: int) -> Self:
        """The same columns, rows, spacing and margin, with every cell padded."""
        extra = 2 * padding
        size = self.size[0] + extra * self.columns, self.size[1] + extra * self.rows
        return replace(self, size=size, cell=(self.cell[0] + extra, self.cell[1] + extra))

    def moved(self, places: NDArray[np.intp], axis: int, padding: int) -> NDArray[np.intp]:
        """Where the x (`axis` 0) or y (1) coordinates `places` are once the cells are padded."""
        count, pitch = (self.columns, self.rows)[axis], self.pitch[axis]
        begun = np.clip((places - self.margin) // pitch + 1, 0, count)
        ended = np.clip((places - self.margin + self.spacing) // pitch, 0, count)
        return places + padding * (begun + ended)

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

    def spread(self, image: NDArray[np.uint8], padding: int) -> NDArray[np.uint8]:
        """The sheet with every cell padded. What is visible in the gutters stays there."""
        sheet = self.gutter_sheet(image, padding)
        inner = slice(padding, -padding or None)
        self.grown(padding).view(sheet)[:, :, inner, inner] = self.view(image)
        return sheet

    def gutter_sheet(self, image: NDArray[np.uint8], padding: int) -> NDArray[np.uint8]:
        """A sheet for the padded cells to be written into, holding the gutters of `image`."""
        if not padding:
            return image.copy()
        width, height = self.grown(padding).size
        sheet = np.zeros((height, width, *image.shape[2:]), np.uint8)
        if image.ndim == 2 or self.stray_pixels(image):
            xs, ys = (self.moved(np.arange(self.size[axis]), axis, padding) for axis in (0, 1))
            columns, rows = self.gutters(0), self.gutters(1)
            sheet[np.ix_(ys[rows], xs)] = image[rows]
            sheet[np.ix_(ys, xs[columns])] = image[:, columns]
        return sheet

    def stray_pixels(self, image: NDArray[np.uint8]) -> int:
        """How many visible pixels lie outside every cell."""
        alpha, columns, rows = image[..., 3], self.gutters(0), self.gutters(1)
        across, down = alpha[rows], alpha[:, columns]
        return int(np.count_nonzero(across) + np.count_nonzero(down) - np.count_nonzero(down[rows]))
