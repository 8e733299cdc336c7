"""Outlines frames and their cells with one settled style, in as few kernel calls as it can."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Pixels
from editor.sprite.cells import chosen_cells
from editor.sprite.grid import Grid
from editor.sprite.layers import restack
from editor.sprite.model import Frame, LayerSplit
from editor.sprite.options import SpriteOptions
from editor.strokes import outline_stack
from editor.strokes.style import Style

_STACK_PIXELS = 2_000_000
"""Images are copied into stacks of up to this size; larger ones go to the kernel as they are."""

_NO_STROKES = Style(strokes=(), canvas="keep", padding=0)


class Painter:
    def __init__(self, settled: Style, options: SpriteOptions) -> None:
        self.style = settled
        self.options = options
        self.padding = int(settled.padding)
        self.clipped = False
        self.painted = False

    def frames(self, frames: Sequence[Frame]) -> tuple[Frame, ...]:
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
        if self.options.grid:
            yield from ((key, self._sheet(image, bleed)) for key, image in images.items())
            return
        by_shape = defaultdict(list)
        for key, image in images.items():
            by_shape[image.shape].append(key)
        for (height, width, _), keys in by_shape.items():
            count = max(1, _STACK_PIXELS // (height * width))
            for start in range(0, len(keys), count):
                some = keys[start : start + count]
                stack = np.stack([images[key] for key in some]) if some[1:] else images[some[0]]
                done = self._stack(stack.reshape(-1, height, width, 4), bleed)
                yield from zip(some, done, strict=True)

    def _stack(self, stack: Pixels, bleed: bool) -> Pixels:
        done = outline_stack(stack, self.style, outline_only=self.options.outline_only, bleed=bleed)
        self.clipped |= done.clipped
        self.painted |= done.painted
        return done.pixels

    def _sheet(self, image: Pixels, bleed: bool) -> Pixels:
        grid = self._grid(image)
        assert grid
        grown = grid.grown(self.padding)
        chosen = chosen_cells(self.options.cells, grid.count).reshape(grid.rows, grid.columns)
        if self.options.outline_only:
            sheet = np.zeros((grown.size[1], grown.size[0], 4), np.uint8)
        elif chosen.all():
            sheet = grid.gutter_sheet(image, self.padding)
        else:
            sheet = grid.spread(image, self.padding)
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
        if grid := self._grid(frame.pixels):
            cells = grid.grown(self.padding).view(body)
            _map_cells(_bled, cells, cells, np.ones(cells.shape[:2], bool))
            return body
        return _bled(body[None]).reshape(body.shape)

    def _carried(self, frame: Frame, pixels: Pixels) -> Frame:
        """The frame with new pixels, and all else moved to match."""
        pivot = frame.pivot and (frame.pivot[0] + self.padding, frame.pivot[1] + self.padding)
        indices = None if frame.indices is None else self._grown(frame.indices)
        traits = frame.traits and replace(frame.traits, bled=self.options.bleed)
        return replace(
            frame, pixels=pixels, indices=indices, split=None, pivot=pivot, traits=traits
        )

    def _grown(self, image: Pixels) -> Pixels:
        """An image on the outlined canvas, without strokes."""
        if not self.padding:
            return image
        size = image.shape[1], image.shape[0]
        return (self._grid(image) or Grid(size, size)).spread(image, self.padding)

    def _grid(self, image: Pixels) -> Grid | None:
        return Grid.of((image.shape[1], image.shape[0]), self.options)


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
