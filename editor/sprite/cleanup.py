"""Steps that undo what was done to the art before: premultiplying, and an outline."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from editor.core.color import to_rgba
from editor.core.notices import Notice
from editor.core.pixels import Pixels
from editor.sprite.grid import Grid
from editor.sprite.model import Frame, LayerSplit, Sprite
from editor.sprite.options import PrepareOptions
from editor.sprite.premultiplied import straight

Change = Callable[[Pixels], Pixels]

_MOST_SAMPLES = 64
"""Frames or cells from which the outline is measured."""


def changed(sprite: Sprite, change: Change, other_layers: bool = True) -> Sprite:
    """With every image changed in colour alone. Frames that share their pixels go on doing so."""
    done: dict[int, Pixels] = {}

    def once(pixels: Pixels) -> Pixels:
        if id(pixels) not in done:
            done[id(pixels)] = change(pixels)
        return done[id(pixels)]

    def changed_frame(frame: Frame) -> Frame:
        split = frame.split
        if split and other_layers:
            split = LayerSplit(once(split.under), once(split.body), once(split.over))
        elif split:
            split = split._replace(body=once(split.body))
        return replace(frame, pixels=once(frame.pixels), split=split)

    return replace(sprite, frames=tuple(map(changed_frame, sprite.frames)))


def straightened(sprite: Sprite, options: PrepareOptions) -> Sprite:
    """A premultiplied sprite with straight colours, which one that says so has already."""
    is_multiplied = options.premultiplied and not sprite.traits.unmultiplied
    return changed(sprite, straight) if is_multiplied else sprite


def without_old_outline(
    sprite: Sprite, color: str | None, grid: Grid | None = None
) -> tuple[Sprite, tuple[Notice, ...]]:
    """`color` may be `auto`. One outline is found for all frames and cells."""
    if color is None:
        return sprite, ()
    from editor.sprite.cutout.old_outline import find_outline, without_outline

    pieces = list({id(frame.body): frame.body for frame in sprite.frames}.values())
    stacks = [_grid_on(each, grid).cut(each) if grid else each[None] for each in pieces]
    filled = [(each, np.flatnonzero(each[..., 3].any(axis=(1, 2)))) for each in stacks]
    step = sum(len(indices) for _, indices in filled) // _MOST_SAMPLES + 1
    samples = [each[index] for each, indices in filled for index in indices[::step]]
    rgb = None if color == "auto" else to_rgba(color)[:3]
    outline = find_outline(samples[:: len(samples) // _MOST_SAMPLES + 1], rgb)
    if outline is None:
        fact = f"no outline of {color if rgb else 'one colour'} was found, so none is removed"
        return sprite, (Notice(fact, is_warning=rgb is not None),)
    remove: Change = partial(without_outline, outline=outline)
    return changed(sprite, partial(_cells_apart, remove, grid) if grid else remove, False), ()


def _cells_apart(change: Change, grid: Grid, sheet: Pixels) -> Pixels:
    """The outlines of neighbouring cells may touch, so the cells are changed with gaps between."""
    grid = _grid_on(sheet, grid)
    size = grid.columns * (grid.cell[0] + 2), grid.rows * (grid.cell[1] + 2)
    apart, spread = Grid(size, grid.cell, spacing=2), np.zeros((*size[::-1], 4), np.uint8)
    apart.view(spread)[:] = grid.view(sheet)
    result = sheet.copy()
    grid.view(result)[:] = apart.view(change(spread))
    return result


def _grid_on(sheet: Pixels, grid: Grid) -> Grid:
    return grid.over((sheet.shape[1], sheet.shape[0]))
