"""The pictures for one moment: final where the result is known, else as quickly as can be."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.sprites import reduced
from editor.sprite.grid import Grid
from editor.sprite.layers import restack
from editor.sprite.model import LayerSplit, Size
from editor.sprite.outlining import outline_sprite
from editor.strokes import Drafts, Style
from editor.ui.sprite.preview.cells import without_strokes
from editor.ui.sprite.preview.finished import Finished
from editor.ui.sprite.preview.picture import (
    UNSTRETCHED,
    Patch,
    Picture,
    Pictures,
    Stretch,
    corner_of,
)
from editor.ui.sprite.preview.request import Place, Recipe, Sight

_SMALL_PIXELS = 100_000
"""A frame of up to this size is outlined exactly, as a draft would be no quicker."""


def pictures_for(recipe: Recipe, place: Place, sight: Sight, finished: Finished | None) -> Pictures:
    """`finished` is the latest whole result of the same subject, perhaps of another recipe."""
    final = finished if finished and finished.recipe == recipe else None
    subject = recipe.subject
    if place.page is None:
        original = subject.source.frames[place.frame].pixels
        art = subject.art.frames[place.frame].body
    else:
        assert subject.source.atlas
        finished = finished if finished and finished.repacked else None
        last = len(subject.pages) - 1
        page = finished.source_page(place) if finished else min(place.page, last)
        original, art = subject.source.atlas.pages[page].pixels, subject.pages[page]

    result = bare = None
    style = recipe.style
    with suppress(RimlineError):  # The whole result fails too, and says why.
        style = subject.settle(style, recipe.options)
        grid = subject.grid(place.frame, recipe.options)
        if final:
            result = replace(final.picture(place), stretch=_stretch(grid, style))
        else:
            result = _draft(recipe, style, place, sight, finished)
        if sight.needs_bare and (grid or place.page is not None):
            with_art = replace(recipe, options=replace(recipe.options, outline_only=False))
            bare = _draft(with_art, without_strokes(style), place, sight, finished)
    before = subject.picture(original), subject.picture(art)
    return Pictures(*before, result, bare, recipe.style, style.precision, final is not None)


def _draft(
    recipe: Recipe, style: Style, place: Place, sight: Sight, finished: Finished | None
) -> Picture | None:
    if place.page is not None:
        return _page_draft(recipe, style, place, sight, finished) if finished else None
    subject, options, padding = recipe.subject, recipe.options, int(style.padding)
    frame, grid = subject.art.frames[place.frame], subject.grid(place.frame, options)
    width, height = frame.size
    size = grid.grown(padding).size if grid else (width + 2 * padding, height + 2 * padding)
    stretch = _stretch(grid, style)
    is_layered = frame.split and not options.outline_only
    if size[0] * size[1] <= _SMALL_PIXELS or (grid and is_layered):
        exact = Picture.of(_exact_frame(recipe, style, place))
        return replace(exact, padding=padding, stretch=stretch)

    area, shrink = _in_sight(size, sight, stretch), sight.shrink
    if area.isEmpty():
        patch = None
    elif grid:
        patch = subject.cell_drafts(frame.body).render(grid, style, options, QRectF(area), shrink)
    else:
        patch = _patch(subject.drafts(frame.body), style, area, shrink, options.outline_only)
        if frame.split and is_layered:
            whole, *layers = (
                _patch(subject.drafts(layer), without_strokes(style), area, shrink).pixels
                for layer in (frame.pixels, frame.split.under, frame.body, frame.split.over)
            )
            patch = replace(patch, pixels=restack(whole, LayerSplit(*layers), patch.pixels))
    return Picture(size, (patch,) if patch else (), padding, stretch)


def _exact_frame(recipe: Recipe, style: Style, place: Place) -> Pixels:
    art = recipe.subject.art
    alone = replace(art, frames=(art.frames[place.frame],), slices=())
    sprite = outline_sprite(alone, style, replace(recipe.options, key=None)).sprite
    return (reduced(sprite, recipe.format) if recipe.format else sprite).frames[0].pixels


def _page_draft(
    recipe: Recipe, style: Style, place: Place, sight: Sight, finished: Finished
) -> Picture:
    """Strokes over the last layout: repacking at every step would be slow, and dizzying."""
    if any(stroke.method == "shader" and stroke.visible for stroke in style.strokes):
        return Finished.of(recipe).picture(place)  # Its width depends on each frame's size.
    page = finished.bare_page(place)
    size = page.shape[1], page.shape[0]
    area = _in_sight(size, sight)
    if area.isEmpty():
        return Picture(size, ())
    style = replace(style, canvas="keep", padding=0)
    patch = _patch(finished.drafts(page), style, area, sight.shrink, recipe.options.outline_only)
    return Picture(size, (patch,))


def _stretch(grid: Grid | None, style: Style) -> Stretch:
    if grid is None:
        return UNSTRETCHED
    across, down = grid.grown(int(style.padding)).pitch
    return across / grid.pitch[0], down / grid.pitch[1]


def _in_sight(size: Size, sight: Sight, stretch: Stretch = UNSTRETCHED) -> QRect:
    visible = sight.visible(stretch).translated(-corner_of(size)).toAlignedRect()
    return visible.intersected(QRect(0, 0, *size))


def _patch(
    drafts: Drafts, style: Style, area: QRect, shrink: int, outline_only: bool = False
) -> Patch:
    # Starting on a reduced pixel of the art keeps the art still as the padding changes.
    left, top = (edge - (edge - int(style.padding)) % shrink for edge in (area.x(), area.y()))
    rect = left, top, area.right() + 1 - left, area.bottom() + 1 - top
    pixels = drafts.render(style, rect, shrink, outline_only)
    return Patch(pixels, QRectF(left, top, pixels.shape[1] * shrink, pixels.shape[0] * shrink))
