"""Drafts: the part of a result that is in view, at about the screen's resolution.

A frame, a sheet and an atlas page are all pieces, each outlined alone and put in its place.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import RGB, VISIBLE, Pixels, Words, as_pixels, as_words
from editor.sprite.atlas import Repacked
from editor.sprite.frames import restack
from editor.sprite.grid import Grid, chosen_cells
from editor.sprite.model import LayerSplit, Rect, Size
from editor.sprite.options import SpriteOptions
from editor.sprite.packing import next_power_of_two
from editor.sprite.placement import Placement
from editor.sprite.prepare import Prepared
from editor.strokes import DraftStack, ResolvedStyle, least_padding
from editor.strokes.drafts import is_slow, lies_under
from editor.strokes.shader import shader_strokes

Points = NDArray[np.intp]
"""Shaped (count, 2): x, y."""

_LEAST_SIDE = 5
"""Below this, a reduced piece has no room for both its art and its stroke."""
_COARSER: dict[tuple[bool, bool], dict[int, float]] = {
    # By whether the style is slow, and whether sharp art will lie over it and hide the loss.
    (False, False): {450_000: 2},
    (True, False): {160_000: 2},
    (False, True): {160_000: 1.5, 450_000: 2},
    (True, True): {55_000: 2, 220_000: 3},
}
"""Past so many pixels, a draft is so many times coarser, to fit between frames of the screen."""
_LAYERS = "pixels", "split.under", "split.body", "split.over"


class Draft(NamedTuple):
    pixels: Pixels
    rect: tuple[float, float, float, float]
    """The part of the result that they cover."""
    lacks_art: bool = False
    """Whether the art is yet to be laid over them, which keeps it sharp."""


class Pieces(NamedTuple):
    """Images of one size, and where the corner of each one's art lies in the result."""

    images: DraftStack
    corners: Points
    stroked: NDArray[np.bool_] | bool = True


@dataclass(frozen=True)
class Composition:
    """One picture of a result, not yet painted."""

    size: Size
    style: ResolvedStyle
    pieces: Sequence[Pieces]
    layers: Sequence[Sequence[Pieces]] = ()
    """Of a layered frame: the whole, and what lies under, in and over the silhouette."""
    pitch: Size | None = None
    """How far apart the pieces lie, if evenly."""
    is_one_image: bool = False

    def draft(self, area: Rect, shrink: int, outline_only: bool = False) -> Draft | None:
        """At least `area`, about `shrink` times smaller. It is exact when that is 1."""
        alone = self._has_one_art and lies_under(self.style) and not outline_only
        pixels, steps = area[2] * area[3] / shrink**2, _COARSER[is_slow(self.style), alone]
        times = max((each for most, each in steps.items() if pixels > most), default=1)
        is_coarser = shrink > 1 and times > 1
        shrink = self._legible(int(shrink * times) if is_coarser else shrink)
        if is_coarser and alone:
            style = replace(self.style, hides_seam=True)
            strokes = self._drafted(self.pieces, style, area, shrink, True)
            return strokes and strokes._replace(lacks_art=True)
        draft = self._drafted(self.pieces, self.style, area, shrink, outline_only)
        if draft is None or outline_only or not self.layers:
            return draft
        plain = (
            self._drafted(each, self.style.without_strokes(), area, shrink) for each in self.layers
        )
        whole, *split = (layer.pixels for layer in plain if layer)
        return draft._replace(pixels=restack(whole, LayerSplit(*split), draft.pixels))

    def reduce_ahead(self, shrink: int) -> None:
        """For this zoom, and the coarser ones that a slow style or a growing result may take."""
        alone = self._has_one_art
        factors = {1, *_COARSER[False, alone].values(), *_COARSER[True, alone].values()}
        for pieces in (self.pieces, *self.layers):
            for each, times in product(pieces, factors):
                each.images.level(self._legible(int(shrink * times)))

    @property
    def _has_one_art(self) -> bool:
        """Whether a pane could lay the art over a draft of the strokes."""
        return self.is_one_image and not self.layers

    def _drafted(
        self,
        pieces: Sequence[Pieces],
        style: ResolvedStyle,
        area: Rect,
        shrink: int,
        alone: bool = False,
    ) -> Draft | None:
        start, padding = np.array(area[:2]), style.padding
        end = start + area[2:]
        parts: list[tuple[Words, Points]] = []
        for images, corners, stroked in pieces:
            corners, size = corners - padding, np.add(images.size, 2 * padding)
            seen = ((corners < end) & (corners + size > start)).all(axis=1)
            if not seen.any():
                continue
            low = np.maximum(start - corners[seen].max(axis=0), 0)
            high = np.minimum(end - corners[seen].min(axis=0), size)
            # On whole reduced pixels of the art, which then holds still as the padding changes.
            low -= (low - padding) % shrink
            rect = (*low.tolist(), *(high - low).tolist())
            for is_stroked in True, False:
                if (chosen := seen & (stroked == is_stroked)).any():
                    own = style if is_stroked else style.without_strokes()
                    drawn = images.render(
                        own, rect, shrink, alone, slice(None) if chosen.all() else chosen
                    )
                    parts.append((as_words(drawn), corners[chosen] + low))
        return _assembled(parts, shrink, self.pitch) if parts else None

    def _legible(self, shrink: int) -> int:
        side = max((min(each.images.size) for each in self.pieces), default=0)
        while shrink > 1 and side + 2 * self.style.padding < _LEAST_SIDE * shrink:
            shrink //= 2
        return shrink


class Drafter:
    """Cuts prepared art into pieces, once, and lays them out for any style."""

    def __init__(self, prepared: Prepared) -> None:
        self._frames, self._grid = prepared.art.frames, prepared.grid
        self._sizes = prepared.piece_sizes
        self._stacks: dict[int, DraftStack] = {}
        self._page: tuple[Hashable, list[Pieces]] = None, []

    def frame(self, index: int, style: ResolvedStyle, options: SpriteOptions) -> Composition:
        frame, sheet = self._frames[index], self._grid
        grid = sheet.over(frame.size) if sheet else Grid(frame.size, frame.size)
        grown = Placement.padded(style.padding).grid(grid)
        corners = grown.corners() + style.padding
        stroked = chosen_cells(options.cells, grid.count) if sheet else True

        def pieces(image: Pixels) -> list[Pieces]:
            if id(image) not in self._stacks:
                self._stacks[id(image)] = DraftStack(grid.cut(image))
            return [Pieces(self._stacks[id(image)], corners, stroked)]

        layers = [pieces(attrgetter(name)(frame)) for name in _LAYERS] if frame.split else []
        return Composition(grown.size, style, pieces(frame.body), layers, grown.pitch, not sheet)

    def page(self, packed: Repacked, index: int, padding: int, style: ResolvedStyle) -> Composition:
        """On a page that was packed with `padding`: repacking at each step would be dizzying."""
        needs_frame = shader_strokes(style) or style.bounds or style.pixel_size > 1
        cut = _whole if needs_frame else _cropped
        key, (known, pieces) = (packed, index, cut), self._page
        if key != known:
            pieces = self._page_pieces(packed, index, padding, cut)
            self._page = key, pieces
        height, width = packed.pages[index].shape[:2]
        reach = max(least_padding(style, size) for size in self._sizes)
        grown = replace(style, canvas="grow", padding=reach)
        return Composition((width, height), grown, pieces)

    def _page_pieces(
        self, packed: Repacked, index: int, padding: int, cut: Callable[[Pixels], Rect]
    ) -> list[Pieces]:
        placed = zip(self._frames, packed.regions, strict=True)
        distinct = {
            region.rect: (frame, region) for frame, region in placed if region.page == index
        }
        by_size = defaultdict(list)
        for frame, region in distinct.values():
            x, y, width, height = cut(frame.pixels)
            corner = np.add(region.rect[:2], (x, y)) - region.offset + padding
            by_size[height, width].append((frame.pixels[y : y + height, x : x + width], corner))
        pieces = []
        for size, group in by_size.items():
            stack = np.zeros((len(group), *size, 4), np.uint8)
            for slot, (image, _) in zip(stack, group, strict=True):
                slot[: image.shape[0], : image.shape[1]] = image
            pieces.append(Pieces(DraftStack(stack), np.array([corner for _, corner in group])))
        return pieces


def _whole(pixels: Pixels) -> Rect:
    return 0, 0, pixels.shape[1], pixels.shape[0]


def _cropped(pixels: Pixels) -> Rect:
    """Around the art, in one of few sizes, so that an atlas makes few stacks."""
    visible = as_words(pixels) >= VISIBLE
    xs, ys = (np.flatnonzero(visible.any(axis=axis)).tolist() or [0] for axis in (0, 1))
    sides = xs[-1] + 1 - xs[0], ys[-1] + 1 - ys[0]
    width, height = (side + -side % max(16, next_power_of_two(side) // 4) for side in sides)
    return xs[0], ys[0], width, height


def _assembled(parts: Sequence[tuple[Words, Points]], shrink: int, pitch: Size | None) -> Draft:
    """Each image at the nearest reduced pixel to its place."""
    origin = np.concatenate([places for _, places in parts]).min(axis=0)
    first = parts[0][0]
    if len(parts) == len(first) == 1:
        return Draft(as_pixels(first[0]), (*origin, *np.multiply(first.shape[:0:-1], shrink)))
    # Even cells stay even, with reduced pixels that are a little larger or smaller.
    step = pitch / np.rint(np.divide(pitch, shrink)) if pitch else np.full(2, shrink)
    corners = [np.rint((places - origin) / step).astype(np.intp) for _, places in parts]
    sizes = [np.array(images.shape[:0:-1]) for images, _ in parts]
    width, height = np.max(
        [at.max(axis=0) + size for at, size in zip(corners, sizes, strict=True)], 0
    )
    # Reduced neighbours may share a pixel. Each covers its own side of it, so opacities add up.
    colors, alphas = np.zeros((2, width * height), np.uint32)
    for (images, _), at in zip(parts, corners, strict=True):
        within = np.add.outer(np.arange(images.shape[1]) * width, np.arange(images.shape[2]))
        places = np.add.outer(at @ (1, width), within).ravel()
        np.maximum.at(colors, places, images.ravel())
        np.add.at(alphas, places, images.ravel() >> 24)
    words = colors & RGB | np.minimum(alphas, 255) << 24
    left, top = origin + sizes[0] * (shrink - step) / 2
    return Draft(as_pixels(words.reshape(height, width)), (left, top, *step * (width, height)))
