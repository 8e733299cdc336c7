"""Drawing every frame, cell and layer again at a new size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.core.limits import MAX_SIDE, check_size
from editor.core.notices import Notice
from editor.core.pixels import VISIBLE, Pixels, as_words
from editor.sprite.grid import Grid
from editor.sprite.model import Frame, Sprite, Traits
from editor.sprite.placement import Placement
from editor.sprite.prepare import Prepared, prepare
from editor.strokes.scheduler import in_threads

Margins = tuple[float, float, float, float]
"""Left, top, right, bottom. Only a drawing's have fractions."""

_MEASURING_SIDE = 2048
"""A drawing is measured at this size, since its own may be a few pixels."""
_STRIP_ROWS = 128
_SAMPLES = 3
"""A trimmed drawing is drawn this much too large, so that it can be cut between pixels."""


class Resampling(NamedTuple):
    placement: Placement
    crop: Margins
    """What is cut off the source's frames."""
    spare: tuple[int, int, int, int]
    """What is left clear around the rest, on the new canvas."""
    is_crisp: bool
    """Whether pixels are repeated, and not blended."""


def empty_margins(prepared: Prepared) -> Margins:
    """The clear border that all frames or cells have, and that leaves each at least a pixel."""
    zoom, images = 1, {id(frame.pixels): frame.pixels for frame in prepared.art.frames}.values()
    stacks = [_grid(prepared, image).view(image) for image in images]
    if prepared.art.redraw:
        zoom = max(1, _MEASURING_SIDE // max(prepared.art.frames[0].size))
        stacks = [_drawn_cells(prepared, zoom)]
    found = []
    for cells in map(as_words, stacks):
        xs, ys = (np.flatnonzero(cells.max(axis=(0, 1, at)) >= VISIBLE) for at in (2, 3))
        if len(xs):
            found.append((xs[0], ys[0], cells.shape[3] - 1 - xs[-1], cells.shape[2] - 1 - ys[-1]))
    left, top, right, bottom = (np.min(found or [(0, 0, 0, 0)], axis=0) / zoom).tolist()
    wide, high = (np.min(list(prepared.piece_sizes), axis=0) - 1 / zoom).tolist()
    left, top = min(left, wide), min(top, high)
    return left, top, min(right, wide - left), min(bottom, high - top)


def resample(prepared: Prepared, how: Resampling, notices: Sequence[Notice]) -> Prepared:
    art, placement = prepared.art, how.placement
    keeps_pixels = how.is_crisp or (placement.scale == 1 and not art.redraw)
    done: dict[int, Any] = {}

    def moved(image: NDArray[Any]) -> NDArray[Any]:
        if id(image) not in done:  # Frames that share their pixels go on sharing them.
            done[id(image)] = _resampled(prepared, image, how, keeps_pixels)
        return done[id(image)]  # type: ignore[no-any-return]

    def resampled_frame(frame: Frame) -> Frame:
        frame = frame if keeps_pixels else replace(frame, indices=None, deep=None)
        pivot = frame.pivot and placement.point(frame.pivot)
        return replace(frame.moved(moved), pivot=pivot, traits=frame.traits and kept(frame.traits))

    def kept(traits: Traits) -> Traits:
        dpi = traits.dpi and (traits.dpi[0] * placement.density, traits.dpi[1] * placement.density)
        return replace(traits, dpi=dpi, palette=traits.palette if keeps_pixels else None)

    grid = _grid(prepared, art.frames[0].pixels)
    if not keeps_pixels and any(frame.deep is not None for frame in art.frames):
        notices = *notices, Notice("resampled art is written with 8 bits a channel, not 16")
    art = replace(
        art,
        frames=tuple(map(resampled_frame, art.frames)),
        slices=placement.slices(art.slices, grid),
        traits=kept(art.traits),
        redraw=None,
    )
    return replace(
        prepared,
        art=art,
        grid=prepared.grid and placement.grid(grid),
        source_grid=prepared.grid,
        placement=placement,
        notices=(*prepared.notices, *notices),
    )


def on_one_canvas(sprite: Sprite) -> Sprite:
    """With smaller frames centred, in the size of the largest."""
    width, height = map(max, zip(*(frame.size for frame in sprite.frames), strict=True))
    check_size(width, height, len(sprite.frames))

    def centred(array: NDArray[Any]) -> NDArray[Any]:
        canvas = np.zeros((height, width, *array.shape[2:]), array.dtype)
        y, x = (height - array.shape[0]) // 2, (width - array.shape[1]) // 2
        canvas[y : y + array.shape[0], x : x + array.shape[1]] = array
        return canvas

    return replace(sprite, frames=tuple(frame.moved(centred) for frame in sprite.frames))


def _resampled(
    prepared: Prepared, image: NDArray[Any], how: Resampling, keeps_pixels: bool
) -> NDArray[Any]:
    grid = _grid(prepared, image)
    placed = how.placement.grid(grid)
    sheet = np.zeros((placed.size[1], placed.size[0], *image.shape[2:]), image.dtype)
    left, top, right, bottom = how.spare
    places = placed.view(sheet)[:, :, top : -bottom or None, left : -right or None]
    size = places.shape[3], places.shape[2]
    box = *how.crop[:2], grid.cell[0] - how.crop[2], grid.cell[1] - how.crop[3]
    cells = grid.view(image)
    if not min(size):
        return sheet
    if prepared.art.redraw:
        zoom = how.placement.scale
        if any(how.crop) or prepared.grid:
            zoom = max(1, min(math.ceil(zoom * _SAMPLES), MAX_SIDE // 2 // max(grid.size)))
        cells = _drawn_cells(prepared, zoom)
        stretch = cells.shape[3] / grid.cell[0], cells.shape[2] / grid.cell[1]
        box = tuple(np.multiply(box, stretch * 2).tolist())
    if keeps_pixels:
        xs, ys = (_nearest(box[at], box[at + 2], size[at]) for at in (0, 1))
        places[...] = cells.take(xs, 3).take(ys, 2)
    else:
        for index in np.ndindex(cells.shape[:2]):
            _blend_into(places[index], cells[index], box)
    if prepared.grid:
        _carry_gutters(image, sheet, grid, how.placement)
    return sheet


def _nearest(start: float, end: float, count: int) -> NDArray[np.intp]:
    return (start + (np.arange(count) + 0.5) * (end - start) / count).astype(np.intp)


def _blend_into(place: Pixels, pixels: Pixels, box: Sequence[float]) -> None:
    """Pillow premultiplies, so that hidden colours do not tint the edge."""
    from PIL import Image

    left, top, right, bottom = box
    x, y = math.floor(left), math.floor(top)
    pixels = pixels[y : math.ceil(bottom), x : math.ceil(right)]
    within = left - x, top - y, min(right - x, pixels.shape[1]), min(bottom - y, len(pixels))
    size = width, height = place.shape[1], len(place)
    if pixels.shape == place.shape and within == (0, 0, *size):
        place[...] = pixels
        return
    left, top, right, bottom = within
    resized = partial(Image.Image.resize, resample=Image.Resampling.BICUBIC, reducing_gap=3)
    image = Image.new("RGBa", (width, len(pixels)))

    def resize_across(row: int) -> None:  # In strips, so that the source is never copied whole.
        strip = Image.fromarray(pixels[row : row + _STRIP_ROWS]).convert("RGBa")
        rows = strip.height
        image.paste(resized(strip, (width, rows), box=(left, 0, right, rows)), (0, row))

    tops = range(0, len(pixels), _STRIP_ROWS)
    in_threads(resize_across, tops, most=len(tops) // 4)
    image = resized(image, size, box=(0, top, width, bottom))
    for row in range(0, height, _STRIP_ROWS):  # An image takes two more copies to become an array.
        strip = image.crop((0, row, width, min(row + _STRIP_ROWS, height)))
        place[row : row + _STRIP_ROWS] = np.asarray(strip.convert("RGBA"))


def _carry_gutters(
    image: NDArray[Any], sheet: NDArray[Any], grid: Grid, placement: Placement
) -> None:
    """What is visible between the cells stays between them, each pixel from its nearest."""
    if image.ndim == 3 and not grid.stray_pixels(image):
        return
    placed = placement.grid(grid)
    xs, ys = (_sources(grid, placed, placement, axis) for axis in (0, 1))
    columns, rows = placed.gutters(0), placed.gutters(1)
    sheet[rows] = image[np.ix_(ys[rows], xs)]
    sheet[:, columns] = image[np.ix_(ys, xs[columns])]


def _sources(grid: Grid, placed: Grid, placement: Placement, axis: int) -> NDArray[np.intp]:
    """For each column (`axis` 0) or row (1) of the new sheet, one of the old."""
    starts = np.maximum.accumulate(placement.lines(np.arange(grid.size[axis]), axis, grid))
    sources = np.searchsorted(starts, np.arange(placed.size[axis]), side="right") - 1
    old, new = grid.gutters(axis), placed.gutters(axis)
    sources[new] = old[_nearest(0, len(old), len(new))] if len(new) else []
    return sources.clip(0)


def _drawn_cells(prepared: Prepared, zoom: float) -> Pixels:
    """A drawing `zoom` times as large, keyed and cleaned as its own size was."""
    source, options, larger = prepared.source, prepared.options, Placement(zoom)
    assert source.redraw
    grid = larger.grid(_grid(prepared, source.frames[0].pixels))
    points = [np.floor(larger.point((x + 0.5, y + 0.5))).tolist() for x, y in options.key_points]
    options = options.updated({"grid": None, "key_points": points})
    drawn = prepare(replace(source, frames=(Frame(source.redraw(grid.size)),)), options)
    return grid.view(drawn.art.frames[0].pixels)


def _grid(prepared: Prepared, image: NDArray[Any]) -> Grid:
    size = image.shape[1], image.shape[0]
    return prepared.grid.over(size) if prepared.grid else Grid(size, size)
