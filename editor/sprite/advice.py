"""What the user should be told about an outlined sprite."""

from collections.abc import Iterator

from editor.sprite.cells import names_cells_past
from editor.sprite.grid import Grid
from editor.sprite.key import detect_key, is_opaque
from editor.sprite.model import Size, Sprite
from editor.strokes.shader import shader_strokes, width_in_percent, width_in_pixels
from editor.strokes.style import Style


def about_clipping(style: Style, keep_layout: bool) -> str:
    if keep_layout:
        return "The stroke is clipped at the edge, since this file's layout is kept."
    if style.canvas == "grow":
        return "The stroke is clipped: the padding is too small for it."
    return "The stroke is clipped at the edge. The grow canvas makes room for it."


def about_key(source: Sprite, keyed: Sprite, key: str | None) -> Iterator[str]:
    if any(frame.split for frame in source.frames) or not is_opaque(source):
        return
    if key is None:
        yield (
            f"No transparency. If {detect_key(source)} is the background, "
            "make it the colour key (--key auto)."
        )
    elif all(frame.pixels[..., 3].all() for frame in keyed.frames):
        yield f"No transparency: the colour key {key} is not in the image."


def about_grid(sprite: Sprite, grid: Grid, cells: str) -> Iterator[str]:
    frames = (frame for frame in sprite.frames if frame.size == grid.size)
    if stray := sum(grid.stray_pixels(frame.body) for frame in frames):
        yield f"Visible pixels outside the grid's cells are kept but not outlined: {stray:,}."
    if names_cells_past(cells, grid.count):
        yield f"The cell list goes past the last cell, which is {grid.count - 1}."


def about_unpainted(sprite: Sprite, style: Style, size: Size) -> Iterator[str]:
    """Why a style that painted nothing on frames or cells of `size` did so."""
    widths = [stroke.width for stroke in shader_strokes(style)]
    if not widths:
        return
    reach = width_in_pixels(max(widths), size)
    solid = [frame.body[..., 3] > style.precision * 255 for frame in sprite.frames]
    if not any(mask.any() for mask in solid):
        why = "no pixel is more opaque than the precision"
    elif all(mask.all() for mask in solid):
        why = "every pixel is solid"
    elif reach < 1:
        why = (
            f"{max(widths):g}% of {size[0]}×{size[1]} px reaches only {reach:.2g} px. "
            f"A width of {width_in_percent(1, size):.3g} reaches one pixel"
        )
    else:
        why = "none of its nine samples lands on the art"
    yield f"The shader paints nothing: {why}."
