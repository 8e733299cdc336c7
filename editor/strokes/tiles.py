"""Cutting a stack of frames into tiles that fit the processor's cache and paint independently."""

import math
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Plane = TypeVar("Plane", bound=NDArray[Any])

Edges = tuple[str, str]
"""What lies off the canvas along y and along x: `clear`, `wrap` or `clamp`."""

_TILE_AREA = 1_500_000
"""Smaller tiles make numpy calls so short that threads spend their time handing over the GIL."""


class Tile(NamedTuple):
    """A box in the coordinates of the unpadded art, which it may overhang."""

    frames: range
    rows: range
    columns: range

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.frames), len(self.rows), len(self.columns)

    def grown(self, rows: int, columns: int) -> "Tile":
        return Tile(self.frames, _grown(self.rows, rows), _grown(self.columns, columns))

    def __and__(self, other: "Tile") -> "Tile":
        return Tile(*map(_overlap, self, other))

    def within(self, outer: "Tile") -> tuple[slice, ...]:
        """Where this tile is in an array that holds `outer`."""
        return tuple(map(_within, self, outer))


def whole(plane: NDArray[Any]) -> Tile:
    return Tile(*map(range, plane.shape))


def edges_of(canvas: str) -> Edges:
    return (
        "wrap" if canvas in ("wrap", "wrap-y") else "clear",
        "wrap" if canvas in ("wrap", "wrap-x") else "clear",
    )


def split(box: Tile, reach: int, weight: int = 1) -> list[Tile]:
    """Even tiles: strips of one large frame, or runs of small ones.

    Work that needs `weight` times a plain stroke's buffers gets tiles that much smaller.
    """
    most, area = _TILE_AREA // weight, math.prod(box.grown(reach, reach).shape[1:])
    if area * len(box.frames) <= most:
        return [box]
    # Strips are tall enough for their margins to add little, even if that makes them narrow.
    height = max(most // len(box.columns), min(8 * reach, math.isqrt(most)), 3 * reach, 1)
    rows = _pieces(box.rows, height)
    columns = _pieces(box.columns, max(most // height, height))
    frames = _pieces(box.frames, max(1, most // area))
    return [Tile(*spans) for spans in product(frames, rows, columns)]


def surroundings(tile: Tile, art: Tile, edges: Edges, reach: int, spread: int) -> Tile:
    """The box needed to paint `tile`: what is within `reach`, where the art can `spread` to.

    The kernels read it as one flat run of pixels. Its margins keep each row, and each frame,
    out of reach of the next; its sides are multiples of 8, so that rows pack into whole bytes.
    """
    spans = []
    for span, extent, edge in zip(tile[1:], art[1:], edges, strict=True):
        if edge == "clear" and span.start <= 0 and span.stop >= extent.stop:
            start, stop = min(span.start, -spread), max(span.stop, extent.stop + spread)
        else:
            start, stop = span.start - reach, span.stop + reach
        spans.append(range(start, stop + (start - stop) % 8))
    return Tile(tile.frames, *spans)


def cut(plane: Plane, tile: Tile, edges: Edges) -> Plane:
    """A copy of `tile` from a (frames, rows, columns) array."""
    # Clearing the narrow margins of many small frames takes longer than clearing all.
    is_cleared = len(tile.frames) > 1
    piece: Any = (np.zeros if is_cleared else np.empty)(tile.shape, plane.dtype)
    frames = plane[tile.frames.start : tile.frames.stop]
    down = _runs(tile.rows, plane.shape[1], edges[0])
    across = _runs(tile.columns, plane.shape[2], edges[1])
    for (to_y, from_y), (to_x, from_x) in product(down, across):
        if from_y is not None and from_x is not None:
            piece[:, to_y, to_x] = frames[:, from_y, from_x]
        elif not is_cleared:
            piece[:, to_y, to_x] = 0
    return piece  # type: ignore[no-any-return]


def _runs(span: range, size: int, edge: str) -> list[tuple[slice, slice | None]]:
    """`span` as pieces to copy: where each goes, and where it comes from, if anywhere."""
    runs: list[tuple[slice, slice | None]] = []
    source: slice | None
    at = span.start
    while at < span.stop:
        if edge == "wrap" or 0 <= at < size:
            count = min(size - at % size, span.stop - at)
            source = slice(at % size, at % size + count)
        else:
            count = (min(0, span.stop) if at < 0 else span.stop) - at
            border = slice(0, 1) if at < 0 else slice(size - 1, size)
            source = border if edge == "clamp" else None
        runs.append((slice(at - span.start, at - span.start + count), source))
        at += count
    return runs


def _pieces(span: range, longest: int) -> list[range]:
    count = math.ceil(len(span) / longest)
    count = min(count + count % 2, len(span)) if count > 1 else count  # Threads finish together.
    return [span[len(span) * i // count : len(span) * (i + 1) // count] for i in range(count)]


def _grown(span: range, by: int) -> range:
    return range(span.start - by, span.stop + by)


def _within(span: range, outer: range) -> slice:
    return slice(span.start - outer.start, span.stop - outer.start)


def _overlap(a: range, b: range) -> range:
    start = max(a.start, b.start)
    return range(start, max(start, min(a.stop, b.stop)))
