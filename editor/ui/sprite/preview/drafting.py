"""The pictures for one moment: final where the result is known, else as quickly as can be."""

from contextlib import suppress
from dataclasses import replace
from math import log2

from PySide6.QtCore import QRect, QRectF

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.sprites import reduced
from editor.sprite.layers import restack
from editor.sprite.model import LayerSplit, Size
from editor.sprite.outlining import outline_sprite
from editor.strokes import Drafts, Style
from editor.ui.sprite.preview.finished import Finished
from editor.ui.sprite.preview.picture import Patch, Picture, Pictures, corner_of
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
        page = finished.source_page(place) if finished else 0
        original, art = subject.source.atlas.pages[page].pixels, subject.pages[page]

    result = bare = None
    style = recipe.style
    with suppress(RimlineError):  # The whole result fails too, and says why.
        style = subject.settle(recipe.style, recipe.options)
        result = final.picture(place) if final else _draft(recipe, style, place, sight, finished)
        if sight.needs_bare and (
            place.page is not None or subject.grid(place.frame, recipe.options)
        ):
            plain = replace(style, strokes=(), holes="outline")
            with_art = replace(recipe, options=replace(recipe.options, outline_only=False))
            bare = _draft(with_art, plain, place, sight, finished)
    before = subject.picture(original), subject.picture(art)
    return Pictures(*before, result, bare, style.precision, is_final=final is not None)


def _draft(
    recipe: Recipe, style: Style, place: Place, sight: Sight, finished: Finished | None
) -> Picture | None:
    if place.page is not None:
        return _page_draft(recipe, style, place, sight, finished) if finished else None
    subject, options, padding = recipe.subject, recipe.options, int(style.padding)
    frame, grid = subject.art.frames[place.frame], subject.grid(place.frame, options)
    width, height = frame.size
    size = grid.grown(padding).size if grid else (width + 2 * padding, height + 2 * padding)
    split = None if options.outline_only else frame.split
    if size[0] * size[1] <= _SMALL_PIXELS or (grid and split):
        return Picture.of(_exact_frame(recipe, style, place), padding)

    area, shrink = _in_sight(size, sight)
    if area.isEmpty():
        patch = None
    elif grid:
        patch = subject.cell_drafts(frame.body).render(grid, style, options, QRectF(area), shrink)
    else:
        patch = _patch(subject.drafts(frame.body), style, area, shrink, options.outline_only)
        if split:
            plain = replace(style, strokes=(), holes="outline")
            whole, *layers = (
                _patch(subject.drafts(layer), plain, area, shrink).pixels
                for layer in (frame.pixels, split.under, split.body, split.over)
            )
            patch = replace(patch, pixels=restack(whole, LayerSplit(*layers), patch.pixels))
    return Picture(size, (patch,) if patch else (), padding)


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
    area, shrink = _in_sight(size, sight)
    if area.isEmpty():
        return Picture(size, ())
    style = replace(style, canvas="keep", padding=0)
    patch = _patch(finished.drafts(page), style, area, shrink, recipe.options.outline_only)
    return Picture(size, (patch,))


def _in_sight(size: Size, sight: Sight) -> tuple[QRect, int]:
    """The part of a picture that is on screen, and the reduction nearest to the screen's."""
    visible = sight.visible.translated(-corner_of(size)).toAlignedRect()
    return visible.intersected(QRect(0, 0, *size)), 2 ** max(0, round(-log2(sight.zoom)))


def _patch(
    drafts: Drafts, style: Style, area: QRect, shrink: int, outline_only: bool = False
) -> Patch:
    # Starting on a reduced pixel of the art keeps the art still as the padding changes.
    left, top = (edge - (edge - int(style.padding)) % shrink for edge in (area.x(), area.y()))
    rect = left, top, area.right() + 1 - left, area.bottom() + 1 - top
    pixels = drafts.render(style, rect, shrink, outline_only)
    return Patch(pixels, QRectF(left, top, pixels.shape[1] * shrink, pixels.shape[0] * shrink))
