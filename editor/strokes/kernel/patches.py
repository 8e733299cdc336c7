"""The coverage and colour of the pixels that a part does not simply fill."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from editor.core.pixels import OPAQUE, Words
from editor.strokes.kernel.bits import Bits, Places, any_set, places_of
from editor.strokes.kernel.blending import gradient, mix, words_of
from editor.strokes.kernel.contours import Contours
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.silhouette import Floats, Silhouette, alpha_of
from editor.strokes.parts import Part


class Patch(NamedTuple):
    """Pixels that each have their own coverage or colour."""

    places: Places
    colors: Words
    coverage: Floats | None = None
    """Full, if `None`."""


def plain_patches(color: str, bits: Bits) -> Iterator[Patch]:
    return (Patch(places, words_of(color)) for places in places_of(bits))


def measured_patches(contours: Contours, part: Part, edge: Bits, full: Bits) -> Iterator[Patch]:
    """The part covers `full` wholly, but for where it fades out behind the contour."""
    home = contours.home(part)
    edge_fades = part.smooth and (part.varies or part.width < 0.5 or part.shift > 0)
    full_fades = part.smooth and any_set(full & home.side(not part.inside))
    if part.is_thick:
        field = contours.field(part, contours.stroked)
    else:
        field = contours.band(part, edge, seam=edge_fades or full_fades)

    def faded(patch: Patch) -> Patch:
        behind = _behind(home, part, patch.places)
        if not len(behind):
            return patch
        seam = field if home is contours.stroked else contours.seam(part)
        fade = np.ones(len(patch.places), np.float32)
        fade[behind] = _clamped(SEAM - seam.at(patch.places.take(behind), behind=True))
        return Patch(*patch[:2], fade if patch.coverage is None else fade * patch.coverage)

    for places in places_of(edge):
        patch = _edge_patch(contours, part, field, places)
        yield faded(patch) if edge_fades else patch
    for patch in plain_patches(part.stroke.color, full):
        yield faded(patch) if full_fades else patch


def _edge_patch(contours: Contours, part: Part, field: Distances, places: Places) -> Patch:
    stroke, (x, y) = part.stroke, part.offset
    sources = places - (y * contours.art.stride + x) if part.shift else places
    distance = _distance(contours.stroked, part, field, sources)
    # Whole pixels are measured between centres, half a pixel further than to a contour.
    end = part.depth + (0.5 if part.smooth else 1)
    coverage = _clamped((end - distance) / (1 + stroke.softness))
    colors = words_of(stroke.color)
    if stroke.color_end is not None:
        start = 0 if part.smooth else 1
        along = _clamped((distance - start) / max(part.depth - start, 1e-3))
        colors = gradient(stroke.color, stroke.color_end).take((along * 255 + 0.5).astype(np.intp))
    if stroke.inherit:
        nearest = _nearest_colors(contours, part, places if part.inside else sources)
        colors = mix(colors, nearest, alpha_of(nearest) * (stroke.inherit / 255))
    return Patch(places, colors, coverage)


def _distance(stroked: Silhouette, part: Part, field: Distances, places: Places) -> Floats:
    """From the contour into the part's side, and negative behind it where that matters."""
    distance = field.at(places)
    is_hairline = part.smooth and part.width < 0.5
    if is_hairline or part.varies:
        behind = _behind(stroked, part, places)
        distance[behind] = -field.at(places[behind], behind=True) if is_hairline else 0
    return distance


def _nearest_colors(contours: Contours, part: Part, places: Places) -> Words:
    art = contours.art
    assert art.colors is not None
    own = art.colors.take(places) | OPAQUE
    if part.inside:
        return own
    return np.where(art.solid_at(places), own, contours.field(part, art).colors_at(places))


def _behind(silhouette: Silhouette, part: Part, places: Places) -> Places:
    """Which of `places` lie across the contour from the part's side."""
    found: Places = (silhouette.solid_at(places) != part.inside).nonzero()[0]
    return found


def _clamped(values: Floats) -> Floats:
    return values.clip(0, 1, out=values)
