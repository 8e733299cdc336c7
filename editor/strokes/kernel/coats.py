"""Which pixels of a tile a part covers, how fully, and in what colour.

Bit dilations settle most pixels at once: out of reach, or wholly covered. Only those left, on a
plain stroke a thin band at each of its edges, are measured.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from editor.core.pixels import OPAQUE, Words
from editor.strokes.kernel.bits import Bits, Mask, Places, any_set, dilate, places_of
from editor.strokes.kernel.blending import alpha_of, gradient, mix, words_of
from editor.strokes.kernel.distance import Distances
from editor.strokes.kernel.silhouette import Floats, Silhouette
from editor.strokes.parts import SEAM, Part

_SEAM_BRUSH = SEAM + 0.99
_THIN_SOFTNESS = 2


@dataclass(frozen=True)
class Patch:
    """Pixels that each have their own coverage or colour."""

    places: Places
    colors: Words
    coverage: Floats | float = 1


@dataclass(frozen=True)
class Coat:
    color: Words
    flat: Bits
    """The pixels wholly covered in `color`."""
    patches: list[Patch]


class Coater:
    """Works out the coats of one tile, whose parts share silhouettes and distances."""

    def __init__(
        self, art: Silhouette, parts: list[Part], holes: Mask | None, fill_holes: bool
    ) -> None:
        self._art = self._shape = art
        self._parts = parts
        self._fill_holes = fill_holes
        self._measured: dict[tuple[object, ...], Distances] = {}
        if holes is not None:
            plugged = np.where(holes, OPAQUE, art.words)
            self._shape = Silhouette(plugged, art.stride, art.precision)

    def coat(self, part: Part, wanted: Bits) -> Coat:
        """The part's coat, among the `wanted` pixels."""
        stroke = part.stroke
        reach, core = self._extent(part)
        home = self._home(part)
        if part.smooth:
            clear_of_seam = home.reached(not part.inside, stroke.shape, 1)
            reach = reach & wanted & home.reached(not part.inside, stroke.shape, _SEAM_BRUSH)
        else:
            clear_of_seam = home.side(part.inside)
            reach = reach & wanted & clear_of_seam
            if part.inside:
                reach &= self._art.side(True)

        patches = []
        edge = reach if part.varies else reach & ~core
        seam = reach & ~clear_of_seam
        for bits, at_edge, at_seam in (
            (edge & ~seam, True, False),
            (seam & ~edge, False, True),
            (edge & seam, True, True),
        ):
            if any_set(bits):
                patches.append(self._patch(part, places_of(bits), at_edge, at_seam))
        return Coat(words_of(stroke.color), reach & ~(edge | seam), patches)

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
        # The contour is up to a pixel nearer than the nearest pixel behind it.
        reach = self._shape.reached(inside, shape, part.depth + 1.499, offset)
        if part.width >= 0.5:
            return reach, self._shape.reached(inside, shape, part.width - 0.5, offset)
        return reach, ~self._shape.reached(not inside, shape, 1.5, offset)

    def _patch(self, part: Part, places: Places, at_edge: bool, at_seam: bool) -> Patch:
        stroke = part.stroke
        colors = words_of(stroke.color)
        coverage: Floats | float = 1
        if at_edge:
            sources = places - (part.offset[1] * self._art.stride + part.offset[0])
            distance = self._distance(part, sources)
            # Whole pixels are measured between centres, half a pixel further than to a contour.
            end = part.depth + (0.5 if part.smooth else 1)
            coverage = ((end - distance) / (1 + stroke.softness)).clip(0, 1)
            if stroke.color_end is not None:
                start = 0 if part.smooth else 1
                along = ((distance - start) / max(part.depth - start, 1e-3)).clip(0, 1)
                colors = gradient(stroke.color, stroke.color_end).take(
                    (along * 255 + 0.5).astype(np.intp)
                )
            if stroke.inherit:
                nearest = self._nearest_colors(part, places if part.inside else sources)
                colors = mix(colors, nearest, alpha_of(nearest) * (stroke.inherit / 255))
        if at_seam:
            past = self._distances(self._home(part), part, not part.inside, far=SEAM).at(places)
            coverage = coverage * (SEAM - past).clip(0, 1)
        return Patch(places, colors, coverage)

    def _distance(self, part: Part, places: Places) -> Floats:
        """From the contour into the part's side, and negative behind it where that matters."""
        distance = self._field(self._shape, part).at(places)
        thin = part.smooth and part.width < 0.5
        if thin or part.varies:
            behind = (self._shape.solid.take(places) != part.inside).nonzero()[0]
            distance[behind] = 0
            if thin:
                back = self._distances(self._shape, part, not part.inside, far=SEAM)
                distance[behind] = -back.at(places[behind])
        return distance

    def _nearest_colors(self, part: Part, places: Places) -> Words:
        own = self._art.words.take(places) | OPAQUE
        if part.inside:
            return own
        nearest = self._field(self._art, part).colors_at(places)
        return np.where(self._art.solid.take(places), own, nearest)

    def _field(self, silhouette: Silhouette, part: Part) -> Distances:
        """A thin band is searched by itself. Thick ones share a field as deep as the deepest."""
        if not _is_thick(part):
            far, near = part.depth + 1, max(0, part.width - 1.5)
            return self._distances(silhouette, part, part.inside, far=far, near=near)
        alike = [other for other in self._parts if _is_thick(other) and _kind(other) == _kind(part)]
        return self._distances(
            silhouette,
            part,
            part.inside,
            far=max(other.depth for other in alike) + 1,
            dense=True,
            colors=not part.inside and any(other.stroke.inherit for other in alike),
        )

    def _distances(
        self, silhouette: Silhouette, part: Part, inside: bool, **options: Any
    ) -> Distances:
        options |= {"inside": inside, "smooth": part.smooth, "shape": part.stroke.shape}
        key = silhouette, *options.items()
        if key not in self._measured:
            self._measured[key] = Distances(silhouette, **options)
        return self._measured[key]


def _is_thick(part: Part) -> bool:
    return part.varies or part.stroke.softness > _THIN_SOFTNESS or part.stroke.shape != "round"


def _kind(part: Part) -> tuple[bool, bool, str]:
    return part.inside, part.smooth, part.stroke.shape
