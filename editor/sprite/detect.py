"""Suggesting a sheet's grid from its pixels.

Art is continuous inside a cell and breaks between cells. Of the grids that fit the image
exactly, the best has the most cuts through little art, and nothing in its gutters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Pixels, as_words
from editor.sprite.grid import Grid
from editor.sprite.model import Size

Profile = NDArray[np.float64]

_SMALLEST_CELL = 8
_GAPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 16)
_SAMPLED_LINES = 768
_SIMILAR = 24
"""The most that a channel may change between neighbours that count as joined."""
_CLEAN_CUT = 0.7
"""A cut counts for a grid if it crosses less than this share of what an average one does."""
_LEAST_SCORE = 1.3
"""Two cuts through almost nothing."""
_LEAST_RHYTHM = 8
_FLUSH_BONUS = 0.2
"""For a gutter that art runs right up to, which tells it from the blank rim of a sprite."""


def detect_grid(pixels: Pixels) -> Grid | None:
    """The likeliest grid of a keyed image, or `None` if it does not look like a sheet."""
    size = pixels.shape[1], pixels.shape[0]
    if max(size) < 3 * _SMALLEST_CELL or min(size) < _SMALLEST_CELL:
        return None
    across, down = _Axis.of(pixels), _Axis.of(pixels.swapaxes(0, 1))
    return _by_clean_cuts(size, across, down) or _by_rhythm(size, across, down)


def is_tileset(pixels: Pixels, grid: Grid) -> bool:
    """Whether many cells are solid from edge to edge, so that growing them would open seams."""
    alpha = grid.view(pixels)[..., 3]
    solid, filled = alpha.min(axis=(2, 3)) == 255, alpha.max(axis=(2, 3)) > 0
    return bool(solid.sum() * 6 >= filled.sum() > 0)


def _by_clean_cuts(size: Size, across: "_Axis", down: "_Axis") -> Grid | None:
    best, to_beat = None, _LEAST_SCORE
    # Plain grids come first, and keep their place unless another is clearly better.
    for margin, spacing in product(_GAPS, _GAPS):
        columns, rows = across.best(spacing, margin), down.best(spacing, margin)
        if columns and rows and (score := columns[0] + rows[0]) > to_beat:
            grid = Grid(size, (columns[1], rows[1]), spacing, margin)
            if grid.count >= 3 and max(grid.cell) <= 3 * min(grid.cell):
                best, to_beat = grid, score * 1.1
    return best


def _by_rhythm(size: Size, across: "_Axis", down: "_Axis") -> Grid | None:
    """Packed tiles touch, so no cut is clean; but their edges repeat along both axes."""
    cells = range(_SMALLEST_CELL, min(size) // 4 + 1)
    rhythms = {
        cell: min(across.rhythm(cell), down.rhythm(cell))
        for cell in cells
        if size[0] % cell == size[1] % cell == 0
    }
    cell = max(rhythms, key=rhythms.__getitem__, default=0)
    return Grid(size, (cell, cell)) if cell and rhythms[cell] > _LEAST_RHYTHM else None


@dataclass(frozen=True, eq=False)
class _Axis:
    """An image summed down its columns. Cut `x` runs just before column `x`."""

    art: Profile
    """Visible pixels before each cut."""
    joins: Profile
    """How much continuous art each cut crosses, where 1 is average."""
    enlarged: bool
    """Whether half the cuts break nothing, as in scaled-up pixel art, whose pixels repeat too."""

    @classmethod
    def of(cls, pixels: Pixels) -> "_Axis":
        lines = np.ascontiguousarray(pixels[:: -(-len(pixels) // _SAMPLED_LINES)])
        visible = lines[..., 3] > 32
        left, right = lines[:, :-1], lines[:, 1:]
        steps = np.maximum(left, right) - np.minimum(left, right)
        similar = as_words((steps > _SIMILAR).view(np.uint8)) == 0
        touching = visible[:, :-1] & visible[:, 1:]
        joins = (touching & similar).sum(axis=0)
        return cls(
            np.append(0.0, visible.sum(axis=0).cumsum()),
            np.pad(joins / max(joins.mean(), 1e-9), 1),
            bool((touching.sum(axis=0) == joins).mean() >= 0.5),
        )

    def rhythm(self, cell: int) -> float:
        """How far beyond chance the joins repeat every `cell` pixels, in standard deviations."""
        tiles = np.append(self.joins[1], self.joins[1:-1]).reshape(-1, cell)
        tiles -= tiles.mean(axis=1, keepdims=True)
        if self.enlarged or not tiles.any():
            return 0
        explained = len(tiles) * np.square(tiles.mean(axis=0)).sum() / tiles.var()
        return float((explained - cell) / np.sqrt(2 * cell))

    def best(self, spacing: int, margin: int) -> tuple[float, int] | None:
        """The score and cell length of the best fit."""
        scores = (self._score(*fit, spacing, margin) for fit in self._fits(spacing, margin))
        return max(filter(None, scores), default=None)

    def _fits(self, spacing: int, margin: int) -> Iterator[tuple[int, int]]:
        """Cell lengths and counts. With no margin, a spacing may follow the last cell too."""
        length = len(self.art) - 1
        for span in {length - 2 * margin + spacing, *([] if margin else [length])}:
            pitches = np.arange(_SMALLEST_CELL + spacing, span + 1)
            for pitch in pitches[span % pitches == 0].tolist():
                yield pitch - spacing, span // pitch

    def _score(self, cell: int, count: int, spacing: int, margin: int) -> tuple[float, int] | None:
        art, length = self.art, len(self.art) - 1
        starts = margin + np.arange(count) * (cell + spacing)
        ends = starts + cell
        inside = art[ends] - art[starts]
        filled = inside > 0
        stray, gutter_share = art[-1] - inside.sum(), 1 - count * cell / length
        if filled.mean() < 0.6 or stray > 0.02 * gutter_share * art[-1]:
            return None
        gains = _CLEAN_CUT - self.joins[starts[1:]]
        rims = (art[starts + 1] - art[starts]).sum(), (art[ends] - art[ends - 1]).sum()
        if spacing and min(rims) > 0.6 * inside.sum() / cell:
            gains += _FLUSH_BONUS
        return float(gains[filled[1:] & filled[:-1]].sum()), cell
