"""What a style leaves open until it meets the art: its methods, palette and padding."""

import math
from collections.abc import Sequence
from dataclasses import replace

from editor.core.pixels import Pixels
from editor.strokes.art import is_hard_edged, main_colors
from editor.strokes.parts import parts_of
from editor.strokes.shader import shader_strokes, width_in_pixels
from editor.strokes.style import Style

_SPRITE_PALETTE_SIZE = 256


def settle(style: Style, frames: Sequence[Pixels]) -> Style:
    """Decide, once for all of a file's frames, everything that `style` leaves to the art."""
    if style.canvas != "grow":
        padding = 0
    elif isinstance(style.padding, int):
        padding = style.padding
    else:
        sizes = {(frame.shape[1], frame.shape[0]) for frame in frames}
        padding = max((least_padding(style, size) for size in sizes), default=0)

    strokes = style.strokes
    if any(stroke.method == "auto" for stroke in strokes):
        method = "pixel" if is_hard_edged(frames) else "smooth"
        strokes = tuple(replace(s, method=method) if s.method == "auto" else s for s in strokes)

    palette = style.palette
    if palette == "sprite":
        palette = main_colors(frames, _SPRITE_PALETTE_SIZE) or None

    if (strokes, padding, palette) == (style.strokes, style.padding, style.palette):
        return style
    return replace(style, strokes=strokes, padding=padding, palette=palette)


def least_padding(style: Style, size: tuple[int, int]) -> int:
    """The least padding that clips no stroke, whatever art of this (width, height) holds."""
    # Below 0.5, a smooth contour can lie up to half a pixel outside the canvas.
    overhang = style.precision < 0.5
    needs = [
        math.ceil(part.depth) + part.shift + (part.smooth and overhang)
        for part in parts_of(style)
        if not part.inside and not part.holes_only
    ]
    needs += [math.ceil(width_in_pixels(stroke.width, size)) for stroke in shader_strokes(style)]
    return max(needs, default=0)
