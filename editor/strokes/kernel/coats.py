"""Which pixels of a tile a part covers, how fully, and in what colour.

Bit dilations settle most pixels at once: out of reach, or wholly covered. Only those left, on a
plain stroke a thin band at each of its edges, are measured.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from editor.core.pixels import OPAQUE, Words
from editor.strokes.kernel.bits import Bits, Mask, Places, any_set, dilate, is_sparse, places_of
from editor.strokes.kernel.blending import gradient, mix, words_of
from editor.strokes.kernel.canvas import Canvas
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.silhouette import Floats, Silhouette, alpha_of
from editor.strokes.parts import Part

_SEAM_BRUSH = SEAM + 1
_TWO_EVERY_WAY = 2.3
"""The smallest round brush that extends two pixels in every direction."""


class Patch(NamedTuple):
    """Pixels that each have their own coverage or colour."""

    places: Places
    colors: Words
    coverage: Floats | None = None
    """Full, if `None`."""


class Coat(NamedTuple):
    color: Words
    flat: Bits | None
    """Clear pixels that simply become `color`."""
    patches: Iterable[Patch]
    """Each is worked out when its turn comes."""
    is_empty: bool


def plain_coat(color: str, bits: Bits, target: Canvas) -> Coat:
    """A coat under `target` that covers all of `bits` wholly."""
    paint, flat = words_of(color), bits & target.at_most(0)
    patches = (Patch(places, paint) for places in places_of(bits ^ flat))
    return Coat(paint, flat, patches, not any_set(bits))


class Coater:
    """Works out the coats of one tile, whose parts share silhouettes and distances."""

    def __init__(
        self, art: Silhouette, parts: tuple[Part, ...], holes: Mask | None, fill_holes: bool
    ) -> None:
        self._art = self._shape = art
        self._parts = parts
        self._fill_holes = fill_holes
        self._shared: dict[object, Distances] = {}
        if holes is not None:
            plugged = art.alphas | holes * np.uint8(255)
            self._shape = Silhouette(plugged, art.stride, art.precision, art.colors)

    def coat(self, part: Part, wanted: Bits, target: Canvas) -> Coat:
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
        flat = None if part.inside else full & own_side & target.at_most(0)
        rest = full if flat is None else full ^ flat
        patches = self._patches(part, reach ^ full, rest, behind)
        return Coat(words_of(part.stroke.color), flat, patches, not any_set(reach))

    def _patches(self, part: Part, edge: Bits, full: Bits, behind: Bits) -> Iterator[Patch]:
        edge_at_seam = part.smooth and (part.varies or part.width < 0.5 or part.shift > 0)
        full_at_seam = part.smooth and any_set(full & behind)
        if not (part.smooth or part.varies or part.stroke.softness):
            yield from (Patch(places, words_of(part.stroke.color)) for places in places_of(full))
            return
        field = self._field(part, self._shape, edge, seam=edge_at_seam or full_at_seam)
        for places in places_of(edge):
            yield self._patch(part, field, places, True, edge_at_seam)
        for places in places_of(full):
            yield self._patch(part, field, places, False, full_at_seam)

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
        if shape == "round" and part.width >= 0.5 and not part.stroke.softness:
            return dilate(core, self._art.stride, shape, _TWO_EVERY_WAY), core
        # The contour is up to a pixel nearer than the nearest pixel behind it.
        return self._shape.reached(inside, shape, part.depth + 1.499, offset), core

    def _patch(
        self, part: Part, field: Distances, places: Places, at_edge: bool, at_seam: bool
    ) -> Patch:
        stroke = part.stroke
        colors = words_of(stroke.color)
        coverage = None
        if at_edge:
            sources = places
            if part.shift:
                sources = places - (part.offset[1] * self._art.stride + part.offset[0])
            distance = self._distance(part, field, sources)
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
        home = self._home(part)
        if at_seam and len(behind := (home.solid_at(places) != part.inside).nonzero()[0]):
            seam = field if home is self._shape else self._seam_field(part)
            past = seam.at(places.take(behind), behind=True)
            fade = np.ones(len(places), np.float32)
            fade[behind] = _clamped(SEAM - past)
            coverage = fade if coverage is None else fade * coverage
        return Patch(places, colors, coverage)

    def _distance(self, part: Part, field: Distances, places: Places) -> Floats:
        """From the contour into the part's side, and negative behind it where that matters."""
        distance = field.at(places)
        thin = part.smooth and part.width < 0.5
        if thin or part.varies:
            behind = (self._shape.solid_at(places) != part.inside).nonzero()[0]
            distance[behind] = 0
            if thin:
                distance[behind] = -field.at(places[behind], behind=True)
        return distance

    def _nearest_colors(self, part: Part, places: Places) -> Words:
        assert self._art.colors is not None
        own = self._art.colors.take(places) | OPAQUE
        if part.inside:
            return own
        nearest = self._field(part, self._art).colors_at(places)
        return np.where(self._art.solid_at(places), own, nearest)

    def _field(
        self, part: Part, of: Silhouette, band: Bits | None = None, seam: bool = True
    ) -> Distances:
        """A thin band is searched by itself. Thick ones share a field as deep as the deepest."""
        if not part.is_thick:
            near, band = max(0, part.width - 1.5), None if part.shift else band
            return Distances(of, *part.kind, far=part.depth + 0.5, near=near, band=band, seam=seam)
        if (key := (of, part.kind)) not in self._shared:
            alike = [each for each in self._parts if each.is_thick and each.kind == part.kind]
            colors = not part.inside and any(each.stroke.inherit for each in alike)
            far = max(each.depth for each in alike) + 0.5
            self._shared[key] = Distances(of, *part.kind, far=far, dense=True, colors=colors)
        return self._shared[key]

    def _seam_field(self, part: Part) -> Distances:
        """Behind the art's own contour, which also runs around filled holes."""
        if part.kind not in self._shared:
            self._shared[part.kind] = Distances(self._art, *part.kind, far=SEAM)
        return self._shared[part.kind]


def _clamped(values: Floats) -> Floats:
    return values.clip(0, 1, out=values)
