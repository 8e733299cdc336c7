"""Preparing the art: all that happens between reading a file and painting its strokes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import MAX_PIXELS, MAX_SIDE
from editor.core.notices import Notice, Remedy
from editor.core.pixels import Pixels
from editor.sprite.cleanup import straightened, without_old_outline
from editor.sprite.detect import Detection
from editor.sprite.grid import Grid
from editor.sprite.gridding import choose_grid
from editor.sprite.key import detect_key, is_opaque, keyed
from editor.sprite.model import Frame, Size, Sprite
from editor.sprite.options import PrepareOptions
from editor.sprite.placement import UNMOVED, Placement
from editor.strokes import Art, ResolvedStyle, Style, least_padding, resolve
from editor.strokes.art import has_few_colors
from editor.strokes.resolve import with_pixel_size

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Prepared:
    """The art that gets strokes. What is learnt about it is kept, for any number of styles."""

    source: Sprite
    options: PrepareOptions
    art: Sprite
    grid: Grid | None = None
    """The cells of the art's first frame, if it is a sheet."""
    placement: Placement = UNMOVED
    """From the source's frames or cells to the art's."""
    notices: tuple[Notice, ...] = ()
    detection: Detection | None = None
    """What the `auto` grid found, whether or not it was sure."""
    source_grid: Grid | None = None
    """The cells before any resizing, if the art was resized."""

    @property
    def is_tileset(self) -> bool:
        """Whether it was found to be one, and so keeps its layout."""
        return bool(self.grid and self.detection and self.detection.tileset)

    @cached_property
    def bodies(self) -> list[Pixels]:
        """The different images that get outlined."""
        return list({id(frame.body): frame.body for frame in self.art.frames}.values())

    @property
    def source_bytes(self) -> int:
        """What the source takes besides the art, if that was keyed or resized."""
        pairs = zip(self.source.frames, self.art.frames, strict=False)
        return sum(old.pixels.nbytes for old, new in pairs if old.pixels is not new.pixels)

    @cached_property
    def piece_sizes(self) -> set[Size]:
        """Of the frames or cells, each of which is outlined alone."""
        return {self.grid.cell} if self.grid else {frame.size for frame in self.art.frames}

    @cached_property
    def used_cells(self) -> list[int]:
        """A sheet's cells with art in them."""
        if self.grid is None:
            return []
        alphas = self.grid.view(self.art.frames[0].body)[..., 3]
        return [int(index) for index in alphas.any(axis=(2, 3)).ravel().nonzero()[0]]

    @cached_property
    def first_cell(self) -> Pixels | None:
        if not (self.grid and self.used_cells):
            return None
        x, y, width, height = self.grid.rect(self.used_cells[0])
        return self.art.frames[0].body[y : y + height, x : x + width].copy()

    @cached_property
    def pages(self) -> tuple[Pixels, ...]:
        """An atlas's own pages, prepared like its frames."""
        assert self.source.atlas
        frames = tuple(Frame(page.pixels) for page in self.source.atlas.pages)
        pages = straightened(Sprite(frames, traits=self.source.traits), self.options)
        pages = without_old_outline(keyed(pages, self.options)[0], self.options.remove_outline)[0]
        return tuple(frame.pixels for frame in pages.frames)

    def needed_padding(self, style: Style) -> int:
        style = self.with_pixel_size(style)
        return max(least_padding(style, size) for size in self.piece_sizes)

    def with_pixel_size(self, style: Style) -> Style:
        return with_pixel_size(style, self._facts.pixel_grid(style.pixel_size)[0])

    @property
    def is_hard_edged(self) -> bool:
        return self._facts.method == "pixel"

    @cached_property
    def pixel_size(self) -> int:
        """The side of pixel art's own pixels, or 0 for any other art."""
        is_crisp = not self.art.redraw and self.is_hard_edged
        return self._facts.pixel_grid("auto")[0] if is_crisp and has_few_colors(self.bodies) else 0

    def check_size(self, placement: Placement) -> None:
        """Refuse a result past the limits, before any of it is made."""
        grid = self.grid
        sizes = [frame.size for frame in self.art.frames]
        sizes = [placement.grid(grid.over(s)).size if grid else placement.size(s) for s in sizes]
        if (area := sum(width * height for width, height in sizes)) > MAX_PIXELS:
            raise RimlineError(
                f"the result would be {area // 10**6:,} megapixels, "
                f"over the limit of {MAX_PIXELS // 10**6}"
            )
        if max(largest := max(sizes, key=max)) > MAX_SIDE:
            raise RimlineError(
                f"the result would be {largest[0]}×{largest[1]} px, "
                f"over the limit of {MAX_SIDE:,} px a side"
            )

    def derived(self, step: str, key: object, make: Callable[[], T]) -> T:
        """What a later step makes of this art, which is kept until its `key` changes."""
        known = self._derived.get(step)
        if known is None or known[0] != key:
            known = self._derived[step] = key, make()
        made: T = known[1]
        return made

    def resolve(self, style: Style) -> ResolvedStyle:
        """One method, palette and padding for every frame and cell."""
        if self.is_tileset and style.canvas == "grow":
            style = replace(style, canvas="keep")
        if self.grid and style.padding == "auto":
            style = replace(style, padding=self.needed_padding(style))
        return resolve(style, self._facts)

    @cached_property
    def _facts(self) -> Art:
        grid, bodies = self.grid, self.bodies
        if grid is None:
            return Art(bodies)
        sheets = [(grid.over((each.shape[1], each.shape[0])), each) for each in bodies]
        return Art(bodies, lambda: np.concatenate([cells.cut(each) for cells, each in sheets]))

    @cached_property
    def _derived(self) -> dict[str, tuple[object, Any]]:
        return {}


class Source:
    """A sprite as it was read. It is prepared once, and again only for other options."""

    def __init__(self, sprite: Sprite, name: str = "") -> None:
        """`name` is its file's, which may tell its grid."""
        self.sprite, self.name = sprite, name
        self._last: Prepared | None = None
        self._lock = Lock()

    def prepared(self, options: PrepareOptions) -> Prepared:
        with self._lock:
            if self._last is None or self._last.options != options.preparing:
                self._last = prepare(self.sprite, options.preparing, self.name)
            return self._last


def prepare(source: Sprite, options: PrepareOptions, name: str = "") -> Prepared:
    art, key = keyed(straightened(source, options), options)
    grid, detection, about_grid = choose_grid(art, options, name)
    notices = (*map(Notice, source.notes), *_about_key(source, art, key), *about_grid)
    art, about_outline = without_old_outline(art, options.remove_outline, grid)
    notices += about_outline
    return Prepared(source, options, art, grid, notices=notices, detection=detection)


def _about_key(source: Sprite, art: Sprite, key: str | None) -> list[Notice]:
    if source.guides or any(frame.split for frame in source.frames) or not is_opaque(source):
        return []
    if key is None and source.backdrop:
        fact = f"no transparency. If the layer {source.backdrop!r} is the background, hide it"
        return [Notice(fact, Remedy("hide", source.backdrop))]
    if key is None:
        fact = f"no transparency. If {detect_key(source)} is the background, make it the colour key"
        return [Notice(fact, Remedy("key", "auto"))]
    if all(frame.pixels[..., 3].all() for frame in art.frames):
        return [Notice(f"no transparency: the colour key {key} is not in the image")]
    return []
