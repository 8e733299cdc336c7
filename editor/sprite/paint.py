"""Painting strokes on a whole sprite, each frame or cell alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from editor.core.notices import Notice
from editor.core.pixels import Pixels
from editor.sprite.frames import FramePainter
from editor.sprite.grid import Grid, names_cells_past
from editor.sprite.model import Frame, Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.placement import UNMOVED, Placement
from editor.sprite.premultiplied import premultiplied
from editor.sprite.prepare import Prepared
from editor.sprite.resize import resized
from editor.strokes import ResolvedStyle, Style
from editor.strokes.scheduler import holding
from editor.strokes.shader import shader_strokes, width_in_percent, width_in_pixels


@dataclass(frozen=True, eq=False)
class Painted:
    """The outlined sprite, and all that it was made from."""

    sprite: Sprite
    prepared: Prepared
    style: ResolvedStyle
    options: SpriteOptions
    notices: tuple[Notice, ...]

    @property
    def placement(self) -> Placement:
        """From the source's frames or cells to the result's."""
        return self.prepared.placement.then(Placement.padded(self.style.padding))

    @property
    def grid(self) -> Grid | None:
        """The result's own grid, with the grown cells."""
        return self.prepared.grid and Placement.padded(self.style.padding).grid(self.prepared.grid)

    def art(self) -> tuple[Frame, ...]:
        """The frames without strokes, on the result's canvas."""
        return self._repainted(self.style.without_strokes(), outline_only=False)

    def stroke_layer(self, index: int, inside: bool) -> tuple[Frame, ...]:
        """One side of one of the style's strokes, without the art, on the result's canvas."""
        return self._repainted(self.style.alone(index, inside), outline_only=True)

    @property
    def is_stored_premultiplied(self) -> bool:
        """An atlas that says so itself is multiplied when its pages are written."""
        is_declared = self.sprite.atlas and self.sprite.traits.unmultiplied
        return self.options.premultiplied and not is_declared

    def as_stored(self) -> "Painted":
        """With the colours that its files hold."""
        if not self.is_stored_premultiplied:
            return self
        frames, source = self.sprite.frames, self.prepared.source
        before: list[Pixels | None] = [None] * len(frames)
        if self.prepared.placement == UNMOVED and not (
            self.options.outline_only or source.traits.unmultiplied
        ):
            plain = replace(self.options, bleed=False)
            painter = FramePainter(self.style.without_strokes(), plain, self.prepared.grid)
            before = [frame.pixels for frame in painter.paint(source.frames)]
        pairs = {id(new.pixels): (new.pixels, old) for new, old in zip(frames, before, strict=True)}
        stored = {key: premultiplied(*pair) for key, pair in pairs.items()}
        frames = tuple(replace(frame, pixels=stored[id(frame.pixels)]) for frame in frames)
        return replace(self, sprite=replace(self.sprite, frames=frames))

    def _repainted(self, style: ResolvedStyle, outline_only: bool) -> tuple[Frame, ...]:
        options = replace(self.options, outline_only=outline_only, bleed=False)
        return FramePainter(style, options, self.prepared.grid).paint(self.prepared.art.frames)


def paint(sprites: Sequence[Prepared], style: Style, options: SpriteOptions) -> list[Painted]:
    """Stills share kernel calls, since a small sprite's time is mostly the call's overhead."""
    style = options.applied_to(style)
    groups: dict[tuple[ResolvedStyle, Prepared | None], list[Prepared]] = defaultdict(list)
    ready = [sized_and_resolved(each, style) for each in sprites]
    for each, resolved in ready:
        each.check_size(Placement.padded(resolved.padding))
        groups[resolved, None if _may_share(each, resolved) else each].append(each)
    done = {
        painted.prepared: painted
        for (resolved, _), group in groups.items()
        for painted in _paint_together(group, resolved, options)
    }
    return [done[each] for each, _ in ready]


def sized_and_resolved(prepared: Prepared, style: Style) -> tuple[Prepared, ResolvedStyle]:
    """The art at the size that ships, and just what is drawn on it."""
    prepared, style = resized(prepared, style)
    return prepared, prepared.resolve(style)


def _may_share(prepared: Prepared, style: ResolvedStyle) -> bool:
    """Whether a shared call tells all that this sprite's notices depend on."""
    frames = prepared.art.frames
    is_plain = len(frames) == 1 and not (prepared.grid or frames[0].split or shader_strokes(style))
    return is_plain and style.canvas == "grow"


def _paint_together(
    group: list[Prepared], style: ResolvedStyle, options: SpriteOptions
) -> Iterator[Painted]:
    painter = FramePainter(style, options, group[0].grid)
    with holding(sum(each.source_bytes for each in group)):
        frames = iter(painter.paint([frame for each in group for frame in each.art.frames]))
    for prepared in group:
        if painter.clipped and len(group) > 1:  # Alone, each tells whether it is one that clips.
            yield from _paint_together([prepared], style, options)
            continue
        art, size = prepared.art, prepared.art.frames[0].size
        sprite = replace(
            art,
            frames=tuple(next(frames) for _ in art.frames),
            traits=replace(art.traits, bled=True) if options.bleed else art.traits,
            slices=art.slices
            and painter.growth.slices(art.slices, prepared.grid or Grid(size, size)),
            atlas=art.atlas and replace(art.atlas, max_page=options.max_page),
        )
        warnings = map(Notice, _warnings(prepared, painter))
        notices = (*prepared.notices, *_about_detected_cells(prepared, style), *warnings)
        painted = Painted(sprite, prepared, style, options, notices)
        is_baked = sprite.colors is not None or sprite.frames[0].normals is not None
        yield _as_baked(painted) if is_baked else painted


def _as_baked(painted: Painted) -> Painted:
    from editor.sprite.baked import finished

    strokes = enumerate(painted.style.strokes)
    inner = (painted.stroke_layer(at, True) for at, each in strokes if each.position != "outside")
    return replace(painted, sprite=finished(painted.sprite, inner))


def _about_detected_cells(prepared: Prepared, style: ResolvedStyle) -> Iterator[Notice]:
    """The game must slice the result by its new cell size, which nobody has asked for."""
    if not (prepared.grid and prepared.detection):
        return
    grid = prepared.detection.grid
    new = Placement.padded(style.padding).grid(prepared.grid)
    kind = "tileset" if prepared.is_tileset else "sheet"
    now = "Its layout is kept" if new == grid else f"The cells are now {new.measures}"
    yield Notice(f"outlined as a {kind} of {grid}. {now}", is_warning=False)


def _warnings(prepared: Prepared, painter: FramePainter) -> Iterator[str]:
    style, options, grid = painter.style, painter.options, prepared.grid
    clipped = painter.clipped and not prepared.is_tileset  # Tiles always reach their edges.
    if clipped and options.keep_layout:
        yield "the stroke is clipped at the edge, since this file's layout is kept"
    elif clipped and style.canvas == "grow":
        yield "the stroke is clipped: the padding is too small for it"
    elif clipped:
        yield "the stroke is clipped at the edge. The grow canvas makes room for it"
    if not painter.painted and shader_strokes(style):
        yield f"the shader paints nothing: {_why_unshaded(prepared, style)}"
    if grid and names_cells_past(options.cells, grid.count):
        yield f"the cell list goes past the last cell, which is {grid.count - 1}"


def _why_unshaded(prepared: Prepared, style: Style) -> str:
    width, size = (
        max(each.width for each in shader_strokes(style)),
        max(prepared.piece_sizes, key=max),
    )
    solid = [body[..., 3] > style.precision * 255 for body in prepared.bodies]
    if not any(mask.any() for mask in solid):
        return "no pixel is more opaque than the precision"
    if all(mask.all() for mask in solid):
        return "every pixel is solid"
    if (reach := width_in_pixels(width, size)) >= 1:
        return "none of its nine samples lands on the art"
    return (
        f"{width:g}% of {size[0]}×{size[1]} px reaches only {reach:.2g} px. "
        f"A width of {width_in_percent(1, size):.3g} reaches one pixel"
    )
