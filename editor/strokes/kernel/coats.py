"""Which pixels of a tile a part covers, how fully, and in what colour.

Bit dilations settle most pixels at once: out of reach, or wholly covered. Only those left, on a
plain stroke a thin band at each of its edges, are measured.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from editor.core.pixels import OPAQUE, VISIBLE, Words
from editor.strokes.kernel.bits import (
    Bits,
    Mask,
    Places,
    any_set,
    dilate,
    is_sparse,
    pack,
    places_of,
)
from editor.strokes.kernel.blending import gradient, mix, words_of
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.silhouette import Floats, Silhouette, alpha_of
from editor.strokes.parts import Part

_SEAM_BRUSH = SEAM + 1
_BATCH = 1 << 16
_WIDE = 8
"""From this width, a stroke's reach is quicker grown from its core than from the art."""
_TWO_EVERY_WAY = 2.3
"""The smallest round brush that extends two pixels in every direction."""


@dataclass(frozen=True)
class Patch:
    """Pixels that each have their own coverage or colour."""

    places: Places
    colors: Words
    coverage: Floats | None = None
    """Full, if `None`."""


@dataclass(frozen=True)
class Coat:
    color: Words
    flat: Bits | None
    """Clear pixels that simply become `color`."""
    patches: list[Patch]


def plain_coat(color: str, bits: Bits, target: Words) -> Coat:
    """A coat under `target` that covers all of `bits` wholly."""
    paint, flat = words_of(color), _flat(bits, target)
    rest = bits if flat is None else bits ^ flat
    return Coat(paint, flat, [Patch(places, paint) for places in _batches(rest)])


def _batches(bits: Bits) -> list[Places]:
    """The set pixels, few enough at a time for their arithmetic to stay in the cache."""
    if not any_set(bits):
        return []
    places = places_of(bits)
    return [places[start : start + _BATCH] for start in range(0, len(places), _BATCH)]


def _flat(covered: Bits, target: Words) -> Bits | None:
    """The covered pixels that are clear, if there are enough to be worth finding."""
    return None if is_sparse(covered) else covered & pack(target < VISIBLE)


class Coater:
    """Works out the coats of one tile, whose parts share silhouettes and distances."""

    def __init__(
        self, art: Silhouette, parts: tuple[Part, ...], holes: Mask | None, fill_holes: bool
    ) -> None:
        self._art = self._shape = art
        self._parts = parts
        self._fill_holes = fill_holes
        self._measured: dict[tuple[object, ...], Distances] = {}
        if holes is not None:
            plugged = np.where(holes, OPAQUE, art.words)
            self._shape = Silhouette(plugged, art.stride, art.precision)

    def coat(self, part: Part, wanted: Bits, target: Words) -> Coat:
        """The part's coat, among the `wanted` pixels of `target`."""
        reach, core = self._extent(part)
        home = self._home(part)
        own_side = home.side(part.inside)
        behind = home.side(not part.inside)
        reach = reach & wanted
        if not part.smooth:
            reach &= self._art.side(True) if part.inside else own_side
        elif not is_sparse(reach & behind):
            # Measuring would also leave these pixels bare, but this is quicker.
            reach &= home.reached(not part.inside, part.stroke.shape, _SEAM_BRUSH)

        full = np.zeros_like(reach) if part.varies else reach & core
        flat = None if part.inside else _flat(full & own_side, target)
        rest = full if flat is None else full ^ flat
        patches = [
            self._patch(part, places, at_edge, part.smooth and any_set(bits & behind))
            for bits, at_edge in ((reach ^ full, True), (rest, False))
            for places in _batches(bits)
        ]
        return Coat(words_of(part.stroke.color), flat, patches)

    def _home(self, part: Part) -> Silhouette:
        """The silhouette whose side the part stays on."""
        return self._art if self._fill_holes and not part.inside else self._shape

    def _extent(self, part: Part) -> tuple[Bits, Bits]:
        """The pixels that the part may cover, and those that it surely covers in full."""
        shape, inside, offset = part.stroke.shape, part.inside, part.offset
        if part.holes_only:
            filled = self._shape.side(True)
            holes = dilate(filled & self._art.side(False), self._art.stride, "round", _SEAM_BRUSH)
            return holes & filled, filled
        if not part.smooth:
            return (
                self._shape.reached(inside, shape, part.depth, offset),
                self._shape.reached(inside, shape, part.width, offset),
            )
        if part.width >= 0.5:
            core = self._shape.reached(inside, shape, part.width - 0.5, offset)
        else:
            core = ~self._shape.reached(not inside, shape, 1.5, offset)
        if shape == "round" and part.width >= _WIDE and not part.stroke.softness:
            return dilate(core, self._art.stride, shape, _TWO_EVERY_WAY), core
        # The contour is up to a pixel nearer than the nearest pixel behind it.
        return self._shape.reached(inside, shape, part.depth + 1.499, offset), core

    def _patch(self, part: Part, places: Places, at_edge: bool, at_seam: bool) -> Patch:
        stroke = part.stroke
        colors = words_of(stroke.color)
        coverage = None
        if at_edge:
            sources = places - (part.offset[1] * self._art.stride + part.offset[0])
            distance = self._distance(part, sources)
            # Whole pixels are measured between centres, half a pixel further than to a contour.
            end = part.depth + (0.5 if part.smooth else 1)
            coverage = _clamped((end - distance) / (1 + stroke.softness))
            if stroke.color_end is not None:
                start = 0 if part.smooth else 1
                along = _clamped((distance - start) / max(part.depth - start, 1e-3))
                colors = gradient(stroke.color, stroke.color_end).take(
                    (along * 255 + 0.5).astype(np.intp)
                )
            if stroke.inherit:
                nearest = self._nearest_colors(part, places if part.inside else sources)
                colors = mix(colors, nearest, alpha_of(nearest) * (stroke.inherit / 255))
        if at_seam:
            home = self._home(part)
            behind = (home.solid.take(places) != part.inside).nonzero()[0]
            past = self._field(home, part).at(places.take(behind), behind=True)
            fade = np.ones(len(places), np.float32)
            fade[behind] = _clamped(SEAM - past)
            coverage = fade if coverage is None else fade * coverage
        return Patch(places, colors, coverage)

    def _distance(self, part: Part, places: Places) -> Floats:
        """From the contour into the part's side, and negative behind it where that matters."""
        field = self._field(self._shape, part)
        distance = field.at(places)
        thin = part.smooth and part.width < 0.5
        if thin or part.varies:
            behind = (self._shape.solid.take(places) != part.inside).nonzero()[0]
            distance[behind] = 0
            if thin:
                distance[behind] = -field.at(places[behind], behind=True)
        return distance

    def _nearest_colors(self, part: Part, places: Places) -> Words:
        own = self._art.words.take(places) | OPAQUE
        if part.inside:
            return own
        nearest = self._field(self._art, part).colors_at(places)
        return np.where(self._art.solid.take(places), own, nearest)

    def _field(self, silhouette: Silhouette, part: Part) -> Distances:
        """A thin band is searched by itself. Thick ones share a field as deep as the deepest."""
        if not part.is_thick:
            far, near = part.depth + 0.5, max(0, part.width - 1.5)
            return self._distances(silhouette, part, far=far, near=near)
        alike = [other for other in self._parts if other.is_thick and _kind(other) == _kind(part)]
        return self._distances(
            silhouette,
            part,
            far=max(other.depth for other in alike) + 0.5,
            dense=True,
            colors=not part.inside and any(other.stroke.inherit for other in alike),
        )

    def _distances(self, silhouette: Silhouette, part: Part, **options: Any) -> Distances:
        options |= {"inside": part.inside, "smooth": part.smooth, "shape": part.stroke.shape}
        key = silhouette, *options.items()
        if key not in self._measured:
            self._measured[key] = Distances(silhouette, **options)
        return self._measured[key]


def _clamped(values: Floats) -> Floats:
    return np.minimum(np.maximum(values, 0, out=values), 1, out=values)


def _kind(part: Part) -> tuple[bool, bool, str]:
    return part.inside, part.smooth, part.stroke.shape
