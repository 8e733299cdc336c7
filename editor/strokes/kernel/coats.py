"""Which pixels of a tile a part covers.

Bit dilations settle most pixels at once: out of reach, or wholly covered. Only those left, on a
plain stroke a thin band at each of its edges, are measured.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from editor.core.pixels import Words
from editor.strokes.kernel.bits import Bits, any_set, dilate, is_sparse
from editor.strokes.kernel.blending import words_of
from editor.strokes.kernel.contours import Contours
from editor.strokes.kernel.distance import SEAM
from editor.strokes.kernel.patches import Patch, measured_patches, plain_patches
from editor.strokes.kernel.target import Target
from editor.strokes.parts import Part

_SEAM_BRUSH = SEAM + 1
_TWO_EVERY_WAY = 2.3
"""The smallest round brush that extends two pixels in every direction."""


class Coat(NamedTuple):
    color: Words
    flat: Bits | None
    """Clear pixels that simply become `color`."""
    patches: Iterable[Patch]
    """Each is worked out when its turn comes."""
    is_empty: bool


def plain_coat(color: str, bits: Bits, target: Target) -> Coat:
    """A coat under `target` that covers all of `bits` wholly."""
    flat = _flat(bits, target)
    patches = plain_patches(color, bits if flat is None else bits ^ flat)
    return Coat(words_of(color), flat, patches, not any_set(bits))


def coat_of(contours: Contours, part: Part, wanted: Bits, target: Target) -> Coat:
    """The part's coat, among the `wanted` pixels of `target`."""
    reach, core = _extent(contours, part)
    home, color = contours.home(part), part.stroke.color
    own_side = home.side(part.inside)
    reach = reach & wanted
    if not part.smooth:
        reach &= contours.art.side(True) if part.inside else own_side
    elif part.shift or not is_sparse(reach & home.side(not part.inside)):
        # Measuring would also leave these pixels bare: slowly and, if shifted, from off the box.
        reach &= home.reached(not part.inside, part.stroke.shape, _SEAM_BRUSH)

    full = np.zeros_like(reach) if part.varies else reach & core
    flat = None if part.inside else _flat(full & own_side, target)
    rest = full if flat is None else full ^ flat
    if part.is_measured:
        patches = measured_patches(contours, part, reach ^ full, rest)
    else:
        patches = plain_patches(color, rest)
    return Coat(words_of(color), flat, patches, not any_set(reach))


def _flat(covered: Bits, target: Target) -> Bits | None:
    """The covered pixels that are clear, if there are enough to be worth finding."""
    return None if is_sparse(covered) else covered & target.at_most(0)


def _extent(contours: Contours, part: Part) -> tuple[Bits, Bits]:
    """The pixels that the part may cover, and those that it surely covers in full."""
    stroked, shape, inside, offset = contours.stroked, part.stroke.shape, part.inside, part.offset
    if part.holes_only:
        filled = stroked.side(True)
        holes = dilate(filled & contours.art.side(False), stroked.stride, "round", _SEAM_BRUSH)
        return holes & filled, filled
    if not part.smooth:
        return (
            stroked.reached(inside, shape, part.depth, offset),
            stroked.reached(inside, shape, part.width, offset),
        )
    if part.width < 0.5:
        core = ~stroked.reached(not inside, shape, 1.5, offset)
    else:
        core = stroked.reached(inside, shape, part.width - 0.5, offset)
        if shape == "round" and not part.stroke.softness:
            return dilate(core, stroked.stride, shape, _TWO_EVERY_WAY), core
    # The contour is up to a pixel nearer than the nearest pixel behind it.
    return stroked.reached(inside, shape, part.depth + 1.499, offset), core
