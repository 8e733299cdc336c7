"""The art's own state, such as disabled or hit: its saturation, tint and opacity."""

import numpy as np

from editor.core.color import to_rgba
from editor.core.pixels import VISIBLE, Words
from editor.strokes.style import Style

_LUMA = 0.2126, 0.7152, 0.0722
_SHIFTS = np.array([[0], [8], [16], [24]], np.uint32)
_STRIP = 1 << 14
"""Pixels that are worked on at once, as floats."""


def has_state(style: Style) -> bool:
    return style.art_saturation != 1 or style.art_opacity != 1 or style.art_tint is not None


def apply_state(painted: Words, art: Words, style: Style) -> None:
    """Change the art's share of each painted pixel, so that outside strokes keep their strength."""
    shown = art >= VISIBLE
    words, own = painted[shown], art[shown]
    for start in range(0, len(words), _STRIP):
        strip = slice(start, start + _STRIP)
        words[strip] = _changed(words[strip], own[strip], style)
    painted[shown] = words


def _changed(painted: Words, art: Words, style: Style) -> Words:
    # Where nothing lies under the art, its inside strokes count as a part of it.
    art = np.where(painted >> 24 <= art >> 24, painted, art)
    both, own = (
        (each >> _SHIFTS & 255).view(np.int32).astype(np.float32) for each in (painted, art)
    )
    grey = _LUMA[0] * own[0] + _LUMA[1] * own[1] + _LUMA[2] * own[2]
    *tint, strength = to_rgba(style.art_tint or "transparent")
    new = (grey + (own[:3] - grey) * style.art_saturation).clip(0, 255)
    new += (np.array(tint, np.float32)[:, None] - new) * (strength / 255)
    alpha = both[3] - own[3] * (1 - style.art_opacity)
    premultiplied = both[:3] * both[3] + (new * style.art_opacity - own[:3]) * own[3]
    both[:3], both[3] = premultiplied / np.maximum(alpha, 1e-3), alpha
    channels = (both + 0.5).clip(0, 255).astype(np.int32).view(np.uint32)
    words: Words = np.bitwise_or.reduce(channels << _SHIFTS)
    return words
