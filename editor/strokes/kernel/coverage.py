"""Which pixels of a tile a ring covers, how fully, and in what colour.

Bit dilations settle most pixels at once: out of reach, or wholly covered. Only those left, on a
plain stroke a thin band at each of its edges, are measured.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from editor.core.pixels import OPAQUE, VISIBLE, Words
from editor.strokes.kernel.bits import Bits, Places, any_set, dilate, is_sparse, pack, places_of
from editor.strokes.kernel.blending import gradient, mix, shade_of, words_of
from editor.strokes.kernel.contours import Contours
from editor.strokes.kernel.distance import SEAM, Distances
from editor.strokes.kernel.silhouette import Alphas, Floats, alpha_of
from editor.strokes.kernel.surface import Surface
from editor.strokes.rings import Ring

_SEAM_BRUSH = SEAM + 1
_TWO_EVERY_WAY = 2.3
"""The smallest round brush that extends two pixels in every direction."""
_PAST_FADE = 3
"""What two round brushes in turn need besides, to reach as far as a stroke of any softness."""


class Samples(NamedTuple):
    """Pixels that each have their own coverage or colour."""

    places: Places
    colors: Words
    amounts: Floats | None = None
    """Full, if `None`."""


class Matte(NamedTuple):
    """A ring that was drawn beforehand, with a value for every pixel."""

    amounts: Alphas
    nearness: Alphas | None
    """255 at the start of its gradient, and 0 at the end."""
    colors: Words | None
    """The art's nearest, to inherit; clear where there is none."""


class Coverage(NamedTuple):
    color: Words
    flat: Bits | None
    """Clear pixels that simply become `color`."""
    batches: Iterable[Samples]
    """Each is worked out when its turn comes."""
    is_empty: bool
    matte: Matte | None = None
    """Grades the `flat` pixels. With a gradient, `color` is all of its steps."""


def plain_coverage(color: str, bits: Bits, surface: Surface) -> Coverage:
    """Covers all of `bits` wholly, under `surface`."""
    flat = _flat(bits, surface)
    batches = _plain_samples(color, bits if flat is None else bits ^ flat)
    return Coverage(words_of(color), flat, batches, not any_set(bits))


def coverage_of(contours: Contours, ring: Ring, wanted: Bits, surface: Surface) -> Coverage:
    """What the ring covers, among the `wanted` pixels of `surface`."""
    reach, core = _extent(contours, ring)
    own_side, color = contours.home(ring).side(ring.inside), ring.stroke.color
    reach = _on_own_side(contours, ring, reach & wanted, _SEAM_BRUSH)
    full = np.zeros_like(reach) if ring.varies else reach & core
    flat = None if ring.inside else _flat(full & own_side, surface)
    rest = full if flat is None else full ^ flat
    if ring.is_measured:
        batches = _measured_samples(contours, ring, reach ^ full, rest)
    else:
        batches = _plain_samples(color, rest)
    return Coverage(words_of(color), flat, batches, not any_set(reach))


def matte_coverage(
    contours: Contours, ring: Ring, matte: Matte, wanted: Bits, surface: Surface
) -> Coverage:
    """Likewise, for a ring that has a matte."""
    stroke, home = ring.stroke, contours.home(ring)
    reach = wanted & pack(matte.amounts)
    # A backing does not end at the seam, or translucent art would be a window in it.
    if not (ring.smooth and ring.fills):
        # `seam_depths` looks no further.
        seam = _TWO_EVERY_WAY if ring.brush == "round" else _SEAM_BRUSH
        reach = _on_own_side(contours, ring, reach, seam)
    colors = words_of(stroke.color)
    if stroke.color_end is not None:
        colors = gradient(stroke.color, stroke.color_end)[::-1]

    def samples_at(places: Places) -> Samples:
        paint = colors if matte.nearness is None else colors.take(matte.nearness.take(places))
        if stroke.inherit:
            nearest = contours.art.colors if matte.colors is None else matte.colors
            assert nearest is not None
            found = nearest.take(places)
            paint = _inherited(contours, ring, paint, (found | OPAQUE) * (found >= VISIBLE))
        samples = Samples(places, paint, matte.amounts.take(places) / np.float32(255))
        return _faded(contours, ring, samples) if ring.smooth and not ring.fills else samples

    flat, grading = None, None
    if not (ring.inside or stroke.inherit):
        flat = reach & home.side(False) & surface.at_most(0)
        if matte.nearness is None and is_sparse(graded := flat & pack(matte.amounts < 255)):
            flat ^= graded
        else:
            grading = matte
    batches = map(samples_at, places_of(reach if flat is None else reach ^ flat))
    return Coverage(colors, flat, batches, not any_set(reach), grading)


def _on_own_side(contours: Contours, ring: Ring, bits: Bits, seam: float) -> Bits:
    """Those of `bits` on the ring's side of the contour or, if smooth, perhaps in its seam."""
    home = contours.home(ring)
    if not ring.smooth:
        return bits & (contours.art.side(True) if ring.inside else home.side(False))
    if contours.hides_seam:
        return bits & home.reached(not ring.inside, "square", 1)
    if ring.shift or not is_sparse(bits & home.side(not ring.inside)):
        # Measuring would also leave the rest bare: slowly and, if shifted, from off the box.
        return bits & home.reached(not ring.inside, ring.brush, seam)
    return bits


def _flat(covered: Bits, surface: Surface) -> Bits | None:
    """The covered pixels that are clear, if there are enough to be worth finding."""
    return None if is_sparse(covered) else covered & surface.at_most(0)


def _extent(contours: Contours, ring: Ring) -> tuple[Bits, Bits]:
    """The pixels that the ring may cover, and those that it surely covers in full."""
    stroked, shape, inside, offset = contours.stroked, ring.brush, ring.inside, ring.offset
    if ring.holes_only:
        filled = stroked.side(True)
        holes = dilate(filled & contours.art.side(False), stroked.stride, "round", _SEAM_BRUSH)
        return holes & filled, filled
    if not ring.smooth:
        return (
            stroked.reached(inside, shape, ring.depth, offset),
            stroked.reached(inside, shape, ring.width, offset),
        )
    if ring.width < 0.5:
        core = ~stroked.reached(not inside, shape, 1.5, offset)
    else:
        core = stroked.reached(inside, shape, ring.width - 0.5, offset)
        if shape == "round":
            beyond = ring.stroke.softness + _PAST_FADE if ring.stroke.softness else _TWO_EVERY_WAY
            return dilate(core, stroked.stride, shape, beyond), core
    # The contour is up to a pixel nearer than the nearest pixel behind it.
    return stroked.reached(inside, shape, ring.depth + 1.499, offset), core


def _plain_samples(color: str, bits: Bits) -> Iterator[Samples]:
    return (Samples(places, words_of(color)) for places in places_of(bits))


def _measured_samples(contours: Contours, ring: Ring, edge: Bits, full: Bits) -> Iterator[Samples]:
    """The ring covers `full` wholly, but for where it fades out behind the contour."""
    edge_fades = ring.smooth and (ring.varies or ring.width < 0.5 or ring.shift > 0)
    full_fades = ring.smooth and any_set(full & contours.home(ring).side(not ring.inside))
    if ring.is_thick:
        field = contours.field(contours.stroked, ring.kind)
    else:
        field = contours.band(ring, edge, seam=edge_fades or full_fades)
    for places in places_of(edge):
        samples = _edge_samples(contours, ring, field, places)
        yield _faded(contours, ring, samples, field) if edge_fades else samples
    for samples in _plain_samples(ring.stroke.color, full):
        yield _faded(contours, ring, samples, field) if full_fades else samples


def _faded(
    contours: Contours, ring: Ring, samples: Samples, field: Distances | None = None
) -> Samples:
    """A smooth ring ends just behind the contour. `field` are its distances, if at hand."""
    places, colors, amounts = samples
    if contours.hides_seam or not len(behind := contours.home(ring).behind(places, ring.inside)):
        return samples
    fade = np.ones(len(places), np.float32)
    fade[behind] = _clamped(SEAM - contours.seam(ring, places.take(behind), field))
    return Samples(places, colors, fade if amounts is None else fade * amounts)


def _edge_samples(contours: Contours, ring: Ring, field: Distances, places: Places) -> Samples:
    stroke, (x, y) = ring.stroke, ring.offset
    sources = places - (y * contours.art.stride + x) if ring.shift else places
    if ring.smooth and ring.width < 0.5:
        distance = field.signed_at(sources)
    else:
        distance = field.at(sources)
        if ring.varies:
            distance[contours.stroked.behind(sources, ring.inside)] = 0
    # Whole pixels are measured between centres, half a pixel further than to a contour.
    end = ring.depth + (0.5 if ring.smooth else 1)
    amounts = _clamped((end - distance) / (1 + stroke.softness))
    colors = words_of(stroke.color)
    if stroke.color_end is not None:
        start = 0 if ring.smooth else 1
        along = _clamped((distance - start) / max(ring.depth - start, 1e-3))
        colors = gradient(stroke.color, stroke.color_end).take((along * 255 + 0.5).astype(np.intp))
    if stroke.inherit:
        nearest = _nearest_colors(contours, ring, places if ring.inside else sources)
        colors = _inherited(contours, ring, colors, nearest)
    return Samples(places, colors, amounts)


def _nearest_colors(contours: Contours, ring: Ring, places: Places) -> Words:
    art = contours.art
    assert art.colors is not None
    own = art.colors.take(places) | OPAQUE
    if ring.inside:
        return own
    nearest = contours.field(art, ring.color_kind).colors_at(places)
    return np.where(art.solid_at(places), own, nearest)


def _inherited(contours: Contours, ring: Ring, colors: Words, nearest: Words) -> Words:
    mixed = mix(colors, nearest, alpha_of(nearest) * (ring.stroke.inherit / 255))
    if not contours.ramps:
        return mixed
    return np.where(nearest >= VISIBLE, shade_of(nearest, mixed, contours.ramps), mixed)


def _clamped(values: Floats) -> Floats:
    return values.clip(0, 1, out=values)
