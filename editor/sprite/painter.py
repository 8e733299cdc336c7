"""Outlines frames and their cells with one settled style, in as few kernel calls as it can."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Pixels
from editor.sprite.cells import chosen_cells
from editor.sprite.grid import Grid
from editor.sprite.layers import restack
from editor.sprite.model import Frame, LayerSplit
from editor.sprite.options import SpriteOptions
from editor.strokes import least_padding, outline_stack
from editor.strokes.style import Style

_STACK_PIXELS = 2_000_000
"""Images are copied into stacks of up to this size; larger ones go to the kernel as they are."""

_SMALL_SIDE, _SLOT_STEP = 160, 32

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
        return self.padding >= least_padding(style, (1, 1))

    def _together(self, images: list[Pixels], bleed: bool) -> Iterator[Pixels]:
        stack = images[0][None]
        if len(images) > 1:
            shape = map(max, zip(*(image.shape for image in images), strict=True))
            stack = np.zeros((len(images), *shape), np.uint8)
            for slot, image in zip(stack, images, strict=True):
                slot[: image.shape[0], : image.shape[1]] = image
        for done, image in zip(self._stack(stack, bleed), images, strict=True):
            height, width = (side + 2 * self.padding for side in image.shape[:2])
            yield np.ascontiguousarray(done[:height, :width])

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
        if grid := self._grid(image):
            return grid.spread(image, self.padding)
        (height, width), pad = image.shape[:2], self.padding
        grown = np.zeros((height + 2 * pad, width + 2 * pad, *image.shape[2:]), np.uint8)
        grown[pad:-pad, pad:-pad] = image
        return grown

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
