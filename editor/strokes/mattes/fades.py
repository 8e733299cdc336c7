"""Gentle fades: every pixel's distance, to two levels, in whole-image passes of 16-bit numbers.

Each axis serves the directions around it, and is measured on every few lines only. The contour's
crossings cast rays along it. Those are squared and carried sideways, where `k` pixels add `k²`: a
parabola, replaced by a few chords so that a pass can jump half of one. The lines between then take
the shortest step from their neighbours, which unlike interpolating keeps creases sharp.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.strokes.boxes import Box, whole
from editor.strokes.kernel.bits import Places, doublings
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.rings import FADE_CONTEXT, LONG_FADE
from editor.strokes.scheduler import in_threads

Field = NDArray[np.uint16]
"""Distances or their squares, with frames one below another and rows end to end in memory."""
Indices = NDArray[np.int32]
Jump = tuple[int, int]
"""So many places to either side, and what that adds."""


class _Plan(NamedTuple):
    """How a fade is measured, from this length and this distance at which it starts."""

    least_length: float
    least_near: float
    spacing: int
    """Pixels between the lines."""
    slope: float
    """How far to the side a step from one may go, for each pixel ahead."""
    is_fine: bool = False
    """Whether steps also come from the line before, which halves the angles between them."""


_PLANS = (
    _Plan(64, 32, 16, 1),
    _Plan(28, 24, 8, 1.5),
    _Plan(48, -math.inf, 8, 1),
    _Plan(0, 38, 8, 3, is_fine=True),
    _Plan(LONG_FADE, -math.inf, 4, 1.5),
    _Plan(0, -math.inf, 4, 3, is_fine=True),
)
"""The first that applies is the quickest that keeps within the tolerance."""
_LATTICE = _PLANS[0].spacing
_TOLERANCE = 2 / 255
"""The share of its length by which the fade may be off."""
_TOP = 32_000
"""Stands for the fade's end, and leaves room to add any jump."""
_SHORTFALL = 0.07
"""Pixels taken off a diagonal step, so that it is off by no more than a shallower one is."""
_FINE_SHORTFALL = 0.01
"""The same, where steps are closer together."""
_SEEDED = 3
"""Lines' spacings from the contour, within which a new line also looks at the crossings."""
_STRIP_PIXELS = 1_000_000
"""Shorter calls leave threads handing over the GIL."""
_MOST_THREADS = 3
_BATCH = 25_000


class _Sites(NamedTuple):
    """Some crossings along one axis, in the order of their rows."""

    rows: Indices
    columns: Indices
    fractions: Floats

    def on(self, field: Field, axis: int, spacing: int) -> tuple[Places, Floats]:
        """The place of each on the line before it, and the pixels back to that line."""
        along, side = (self.columns, self.rows) if axis else (self.rows, self.columns)
        along_pitch, side_pitch = _pitches(field, axis)
        places = (along >> spacing.bit_length() - 1) * along_pitch + side * side_pitch
        return places.astype(np.intp), (along & spacing - 1).astype(np.float32) + self.fractions


def fade(figure: Figure, near: float, far: float) -> Plane:
    """255 up to `near` from the figure, falling evenly to 0 at `far`."""
    gain = 255 / (far - near)
    plan = next(p for p in _PLANS if far - near >= p.least_length and near >= p.least_near)
    reach = min(far, max(figure.alphas.shape[1:]) + FADE_CONTEXT)  # No site is further off.
    spacing, chords = plan.spacing, _chords(near, far, reach, plan)
    shift = int(math.log2(24_000 / ((far + FADE_CONTEXT) * gain)))
    unit = gain * (1 << shift)
    bounds = figure.contour_bounds()
    if bounds is None:
        return figure.plane_of(figure.bits)
    margin = math.ceil(min(far, reach + FADE_CONTEXT)) + 1
    reached = bounds.grown(margin, margin) & whole(figure.alphas)
    box = _laid_out(bounds, figure.alphas.shape, margin, spacing)
    rays = [(n, round(n * spacing * _TOP / far)) for n in doublings(math.ceil(reach / spacing) - 1)]
    shape = len(box.frames) * len(box.rows), len(box.columns)
    threads = min(1 + math.prod(shape) // (2 * _STRIP_PIXELS), _MOST_THREADS)
    coarse: dict[int, Field] = {}
    sites: dict[int, list[_Sites]] = {}

    def measure(axis: int) -> None:
        own = [*_sites(figure, axis, box)]
        coarse[axis] = _lines(own, axis, shape, spacing, far, rays, chords, unit)
        sites[axis] = own if near < _SEEDED * spacing / 2 else []  # For the lines between.

    def nearest(top: int, bottom: int) -> Field:
        """In those rows of the canvas. The first and last few are only context."""

        def refined(axis: int, part: Field) -> tuple[Field, Field]:
            return _refined(part, [*_between(sites[axis], top, bottom)], axis, plan, unit, near)

        field = _interleaved(*refined(1, coarse[1][top:bottom]), axis=1)
        for first, part in enumerate(refined(0, coarse[0][top // spacing : bottom // spacing])):
            np.minimum(field[first::2], part, out=field[first::2])
        return field

    def grade(tile: Box) -> None:
        frames, rows, _ = tile.within(box)
        first = frames.start * len(box.rows) + rows.start
        end = first + len(tile.frames) * len(tile.rows)
        top = max(0, first - FADE_CONTEXT)
        signed = nearest(top, end + FADE_CONTEXT)[first - top : end - top].view(np.int16)
        signed, kept = signed.reshape(tile.shape), (tile & reached).within(tile)
        levels = plane[(tile & reached).within(whole(plane))]
        if near < 0:
            signed[kept] *= levels.view(np.int8) | 1
            signed.clip(np.int16((near - 1) * unit), np.int16(_TOP), out=signed)  # Or it overflows.
            levels[:] = 0
        np.subtract(round((far + 0.5 / gain) * unit), signed, out=signed)
        signed >>= shift
        levels |= signed.clip(np.int16(0), np.int16(255), out=signed).astype(np.uint8)[kept]

    in_threads(measure, (0, 1), threads)
    plane = figure.plane_of(figure.bits)
    in_threads(grade, _tiles(box), threads)
    return plane


def _tiles(box: Box) -> list[Box]:
    """Strips of one large frame, or runs of small ones."""
    frames, rows, columns = box
    count = max(1, _STRIP_PIXELS // (len(rows) * len(columns)))
    return [
        Box(frames[first : first + count], rows[some], columns)
        for first in range(0, len(frames), count)
        for some in _strips(0, len(rows), len(columns))
    ]


def _sites(figure: Figure, axis: int, box: Box) -> Iterator[_Sites]:
    """Those along `axis`, on a canvas that holds `box`."""
    _, height, width = figure.alphas.shape
    for places, _, fractions in figure.edge((1 if axis else width,)):
        columns = places.astype(np.int32)
        rows = columns // width
        columns -= rows * width + box.columns.start
        rows += rows // height * (len(box.rows) - height) - box.rows.start
        for start in range(0, len(rows), _BATCH):
            some = slice(start, start + _BATCH)
            yield _Sites(rows[some], columns[some], fractions[some])


def _laid_out(bounds: Box, shape: tuple[int, ...], reach: int, spacing: int) -> Box:
    """The canvas that the sites need."""
    spans = zip(bounds[1:], shape[1:], strict=True)
    return Box(
        bounds.frames, *(_span(own[0], own[-1], side, reach, spacing) for own, side in spans)
    )


def _span(first: int, last: int, side: int, reach: int, spacing: int) -> range:
    """Along one axis: all that is in reach of the sites, and no way round to the next row's.

    Past the plane's own edge, that takes less room than the whole reach.
    """
    start = max(first - reach, -_LATTICE) // spacing * spacing
    reached = min(last + reach + 1, side)
    stop = max(min(last + reach + 1, side + _LATTICE), last + reach + 1 + min(start, 0))
    stop = max(stop, reached + max(0, reach - (first - start)))
    return range(start, stop + -stop % spacing)


def _between(batches: list[_Sites], top: int, bottom: int) -> Iterator[_Sites]:
    """The sites in those rows, as if `top` were the first."""
    for rows, columns, fractions in batches:
        first, end = rows.searchsorted(np.array([top, bottom], np.int32))
        if first < end:
            yield _Sites(rows[first:end] - top, columns[first:end], fractions[first:end])


def _lines(
    sites: list[_Sites],
    axis: int,
    shape: tuple[int, ...],
    spacing: int,
    far: float,
    rays: list[Jump],
    chords: list[Jump],
    unit: float,
) -> Field:
    """The distances on every `spacing`-th line, in `unit`s to a pixel."""
    height, width = shape
    shape = (height, width // spacing) if axis else (height // spacing, width)
    field = np.full(shape, _TOP, np.uint16)
    first, end = shape[1 - axis], 0
    for batch in sites:
        places, gaps = batch.on(field, axis, spacing)
        sides = batch.rows if axis else batch.columns
        first, end = min(first, sides.min()), max(end, sides.max() + 1)
        for ahead, lengths in (0, gaps), (_pitches(field, axis)[0], spacing - gaps):
            _lower(field, places + ahead, lengths * (_TOP / far))
    for strip in _along(field, axis, first, end):
        _spread(strip, axis, rays)
        squares = strip.astype(np.float32)
        squares *= squares
        squares *= 1 / _TOP
        strip[:] = squares
    for strip in _along(field, 1 - axis, 0, shape[axis]):
        _spread(strip, 1 - axis, chords)
        roots = strip.astype(np.float32)
        np.sqrt(roots, out=roots)
        roots *= far * unit / math.sqrt(_TOP)
        strip[:] = roots
    return field


def _refined(
    field: Field, sites: list[_Sites], axis: int, plan: _Plan, unit: float, near: float
) -> tuple[Field, Field]:
    """With a line between each two, until there is one for every pixel: the even, and the odd."""
    spacing = plan.spacing
    while True:
        spacing //= 2
        between = _stepped(field, axis, spacing, plan, unit)
        for batch in sites if near < _SEEDED * spacing else ():
            _seed(between, batch, axis, spacing, unit)
        if spacing == 1:
            return field, between
        field = _interleaved(field, between, axis)


def _stepped(field: Field, axis: int, spacing: int, plan: _Plan, unit: float) -> Field:
    """The lines that lie `spacing` on from those of `field`."""
    old, (along, side) = field.ravel(), _pitches(field, axis)
    nearer, added = np.empty_like(old), 0
    np.minimum(old[:-along], old[along:], out=nearer[:-along])
    nearer[-along:] = old[-along:]
    new = nearer + math.ceil(spacing * unit)  # Never short, or it could overrun the padding.
    for k in _asides(spacing, plan.slope):
        cost = round(_step(spacing, k, plan) * unit)
        nearer += cost - added
        added = cost
        _take_moved(new, nearer, k * side)
    if plan.is_fine and spacing <= 2:
        np.minimum(old[: -3 * along], old[3 * along :], out=nearer[along : -2 * along])
        nearer[:along] = old[2 * along : 3 * along]
        nearer[-2 * along :] = old[-3 * along : -along]
        nearer += round(_step(3 * spacing, 1, plan) * unit)
        _take_moved(new, nearer, side)
    return new.reshape(field.shape)


def _asides(ahead: int, slope: float) -> Iterator[int]:
    """Past the diagonal, the angles between them narrow, and some can be left out."""
    k = 0
    while k < slope * ahead:
        yield (k := k + 1 if k < ahead else math.ceil(1.4 * k))


def _longest_way(plan: _Plan) -> float:
    """From a line that was measured to a pixel between, in one step at each halving."""
    return sum(
        math.hypot(ahead, max(_asides(ahead, plan.slope))) for ahead in doublings(plan.spacing - 1)
    )


def _step(ahead: int, aside: int, plan: _Plan) -> float:
    """A little less than its length, since the true way is seldom just along it."""
    shortfall = _FINE_SHORTFALL if plan.is_fine else _SHORTFALL / max(ahead, aside * aside / ahead)
    return math.hypot(ahead, aside) - shortfall


def _seed(between: Field, sites: _Sites, axis: int, spacing: int, unit: float) -> None:
    """No older line lies on the way from a new one to the crossings right beside it.

    Those at the very top or bottom are misplaced, in rows that are only there for context.
    """
    places, gaps = sites.on(between, axis, 2 * spacing)
    aside, pitch = np.arange(-spacing, spacing + 1)[:, None], _pitches(between, axis)[1]
    places = np.maximum(np.minimum(places, between.size - 1 - spacing * pitch), spacing * pitch)
    squares = np.square((gaps - spacing) * unit) + np.square(aside * unit, dtype=np.float32)
    _lower(between, places + aside * pitch, np.sqrt(squares, out=squares))


def _interleaved(first: Field, second: Field, axis: int) -> Field:
    if not axis:
        return np.hstack((first, second)).reshape(-1, first.shape[1])
    pairs = second.astype(np.uint32)  # numpy is slow along a short last axis.
    pairs <<= 16
    pairs |= first
    return pairs.view(np.uint16)


def _lower(field: Field, places: Places, values: Floats) -> None:
    np.minimum.at(field.ravel(), places.ravel(), values.astype(np.uint16).ravel())


def _pitches(field: Field, axis: int) -> tuple[int, int]:
    """The steps in memory along `axis`, and across it."""
    return (1, field.shape[1]) if axis else (field.shape[1], 1)


def _along(field: Field, axis: int, first: int, end: int) -> Iterator[Field]:
    """Contiguous strips that run the whole length of `axis`, to change in place."""
    for some in _strips(first, end, field.shape[axis]):
        part = field[some] if axis else field[:, some]
        yield (strip := np.ascontiguousarray(part))
        if strip is not part:
            part[:] = strip


def _strips(first: int, end: int, length: int) -> list[slice]:
    count = max(1, math.ceil((end - first) * length / _STRIP_PIXELS))
    step = _LATTICE * max(1, math.ceil((end - first) / count / _LATTICE))
    return [slice(start, start + step) for start in range(first, end, step)]


def _spread(strip: Field, axis: int, jumps: Sequence[Jump]) -> None:
    flat, pitch = strip.ravel(), _pitches(strip, axis)[0]
    moved = np.empty_like(flat)
    for length, cost in jumps:
        _take_moved(flat, np.add(flat, np.uint16(cost), out=moved), length * pitch)


def _take_moved(flat: Field, moved: Field, step: int) -> None:
    """Lower each of `flat` to `moved`, `step` to either side of it."""
    later, earlier = flat[step:], flat[:-step]
    np.minimum(later, moved[:-step], out=later)
    np.minimum(earlier, moved[step:], out=earlier)


@lru_cache(maxsize=16)
def _chords(near: float, far: float, reach: float, plan: _Plan) -> list[Jump]:
    """Each starts and ends as far below the parabola as it may, and bulges as far above.

    They go most of the way: near a tip, the nearest crossing may lie well off its own axis.
    """
    stepping, sideways = (0.035, 0.99) if plan.is_fine else (1.5 * _SHORTFALL, 0.93)
    error = _TOLERANCE * (far - near) - stepping
    near -= _longest_way(plan)

    def lowest(k: float) -> float:
        distance = max(near, k)
        return max(0, k * k - distance**2 + max(0, distance - error) ** 2)

    def fits(start: int, end: int) -> bool:
        k, slope = (start + end) / 2, (lowest(end) - lowest(start)) / (end - start)
        return all(
            lowest(start) + slope * (k - start) - k * k <= 2 * error * max(near, k * math.sqrt(2))
            for k in (math.floor(k - (end - start) / 8), math.ceil(k))
        )

    jumps: list[Jump] = []
    start, last = 0, int(min(far * sideways, reach))
    while start < last:
        end = start + 1
        while end < last and fits(start, end + 1):
            end += 1
        if end < last:  # One pass fewer may go further for each.
            shorter = (1 << (end - start + 1).bit_length() - 1) - 1
            end = start + max(end - start, shorter, key=lambda length: length / length.bit_length())
        slope = (lowest(end) - lowest(start)) / (end - start) * _TOP / far**2
        jumps += [(length, round(length * slope)) for length in doublings(end - start)]
        start = end
    return sorted(jumps)
