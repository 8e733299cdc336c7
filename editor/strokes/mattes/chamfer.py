"""Distance by a straight-sided brush, at a cost that follows the area and hardly the reach.

Steps from the contour are counted along each row, and then carried from row to row, down and up.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from editor.strokes.boxes import Box, whole
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.kernel.spreading import straight_steps
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.mattes.passes import along, looked_up
from editor.strokes.scheduler import in_threads

Field = NDArray[np.uint16]

_TOP = 40_000
"""Stands for out of reach, and leaves room to add any stride."""
_STRIP_PIXELS = 250_000


def chamfered(figure: Figure, brush: str, far: float, levels: Callable[[Floats], Plane]) -> Plane:
    """What `levels` makes of each pixel's distance, which is negative behind a smooth contour."""
    if (bounds := figure.contour_bounds()) is None:
        return figure.plane_of(figure.bits)
    reach, extent = math.ceil(far), whole(figure.alphas)
    box = bounds.grown(reach + 1, reach + 1) & extent
    unit = int(_TOP / (far + 1)) // 2 * 2  # So that a crisp edge, at half a pixel, is exact.
    field, plane = _seeded(figure, brush, box, unit), figure.plane_of(figure.bits)
    distances = np.arange(_TOP + 1, dtype=np.float32) / unit
    ahead, behind = levels(distances), levels(-distances)
    count = max(1, _STRIP_PIXELS // field[:, 0].size)
    strips = [np.s_[:, top : top + count] for top in range(0, len(box.rows), count)]

    def count_along(strip: tuple[slice, slice]) -> None:
        own = np.ascontiguousarray(field[strip])
        field[strip] = along(along(own, (0, 1), unit, reach), (0, -1), unit, reach)

    def grade(strip: tuple[slice, slice]) -> None:
        own, amounts = field[strip], plane[box.within(extent)][strip]
        if behind[0] == 255:  # The fade starts outside the figure.
            amounts |= looked_up(ahead, own)
        else:
            amounts[:] = np.where(amounts, looked_up(behind, own), looked_up(ahead, own))

    if brush != "vertical":
        in_threads(count_along, strips, most=len(strips) // 4)
    if brush != "horizontal":
        for way in -1, 1:
            _carry(field.swapaxes(0, 1)[::way], unit, brush == "square")
    in_threads(grade, strips, most=len(strips) // 4)
    return plane


def _seeded(figure: Figure, brush: str, box: Box, unit: int) -> Field:
    """The distances of the pixels in `box` that lie beside the edge."""
    field, (_, height, width) = np.full(box.shape, _TOP, np.uint16), figure.alphas.shape
    _, tall, wide = box.shape
    for steps in straight_steps(brush, width):
        for firsts, ahead, fractions in figure.edge(steps):
            gaps = np.rint(fractions * unit).astype(np.uint16)
            for places, lengths in (firsts, gaps), (firsts + ahead, unit - gaps):
                rows, x = np.divmod(places.astype(np.uint32), width)
                frames, y = np.divmod(rows, height)
                y, x = y - box.rows.start, x - box.columns.start
                # Where a draft cuts through the art, a crossing may run on into the next row.
                kept = (y < tall) & (x < wide)
                np.minimum.at(field.ravel(), ((frames * tall + y) * wide + x)[kept], lengths[kept])
    return field


def _carry(rows: Field, unit: int, is_also_aslant: bool) -> None:
    """From each of `rows`, which holds that row of every frame, to the next."""
    moved, cost = np.empty_like(rows[0]), np.uint16(unit)
    to_left, to_right = moved[:, 1:], moved[:, :-1]
    for before, row, left, right in zip(
        rows, rows[1:], rows[1:, :, :-1], rows[1:, :, 1:], strict=False
    ):
        np.minimum(row, np.add(before, cost, out=moved), out=row)
        if is_also_aslant:
            np.minimum(left, to_left, out=left)
            np.minimum(right, to_right, out=right)
