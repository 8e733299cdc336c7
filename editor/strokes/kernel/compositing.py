"""Laying paint on a tile: outside rings under what is there, inside ones onto the art."""

from functools import lru_cache

import numpy as np

from editor.core.pixels import VISIBLE, Words
from editor.strokes.kernel.blending import blended, mix, snapped, under, with_alpha
from editor.strokes.kernel.coverage import Coverage
from editor.strokes.kernel.silhouette import alpha_of
from editor.strokes.kernel.surface import Surface

Palette = tuple[str, ...]


def paint_under(surface: Surface, coverage: Coverage, palette: Palette) -> None:
    color = _snap(coverage.color, palette)
    for samples in coverage.batches:
        paint = _snap(samples.colors, palette)
        if samples.amounts is not None:
            paint = with_alpha(paint, alpha_of(paint) * samples.amounts)
        places = surface.locate(samples.places)
        surface.words[places] = under(surface.words.take(places), paint)
    if coverage.flat is not None and coverage.matte is not None:
        amounts, nearness, _ = coverage.matte
        levels = amounts if nearness is None else nearness * np.uint16(256) + amounts
        surface.grade(coverage.flat, _shades(color.tobytes()), levels)
    elif coverage.flat is not None and color[0] >= VISIBLE:
        surface.fill(coverage.flat, color[0])
    surface.forget_alphas()


def paint_onto(
    art: Surface, coverage: Coverage, blend: str, palette: Palette, layer: Surface | None
) -> None:
    """Recolour `art`, keeping its alpha. `layer`, if any, gets the paint by itself."""
    for samples in coverage.batches:
        places = art.locate(samples.places)
        before = art.words.take(places)
        paint = _snap(blended(before, samples.colors, blend), palette)
        amounts = np.ones(len(places), np.float32) if samples.amounts is None else samples.amounts
        strength = alpha_of(paint) / 255 * amounts
        art.words[places] = mix(before, paint, strength)
        if layer is not None:
            places = layer.locate(samples.places)
            alone = with_alpha(paint, alpha_of(before) * strength)
            below = layer.words.take(places)
            layer.words[places] = np.where(alone >= VISIBLE, under(alone, below), below)
            layer.forget_alphas()


@lru_cache(maxsize=8)
def _shades(colors: bytes) -> Words:
    """Each colour at 256 strengths. A word is 0 where it is clear."""
    words = np.frombuffer(colors, np.uint32)[:, None]
    shades = with_alpha(words, alpha_of(words) * (np.arange(256, dtype=np.float32) / 255)).ravel()
    return shades * (shades >= VISIBLE)


def _snap(colors: Words, palette: Palette) -> Words:
    return snapped(colors, palette) if palette else colors
