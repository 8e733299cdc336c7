"""Reading a Photoshop file apart from the group that Rimline may have added to it.

The record lies in the XMP, which paint programs carry over, and knows a layer by its name or ID.
"""

import re
from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any

import numpy as np
from psd_tools import PSDImage
from psd_tools.api.utils import has_transparency
from psd_tools.constants import Resource, Tag
from psd_tools.psd import PSD
from psd_tools.psd.image_resources import ImageResource

from editor.core.pixels import OPAQUE, VISIBLE, as_words
from editor.formats.images.psd import drawing
from editor.formats.images.psd.tree import Node, read_tree, walk, write_tree
from editor.formats.images.regeneration import (
    GROUPS,
    Group,
    GroupLayer,
    Record,
    chosen_layers,
    from_text,
    marks_of,
    reopened,
    to_text,
)
from editor.formats.images.table import THE_XMP
from editor.sprite.model import LayeredFile, Sprite
from editor.sprite.stroke_layers import Part, Patch, stacked

_RECORD = re.compile(rb"""(rimline:record(?:=["']|>))([A-Za-z0-9+/=]*)""")
_DESCRIPTION = (
    b'<rdf:Description rdf:about="" xmlns:rimline="urn:rimline:layers:1/" rimline:record=""/>'
)
_END = b"</rdf:RDF>"
_EMPTY_XMP = (
    b'<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"></rdf:RDF>'
    b'</x:xmpmeta><?xpacket end="w"?>'
)


def decode(data: bytes, wanted: tuple[str, ...], hide: tuple[str, ...] = ()) -> Sprite:
    whole = drawing.opened(data)
    merged = whole.has_preview() and not hide
    psd, group = parted(whole)
    if group is None:
        return replace(drawing.draw(psd, wanted, hide), layered=LayeredFile("psd", data, wanted))
    wanted = chosen_layers(wanted, group.record, {layer.name for layer in psd.descendants()})
    sprite = drawing.draw(psd, wanted, hide, is_merged=False)
    if merged:  # Where the art is opaque and bare, the paint program's own colours are the truest.
        art, true = (as_words(f.pixels) for f in (sprite.frames[0], drawing.merged(whole)))
        over = stacked(
            (each.patches[0] for each in group.layers if each.over or wanted), (0, 0, *psd.size)
        )
        np.copyto(art, true, where=(np.minimum(art, true) >= OPAQUE) & (over < VISIBLE))
    if not _has_foreign_xmp(whole.low_level):
        sprite = replace(sprite, omitted=tuple(each for each in sprite.omitted if each != THE_XMP))
    return reopened(sprite, LayeredFile("psd", data, wanted), group)


def read_group(data: bytes) -> Group | None:
    return parted(drawing.opened(data))[1]


def parted(psd: PSDImage) -> tuple[PSDImage, Group | None]:
    """The document without the group, and that. It takes `psd` apart."""
    low, table = psd.low_level, _stored_table(psd.low_level)
    tree, heads = read_tree(low), table.get("groups", ())
    own = [
        way
        for way in walk(tree)
        if way[-1].end and (way[-1].name in GROUPS or _entry(way[-1], heads))
    ]
    if not own:
        return psd, None
    layers = {id(layer.low_level): layer for layer in psd.descendants()}
    group, entries = Group(Record.of(table), psd.size, []), list(table.get("layers", ()))
    for *outer, head in own:
        (outer[-1].children if outer else tree).remove(head)
        over = _entry(head, heads).get("over", False)
        for node in (way[-1] for way in walk(head.children) if not way[-1].end):
            layer = layers[id(node.record)]
            pixels = drawing.layer_pixels(psd, layer)
            patch = None if pixels is None else Patch.of(as_words(pixels), layer.left, layer.top)
            if entry := _entry(node, entries):
                entries.remove(entry)  # A copy of the layer is the artist's own.
            part = Part(*entry["part"]) if entry else _part_named(node.name, table)
            marks = marks_of(entry.get("marks", ()))
            group.layers.append(GroupLayer(node.name, part, over, [patch], [marks], node))
    write_tree(low, tree, has_transparency(psd))
    return PSDImage(low), group


def store(psd: PSD, table: dict[str, Any]) -> None:
    xmp = psd.image_resources.get_data(Resource.XMP_METADATA) or b""
    if not _RECORD.search(xmp):
        xmp = (xmp if _END in xmp else _EMPTY_XMP).replace(_END, _DESCRIPTION + _END, 1)
    text = b64encode(to_text(table).encode())
    set_resource(psd, Resource.XMP_METADATA, _RECORD.sub(lambda found: found[1] + text, xmp))


def set_resource(psd: PSD, key: Resource, data: Any) -> None:
    psd.image_resources[key] = ImageResource(key=key, data=data)


def _has_foreign_xmp(psd: PSD) -> bool:
    xmp = _RECORD.sub(rb"\1", psd.image_resources.get_data(Resource.XMP_METADATA) or b"")
    return xmp.replace(_DESCRIPTION, b"") != _EMPTY_XMP


def _stored_table(psd: PSD) -> dict[str, Any]:
    found = _RECORD.search(psd.image_resources.get_data(Resource.XMP_METADATA) or b"")
    return (found and from_text(b64decode(found[2]).decode())) or {}


def _entry(node: Node, entries: Any) -> dict[str, Any]:
    named = [each for each in entries if each["name"] == node.name]
    return next(iter(named or [e for e in entries if e["id"] == node.block(Tag.LAYER_ID)]), {})


def _part_named(name: str, table: dict[str, Any]) -> Part | None:
    """Without the record, a stroke's layer has only its name to tell it from the artist's."""
    found = not table and re.fullmatch(r"Stroke (\d{1,2})( inside)?", name)
    return Part(int(found[1]) - 1, bool(found[2])) if found else None
