"""Growing a figure with any brush, in all directions or only some."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from editor.strokes.boxes import CLAMPED, Box, cut, surroundings, whole
from editor.strokes.kernel.bits import dilate, places_of
from editor.strokes.kernel.distance import Distances
from editor.strokes.kernel.searching import SearchedDistances
from editor.strokes.kernel.silhouette import Floats
from editor.strokes.kernel.spreading import distances_everywhere
from editor.strokes.mattes.chamfer import chamfered
from editor.strokes.mattes.fades import fade
from editor.strokes.mattes.figure import Figure, Plane
from editor.strokes.mattes.passes import Step
from editor.strokes.mattes.quadtree import ramp
from editor.strokes.mattes.sides import STEPS, Sweep, most_opaque, upstream
from editor.strokes.rings import POINTS_AT, STAIRS, is_band, is_gentle, is_wide
from editor.strokes.scheduler import for_each_tile, holding
from editor.strokes.style import SIDES

# Bytes a pixel, for a tile's distances.
_ALL_ROUND_SCRATCH = 11
_ONE_SIDED_SCRATCH = 12


def grown(
    figure: Figure,
    width: float,
    softness: float = 0,
    brush: str = "round",
    sides: tuple[str, ...] = SIDES,
) -> Plane:
    """The figure with a stroke around it."""
    depth = width + softness
    if figure.smooth and figure.is_hard_matte and not depth:
        return ~figure.alphas if figure.inside else figure.alphas.copy()
    if figure.smooth:
        return falloff(figure, width - 0.5, depth + 0.5, brush, sides)
    if sides == SIDES and not softness and not (brush == "round" and is_wide(width, 0)):
        return figure.plane_of(dilate(figure.bits, figure.alphas.shape[2], brush, width))
    is_mostly_fade = softness > width and is_wide(depth, math.inf) and is_gentle(width, depth + 1)
    if is_mostly_fade and brush == "round" and sides == SIDES:
        plane = fade(figure, width, depth + 1)
        plane &= grown(figure, depth)  # It ends on exactly the same pixels as a hard one.
        return plane
    return falloff(figure, width, depth + 1, brush, sides, limit=depth)


def falloff(
    figure: Figure,
    near: float,
    far: float,
    brush: str = "round",
    sides: tuple[str, ...] = SIDES,
    limit: float = math.inf,
) -> Plane:
    """255 up to `near` from the figure, falling evenly to 0 at `far`, or past `limit`.

    A `near` below 0 is behind the contour.
    """
    is_thick = not is_band(far, far - near) or brush != "round"
    if brush == "round" and sides == SIDES and figure.smooth and is_gentle(near, far):
        return fade(figure, near, far)
    if brush == "round" and sides == SIDES and is_wide(far, math.inf if is_thick else far - near):
        plane = ramp(figure, near, far, limit)
        if near < 0:
            behind = ramp(figure.inverse(), -far, -near)
            # Each is 255 on the side where the other is measured.
            np.minimum(plane, ~behind | figure.plane_of(~figure.bits), out=plane)
        return plane

    def levels(distances: Floats) -> Plane:
        amounts = ((far - distances) * (255 / (far - near)) + 0.5).clip(0, 255)
        result: Plane = amounts.astype(np.uint8)
        if limit < far:
            result *= distances <= limit + 1e-4
        return result

    def all_round(alphas: Plane) -> Plane:
        piece, inside, smooth = replace(figure, alphas=alphas), figure.inside, figure.smooth
        art = piece.silhouette
        # The contour is up to a pixel nearer than the nearest pixel behind it.
        full = art.reached(inside, brush, near) if near >= 0 else ~art.reached(not inside, brush, 2)
        band = art.reached(inside, brush, far + 0.999 * smooth) & ~full
        field: Distances = (
            distances_everywhere(art, inside, smooth, brush, far)
            if is_thick
            else SearchedDistances(art, inside, smooth, far, max(0, near - 1), band, near < 0)
        )
        plane, measure = piece.plane_of(full), field.signed_at if near < 0 else field.at
        for places in places_of(band):
            plane.put(places, levels(measure(places)))
        return plane

    if sides == SIDES and is_wide(far, 0):
        return chamfered(figure, brush, far, levels)
    if sides == SIDES:
        return _by_tiles(all_round, figure.alphas, math.ceil(far) + 3, _ALL_ROUND_SCRATCH)
    # Inwards too, `n` is the art's upper edge.
    flip = -1 if figure.inside else 1
    reached = (STEPS[side] for side in sides if side in POINTS_AT.get(brush, SIDES))
    steps = {(flip * y, flip * x) for y, x in reached}
    sweep = Sweep(brush, figure.smooth, near, far, levels)

    def one_sided(edge: Plane) -> Plane:
        plane = sweep.over(edge, steps)
        if figure.smooth:  # Never drawing it out more opaque than it is anti-aliases the flanks.
            np.minimum(plane, most_opaque(edge, steps, brush, far + 0.5), out=plane)
        return plane

    reach = math.ceil(far + far / STAIRS) + 2
    return _by_tiles(one_sided, grown(figure, 0), reach, _ONE_SIDED_SCRATCH, steps)


def _by_tiles(
    work: Callable[[Plane], Plane],
    plane: Plane,
    reach: int,
    scratch: int,
    steps: set[Step] | None = None,
) -> Plane:
    """`steps` are those of a one-sided brush."""
    result, extent = np.empty_like(plane), whole(plane)

    def work_on(tile: Box) -> None:
        box = (
            surroundings(tile, extent, reach, 0)
            if steps is None
            else upstream(tile, steps, reach) & extent
        )
        result[tile.within(extent)] = work(cut(plane, box, CLAMPED))[tile.within(box)]

    with holding(2 * plane.nbytes):
        for_each_tile(work_on, extent, reach, scratch, is_whole_plane=True)
    return result
