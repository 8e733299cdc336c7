"""Outlines frames and their cells with one resolved style, in as few kernel calls as it can."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Pixels, as_words
from editor.sprite.grid import Grid, chosen_cells
from editor.sprite.model import Frame, LayerSplit
from editor.sprite.options import SpriteOptions
from editor.sprite.placement import Placement
from editor.strokes import ResolvedStyle, least_padding, outline_stack
from editor.strokes.kernel.blending import under

_STACK_PIXELS = 2_000_000
"""Images are copied into stacks of up to this size; larger ones go to the kernel as they are."""

_SMALL_SIDE, _SLOT_STEP = 160, 32

_NO_STROKES = ResolvedStyle(strokes=(), canvas="keep")


class FramePainter:
    def __init__(self, style: ResolvedStyle, options: SpriteOptions, grid: Grid | None) -> None:
        self.style = style
        self.options = options
        self.growth = Placement.padded(style.padding)
        self._cells = grid
        self.clipped = False
        self.painted = False

    def paint(self, frames: Sequence[Frame]) -> tuple[Frame, ...]:
        """The frames outlined. Those that shared their pixels still do."""
        layered = not self.options.outline_only and any(frame.split for frame in frames)
        bleed = self.options.bleed and not layered
        bodies = {id(frame.body): frame.body for frame in frames}
        outlined = dict(self._images(bodies, bleed))
        results = []
        for frame in frames:
            pixels = outlined[id(frame.body)]
            if layered:
                pixels = self._restacked(frame, pixels)
            results.append(self._carried(frame, pixels))
        return tuple(results)

    def _images(self, images: dict[int, Pixels], bleed: bool) -> Iterator[tuple[int, Pixels]]:
        if self._cells:
            yield from ((key, self._sheet(image, bleed)) for key, image in images.items())
            return
        by_shape = defaultdict(list)
        for key, image in images.items():
            by_shape[self._slot(image) if len(images) > 1 else image.shape[:2]].append(key)
        for (height, width), keys in by_shape.items():
            count = max(1, _STACK_PIXELS // (height * width))
            for start in range(0, len(keys), count):
                some = keys[start : start + count]
                yield from zip(some, self._together([images[k] for k in some], bleed), strict=True)

    def _slot(self, image: Pixels) -> tuple[int, int]:
        """Small images of like sizes share a stack, where a clear border changes nothing."""
        height, width = image.shape[:2]
        if max(height, width) > _SMALL_SIDE or not self._border_is_harmless:
            return height, width
        return height + -height % _SLOT_STEP, width + -width % _SLOT_STEP

    @cached_property
    def _border_is_harmless(self) -> bool:
        style = self.style
        if style.canvas != "grow" or any(stroke.method == "shader" for stroke in style.strokes):
            return False
        return len(style.bounds_by_size) < 2 and style.padding >= least_padding(style, (1, 1))

    def _together(self, images: list[Pixels], bleed: bool) -> Iterator[Pixels]:
        stack = images[0][None]
        if len(images) > 1:
            shape = map(max, zip(*(image.shape for image in images), strict=True))
            stack = np.zeros((len(images), *shape), np.uint8)
            for slot, image in zip(stack, images, strict=True):
                slot[: image.shape[0], : image.shape[1]] = image
        for done, image in zip(self._stack(stack, bleed), images, strict=True):
            width, height = self.growth.size((image.shape[1], image.shape[0]))
            yield np.ascontiguousarray(done[:height, :width])

    def _stack(self, stack: Pixels, bleed: bool) -> Pixels:
        done = outline_stack(stack, self.style, outline_only=self.options.outline_only, bleed=bleed)
        self.clipped |= done.clipped
        self.painted |= done.painted
        return done.pixels

    def _sheet(self, image: Pixels, bleed: bool) -> Pixels:
        grid = self._grid(image)
        grown = self.growth.grid(grid)
        chosen = chosen_cells(self.options.cells, grid.count).reshape(grid.rows, grid.columns)
        if self.options.outline_only:
            sheet = np.zeros((grown.size[1], grown.size[0], 4), np.uint8)
        elif chosen.all():
            sheet = self._gutters(image)
        else:
            sheet = self._grown(image, copy=True)
        cells, places = grid.view(image), grown.view(sheet)
        if bleed:
            _map_cells(_bled, places, places, ~chosen)
        _map_cells(partial(self._stack, bleed=bleed), cells, places, chosen)
        return sheet

    def _restacked(self, frame: Frame, body: Pixels) -> Pixels:
        if split := frame.split:
            layers = (self._grown(layer) for layer in (split.under, split.body, split.over))
            body = restack(self._grown(frame.pixels), LayerSplit(*layers), body)
        if not self.options.bleed:
            return body
        cells = self.growth.grid(self._grid(frame.pixels)).view(body)
        _map_cells(_bled, cells, cells, np.ones(cells.shape[:2], bool))
        return body

    def _carried(self, frame: Frame, pixels: Pixels) -> Frame:
        """The frame with new pixels, and all else moved to match."""
        pivot = frame.pivot and self.growth.point(frame.pivot)
        indices, deep, normals = (
            None if plane is None else self._grown(plane)
            for plane in (frame.indices, frame.deep, frame.normals)
        )
        traits = frame.traits and replace(frame.traits, bled=self.options.bleed)
        return replace(
            frame,
            pixels=pixels,
            indices=indices,
            deep=deep,
            normals=normals,
            split=None,
            pivot=pivot,
            traits=traits,
        )

    def _grown(self, image: Pixels, copy: bool = False) -> Pixels:
        """An image on the outlined canvas, without strokes."""
        if not (self.style.padding or copy):
            return image
        sheet, inner = self._gutters(image), slice(self.style.padding, -self.style.padding or None)
        if self._cells:
            grid = self._grid(image)
            self.growth.grid(grid).view(sheet)[:, :, inner, inner] = grid.view(image)
        else:
            sheet[inner, inner] = image
        return sheet

    def _gutters(self, image: Pixels) -> Pixels:
        """A canvas for the grown cells, which holds what is visible between those of `image`."""
        if not self.style.padding:
            return image.copy()
        grid = self._grid(image)
        width, height = self.growth.grid(grid).size if self._cells else self.growth.size(grid.size)
        sheet = np.zeros((height, width, *image.shape[2:]), image.dtype)
        if self._cells and (image.shape[2:] != (4,) or grid.stray_pixels(image)):
            xs, ys = (self.growth.lines(np.arange(grid.size[at]), at, grid) for at in (0, 1))
            columns, rows = grid.gutters(0), grid.gutters(1)
            sheet[np.ix_(ys[rows], xs)] = image[rows]
            sheet[np.ix_(ys, xs[columns])] = image[:, columns]
        return sheet

    def _grid(self, image: Pixels) -> Grid:
        """A frame that is not a sheet is one cell."""
        size = image.shape[1], image.shape[0]
        return self._cells.over(size) if self._cells else Grid(size, size)


def restack(whole: Pixels, split: LayerSplit, outlined_body: Pixels) -> Pixels:
    """`whole` with the strokes of `outlined_body`, all on the same canvas.

    Only the pixels that a stroke changed are blended again, so that the rest stay as the
    file's own blend modes drew them.
    """
    changed = np.nonzero(as_words(outlined_body) != as_words(split.body))
    layers = (as_words(layer)[changed] for layer in (split.over, outlined_body, split.under))
    result = whole.copy()
    as_words(result)[changed] = reduce(under, layers)
    return result


def _map_cells(
    change: Callable[[Pixels], Pixels], cells: Pixels, places: Pixels, chosen: NDArray[np.bool_]
) -> None:
    """Write the chosen cells, changed, into their places: some at a time, to bound memory."""
    rows, columns = np.nonzero(chosen)
    count = max(1, _STACK_PIXELS // (places.shape[2] * places.shape[3]))
    for start in range(0, len(rows), count):
        some = rows[start : start + count], columns[start : start + count]
        places[some] = change(cells[some])


def _bled(stack: Pixels) -> Pixels:
    return outline_stack(stack, _NO_STROKES, bleed=True).pixels
