"""A result as an Aseprite file: the artist's own or a new one, with Rimline's group."""

import struct
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from editor.core.errors import RimlineError
from editor.core.notices import Notice
from editor.core.pixels import OPAQUE, as_pixels
from editor.formats.images.aseprite import chunks
from editor.formats.images.aseprite.chunks import Chunk, ChunkFile, Run, user_text
from editor.formats.images.aseprite.editing import Editor
from editor.formats.images.aseprite.group import parted
from editor.formats.images.aseprite.parsing import DIRECTIONS, INDEXED, AsepriteFile
from editor.formats.images.layered import LayeredOutput, Seat, grouped
from editor.formats.images.regeneration import GROUP, VERSION, Group, GroupLayer, digest_of, to_text
from editor.formats.outputs import Contents
from editor.sprite.model import Slice, SliceKey, Sprite
from editor.sprite.stroke_layers import StrokeLayers
from editor.strokes.art import main_colors
from editor.strokes.kernel.blending import words_of

_MOST_FRAMES = 0xFFFF
_SHOWN_AND_EDITABLE = 3
_NEW_PALETTE = 32


class AsepriteOutput(LayeredOutput):
    format = "aseprite"

    @staticmethod
    def names_for(contents: Contents, stem: str) -> Sequence[str]:
        return [f"{stem}.{contents.wanted}"]

    def build(self, earlier: Group | None) -> bytes:
        editor = Editor(parted(self.kept.data).art if self.kept else self._new_file())
        document = editor.document
        shown = [
            at for at, each in enumerate(document.layers) if each.visible and not each.is_group
        ]
        lineages = [document.lineage(at) for at in shown]
        paths = [tuple(document.layers[at].name for at in each) for each in lineages]
        seat = self.seat(lineages, paths, self.hide, any(document.layers[at].blend for at in shown))
        group = self.group(seat, earlier)
        if self.kept:
            self._adapt(editor, set(shown) - seat.hidden, seat, group)
        patches = [patch for layer in group.layers for patch in layer.patches if patch]
        if obstacle := editor.hold(patches, editor.mode == INDEXED and self.overlaps(group)):
            self.note(f"converted to RGBA, since {obstacle}")
        if self.kept:
            editor.move(self.shift, self.size, self.sprite.slices)
        if grid := self.painted.grid:
            editor.file.header.put(36, "hhHH", grid.margin, grid.margin, *grid.pitch)
        _insert(editor, seat, group)
        return editor.file.to_bytes()

    def _adapt(self, editor: Editor, shown: set[int], seat: Seat, group: Group) -> None:
        document = editor.document
        for at in seat.hidden:
            editor.hide(at)
        is_resized = self.shift != (0, 0) or self.size != document.size
        if is_resized and (names := editor.crop_overhangs(shown, self.shift, self.size)):
            listed = ", ".join(map(repr, names))
            self.note(f"paint that lay off the canvas is cropped from {listed}")
        is_lifted = seat.below == 0 and any(not over for _, over, _ in grouped(group))
        if is_resized or is_lifted:
            editor.free_background()

    def _new_file(self) -> bytes:
        sprite = self.sprite
        if len(sprite.frames) > _MOST_FRAMES:
            raise RimlineError(f"an Aseprite file holds at most {_MOST_FRAMES:,} frames")
        palette = sprite.traits.palette
        if palette is None or not len(palette):
            colors = main_colors([frame.pixels for frame in self.strokes.art], _NEW_PALETTE)
            palette = as_pixels(words_of(*colors or ("black",)) | OPAQUE)
        pixel = sprite.traits.aspect or (1, 1)
        fields = len(sprite.frames), *self.size, 32, 1, 100, len(palette), *pixel, 0, 0, 16, 16
        header = Chunk.of(0, "4xHHHHHIH12xHBBhhHH84x", 0xA5E0, *fields)
        durations = [min(max(1, round(frame.duration)), 0xFFFF) for frame in sprite.frames]
        file = ChunkFile(header, durations, [[] for _ in durations])
        file.frames[0] += [[_profile(sprite)], [chunks.palette_chunk(palette)], *_tags(sprite)]
        cels = {
            _layer(name, 0, file): [
                [chunks.image_cel(p.x, p.y, as_pixels(p.words))] if p else None for p in own
            ]
            for name, own in self.flat_layers().items()
        }
        file.set_layers([[layer] for layer in cels], cels)
        file.frames[0] += map(_slice, sprite.slices or _pivots(sprite, self.strokes))
        if sprite.atlas:
            self.notices.append(Notice("the atlas becomes plain frames, without their names"))
        if any(
            [
                sprite.user_data,
                *(t.user_data for t in sprite.tags),
                *(s.user_data for s in sprite.slices),
            ]
        ):
            self.notices.append(Notice("user data is left out"))
        return file.to_bytes()


def _insert(editor: Editor, seat: Seat, group: Group) -> None:
    document, layers = editor.document, list(editor.layers)
    cels: dict[Chunk, list[Run | None]] = {}
    poses = _poses(document)
    for name, over, members in reversed([*grouped(group)]):  # The upper one first: it moves none.
        beside = seat.above if over else seat.below
        level = len(document.lineage(beside)) - 1
        table = group.record.to_table() if name == GROUP else {"rimline": VERSION}
        head = _layer(name, level, editor.file, is_group=True)
        runs = [[head, user_text(to_text(table | {"over": over}))]]
        for member in members:
            runs.append(_member(member, level + 1, editor.file))
            cels[runs[-1][0]] = [*_cels(member, editor, poses)]
        inner = [at for at in range(len(document.layers)) if beside in document.lineage(at)]
        at = inner[-1] + 1 if over else beside
        layers[at:at] = runs
    editor.file.set_layers(layers, cels)


def _member(layer: GroupLayer, level: int, file: ChunkFile) -> Run:
    chunk = _layer(layer.name, level, file)
    if isinstance(layer.native, Chunk):
        chunk.put(0, "H", *layer.native.get(0, "H"))
        chunk.put(10, "HB", *layer.native.get(10, "HB"))
    if layer.part is None:
        return [chunk]
    table = {"rimline": VERSION, "part": layer.part}
    whole = to_text(table | {"marks": layer.marks})
    return [chunk, user_text(whole if len(whole) <= chunks.LONGEST_TEXT else to_text(table))]


def _cels(layer: GroupLayer, editor: Editor, poses: list[object]) -> Iterator[Run | None]:
    """A stroke's cels are linked where all of the art's are."""
    firsts: dict[object, int] = {}
    for frame, (patch, marks) in enumerate(zip(layer.patches, layer.marks, strict=True)):
        if patch is None:
            yield None
            continue
        same = poses[frame], patch.x, patch.y, digest_of(patch), tuple(marks)
        if (first := firsts.setdefault(same, frame)) != frame:
            yield [Chunk.of(chunks.CEL, "2xhhBH7xH", patch.x, patch.y, 255, chunks.LINKED, first)]
            continue
        text = to_text({"rimline": VERSION, "marks": marks})
        notes = [user_text(text)] if marks and len(text) <= chunks.LONGEST_TEXT else []
        yield [chunks.image_cel(patch.x, patch.y, editor.samples(patch.words)), *notes]


def _poses(document: AsepriteFile) -> list[object]:
    """For each frame, a value that only frames of the same linked cels share."""
    return [
        tuple(
            (at, c.content) for at, c in sorted(still.cels.items()) if document.layers[at].visible
        )
        for still in document.stills
    ]


def _layer(name: str, level: int, file: ChunkFile, is_group: bool = False) -> Chunk:
    uuid = blake2b(name.encode(errors="replace"), digest_size=16).digest() * file.has_uuids
    fields = _SHOWN_AND_EDITABLE, is_group, level, 0, 255
    return Chunk.of(chunks.LAYER, "HHH4xHB3x", *fields, rest=chunks.text(name) + uuid)


def _profile(sprite: Sprite) -> Chunk:
    if icc := sprite.traits.icc_profile:
        return Chunk.of(chunks.PROFILE, "H14xI", 2, len(icc), rest=icc)
    return Chunk.of(chunks.PROFILE, "H14x", 1)


def _tags(sprite: Sprite) -> Iterator[Run]:
    entries = [
        struct.pack("<HHBH10x", tag.first, tag.last, DIRECTIONS.index(tag.direction), tag.repeat)
        + chunks.text(tag.name)
        for tag in sprite.tags
    ]
    if entries:
        yield [Chunk.of(chunks.TAGS, "H8x", len(entries), rest=b"".join(entries))]


def _slice(slice: Slice) -> Run:
    flags = any(key.center for key in slice.keys) + 2 * any(key.pivot for key in slice.keys)
    rest = chunks.text(slice.name) + chunks.slice_keys(slice, flags)
    return [Chunk.of(chunks.SLICE, "II4x", len(slice.keys), flags, rest=rest)]


def _pivots(sprite: Sprite, strokes: StrokeLayers) -> Iterator[Slice]:
    """Aseprite keeps a pivot in a slice."""
    keys = [
        SliceKey(
            at,
            (*strokes.corner(frame.size), *frame.size),
            pivot=(round(frame.pivot[0]), round(frame.pivot[1])),
        )
        for at, frame in enumerate(sprite.frames)
        if frame.pivot
    ]
    if keys:
        yield Slice("origin", tuple(keys))
