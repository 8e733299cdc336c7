"""A result as a Photoshop file: the artist's own or a new one, with Rimline's group."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from itertools import count, groupby
from operator import truediv
from typing import Any

import numpy as np
from psd_tools import PSDImage
from psd_tools.api.utils import get_transparency_index, has_transparency
from psd_tools.constants import BlendMode, ColorMode, Compression, Resource, Tag
from psd_tools.psd import PSD
from psd_tools.psd.header import FileHeader
from psd_tools.psd.image_data import ImageData
from psd_tools.psd.image_resources import VersionInfo

from editor.core.errors import RimlineError
from editor.core.pixels import Words, as_pixels, as_words
from editor.formats.images.layered import LayeredOutput, Seat, grouped
from editor.formats.images.layers import hidden_layers
from editor.formats.images.psd import drawing, editing, tree
from editor.formats.images.psd.drawing import THUMBNAILS
from editor.formats.images.psd.group import parted, set_resource, store
from editor.formats.images.psd.tree import Node, walk
from editor.formats.images.regeneration import Group, GroupLayer, Mark
from editor.formats.outputs import Contents
from editor.sprite.model import LayeredFile, Rect, Size
from editor.sprite.paint import Painted
from editor.sprite.stroke_layers import Patch
from editor.strokes.kernel.blending import with_alpha
from editor.strokes.kernel.silhouette import alpha_of

CANVAS = "Rimline canvas"
"""A group whose mask hides the art that lay off the canvas before that grew."""

_ABOUT_CHANNELS = 1006, 1007, 1045, 1053, 1077


class PsdOutput(LayeredOutput):
    format = "psd"

    def __init__(self, painted: Painted, contents: Contents) -> None:
        if (frames := len(painted.sprite.frames)) > 1:
            raise RimlineError(
                f"a Photoshop file holds one frame, and this has {frames:,}: "
                "the format 'aseprite' keeps layers for them all"
            )
        super().__init__(painted, contents)

    @staticmethod
    def names_for(contents: Contents, stem: str) -> Sequence[str]:
        return [f"{stem}.psd"]

    def obstacle(self, file: LayeredFile) -> str | None:
        psd = drawing.opened(file.data)
        if psd.color_mode not in (ColorMode.RGB, ColorMode.GRAYSCALE):
            return f"it is converted from {psd.color_mode.name} to RGB"
        return None if any(layer.visible for layer in psd) else "none is visible"

    def build(self, earlier: Group | None) -> bytes:
        image = parted(drawing.opened(self.kept.data))[0] if self.kept else self._new_file()
        psd = image.low_level
        nodes = _unwrapped(tree.read_tree(psd))
        ways = [way for way in walk(nodes) if not way[-1].end and _is_shown(way)]
        seat = self._seat(ways)
        group = self.group(seat, earlier, self._art)
        if self.kept and self.is_as_it_was and not seat.hidden:
            return self.kept.data
        extras = _extra_channels(image, self.shift, self.size) if self.kept else []
        canvas = self._adapt(psd, nodes, seat, group) if self.kept else None
        table = group.record.to_table() | _insert(psd, nodes, seat, group, canvas)
        store(psd, table)
        _set_merged(psd, self.picture(_as_shown(group)), extras)
        tree.write_tree(psd, nodes, has_transparency=True)
        file = BytesIO()
        psd.write(file)
        return file.getvalue()

    def _seat(self, ways: list[tuple[Node, ...]]) -> Seat:
        """A clipped layer goes with its base, which answers to its name too."""
        bases: list[tuple[Node, ...]] = []
        paths: list[tuple[str, ...]] = []
        hidden = hidden_layers([tuple(n.name for n in way) for way in ways], self.hide).chosen
        for at, way in enumerate(ways):
            if at in hidden:
                continue
            if bases and any(node.record.clipping for node in way):
                paths[-1] = (way[-1].name, *paths[-1])
            else:
                bases.append(way)
                paths.append(tuple(node.name for node in way))
        blends = any(way[-1].record.blend_mode != BlendMode.NORMAL for way in bases)
        seat = self.seat([[*map(id, way)] for way in bases], paths, (), blends)
        return seat._replace(hidden=frozenset(id(ways[at][-1]) for at in hidden))

    @cached_property
    def _art(self) -> str:
        """Of the layers as psd-tools draws them, since a later merged image has strokes in it."""
        if not self.kept:
            return str(tuple(Mark.of(self.strokes.patch(self.strokes.art[0].pixels))))
        psd = parted(drawing.opened(self.kept.data))[0]
        with suppress(RimlineError):
            pixels = drawing.draw(psd, (), self.hide, is_merged=False).frames[0].pixels
            return str(tuple(Mark.of(Patch.of(as_words(pixels), *self.shift))))
        return ""

    def _adapt(self, psd: PSD, nodes: list[Node], seat: Seat, group: Group) -> Rect | None:
        """Returns where the art's canvas now lies, if there is more around it."""
        for node in tree.stored(nodes):
            node.record.flags.visible &= id(node) not in seat.hidden
        if psd.header.version == 2:
            editing.psb_to_psd(psd, nodes)
        patches = (patch for layer in group.layers for patch in layer.patches if patch)
        colors = (as_pixels(patch.words)[..., :3] for patch in patches)
        if tree.color_count(psd.header) == 1 and any(np.ptp(c, axis=2).any() for c in colors):
            editing.grey_to_rgb(psd, nodes)
            self.note("converted to RGB, since a grey file cannot hold the strokes' colours")
        is_resized = self.shift != (0, 0) or self.size != (psd.header.width, psd.header.height)
        if is_resized or (seat.below == id(nodes[0]) and not next(grouped(group))[1]):
            editing.free_background(nodes[0], psd)
        if is_resized:
            editing.Move(psd, self.shift, self.size).apply(nodes)
        placement = self.painted.placement
        if max(placement.margins) <= 0 or self.painted.grid:
            return None
        return placement.left, placement.top, *self.painted.prepared.source.frames[0].size

    def _new_file(self) -> PSDImage:
        width, height = self.size
        psd = PSD(FileHeader(channels=4, height=height, width=width, depth=8))
        psd.header.color_mode = ColorMode.RGB
        traits = self.sprite.traits
        if traits.dpi:
            across, down = (round(each * 0x10000) for each in traits.dpi)
            density = struct.pack(">IHHIHH", across, 1, 1, down, 1, 1)
            set_resource(psd, Resource.RESOLUTION_INFO, density)
        if traits.icc_profile:
            set_resource(psd, Resource.ICC_PROFILE, traits.icc_profile)
        if traits.aspect:
            set_resource(
                psd, Resource.PIXEL_ASPECT_RATIO, struct.pack(">Id", 2, truediv(*traits.aspect))
            )
        layers = self.flat_layers().items()
        tree.write_tree(psd, [tree.pixel_layer(n, own[0], psd.header) for n, own in layers], True)
        return PSDImage(psd)


def _is_shown(way: Sequence[Node]) -> bool:
    return all(node.record.flags.visible for node in way)


def _unwrapped(nodes: list[Node]) -> list[Node]:
    for node in nodes:
        node.children = _unwrapped(node.children)
    return [
        each
        for node in nodes
        for each in (node.children if node.name == CANVAS and _is_shown([node]) else [node])
    ]


def _insert(
    psd: PSD, nodes: list[Node], seat: Seat, group: Group, canvas: Rect | None
) -> dict[str, Any]:
    """Returns what the record needs to know the new layers again."""
    header, heads = psd.header, []
    table: dict[str, Any] = {"groups": [], "layers": []}
    numbers = count(1 + max(node.block(Tag.LAYER_ID) or 0 for node in tree.stored(nodes)))

    def listed(node: Node, under: str, **facts: Any) -> None:
        node.record.tagged_blocks.set_data(Tag.LAYER_ID, number := next(numbers))
        table[under].append({"name": node.name, "id": number, **facts})

    for name, over, members in grouped(group):
        children = [_member(layer, header) for layer in members]
        for layer, node in zip(members, children, strict=True):
            if layer.part:
                listed(node, "layers", part=layer.part, marks=layer.marks[0])
        heads.append(tree.group(name, children, header, BlendMode.PASS_THROUGH))
        listed(heads[-1], "groups", over=over)
        *outer, beside = next(w for w in walk(nodes) if id(w[-1]) == (seat.below, seat.above)[over])
        siblings = outer[-1].children if outer else nodes
        at = siblings.index(beside) + over
        while over and at < len(siblings) and siblings[at].record.clipping:
            at += 1
        siblings.insert(at, heads[-1])
    if canvas:
        _wrap(nodes, heads, canvas, header, is_lowest=True)
    if seed := psd.image_resources.get(Resource.IDS_SEED_NUMBER):
        seed.data.value = max(seed.data.value, next(numbers))
    return table


def _member(layer: GroupLayer, header: FileHeader) -> Node:
    node = tree.pixel_layer(layer.name, layer.patches[0], header)
    if isinstance(layer.native, Node):
        for name in "flags", "opacity", "blend_mode":
            setattr(node.record, name, getattr(layer.native.record, name))
    return node


def _wrap(
    nodes: list[Node], heads: list[Node], canvas: Rect, header: FileHeader, is_lowest: bool
) -> None:
    x, y, width, height = canvas
    wrapped = []
    for has_strokes, same in groupby(nodes, lambda n: any(w[-1] in heads for w in walk([n]))):
        run = list(same)
        if has_strokes:
            for node in (node for node in run if node not in heads):
                _wrap(node.children, heads, canvas, header, is_lowest=False)
        elif any(editing.spills(node, (x, y, x + width, y + height)) for node in run):
            # With nothing beneath to blend with, a plain group will do, which more programs draw.
            blend = BlendMode.NORMAL if is_lowest else BlendMode.PASS_THROUGH
            run = [tree.group(CANVAS, run, header, blend)]
            tree.add_mask(run[0], canvas, header)
        is_lowest &= all(node in heads or not _is_shown([node]) for node in run)
        wrapped += run
    nodes[:] = wrapped


def _as_shown(group: Group) -> Group:
    """With the opacity that the artist has given each layer."""
    layers = []
    for layer in group.layers:
        if isinstance(layer.native, Node) and (patch := layer.patches[0]):
            opacity = layer.native.record.opacity / 255 * _is_shown([layer.native])
            words = with_alpha(patch.words, alpha_of(patch.words) * opacity)
            layer = replace(layer, patches=[Patch.of(words, patch.x, patch.y)])
        layers.append(layer)
    return replace(group, layers=layers)


def _extra_channels(image: PSDImage, shift: tuple[int, int], size: Size) -> list[bytes]:
    """Saved selections and spot colours, on the new canvas. What describes them is mended too."""
    psd = image.low_level
    colors, resources = tree.color_count(psd.header), psd.image_resources
    own = get_transparency_index(image) % image.channels if has_transparency(image) else None
    places = [at for at in range(colors, image.channels) if at != own]
    for key in _ABOUT_CHANNELS:
        about = resources.get_data(key)
        entries = getattr(about, "alpha_channels", about)
        if not places or isinstance(about, bytes):
            resources.pop(key, None)
        elif entries and own is None:
            first = 0 if key == Resource.ALPHA_IDENTIFIERS else entries[0]
            entries.insert(0, "Transparency" if isinstance(first, str) else first)
    if not places:
        return []
    stored, kind = psd.image_data.get_data(psd.header, split=False), f">u{image.depth // 8}"
    assert isinstance(stored, bytes)
    planes = np.frombuffer(stored, kind).reshape(image.channels, image.height, -1)[places]
    moved = (Patch(*shift, plane.astype(np.uint32)).within((0, 0, *size)) for plane in planes)
    return [plane.astype(kind).tobytes() for plane in moved]


def _set_merged(psd: PSD, picture: Words, extras: list[bytes]) -> None:
    channels = [*tree.planes(as_pixels(picture), psd.header, on_white=True), *extras]
    psd.header.channels = len(channels)
    psd.image_data = ImageData(Compression.RLE if psd.header.depth == 8 else Compression.RAW)
    psd.image_data.set_data(channels, psd.header)
    set_resource(psd, Resource.VERSION_INFO, VersionInfo(1, True, "Rimline", "Rimline"))
    for key in THUMBNAILS:
        psd.image_resources.pop(key, None)
