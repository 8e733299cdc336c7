"""The pictures for one moment: final where the result is known, else as quickly as can be."""

from dataclasses import replace
from threading import Event

from PySide6.QtCore import QRect, QRectF

from editor.core.errors import Cancelled, RimlineError
from editor.core.pixels import Pixels
from editor.sprite.drafts import Composition, Draft, Drafter
from editor.sprite.paint import sized_and_resolved
from editor.sprite.placement import UNMOVED, Placement
from editor.sprite.prepare import Prepared
from editor.strokes import ResolvedStyle
from editor.strokes.scheduler import interruptible
from editor.ui.sprite.preview.picture import Patch, Picture, PictureCache, Pictures, Sight
from editor.ui.sprite.preview.snapshot import Finished, Place, PreviewSource, Snapshot

_SMALL_PIXELS = 100_000
"""A picture of up to this size is drafted whole and exactly, which is no slower."""
_PATIENCE = 0.4
"""Seconds. A quicker draft is finished even if stale, so that a drag keeps updating."""


def pictures_for(
    snapshot: Snapshot, place: Place, sight: Sight, last: Finished | None, overtaken: Event
) -> Pictures:
    """`last` is the latest whole result of the same sprite, perhaps of another recipe.

    Once it is `overtaken` by a newer request, slow strokes raise `Cancelled`.
    """
    source, recipe = snapshot
    style, page = recipe.options.applied_to(recipe.style), _source_page(snapshot, place, last)
    image = source.sprite.frames[place.frame].pixels
    if source.sprite.atlas and page is not None:
        image = source.sprite.atlas.pages[page].pixels
    final = last if last and last.snapshot == snapshot else None
    original = source.originals(image)
    pictures = Pictures(
        original, style=recipe.style, precision=style.precision, is_final=bool(final)
    )
    try:
        prepared = snapshot.prepared()
        art = prepared.art.frames[place.frame].body if page is None else prepared.pages[page]
        grid = prepared.grid and prepared.grid.over(original.size)
        pictures = replace(pictures, art=_picture_of(art, prepared, source), grid=grid)

        sized, resolved = sized_and_resolved(prepared, style)
        growth = Placement.padded(resolved.padding)
        placement = sized.placement.then(growth) if page is None else UNMOVED
        stretch = placement.stretch(grid)

        def drafted(style: ResolvedStyle, outline_only: bool) -> Picture | None:
            composition = _composition(snapshot, sized, style, place, last)
            if composition is None:
                return None
            picture = Picture(composition.size, (), placement, stretch)
            cell = None
            if grid and place.cell is not None and place.cell < grid.count:
                cell = QRect(*placement.grid(grid).rect(place.cell))
            with interruptible(overtaken, _PATIENCE):
                draft = _drafted(picture, composition, sight, outline_only, cell)
            if draft is None:
                return picture
            patch = Patch(draft.pixels, QRectF(*map(float, draft.rect)))
            body = sized.art.frames[place.frame].body
            sharp = _picture_of(body, sized, source) if draft.lacks_art else None
            return replace(picture, patches=(patch,), art_over=sharp)

        if final:
            whole = final.pictures(final.pixels(place))
            pictures = replace(
                pictures, result=replace(whole, placement=placement, stretch=stretch)
            )
        else:
            pictures = replace(pictures, result=drafted(resolved, recipe.options.outline_only))
        if sight.needs_bare and (grid or page is not None or sized is not prepared):
            pictures = replace(pictures, bare=drafted(resolved.without_strokes(), False))
    except Cancelled:
        raise
    except RimlineError:
        pass  # The whole result fails too, and says why.
    return pictures.of_cell(place.cell)


def reduce_ahead(finished: Finished, place: Place, shrink: int) -> None:
    """Make the reduced copies that drafts use, so that a drag's first step need not."""
    painted = finished.result.painted
    composition = _composition(finished.snapshot, painted.prepared, painted.style, place, finished)
    if composition and not _is_small(composition):
        composition.reduce_ahead(shrink)


def _picture_of(art: Pixels, owner: Prepared, source: PreviewSource) -> Picture:
    return owner.derived("pictures", None, lambda: PictureCache(source.originals))(art)


def _source_page(snapshot: Snapshot, place: Place, last: Finished | None) -> int | None:
    """The source's page whose frames are shown."""
    atlas = snapshot.source.sprite.atlas
    if atlas is None or place.page is None:
        return None
    if last and (packed := last.result.output.repacked):
        return packed.sources[last.page_at(place) or 0]
    return min(place.page, len(atlas.pages) - 1)


def _composition(
    snapshot: Snapshot, art: Prepared, style: ResolvedStyle, place: Place, last: Finished | None
) -> Composition | None:
    """There is none for a page that has not been packed at this size yet."""
    drafter = art.derived("drafts", None, lambda: Drafter(art))
    if place.page is None:
        return drafter.frame(place.frame, style, snapshot.recipe.options)
    packed = last and last.result.output.repacked
    if last and packed and last.result.painted.prepared.placement == art.placement:
        return drafter.page(
            packed, last.page_at(place) or 0, last.result.painted.style.padding, style
        )
    return None


def _drafted(
    picture: Picture, composition: Composition, sight: Sight, alone: bool, cell: QRect | None
) -> Draft | None:
    area, shrink = QRect(0, 0, *picture.size), 1
    if cell is not None:
        area, shrink = cell, sight.shrink
    elif not _is_small(composition):
        sight = sight.following(picture.size)
        visible = sight.visible(picture.stretch).translated(-picture.corner)
        area, shrink = visible.toAlignedRect().intersected(area), sight.shrink
    rect = area.x(), area.y(), area.width(), area.height()
    return None if area.isEmpty() else composition.draft(rect, shrink, alone)


def _is_small(composition: Composition) -> bool:
    return composition.size[0] * composition.size[1] <= _SMALL_PIXELS
