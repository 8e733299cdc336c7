"""The order in which a frame is drawn."""

import numpy as np

from editor.gl.canvas import Canvas, Size
from editor.gl.figures import Figure, pixel_span
from editor.gl.outlines import Outline
from editor.gl.surfaces import Surfaces
from editor.scene.geometry import Floats


def draw_frame(surfaces: Surfaces, canvas: Canvas, figures: list[Figure], scale: float) -> None:
    """Onto a cleared canvas, which has `scale` pixels for each of an outline's width."""
    outlines = [Outline(surfaces, canvas, figure, scale) for figure in figures if figure.outlined]
    outlines = [outline for outline in outlines if outline.in_sight]
    outlines.sort(key=lambda outline: outline.figure.selected_hull[:, 2].mean())

    # What is drawn first leaves its mask in the scene's depths, and needs no second draw.
    first = outlines[0] if outlines and not _has_glass(outlines[0].figure) else None
    canvas.scene.use()
    if first:
        surfaces.draw_solid(first.figure, first.figure.selected)
        first.measure(canvas.scene)
        canvas.scene.use()
    for figure in figures:
        if not first or figure is not first.figure:
            surfaces.draw_solid(figure, figure.selected)
        surfaces.draw_solid(figure, figure.unselected)
    canvas.scene.depth_mask = False
    surfaces.draw_blended(figures)
    canvas.scene.depth_mask = True

    for outline in outlines:
        if outline is not first:
            canvas.mask.use()
            canvas.mask.clear()
            surfaces.draw_mask(outline.figure)
            outline.measure(canvas.mask)
        outline.paint()


def busy_area(
    figures: list[Figure], projection: Floats, size: Size, scale: float
) -> tuple[int, int, int, int]:
    """The (x, y, width, height) of all that `draw_frame` may colour."""
    spans = [
        pixel_span(figure.visible_hull, projection, size, figure.style.outline_width * scale + 2)
        for figure in figures
        if figure.selected or figure.unselected
    ]
    corners = np.concatenate(spans or [np.zeros((1, 2))]).clip(0, size).astype(int)
    (x, y), (width, height) = corners.min(axis=0).tolist(), (np.ptp(corners, axis=0) + 1).tolist()
    return x, y, width, height


def _has_glass(figure: Figure) -> bool:
    """Blended surfaces leave no depths."""
    return any(batch.material.alpha_mode == "blend" for batch in figure.model.batches)
