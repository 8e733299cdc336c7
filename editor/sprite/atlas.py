"""Taking an atlas's frames off its pages, and packing them onto new ones."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import MAX_SIDE
from editor.core.pixels import Pixels, as_pixels, as_words
from editor.sprite.model import Atlas, Frame, Rect, Region, Size, Sprite
from editor.sprite.packing import Packing, keep_rows, next_power_of_two, pack

GAP = 2
"""Pixels between frames, so that filtering never samples a neighbour."""

USUAL_PAGE = 2048
"""The page side that every device takes: the limit, unless the source's pages were larger."""


@dataclass(frozen=True, eq=False)
class Repacked:
    pages: tuple[Pixels, ...]
    sources: tuple[int, ...]
    """For each page, the source page whose frames it holds."""
    regions: tuple[Region, ...]
    notes: tuple[str, ...]


def unpack(page: Pixels, region: Region) -> Pixels:
    """The whole, upright frame."""
    x, y, width, height = region.rect
    stored = np.rot90(as_words(page)[y : y + height, x : x + width], region.turns)
    frame = np.zeros(region.size[::-1], np.uint32)
    left, top = region.offset
    frame[top : top + stored.shape[0], left : left + stored.shape[1]] = stored
    return as_pixels(frame)


def repack(sprite: Sprite) -> Repacked:
    """Each source page's frames, upright and in their order, on a new page or on several."""
    atlas = sprite.atlas
    assert atlas
    by_page: list[list[_Piece]] = [[] for _ in atlas.pages]
    for index, (frame, region) in enumerate(zip(sprite.frames, atlas.regions, strict=True)):
        by_page[region.page].append(_Piece.of(index, frame, region))
    sides = [side for page in atlas.pages for side in page.pixels.shape[:2]]
    limit = atlas.max_page or max(USUAL_PAGE, next_power_of_two(max(sides)))
    power_of_two = all(side == next_power_of_two(side) for side in sides)

    pages: list[Pixels] = []
    sources = []
    regions = list(atlas.regions)
    for source, pieces in enumerate(by_page):
        for run, packing in _paginate(pieces, atlas, limit, power_of_two):
            places = dict(zip(_distinct(run), packing.places, strict=True))
            page = np.zeros((packing.size[1], packing.size[0], 4), np.uint8)
            for piece in run:
                (x, y), (width, height) = places[piece.identity], piece.size
                page[y : y + height, x : x + width] = piece.pixels
                if sprite.traits.bled:
                    _bleed_into_gap(page, (x, y, width, height))
                regions[piece.index] = Region(
                    len(pages), (x, y, width, height), piece.whole, piece.offset, trim=piece.trim
                )
            pages.append(page)
            sources.append(source)
    return Repacked(tuple(pages), tuple(sources), tuple(regions), _notes(pages, atlas, limit))


@dataclass(frozen=True, eq=False)
class _Piece:
    """The part of a frame that goes on a page."""

    index: int
    pixels: Pixels
    whole: Size
    offset: tuple[int, int]
    trim: bool
    identity: Hashable
    """Equal for frames that shared an area and still look alike, which share one again."""

    @classmethod
    def of(cls, index: int, frame: Frame, region: Region) -> "_Piece":
        pixels, left, top = frame.pixels, 0, 0
        if region.trim:
            words = as_words(pixels)
            (top, bottom), (left, right) = _span(words.any(axis=1)), _span(words.any(axis=0))
            pixels = pixels[top:bottom, left:right]
        identity = _Look(region.rect, pixels)
        return cls(index, pixels, frame.size, (left, top), region.trim, identity)

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]


@dataclass(frozen=True, eq=False)
class _Look:
    """Pixels as a key, which are only compared among frames from the same area."""

    area: Hashable
    pixels: Pixels

    def __hash__(self) -> int:
        return hash((self.area, self.pixels.shape))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Look) or self.area != other.area:
            return False
        return np.array_equal(self.pixels, other.pixels)


def _bleed_into_gap(page: Pixels, rect: Rect) -> None:
    """Filtering samples a pixel past a frame's sides, so their colours go there, transparent."""
    x, y, width, height = rect
    colors = page[..., :3]
    for image, start, end, span in (
        (colors, y, y + height, slice(x, x + width)),
        (colors.swapaxes(0, 1), x, x + width, slice(max(y - 1, 0), y + height + 1)),
    ):
        image[max(start - 1, 0) : start, span] = image[start, span]
        image[end : end + 1, span] = image[end - 1, span]


def _span(filled: np.ndarray | np.bool_) -> tuple[int, int]:
    """An empty frame keeps one pixel, since engines refuse a size of 0."""
    places = np.flatnonzero(filled)
    return (int(places[0]), int(places[-1]) + 1) if len(places) else (0, 1)


def _distinct(pieces: Sequence[_Piece]) -> dict[Hashable, Size]:
    return {piece.identity: piece.size for piece in pieces}


def _paginate(
    pieces: Sequence[_Piece], atlas: Atlas, limit: int, power_of_two: bool
) -> Iterator[tuple[Sequence[_Piece], Packing]]:
    """Consecutive runs of the pieces, each as long as a page holds."""

    def packed(run: Sequence[_Piece], side: int) -> Packing | None:
        return pack(list(_distinct(run).values()), side, GAP, power_of_two)

    def most_that_fit(start: int) -> int:
        """At least one. The step doubles, then halves, so a short run costs little."""
        count, step = 1, 1
        while step:
            end = start + count + step
            if end <= len(pieces) and packed(pieces[start:end], limit):
                count, step = count + step, step * 2
            else:
                step //= 2
        return count

    areas = list({piece.identity: atlas.regions[piece.index].rect for piece in pieces}.values())
    in_rows = keep_rows(areas, list(_distinct(pieces).values()), limit, GAP, power_of_two)
    if whole := in_rows or packed(pieces, limit):
        yield pieces, whole
        return
    start = 0
    while start < len(pieces):
        count = most_that_fit(start) if atlas.may_add_pages else len(pieces)
        run = pieces[start : start + count]
        packing = packed(run, limit) or (None if atlas.max_page else packed(run, MAX_SIDE))
        if not packing:
            what = "an outlined frame does" if count == 1 else "the outlined frames do"
            raise RimlineError(f"{what} not fit on a page of {atlas.max_page or MAX_SIDE:,} px")
        yield run, packing
        start += count


def _notes(pages: Sequence[Pixels], atlas: Atlas, limit: int) -> tuple[str, ...]:
    notes = []
    if len(pages) > len(atlas.pages):
        notes.append(f"The outlined frames need {len(pages)} pages of up to {limit:,} px.")
    if (side := max(max(page.shape[:2]) for page in pages)) > limit:
        notes.append(f"The outlined frames outgrew {limit:,} px, and need a page of {side:,} px.")
    return tuple(notes)
