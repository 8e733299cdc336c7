"""Outlines frames and their cells with one settled style, in as few kernel calls as it can."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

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
        cells = grid.cut(image)
        chosen = chosen_cells(self.options.cells, grid.count)
        if chosen.all():
            cells = self._stack(cells, bleed)
        else:
            source, cells = cells, self._pad(cells, axes=(1, 2))
            if self.options.outline_only:
                cells[...] = 0
            elif bleed:
                cells[~chosen] = _bled(cells[~chosen])
            if chosen.any():
                cells[chosen] = self._stack(source[chosen], bleed)
        return grid.paste(cells, self.padding, None if self.options.outline_only else image)

    def _restacked(self, frame: Frame, body: Pixels) -> Pixels:
        if split := frame.split:
            layers = (self._grown(layer) for layer in (split.under, split.body, split.over))
            body = restack(self._grown(frame.pixels), LayerSplit(*layers), body)
        if not self.options.bleed:
            return body
        if grid := self._grid(frame.pixels):
            grid = grid.grown(self.padding)
            return grid.paste(_bled(grid.cut(body)), 0, body)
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
            return grid.paste(self._pad(grid.cut(image), axes=(1, 2)), self.padding, image)
        return self._pad(image, axes=(0, 1))

    def _pad(self, array: Pixels, axes: tuple[int, int]) -> Pixels:
        extra = [self.padding * (axis in axes) for axis in range(array.ndim)]
        sides = list(zip(array.shape, extra, strict=True))
        padded = np.zeros([side + 2 * more for side, more in sides], np.uint8)
        padded[tuple(slice(more, more + side) for side, more in sides)] = array
        return padded

    def _grid(self, image: Pixels) -> Grid | None:
        return Grid.of((image.shape[1], image.shape[0]), self.options)


def _bled(stack: Pixels) -> Pixels:
    return outline_stack(stack, _NO_STROKES, bleed=True).pixels
