"""Euclidean distance from a figure, at a cost that follows the area and never the reach.

A square cell lists the points of the contour, its sites, that may be the nearest to one of its
pixels. It is quartered down to blocks of 8×8. Each quarter keeps only the sites that beat its
centre's nearest somewhere within it, and is dropped if it lies wholly too near or too far. So a
hard stroke is measured only along its edge, and exactly.
"""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import RGB, Words
from editor.strokes.kernel.bits import Bits, Mask, Places, dilate, pack, unpack
from editor.strokes.kernel.distance import SLANT_OVERSHOOT
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.scheduler import in_threads

_BLOCK = 8
_DEEPEST_SURVEY = 128
"""Gaps that are wider than twice this are too few to be worth finding."""
_PAIRS = 60_000
"""Sites quartered at a time: enough to outweigh a call, few enough for the cache."""
_MOST_THREADS = 2
"""Each takes about 12 MB."""
_STEPS = np.arange(_BLOCK, dtype=np.float32)[:, None]
_QUARTERS = np.array([[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 0, 1]])[..., None]
_SIGNS = np.array([[-1], [1]], np.float32)

Tags = NDArray[Any]
"""A value for each site, which the tree carries along."""


class _Cells(NamedTuple):
    size: int
    at: Places
    """Shaped (3, cells): the frame, and the row and column in cells."""
    bounds: Places
    """Where each cell's sites start, and the last one's end."""
    y: Floats
    x: Floats
    tags: Tags

    def split(self, count: int) -> list["_Cells"]:
        """Into at most `count` runs with about as many sites each."""
        cuts = sorted({*self.bounds.searchsorted(np.linspace(0, len(self.x), count + 1)).tolist()})
        if len(cuts) == 2 and cuts[1] > 1 and count > 1:
            cuts.insert(1, cuts[1] - 1)  # The last cell holds most of them.
        runs = []
        for first, last in pairwise(cuts):
            bounds = self.bounds[first : last + 1]
            sites = (each[bounds[0] : bounds[-1]] for each in (self.y, self.x, self.tags))
            runs.append(_Cells(self.size, self.at[:, first:last], bounds - bounds[0], *sites))
        return runs


Measure = Callable[[Floats, Floats, Tags], NDArray[Any]]
"""From squares along y and x, each (sites, 8, blocks), to (8, 8, blocks) values. Nearer is more."""


def ramp(figure: Figure, near: float, far: float, limit: float = math.inf) -> Plane:
    """255 on the figure and up to `near` from it, falling evenly to 0 at `far`, or past `limit`."""
    gain = 255 / (far - near)

    def measure(down: Floats, across: Floats, overshoots: Tags) -> Plane:
        squares = (down[:, :, None] + (across - overshoots[:, None])[:, None]).min(axis=0)
        levels = np.sqrt(squares.clip(0, out=squares))
        levels *= -gain
        levels += far * gain + 0.5
        if limit < far:
            levels *= squares <= math.floor(limit * limit)
        result: Plane = levels.clip(0, 255, out=levels).astype(np.uint8)
        return result

    tree = _Tree(figure, figure.plane_of(figure.bits), measure, near, far)
    for places, y, x, slanted in _sites(figure, tree.exposed):
        tree.search(places, y, x, slanted * np.float32(SLANT_OVERSHOOT))
    return tree.finished()


def spread_colors(figure: Figure, colors: Words, far: float) -> None:
    """Give the pixels off the figure, which are clear, its nearest colour within `far`."""

    def measure(down: Floats, across: Floats, tags: Tags) -> Words:
        squares = down[:, :, None] + across[:, None]
        least = squares.min(axis=0)
        found: Words = ((squares == least) * tags[:, None, None]).max(axis=0)
        # Alpha ranks the finds from different batches of sites, most finely near the art.
        nearness = 254 - 253 * np.sqrt(np.sqrt(least) / far)
        found |= nearness.clip(0).astype(np.uint32) << 24
        found *= nearness >= 1
        return found

    tree = _Tree(figure, colors, measure, -1, far)
    for places, y, x, _ in _sites(figure):
        tree.search(places, y, x, colors.take(places) & RGB)


def _sites(
    figure: Figure, among: Bits | None = None
) -> Iterator[tuple[Places, Floats, Floats, Mask]]:
    """In batches: the figure's pixel behind each, where it is in its frame, and if it is aslant."""
    _, height, width = figure.alphas.shape
    for crossings in figure.silhouette.crossings((1, width), figure.smooth, among):
        places, steps, firsts, leaving, fractions, slanted = crossings
        is_second = leaving == figure.inside
        rows, columns = np.divmod(places.astype(np.uint32), width)
        y, x = (rows % height).astype(np.float32), columns.astype(np.float32)
        # In 256ths, a place is exact wherever the plane starts.
        along = is_second if fractions is None else np.rint(fractions * 256) / 256
        x[:firsts] += along[:firsts]
        y[firsts:] += along[firsts:]
        yield places + is_second * steps, y, x, np.broadcast_to(slanted, y.shape)


def _survey(figure: Figure, near: float) -> tuple[Mask, Bits | None]:
    """The blocks that are surely within `near`, and the pixels whose sites are seen from the rest.

    On busy art, a wide stroke buries most of the contour.
    """
    count, height, _ = figure.alphas.shape
    rows = figure.bits.reshape(count, height // _BLOCK, _BLOCK, -1)
    slack = math.sqrt(2) + 0.25  # Two pixels are this much nearer, or further, than their blocks.
    if near < slack * _BLOCK:
        return np.bitwise_and.reduce(rows, axis=2) == 255, None

    def spread(blocks: Mask, radius: float) -> Mask:
        _, tall, wide = blocks.shape
        sides = (math.ceil((side + radius) / 8) * 8 for side in (tall, wide))
        roomy = np.zeros((count, *sides), np.bool_)
        roomy[:, :tall, :wide] = blocks
        bits = dilate(pack(roomy), roomy.shape[2], "round", radius)
        return unpack(bits).reshape(roomy.shape)[:, :tall, :wide]

    radius = min(near, _DEEPEST_SURVEY) / _BLOCK
    full = spread(np.bitwise_or.reduce(rows, axis=2) != 0, radius - slack)
    exposed = np.negative(spread(~full, radius + slack).view(np.uint8))
    return full, exposed.repeat(_BLOCK, axis=1).ravel()


class _Tree:
    """Raises `plane` to what `measure` gives, off the figure and between `near` and `far`."""

    def __init__(
        self,
        figure: Figure,
        plane: NDArray[Any],
        measure: Measure,
        near: float,
        far: float,
    ) -> None:
        self.plane, self._measure = plane, measure
        self._near, self._far = near, far
        self._reach = far + 0.5
        _, height, width = plane.shape
        span = min(math.ceil(2 * self._reach), max(height, width))
        self._top = max(2 * _BLOCK, 1 << (span - 1).bit_length())

        full, self.exposed = _survey(figure, near)
        spare = -height % self._top // _BLOCK, -width % self._top // _BLOCK
        wanted: Mask = np.zeros(np.add(full.shape, (0, *spare)), np.bool_)
        wanted[:, : full.shape[1], : full.shape[2]] = ~full
        self._wanted = {_BLOCK: wanted}
        """By the size of cell, those with pixels to measure."""
        while (size := 2 * max(self._wanted)) <= self._top:
            pairs = wanted[:, ::2] | wanted[:, 1::2]
            self._wanted[size] = wanted = pairs[..., ::2] | pairs[..., 1::2]
        self._full = {size: np.zeros_like(each) for size, each in self._wanted.items()}
        """Likewise, those found to be wholly within `near`."""
        self._full[_BLOCK][:, : full.shape[1], : full.shape[2]] = full

    def search(self, places: Places, y: Floats, x: Floats, tags: Tags) -> None:
        """Hand each site to the largest cells in its reach, of which there are at most four."""
        wanted = self._wanted[self._top]
        reaches = _SIGNS * np.float32(self._reach)
        rows, columns = (
            ((each + reaches) / self._top).clip(0, side - 1).astype(np.intp)
            for each, side in zip((y, x), wanted.shape[1:], strict=True)
        )
        frames = places // self.plane[0].size
        keys = (frames * wanted.shape[1] + rows[:, None]) * wanted.shape[2] + columns
        is_new = wanted.take(keys)
        is_new[1] &= rows[0] != rows[1]
        is_new[:, 1] &= columns[0] != columns[1]
        chosen = np.flatnonzero(is_new)
        keys = keys.take(chosen).astype(np.min_scalar_type(wanted.size))  # Short keys sort faster.
        order = keys.argsort(kind="stable")
        keys, chosen = keys.take(order), chosen.take(order)
        if len(keys):
            bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
            at = np.stack(np.unravel_index(keys.take(bounds[:-1]), wanted.shape))
            sites = (each.take(chosen, mode="wrap") for each in (y, x, tags))
            runs = _Cells(self._top, at, bounds, *sites).split(2 * len(keys) // _PAIRS + 1)
            in_threads(self._descend, runs, _MOST_THREADS)

    def finished(self) -> Plane:
        """A plane of bytes, with 255 in the cells that are wholly within `near`."""
        full = self._full[size := self._top]
        while (size := size // 2) >= _BLOCK:
            full = full.repeat(2, axis=2).repeat(2, axis=1) | self._full[size]
        count, height, width = self.plane.shape
        blocks = self.plane.view(np.int64).reshape(count, height // _BLOCK, _BLOCK, -1)
        blocks |= -full[:, : height // _BLOCK, None, : width // _BLOCK].astype(np.int64)
        return self.plane

    def _descend(self, cells: _Cells) -> None:
        if cells.size == _BLOCK:
            self._measure_blocks(cells)
        elif len(cells.x) > _PAIRS and len(cells.bounds) > 2:
            for run in cells.split(len(cells.x) // _PAIRS + 1):
                self._descend(run)
        elif len(cells.x):
            self._descend(self._quartered(cells))

    def _quartered(self, cells: _Cells) -> _Cells:
        """Arrays here hold the four quarters one after another, each with all of the sites."""
        size, count = cells.size // 2, len(cells.x)
        counts = cells.bounds[1:] - cells.bounds[:-1]
        centres = (cells.at[1:] * cells.size + (size - 0.5)).astype(np.float32)
        down, across = (
            np.square(each - centre.repeat(counts) - _SIGNS * (size / 2))
            for each, centre in zip((cells.y, cells.x), centres, strict=True)
        )
        squares = (down[:, None] + across).ravel()
        starts = (cells.bounds[:-1] + count * np.arange(4)[:, None]).ravel()
        counts = np.concatenate([counts] * 4)
        least = np.minimum.reduceat(squares, starts)
        ties = np.flatnonzero(squares == least.repeat(counts))
        nearest = ties.take(ties.searchsorted(starts))

        at = (cells.at[:, None] * [[[1]], [[2]], [[2]]] + _QUARTERS).reshape(3, -1)
        distance, radius = np.sqrt(least), (size - 1) * math.sqrt(0.5) + 0.5
        is_full = distance <= self._near - radius
        self._full[size][tuple(at[:, is_full])] = True
        is_live = self._wanted[size][tuple(at)] & ~is_full & (distance < self._far + radius)

        # Two sites' squared distances differ linearly, so by most at one of the quarter's corners.
        gains = _gaps(cells.y, nearest, counts)
        gains += _gaps(cells.x, nearest, counts)
        gains *= size - 1
        gains -= squares
        bar = np.where(is_live, least * -1.000001 - SLANT_OVERSHOOT, np.inf)
        is_kept = gains >= bar.repeat(counts)
        is_kept[nearest] = is_live
        kept = np.flatnonzero(is_kept)
        bounds = np.append(kept.searchsorted(starts[is_live]), len(kept))
        sites = (each.take(kept, mode="wrap") for each in (cells.y, cells.x, cells.tags))
        return _Cells(size, at[:, is_live], bounds, *sites)

    def _measure_blocks(self, cells: _Cells) -> None:
        """Blocks with about as many sites go together, each repeating its last to fill the list."""
        counts = cells.bounds[1:] - cells.bounds[:-1]
        powers = np.frexp(counts - 1)[1]
        for power in np.flatnonzero(np.bincount(powers)).tolist():
            alike, batch = np.flatnonzero(powers == power), max(1, 4096 >> power)
            for start in range(0, len(alike), batch):
                some = alike[start : start + batch]
                own, at = counts.take(some), cells.at[:, some]
                sites = np.minimum(np.arange(own.max())[:, None], own - 1) + cells.bounds.take(some)
                down, across = (
                    np.square(
                        (each.take(sites) - (first * _BLOCK).astype(np.float32))[:, None] - _STEPS
                    )
                    for each, first in zip((cells.y, cells.x), at[1:], strict=True)
                )
                self._raise(at, self._measure(down, across, cells.tags.take(sites)))

    def _raise(self, at: Places, values: NDArray[Any]) -> None:
        """A block's row moves as one item: numpy is slow along a short last axis."""
        _, height, width = self.plane.shape
        rows = self.plane.reshape(-1).view(f"V{_BLOCK * values.itemsize}")
        first = at[0] * height + at[1] * _BLOCK
        places = (first + np.arange(_BLOCK)[:, None]) * (width // _BLOCK) + at[2]
        turned = np.empty((_BLOCK, values.shape[2] * _BLOCK), values.dtype)
        for column in range(_BLOCK):
            turned[:, column::_BLOCK] = values[:, column]
        np.maximum(turned, rows.take(places).view(values.dtype), out=turned)
        rows.put(places, turned.view(rows.dtype))


def _gaps(places: Floats, nearest: Places, counts: Places) -> Floats:
    """Along one axis, from each site to the nearest site of each of its cell's quarters."""
    gaps = places.take(nearest, mode="wrap").repeat(counts).reshape(4, -1)
    gaps -= places
    return np.abs(gaps, out=gaps).ravel()
