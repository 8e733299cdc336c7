"""Finding the grids that an image could have, from its art summed along each axis.

Summed like that, a sheet is a row of like humps with a valley at every cut.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words, as_pixels, as_words
from editor.sprite.grid import Grid
from editor.sprite.model import Size

SMALLEST_CELL = 8
FAINT = np.uint32(0x20FFFFFF)
"""Words up to this are too faint to count as art."""
CLEAN = 0.1
"""A clean cut crosses less than this share of the art beside it."""

_GAPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 16)
_MEASURED_LINES = 384
_SCATTERED = np.arange(1, _MEASURED_LINES + 1) * 0.6180339887 % 1
"""Where to sample, as shares of a side. An even step could land in every gutter."""
_SQUARE_ODDS, _PLAIN_ODDS = 2, 1.3
"""How much likelier square cells are, and cells with no spacing or margin."""
_SHARP_STEP = 24
_LEAST_RHYTHM = 4


def sampled(words: Words, count: int) -> Words:
    """About `count` of the rows."""
    if len(words) <= 2 * count:
        return words
    rows = np.sort((_SCATTERED[:count] * len(words)).astype(np.intp))
    is_turned = words.strides[0] < words.strides[1]  # Columns are gathered along each row.
    return words.T[:, rows].T if is_turned else words[rows]


def likeness(rows: NDArray[np.generic]) -> float:
    """The mean correlation of each row with the next."""
    shapes = rows.astype(np.float32)
    shapes -= shapes.mean(axis=1, keepdims=True)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    return float((shapes[1:] * shapes[:-1]).sum()) / max(1, len(rows) - 1)


def _counted(lines: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Down each column. Few enough are sampled for a narrow sum, which is quicker."""
    return np.asarray(lines.view(np.uint8).sum(axis=0, dtype=np.uint16), np.intp)


class Profiles:
    """An image's two axes, and the grids that suit both."""

    def __init__(self, words: Words) -> None:
        self._size = words.shape[1], words.shape[0]
        self._axes = _Axis(words), _Axis(words.T)

    def crossing(self, grid: Grid) -> float:
        """What the average cut crosses, on the worse axis: 0 is nothing, and 1 is solid art."""
        cuts = (
            axis.crossings(side, grid.spacing, grid.margin) for axis, side in self._by(grid.cell)
        )
        return max((float(each.mean()) for each in cuts if len(each)), default=1)

    def grid_of_cell(self, cell: Size) -> Grid | None:
        """Cells of a known size, with gaps that fill the image or else with blank left over."""
        sides = self._by(cell)
        exact = (
            (spacing, margin)
            for margin, spacing in product(_GAPS, _GAPS)
            if all((a.length - 2 * margin + spacing) % (side + spacing) == 0 for a, side in sides)
        )
        for gaps in *exact, (0, 0):
            grid = Grid(self._size, cell, *gaps)
            if grid.count > 1 and all(axis.has_blank_gutters(side, *gaps) for axis, side in sides):
                return grid
        return None

    def grid_by_valleys(self) -> Grid | None:
        """Of the grids that fill the image exactly, the one with the most clean cuts."""
        best, to_beat = None, 0.0
        margins = [gap for gap in _GAPS if gap <= min(axis.rim for axis in self._axes)]
        spacings = _GAPS if any(len(axis.islands) > 1 for axis in self._axes) else (0,)
        for margin, spacing in product(margins if len(spacings) > 1 else (0,), spacings):
            fits = (axis.fits(spacing, margin) for axis in self._axes)
            for (width, across), (height, down) in product(*fits):
                odds = _SQUARE_ODDS if width == height else 1
                score = (across + down) * odds * (1 if spacing or margin else _PLAIN_ODDS)
                if score > to_beat and max(width, height) <= 4 * min(width, height):
                    best, to_beat = Grid(self._size, (width, height), spacing, margin), score * 1.02
        return best and self._tightened(best)

    def grid_by_islands(self) -> Grid | None:
        """Cells that leave blank over, as on a canvas grown to a power of two."""
        width, height = (axis.island_pitch() for axis in self._axes)
        cell = width or self._size[0], height or self._size[1]
        return Grid(self._size, cell) if width or height else None

    def grid_by_seams(self) -> Grid | None:
        """Square tiles that touch, whose edges repeat along both axes."""
        width, height = self._size
        rhythms = {
            cell: min(axis.rhythm(cell) for axis in self._axes)
            for cell in range(SMALLEST_CELL, min(width, height) // 4 + 1)
            if width % cell == height % cell == 0
        }
        cell = max(rhythms, key=rhythms.__getitem__, default=0)
        return Grid(self._size, (cell, cell)) if cell and rhythms[cell] > _LEAST_RHYTHM else None

    def _by(self, cell: Size) -> list[tuple["_Axis", int]]:
        return list(zip(self._axes, cell, strict=True))

    def _tightened(self, grid: Grid) -> Grid:
        """Blank that rims every cell is gutter, if the art runs right up to it, as tiles do."""
        rims = set()
        for axis, side in self._by(grid.cell):
            hump = axis.humps(side, grid.spacing, grid.margin).sum(axis=0)
            used = np.flatnonzero(hump > hump.max() // 50)
            if not len(used) or min(hump[used[0]], hump[used[-1]]) < 0.6 * hump[used].mean():
                return grid
            rims.add((int(used[0]), side - 1 - int(used[-1])))
        before, after = rims.pop()
        if rims:
            return grid
        cell = grid.cell[0] - before - after, grid.cell[1] - before - after
        return Grid(grid.size, cell, grid.spacing + before + after, grid.margin + before)


class _Axis:
    """An image summed down its columns. Cut `x` runs just before column `x`."""

    def __init__(self, words: Words) -> None:
        self.length: int = words.shape[1]
        self._lines = sampled(words, _MEASURED_LINES)
        visible = self._lines > FAINT
        self._art = _counted(visible)
        self._crossed = np.append(0, _counted(visible[:, 1:] & visible[:, :-1]))
        self._counts: list[int] = self._art.tolist()
        self._stray = sum(self._counts) / self.length / 50
        """The art that a line of gutter may hold."""
        edges = np.diff(self._art > self._stray, prepend=False, append=False)
        self.islands = np.flatnonzero(edges).reshape(-1, 2)
        """Where each run of art starts and stops."""
        ends = (self.islands[0, 0], self.length - self.islands[-1, 1]) if edges.any() else (0,)
        self.rim = int(min(ends))
        """The blank at the tighter end."""

    def humps(self, cell: int, spacing: int, margin: int) -> NDArray[np.intp]:
        """Each cell's part of the profile."""
        count = max(0, (self.length - margin + spacing) // (cell + spacing))
        pitches = np.zeros(count * (cell + spacing), np.intp)
        art = self._art[margin : margin + len(pitches)]
        pitches[: len(art)] = art
        return pitches.reshape(count, cell + spacing)[:, :cell]

    def crossings(self, cell: int, spacing: int, margin: int) -> NDArray[np.float64]:
        """What each cut between used cells crosses, as a share of the lower hump beside it."""
        peaks = self.humps(cell, spacing, margin).max(axis=1)
        banks = np.minimum(peaks[1:], peaks[:-1])
        crossed = self._crossed[margin :: cell + spacing][1 : len(peaks)]
        return np.asarray(crossed[banks > 0] / banks[banks > 0])

    def has_blank_gutters(self, cell: int, spacing: int, margin: int) -> bool:
        art, pitch = self._counts, cell + spacing
        end = margin + (self.length - margin + spacing) // pitch * pitch - spacing
        between = (art[margin + cell + x : end : pitch] for x in range(spacing))
        gutters = chain(between, (art[:margin], art[end:]))
        return all(sum(lines) <= self._stray * len(lines) for lines in gutters)

    def fits(self, spacing: int, margin: int) -> Iterator[tuple[int, float]]:
        """The cell lengths that fill the axis exactly, each with its score."""
        span = self.length - 2 * margin + spacing
        if span - spacing >= SMALLEST_CELL:
            yield span - spacing, 0
        counts = np.arange(2, span // (SMALLEST_CELL + spacing) + 1)
        for cell in (span // counts[span % counts == 0] - spacing).tolist():
            if self.has_blank_gutters(cell, spacing, margin):
                crossings = self.crossings(cell, spacing, margin)
                if len(crossings) and crossings.sum() < 0.85 * len(crossings):
                    yield cell, self._score(crossings, self.humps(cell, spacing, margin), spacing)

    @staticmethod
    def _score(crossings: NDArray[np.float64], humps: NDArray[np.intp], spacing: int) -> float:
        """About one for each clean cut between like humps. The more alike, the more may touch."""
        used = humps[humps.any(axis=1)]
        alike = max(0, likeness(np.hstack([used, np.zeros((len(used), spacing))])))
        gains = 1 - crossings / (CLEAN + 0.8 * alike**2)
        return float(gains.sum() * (0.4 + 0.6 * alike) * len(used) / len(humps))

    def island_pitch(self) -> int:
        """A cell length at which the runs of art follow each other uncut, or 0."""
        if len(self.islands) < 2:
            return 0
        step = round(float(np.median(np.diff(self.islands.mean(axis=1)))))
        for cell in (step + miss for miss in (0, 1, -1, 2, -2, 3, -3)):
            fits = SMALLEST_CELL <= cell <= self.length // 2 and self.has_blank_gutters(cell, 0, 0)
            if fits and not self._crossed[::cell].any():
                return cell
        return 0

    def rhythm(self, cell: int) -> float:
        """How far beyond chance the seams repeat every `cell` pixels, in standard deviations."""
        tiles = self._seams.reshape(-1, cell)[1:].astype(float)
        tiles -= tiles.mean(axis=1, keepdims=True)
        # In enlarged pixel art most cuts change nothing, and its pixels repeat too.
        if 2 * np.count_nonzero(self._seams) < self.length or not tiles.any():
            return 0
        explained = len(tiles) * np.square(tiles.mean(axis=0)).sum() / tiles.var()
        return float((explained - cell) / np.sqrt(2 * cell))

    @cached_property
    def _seams(self) -> NDArray[np.intp]:
        """How many lines change colour sharply at each cut."""
        pixels = as_pixels(np.ascontiguousarray(self._lines * (self._lines > FAINT)))
        left, right = pixels[:, :-1], pixels[:, 1:]
        sharp = np.maximum(left, right) - np.minimum(left, right) > _SHARP_STEP
        return np.append(0, np.count_nonzero(as_words(sharp.view(np.uint8)), axis=0))
