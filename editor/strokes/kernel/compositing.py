"""Laying coats on a tile: outside ones under what is there, inside ones onto the art."""

import numpy as np

from editor.core.pixels import VISIBLE, Words
from editor.strokes.kernel.blending import blended, mix, snapped, under, with_alpha
from editor.strokes.kernel.coats import Coat
from editor.strokes.kernel.silhouette import alpha_of
from editor.strokes.kernel.target import Target

Palette = tuple[str, ...]


def paint_under(target: Target, coat: Coat, palette: Palette) -> None:
    color = _snap(coat.color, palette)
    for patch in coat.patches:
        paint = _snap(patch.colors, palette)
        if patch.coverage is not None:
            paint = with_alpha(paint, alpha_of(paint) * patch.coverage)
        places = target.locate(patch.places)
        target.words[places] = under(target.words.take(places), paint)
    if coat.flat is not None and color[0] >= VISIBLE:
        target.fill(coat.flat, color[0])
    target.forget_alphas()


def paint_onto(art: Target, coat: Coat, blend: str, palette: Palette, layer: Target | None) -> None:
    """Recolour `art`, keeping its alpha. `layer`, if any, gets the paint by itself."""
    for patch in coat.patches:
        places = art.locate(patch.places)
        before = art.words.take(places)
        paint = _snap(blended(before, patch.colors, blend), palette)
        coverage = np.ones(len(places), np.float32) if patch.coverage is None else patch.coverage
        strength = alpha_of(paint) / 255 * coverage
        art.words[places] = mix(before, paint, strength)
        if layer is not None:
            places = layer.locate(patch.places)
            alone = with_alpha(paint, alpha_of(before) * strength)
            below = layer.words.take(places)
            layer.words[places] = np.where(alone >= VISIBLE, under(alone, below), below)
            layer.forget_alphas()


def _snap(colors: Words, palette: Palette) -> Words:
    return snapped(colors, palette) if palette else colors
