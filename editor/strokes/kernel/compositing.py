"""Laying coats on a tile: outside ones under what is there, inside ones onto the art."""

import numpy as np

from editor.core.pixels import VISIBLE, Words
from editor.strokes.kernel.bits import unpack
from editor.strokes.kernel.blending import blended, mix, snapped, under, with_alpha
from editor.strokes.kernel.coats import Coat
from editor.strokes.kernel.silhouette import alpha_of

Palette = tuple[str, ...]


def paint_under(target: Words, coat: Coat, palette: Palette) -> None:
    color = _snap(coat.color, palette)
    if coat.flat is not None and color[0] >= VISIBLE:
        np.copyto(target, color[0], where=unpack(coat.flat))
    for patch in coat.patches:
        paint = _snap(patch.colors, palette)
        if patch.coverage is not None:
            paint = with_alpha(paint, alpha_of(paint) * patch.coverage)
        target[patch.places] = under(target.take(patch.places), paint)


def paint_onto(art: Words, coat: Coat, blend: str, palette: Palette, layer: Words | None) -> None:
    """Recolour `art`, keeping its alpha. `layer`, if any, gets the paint by itself."""
    for patch in coat.patches:
        before = art.take(patch.places)
        paint = _snap(blended(before, patch.colors, blend), palette)
        strength = alpha_of(paint) / 255 * (1 if patch.coverage is None else patch.coverage)
        art[patch.places] = mix(before, paint, strength)
        if layer is not None:
            alone = with_alpha(paint, alpha_of(before) * strength)
            below = layer.take(patch.places)
            layer[patch.places] = np.where(alone >= VISIBLE, under(alone, below), below)


def _snap(colors: Words, palette: Palette) -> Words:
    return snapped(colors, palette) if palette else colors
