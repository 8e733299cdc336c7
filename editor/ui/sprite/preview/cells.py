"""Drafts of a grid sheet: only the cells on screen, each reduced and outlined alone."""

from dataclasses import replace
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QRectF

from editor.core.pixels import Pixels
from editor.sprite.cells import chosen_cells
from editor.sprite.grid import Grid
from editor.sprite.options import SpriteOptions
from editor.strokes import Style, outline_stack
from editor.strokes.drafts import scaled
from editor.ui.sprite.preview.picture import Patch

_SMALLEST_CELL = 5
"""Below this, rounding a cell's size would cut off its stroke."""


class CellDrafts:
    def __init__(self, sheet: Pixels) -> None:
        self._sheet = sheet
        self._grid: Grid | None = None
        self._levels: dict[int, Pixels] = {}

    def render(
        self, grid: Grid, style: Style, options: SpriteOptions, visible: QRectF, shrink: int
    ) -> Patch | None:
        """The `visible` part of the output of a settled style, about `shrink` times smaller."""
        grown = grid.grown(int(style.padding))
        while shrink > 1 and min(grown.cell) < _SMALLEST_CELL * shrink:
            shrink //= 2
        columns = _reached(visible.left(), visible.right(), grown, 0)
        rows = _reached(visible.top(), visible.bottom(), grown, 1)
        cells = self._level(grid, shrink)[rows, columns]
        if not cells.size:
            return None
        chosen = chosen_cells(options.cells, grid.count).reshape(grid.rows, -1)[rows, columns]
        drawn = _outlined(cells, chosen, scaled(style, shrink), options.outline_only)

        # Whole reduced pixels of padding can be too many: the surplus is cut off.
        width, height = map(min, drawn.shape[3:1:-1], (round(n / shrink) for n in grown.cell))
        top, left = (drawn.shape[2] - height) // 2, (drawn.shape[3] - width) // 2
        gap = round(grid.spacing / shrink)
        down, across = cells.shape[:2]
        sheet = np.zeros((down, height + gap, across, width + gap, 4), np.uint8)
        kept = drawn[:, :, top : top + height, left : left + width]
        sheet[:, :height, :, :width] = kept.swapaxes(1, 2)
        x, y = grown.rect(rows.start * grid.columns + columns.start)[:2]
        rect = QRectF(x, y, across * grown.pitch[0], down * grown.pitch[1])
        return Patch(sheet.reshape(down * (height + gap), -1, 4), rect)

    def _level(self, grid: Grid, shrink: int) -> Pixels:
        """The reduced cells, shaped (rows, columns, height, width, 4)."""
        if grid != self._grid:
            self._grid, self._levels = grid, {1: grid.view(self._sheet)}
        if shrink not in self._levels:
            from PIL import Image

            width, height = (max(1, round(side / shrink)) for side in grid.cell)
            column = Image.fromarray(grid.cut(self._sheet).reshape(-1, grid.cell[0], 4))
            small = np.asarray(column.resize((width, height * grid.count), Image.Resampling.BOX))
            self._levels[shrink] = small.reshape(grid.rows, grid.columns, height, width, 4)
        return self._levels[shrink]


def without_strokes(style: Style) -> Style:
    """A settled style that leaves the art as it is, on the same canvas."""
    return replace(style, strokes=(), holes="outline")


def _reached(start: float, end: float, grid: Grid, axis: int) -> slice:
    """The columns (`axis` 0) or rows (1) between two coordinates."""
    first, last = ((edge - grid.margin) / grid.pitch[axis] for edge in (start, end))
    return slice(max(0, floor(first)), max(0, ceil(last)))


def _outlined(cells: Pixels, chosen: np.ndarray, style: Style, outline_only: bool) -> Pixels:
    stack = np.ascontiguousarray(cells).reshape(-1, *cells.shape[2:])
    drawn = outline_stack(stack, style, outline_only=outline_only).pixels
    if (left_out := ~chosen.ravel()).any():
        plain = without_strokes(style)
        drawn[left_out] = outline_stack(stack[left_out], plain, outline_only=outline_only).pixels
    return drawn.reshape(*cells.shape[:2], *drawn.shape[1:])
