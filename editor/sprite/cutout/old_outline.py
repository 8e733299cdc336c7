"""Finding the outline that art already has, and taking it off.

The outline's colour may be the art's too. Pixels of it within the outline's width of the outside
are outline. Those further in are a notch that the outline filled, or an inner line.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from editor.core.pixels import RGB, Pixels, as_pixels, as_words
from editor.sprite.cutout.background import Background, difference
from editor.sprite.cutout.regions import Mask, Places, Regions, grown, runs_of
from editor.sprite.cutout.unmixing import Edge, faintest, is_anti_aliased, unmixed

Rgb = tuple[int, ...]
Brush = tuple[float, str]
"""A radius and a stroke's shape."""

_SOFT_TOLERANCE = 8
_NEAR = 24
"""Levels within which the shades along an edge are one outline."""
_DARK = 160
"""Lines are drawn in colours with no channel this high."""
_MANY_ALPHAS = 6
_PAINTED_RIM = 400
"""Art with a shorter edge than this, and a hard one, is pixel art: its shading is no mix."""


@dataclass(frozen=True)
class Ink:
    """What counts as the outline's colour."""

    rgb: Rgb
    tolerance: int
    solid: int
    """The least alpha that is not outside it."""


@dataclass(frozen=True)
class OldOutline:
    """The outline on every frame of one file."""

    ink: Ink
    brush: Brush
    exact: bool
    """Whether it is just what that brush draws around the other colours."""
    soft: bool
    """Whether its outer edge is anti-aliased."""
    mixed: bool
    """Whether its inner edge is."""
    veiled: bool = False
    """Whether it runs on under faint art, such as a shadow."""


class _Parts:
    """An image in a clear frame of one pixel, as three masks."""

    def __init__(self, pixels: Pixels, ink: Ink) -> None:
        contrast, alpha = Background.flat(ink.rgb).contrast(pixels), pixels[..., 3]
        inked = contrast <= ink.tolerance
        if ink.tolerance:  # Storing a translucent pixel rounds its colour.
            inked |= (alpha < 255) & (contrast <= _NEAR)
        inside = np.pad(alpha >= ink.solid, 1)
        self.outside, self.ink = ~inside, inside & np.pad(inked, 1)
        self.art = inside & ~self.ink


def find_outline(images: Sequence[Pixels], rgb: Rgb | None = None) -> OldOutline | None:
    """The outline of that colour; or with none given, one that runs around most of the art."""
    if not images:
        return None
    if any(_has_faint_pixels(pixels) for pixels in images):
        # They are mostly a shadow or a soft edge, but may be the outline itself.
        faint = _find(images, rgb, solid=1)
        if faint and faint.exact and not faint.soft:
            return faint
    return _find(images, rgb, solid=128)


def without_outline(pixels: Pixels, outline: OldOutline) -> Pixels:
    parts = _Parts(pixels, outline.ink)
    gone = _outline_of(parts, outline)
    if outline.soft:
        gone |= grown(gone, 2) & parts.outside
    background = Background.flat(outline.ink.rgb)
    edge = Edge(2 * outline.mixed, _SOFT_TOLERANCE / 2)
    result = unmixed(pixels, ~gone[1:-1, 1:-1], background.contrast(pixels), background, edge)
    if outline.veiled:
        band = (parts.art & grown(parts.outside, *outline.brush))[1:-1, 1:-1]
        faint = faintest(pixels[band], outline.ink.rgb)
        result[band] = np.where(faint[:, 3:] < outline.ink.solid, faint, result[band])
    return result


def _find(images: Sequence[Pixels], given: Rgb | None, solid: int) -> OldOutline | None:
    rim = np.concatenate([_rim(pixels, solid) for pixels in images])
    if not len(rim):
        return None
    colors, counts = np.unique(as_words(rim) & RGB, return_counts=True)
    rgb = given or tuple(int(colors[counts.argmax()]).to_bytes(3, "little"))
    apart = difference(rim, np.array([*rgb, 0], np.uint8))
    near = apart <= _NEAR
    if not near.any() or (given is None and near.mean() < 0.5):
        return None
    veiled = _is_veiled(images, rim, rgb, solid)
    soft = bool(np.mean(rim[near, 3] < rim[near, 3].max()) > 0.3)
    painted = soft or len(rim) > _PAINTED_RIM * len(images)
    mixed = painted and is_anti_aliased(images, rgb)
    mixed = mixed or (not soft and _has_soft_edge_inside(images, rgb))
    mixed = mixed and (painted or not veiled)
    tolerance = 0 if veiled else int(np.percentile(apart[near], 90, method="lower"))
    ink = Ink(rgb, _SOFT_TOLERANCE if mixed else tolerance, solid)
    parts = [_Parts(pixels, ink) for pixels in images]
    across, down = (np.concatenate([_widths(each, way) for each in parts]) for way in (False, True))
    if not len(across) + len(down):
        return None
    if fit := _fitting_brush(parts, across, down):
        return OldOutline(ink, fit[1], not fit[0], soft, mixed)
    width = int(np.bincount(np.concatenate([across, down])).argmax())
    even = soft and width > 2 and not _misfit(parts, (width - 1.5, "round"))[0]
    even = even and not _misfit(parts, (width + 2, "round"))[1]
    if not (given or even or _is_a_line(images, parts, rgb, width, veiled)):
        return None
    brushes = [(width + soft / 2, "round"), (width, "square")]
    brush = min(brushes, key=lambda brush: sum(_misfit(parts, brush)))
    return OldOutline(ink, brush, (even and max(rgb) >= _DARK) or veiled, soft, mixed, veiled)


def _outline_of(parts: _Parts, outline: OldOutline) -> Mask:
    (width, _), rgb, ink = outline.brush, outline.ink.rgb, parts.ink
    if outline.exact and _is_vivid(rgb):  # Eyes and lines are seldom vivid.
        return ink
    slack = 1.5 * width + (width >= 2) / 2
    band = ink & grown(parts.outside, *outline.brush)
    inner = ink & ~band
    deep = inner & ~grown(parts.outside, min(slack, width + 2))
    patches = Regions(inner, diagonal=True)
    mouths = patches.areas(Regions(inner & grown(band, 1), diagonal=True).seeds())
    if outline.exact:
        # A patch with no way out is an eye. A dark one with two is a line across the art.
        across = (mouths > 1) & (patches.areas(deep) > 0) & (max(rgb) < _DARK)
        return ink & ~patches.mask((mouths == 0) | across)
    deeper = inner & ~grown(parts.outside, 6 * width if outline.soft else slack)
    lines = patches.mask((mouths != 1) | (patches.areas(deeper) > 0))
    lines &= grown(deep, min(slack - width, 2) + 1) | patches.mask(mouths == 0)
    # Feet and antennae drawn in the outline's colour are too far from the rest to be its outline.
    limbs = ink & ~grown(parts.art | lines, slack + 1)
    return ink & ~lines & ~grown(limbs, slack + 1)


def _is_veiled(images: Sequence[Pixels], rim: Pixels, rgb: Rgb, solid: int) -> bool:
    """Whether a hard line of that colour is bare, except where faint art runs on over it.

    Over a dark line, such art cannot be told from the sprite's own dark colours.
    """
    if max(rgb) < _DARK or (rim[:, 3] < 255).any():
        return False
    faint = ((each[..., 3] > 0) & (each[..., 3] < solid) for each in images)
    beside = np.concatenate(
        [
            each[grown(own, 1) & (each[..., 3] >= solid)]
            for each, own in zip(images, faint, strict=True)
        ]
    )
    covered, explained = (
        np.count_nonzero((each[:, :3] != rgb).any(axis=1)) for each in (rim, beside)
    )
    is_evident = explained > max(len(beside) / 2, covered / 4) and 2 * covered < len(rim)
    return bool(is_evident and (faintest(rim, rgb)[:, 3] < solid).all())


def _is_vivid(rgb: Rgb) -> bool:
    return max(rgb) - min(rgb) >= 128


def _has_faint_pixels(pixels: Pixels) -> bool:
    return bool((pixels[..., 3].view(np.int8) > 0).any())


def _has_soft_edge_inside(images: Sequence[Pixels], rgb: Rgb) -> bool:
    """A hard outline on smooth art lies under the faint half of its edge, and leaves the rest."""
    parts = ((each, _Parts(each, Ink(rgb, _NEAR, 128))) for each in images)
    beside = (each[(part.art & grown(part.ink, 2))[1:-1, 1:-1], 3] for each, part in parts)
    return len(np.unique(np.concatenate(list(beside)))) >= _MANY_ALPHAS


def _rim(pixels: Pixels, solid: int) -> Pixels:
    """(count, 4): the pixels beside the outside."""
    outside = np.pad(pixels[..., 3] < solid, 1, constant_values=True)
    return as_pixels(as_words(pixels)[(grown(outside, 1) & ~outside)[1:-1, 1:-1]])


def _widths(parts: _Parts, down: bool) -> Places:
    """The length of each run of ink that leads from the outside to the art, across or down."""
    ink, outside, art = (each.T if down else each for each in (parts.ink, parts.outside, parts.art))
    starts, stops = runs_of(ink)
    rows, first = np.divmod(starts, ink.shape[1] + 1)
    lengths = stops - starts
    before, after = (rows, first - 1), (rows, first + lengths)
    crossing: Mask = (outside[before] & art[after]) | (art[before] & outside[after])
    return lengths[crossing]


def _misfit(parts: Sequence[_Parts], brush: Brush) -> tuple[int, int]:
    """Pixels that the brush, drawn around the art, wrongly paints; and ink that it misses."""
    spilled = missed = 0
    for each in parts:
        painted = grown(each.art, *brush)
        spilled += int(np.count_nonzero(painted & each.outside))
        missed += int(np.count_nonzero(each.ink & ~painted))
    return spilled, missed


def _fitting_brush(
    parts: Sequence[_Parts], across: Places, down: Places
) -> tuple[int, Brush] | None:
    """A brush that paints nothing outside and misses next to no ink, after how much it misses."""
    ways = {"horizontal": across, "vertical": down}
    brushes: list[Brush] = [(int(each.min()), way) for way, each in ways.items() if len(each)]
    width = int(min(brushes)[0])
    # A round brush's radius may be a fraction, up to the next whole width.
    radii = [math.sqrt(square + 0.01) for square in range(width**2, (width + 1) ** 2)]
    spills = bisect_left(radii, True, key=lambda radius: _misfit(parts, (radius, "round"))[0] > 0)
    brushes = [
        (radii[max(spills - 1, 0)], "round"),
        (width, "square"),
        (width, "diamond"),
        *brushes,
    ]
    few = sum(np.count_nonzero(each.ink) for each in parts) / 50
    misfits = ((_misfit(parts, brush), brush) for brush in brushes)
    fits = [
        (missed, brush) for (spilled, missed), brush in misfits if not spilled and missed <= few
    ]
    return min(fits, key=lambda fit: fit[0], default=None)


def _is_a_line(
    images: Sequence[Pixels], parts: Sequence[_Parts], rgb: Rgb, width: int, veiled: bool
) -> bool:
    """Whether the ink is a thin line that stands out around the art, and not a body's colour."""
    along = rim = whole = art = ink = 0
    beside = []
    for pixels, each in zip(images, parts, strict=True):
        edge = each.ink & grown(each.outside, 1)
        rim += int(np.count_nonzero(edge))
        along += int(np.count_nonzero(edge & grown(each.art, 1.5 * width + 0.5)))
        whole = max(whole, int(np.count_nonzero(~each.outside)))
        art, ink = art + int(np.count_nonzero(each.art)), ink + int(np.count_nonzero(each.ink))
        beside.append(as_words(pixels)[(each.art & grown(each.ink, 2))[1:-1, 1:-1]])
    lighter = np.median(as_pixels(np.concatenate(beside))[:, :3].mean(axis=1)) - np.mean(rgb)
    dark, white = np.mean(rgb) < _DARK, min(rgb) > 255 - _NEAR
    stands_out = (dark and lighter > _NEAR) or (white and lighter < -2 * _NEAR)
    stands_out = stands_out or (veiled and _is_vivid(rgb))
    thin = width <= max(2, math.sqrt(whole) / 7) and ink <= 3 * art
    return thin and along >= 0.6 * rim and bool(stands_out)
