"""What a style leaves open until it meets the art: its methods, palette and padding."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from editor.core.pixels import Words
from editor.strokes.art import (
    Frames,
    PixelGrid,
    is_hard_edged,
    main_colors,
    peak_alphas,
    pixel_grid,
)
from editor.strokes.kernel.silhouette import solid_in
from editor.strokes.rings import rings_of
from editor.strokes.shader import shader_strokes, width_in_pixels
from editor.strokes.style import SIDES, Stroke, Style

Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom; the last two are just past the end."""

SizedBounds = tuple[tuple[tuple[int, int], Bounds], ...]

_SPRITE_PALETTE_SIZE = 256


class ResolvedStyle(Style):
    """A style for one file, with no `auto` or `sprite` left to decide."""

    padding: int = 0
    palette: tuple[str, ...] | None = None
    keeps_hue: bool = False
    """Whether the palette is the sprite's own, so that `inherit` keeps to its ramps."""
    bounds: Bounds | None = None
    """Of the solid pixels of all frames, if `ground` or an angled gradient needs them."""
    bounds_by_size: SizedBounds = ()
    """Frames of different sizes, as in an atlas, share no floor. See `for_size`."""
    pixel_size: int = 1
    pixel_origin: tuple[int, int] = (0, 0)
    """A corner of one of enlarged art's own pixels."""
    paints_distances: bool = False
    """See `measuring`."""
    hides_seam: bool = False
    """Whether sharper art will lie over the strokes, which can then end abruptly behind it."""
    only: tuple[int, bool] | None = None
    """The one stroke that an outline without its art shows, and whether that is its inside."""

    def for_size(self, size: tuple[int, int]) -> Self:
        """For the file's frames of one (width, height)."""
        strokes = self.strokes
        if not (self.paints_distances or any(each.around == "strokes" for each in strokes)):
            if self.canvas == "wrap":
                strokes = tuple(_no_smoother(each, max(size)) for each in strokes)
            strokes = tuple(_no_wider(each, sum(size) + 2 * self.padding) for each in strokes)
        if len(self.bounds_by_size) < 2 and strokes == self.strokes:
            return self
        bounds = next((own for each, own in self.bounds_by_size if each == size), self.bounds)
        return replace(self, strokes=strokes, bounds=bounds, bounds_by_size=())

    def alone(self, index: int, inside: bool) -> Self:
        """With one side of one stroke showing. The others still shape it, and blend with it."""
        strokes = (
            each if at == index or inside else replace(each, color="transparent", color_end=None)
            for at, each in enumerate(self.strokes)
        )
        return replace(self, strokes=tuple(strokes), only=(index, inside))

    def without_strokes(self) -> Self:
        """Leaves the art as it is, on the same canvas."""
        return replace(self, strokes=(), holes="outline")


def _no_smoother(stroke: Stroke, period: int) -> Stroke:
    """On a repeating tile, this much rounding fills every gap, and this much blur is even."""
    most = 2 * period + 4
    if max(stroke.rounding, stroke.blur) <= most:
        return stroke
    blur = stroke.blur if stroke.is_graded else min(stroke.blur, most)  # It lengthens a gradient.
    return replace(stroke, rounding=min(stroke.rounding, most), blur=blur)


def _no_wider(stroke: Stroke, span: int) -> Stroke:
    """Once it reaches across the canvas, a wider one is the same, and on small tiles far slower."""
    enough = (span + sum(map(abs, stroke.offset)) + 2) * (1 + (stroke.position == "center"))
    if stroke.width <= enough or stroke.method == "shader" or stroke.sides != SIDES:
        return stroke
    if stroke.blur or stroke.rounding or stroke.is_graded:
        return stroke
    shape = "round" if stroke.shape == "miter" else stroke.shape
    return replace(stroke, width=enough, softness=0, shape=shape)


class Art:
    """A file's frames. Keep one to resolve many styles: it looks at the pixels only once."""

    def __init__(self, frames: Frames, pieces: Callable[[], Frames] | None = None) -> None:
        """`pieces` cuts a sheet into the cells that are outlined alone."""
        self._frames, self._pieces = frames, pieces or (lambda: frames)
        self._pixel_grids: dict[int | str, PixelGrid] = {1: (1, (0, 0))}

    @cached_property
    def sizes(self) -> set[tuple[int, int]]:
        frames = self._frames[:1] if isinstance(self._frames, np.ndarray) else self._frames
        return {(frame.shape[1], frame.shape[0]) for frame in frames}

    @cached_property
    def method(self) -> str:
        return "pixel" if is_hard_edged(self._frames) else "smooth"

    @cached_property
    def palette(self) -> tuple[str, ...]:
        return main_colors(self._frames, _SPRITE_PALETTE_SIZE)

    @cached_property
    def _peaks(self) -> dict[tuple[int, int], tuple[Words, Words]]:
        return peak_alphas(self._pieces())

    def pixel_grid(self, size: int | str) -> PixelGrid:
        if size not in self._pixel_grids:
            self._pixel_grids[size] = pixel_grid(self._pieces(), size)
        return self._pixel_grids[size]

    def bounds(self, precision: float) -> SizedBounds:
        found = []
        for size, peaks in self._peaks.items():
            rows, columns = (solid_in(each, precision).nonzero()[0].tolist() for each in peaks)
            if rows:
                found.append((size, (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)))
        return tuple(found)


def resolve(style: Style, frames: Art | Frames) -> ResolvedStyle:
    """Decide, once for all of a file's frames, everything that `style` leaves to the art."""
    if isinstance(style, ResolvedStyle):
        return style
    art = frames if isinstance(frames, Art) else Art(frames)
    pixel_size, origin = art.pixel_grid(style.pixel_size)
    style = with_pixel_size(style, pixel_size)
    if style.canvas != "grow":
        padding = 0
    elif isinstance(style.padding, int):
        padding = style.padding
    else:
        padding = max((least_padding(style, size) for size in art.sizes), default=0)
    is_auto = any(stroke.method == "auto" for stroke in style.strokes)
    palette = (art.palette or None) if isinstance(style.palette, str) else style.palette
    is_placed = style.ground or any(s.gradient_angle is not None for s in style.strokes)
    bounds = art.bounds(style.precision) if is_placed else ()
    return _resolved(style, art.method if is_auto else "auto", padding, palette, bounds, origin)


@lru_cache(maxsize=64)
def with_pixel_size(style: Style, pixel_size: int) -> Style:
    return replace(style, pixel_size=pixel_size)


@lru_cache(maxsize=64)
def _resolved(
    style: Style,
    method: str,
    padding: int,
    palette: tuple[str, ...] | None,
    bounds: SizedBounds,
    origin: tuple[int, int],
) -> ResolvedStyle:
    strokes = tuple(replace(s, method=method) if s.method == "auto" else s for s in style.strokes)
    decided: dict[str, Any] = {"strokes": strokes, "padding": padding, "palette": palette}
    return ResolvedStyle(
        **style.values() | decided,
        keeps_hue=style.palette == "sprite",
        bounds=bounds[0][1] if bounds else None,
        bounds_by_size=bounds,
        pixel_origin=origin,
    )


@lru_cache(maxsize=256)
def least_padding(style: Style, size: tuple[int, int]) -> int:
    """The least padding that clips no stroke, whatever art of this (width, height) holds."""
    if isinstance(times := style.pixel_size, int) and times > 1:
        own = math.ceil(size[0] / times), math.ceil(size[1] / times)
        return times * least_padding(with_pixel_size(style, 1), own)
    # Below 0.5, a smooth contour can lie up to half a pixel outside the canvas.
    overhang = style.precision < 0.5
    needs = [
        ring.extent + (overhang and any(each.smooth for each in (ring, *ring.above)))
        for rings in rings_of(style)
        for ring in rings
        if not ring.inside
    ]
    needs += [math.ceil(width_in_pixels(stroke.width, size)) for stroke in shader_strokes(style)]
    return max(needs, default=0)
