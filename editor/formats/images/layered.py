"""A result as a paint program's file: the art's layers, and a group with one for each stroke."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from editor.core.errors import RimlineError, blaming
from editor.core.notices import Notice, Remedy
from editor.core.pixels import OPAQUE, VISIBLE, Words, as_words
from editor.formats.images.layers import LayerPath, choose_layers, hidden_layers
from editor.formats.images.reading import codec
from editor.formats.images.regeneration import (
    GROUPS,
    Group,
    GroupLayer,
    Mark,
    Record,
    keep_clean_up,
)
from editor.formats.images.table import FORMATS, THUMBNAIL
from editor.formats.images.writing import traits_left_out
from editor.formats.outputs import Contents, Output
from editor.sprite.model import LayeredFile
from editor.sprite.options import SpriteOptions
from editor.sprite.paint import Painted
from editor.sprite.stroke_layers import Part, Patch, StrokeLayers, count_unlike, stacked
from editor.strokes import Style
from editor.strokes.states import has_state

ART = "Art"


class Seat(NamedTuple):
    """Where the groups go among a file's layers, which are known by any number."""

    below: int
    """The layer or group that outside strokes lie just under."""
    above: int
    """The one that inside strokes lie just over."""
    over: bool
    """Whether outside strokes go there too, as the art's layers would cover them or blend in."""
    hidden: frozenset[int]


class LayeredOutput(Output):
    format: ClassVar[str]

    def __init__(self, painted: Painted, contents: Contents) -> None:
        super().__init__(painted, contents)
        self.painted, self.strokes = painted, StrokeLayers(painted)
        self.size = self.strokes.size
        self._about_art: list[Notice] = []
        file = painted.prepared.source.layered
        self.kept = file if file and self._keeps_layers(file) else None
        """The source, if its own layers are written."""
        if self.kept:
            self.omitted = tuple(what for what in self.omitted if what == THUMBNAIL)
        else:
            self._about_art += traits_left_out(self.sprite, FORMATS[self.format], lambda *_: False)
        self._own = file if file and file.options else None
        self._fresh: Group | None = None
        self.is_as_it_was = False
        """Whether the source's own group needs no change."""
        self._data = self._built(None)

    def obstacle(self, file: LayeredFile) -> str | None:
        """Why this source's layers cannot be written, if they cannot."""
        return None

    @abstractmethod
    def build(self, earlier: Group | None) -> bytes:
        """The file, with the layers that `group` gives."""

    def encode(self, names: Sequence[str], folder: Path | None) -> Iterable[bytes]:
        """An earlier output that is to be replaced passes its clean-up on."""
        earlier = None
        if folder and (path := folder / names[0]).is_file():
            with blaming(path):
                data = path.read_bytes()
            with suppress(Exception):  # Anything may lie there, and replacing that takes consent.
                earlier = _read_group(self.format, data)
        yield self._built(earlier) if earlier else self._data

    def _built(self, earlier: Group | None) -> bytes:
        self.notices = [*self._about_art]
        return self.build(earlier)

    def note(self, fact: str) -> None:
        self.notices.append(Notice(fact, is_warning=False))

    @property
    def shift(self) -> tuple[int, int]:
        """From the source file's canvas to the result's."""
        file, placement = self.painted.prepared.source.layered, self.painted.placement
        left, top = file.cropped if file else (0, 0)
        return placement.left - left, placement.top - top

    def flat_layers(self) -> dict[str, list[Patch | None]]:
        """The art of a source whose layers are not kept, bottom first."""
        frames = self.strokes.art
        parts = {ART: [frame.body for frame in frames]}
        if splits := [frame.split for frame in frames if frame.split]:
            parts = {"Under": [s.under for s in splits], **parts, "Over": [s.over for s in splits]}
        layers = {name: [*map(self.strokes.patch, own)] for name, own in parts.items()}
        return {name: own for name, own in layers.items() if name == ART or any(own)}

    @property
    def chosen(self) -> tuple[str, ...]:
        """The names, in the output, of the layers that are outlined."""
        if self.kept:
            return self.kept.chosen
        return (ART,) if self.strokes.art[0].split else ()

    @property
    def hide(self) -> tuple[str, ...]:
        return self.painted.options.hide if self.kept else ()

    def seat(
        self,
        lineages: Sequence[Sequence[int]],
        paths: Sequence[LayerPath],
        hide: tuple[str, ...],
        blends: bool,
    ) -> Seat:
        """Each visible layer has a path, and a lineage: its groups and then itself."""
        if not paths:
            raise RimlineError("it has no visible layer to outline")
        hidden = hidden_layers(paths, hide).chosen
        shown = [at for at in range(len(paths)) if at not in hidden]
        chosen = sorted(choose_layers([paths[at] for at in shown], self.chosen).chosen)
        first, last = (chosen[0], chosen[-1]) if chosen else (0, len(shown) - 1)

        def outermost(place: int, step: int) -> int:
            beside = lineages[shown[place + step]] if 0 <= place + step < len(shown) else ()
            return next(each for each in lineages[shown[place]] if each not in beside)

        has_gaps = 0 < len(chosen) <= last - first
        over = has_gaps or self.strokes.replaces_art or (blends and self.strokes.is_translucent)
        gone = frozenset(lineages[at][-1] for at in hidden)
        return Seat(outermost(first, -1), outermost(last, 1), over, gone)

    def group(self, seat: Seat, earlier: Group | None, art: str = "") -> Group:
        """The strokes, with the clean-up from the source and from the `earlier` output."""
        self._fresh = self._fresh or self._strokes(seat, art)
        fresh = self._fresh
        group = replace(fresh, layers=[replace(e, patches=[*e.patches]) for e in fresh.layers])
        self._check_stack(group)
        self.is_as_it_was = False
        if own := self._own and _read_group(self._own.format, self._own.data):
            self.is_as_it_was = bool(art) and (own.record, own.size) == (group.record, self.size)
            if self.is_as_it_was:
                group = own
            else:
                self._take(group, own, self.shift, "")
        if earlier:
            before = [[*layer.patches] for layer in group.layers]
            by = group.record.padding - earlier.record.padding
            self._take(group, earlier, (by, by), " in the earlier output")
            self.is_as_it_was &= before == [layer.patches for layer in group.layers]
        return group

    def picture(self, group: Group) -> Words:
        """The flat result of one frame, with the clean-up in `group`."""
        assert self._fresh
        stack = self._stack(group, 0)
        if self.painted.options.outline_only or self.painted.is_stored_premultiplied:
            return stack
        flat = as_words(self.sprite.frames[0].pixels)
        return np.where(stack == self._stack(self._fresh, 0), flat, stack)

    def overlaps(self, group: Group) -> bool:
        """Whether anything translucent, of the art or the strokes, lies over something else."""
        for frame in range(len(self.sprite.frames)):
            covered = np.zeros(self.size[::-1], bool)
            for patch in filter(None, self._pile(group, frame)):
                words = patch.within((0, 0, *self.size))
                if (covered & (words >= VISIBLE) & (words < OPAQUE)).any():
                    return True
                covered |= words >= VISIBLE
        return False

    def _strokes(self, seat: Seat, art: str) -> Group:
        over = seat.over
        group = Group(self._record(art), self.size, [])
        for part, patches in zip(self.strokes.parts, self.strokes.patches(over), strict=True):
            marks = [[*map(Mark.of, group.cells(patch))] for patch in patches]
            name = self._name(part)
            group.layers.append(GroupLayer(name, part, over or part.inside, patches, marks))
        return group

    def _take(self, group: Group, earlier: Group, shift: tuple[int, int], where: str) -> None:
        if lost := keep_clean_up(group, earlier, shift, len(self.sprite.frames)):
            self.notices.append(Notice(f"new strokes replace {earlier.named(lost)}{where}"))

    def _stack(self, group: Group, frame: int) -> Words:
        return stacked(self._pile(group, frame), (0, 0, *self.size))

    def _pile(self, group: Group, frame: int) -> list[Patch | None]:
        below, above = (
            [layer.patches[frame] for layer in group.layers if layer.over == over]
            for over in (False, True)
        )
        return self.strokes.pile(frame, below, above)

    def _check_stack(self, group: Group) -> None:
        """Layers over translucent art make it more opaque, which a flat result does not."""
        if self.painted.options.outline_only:
            self.note("the art is written too, on layers of its own")
        elif self.painted.is_stored_premultiplied:
            self.note("layers are not premultiplied")
        elif any(layer.over for layer in group.layers) or self.painted.style.art_opacity != 1:
            count, whole = 0, (0, 0, *self.size)
            for at, frame in enumerate(self.painted.sprite.frames):
                paints = [layer.patches[at] for layer in group.layers]
                touched = stacked(paints, whole) >= VISIBLE
                flat = stacked([self.strokes.patch(frame.pixels)], whole)
                count += count_unlike(self._stack(group, at)[touched], flat[touched])
            if count:
                self.note(
                    f"as layers, the strokes make {count:,} translucent pixels of the art "
                    "more opaque than in a flat image"
                )

    def _name(self, part: Part) -> str:
        has_both = Part(part.number, not part.inside) in self.strokes.parts
        return f"Stroke {part.number + 1}" + " inside" * (part.inside and has_both)

    def _record(self, art: str) -> Record:
        """The style leaves its padding and palette open again, to suit a later width or art."""
        painted = self.painted
        resolved, grid = painted.style, painted.prepared.grid
        states = "art_saturation", "art_opacity", "art_tint"  # The art has taken them on.
        values = {name: getattr(resolved, name) for name in Style.declared() if name not in states}
        style = Style(strokes=resolved.strokes, **values)
        if resolved.canvas != "grow" or resolved.padding == painted.prepared.needed_padding(style):
            style = replace(style, padding="auto")
        if resolved.keeps_hue:
            style = replace(style, palette="sprite")
        options = SpriteOptions(grid=None, layers=self.chosen)
        if grid:
            cells = {"grid": grid.cell, "spacing": grid.spacing, "margin": grid.margin}
            options = options.updated(cells | {"cells": painted.options.cells})
        return Record(style, options, resolved.padding, art)

    def _keeps_layers(self, file: LayeredFile) -> bool:
        source = self.painted.prepared.source
        remedy = None
        if file.format != self.format:
            why: str | None = "they are in another program's format"
        elif source.tag_names or source.numbered:
            why = "the frames are not those of one whole file"
        elif not self._is_only_moved(file):
            is_spread = self.painted.prepared.grid and self.painted.style.padding
            remedy = Remedy("keep_layout") if is_spread else None
            why = "the cells have moved apart" if is_spread else "the art's own pixels have changed"
        else:
            why = self.obstacle(file)
        if why:
            fact = f"its layers are merged, since {why}"
            self._about_art.append(Notice(fact, remedy, is_warning=len(source.layers) > 1))
        return not why

    def _is_only_moved(self, file: LayeredFile) -> bool:
        prepared, placement = self.painted.prepared, self.painted.placement
        if placement.scale != 1:
            return False
        arts, x, y = self.strokes.art, placement.left, placement.top
        if prepared.grid and file.options and file.options.grid == prepared.grid.cell:
            # The file's cells have already moved apart, perhaps just as far as they do now.
            if placement.margins != file.cropped * 2 or has_state(self.painted.style):
                return False
            arts, x, y = prepared.art.frames, 0, 0
        for frame, art in zip(prepared.source.frames, arts, strict=True):
            moved = Patch(x, y, as_words(frame.pixels)).within((0, 0, *art.size))
            if count_unlike(moved, as_words(art.pixels), 0):
                return False
        return True


def _read_group(format: str, data: bytes) -> Group | None:
    group: Group | None = codec(format).read_group(data)
    return group


def grouped(group: Group) -> Iterator[tuple[str, bool, list[GroupLayer]]]:
    """Each group's name, whether it lies over the art, and its layers."""
    sides = sorted({layer.over for layer in group.layers}) or [False]
    for name, over in zip(GROUPS, sides, strict=False):
        yield name, over, [layer for layer in group.layers if layer.over == over]
