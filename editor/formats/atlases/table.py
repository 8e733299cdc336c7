"""The forms of metadata. A new one is an adapter and a row."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from editor.formats.atlases.metadata import Metadata
from editor.formats.sidecars import SLICED, UNITY_IMAGES


class MetadataForm(NamedTuple):
    suffix: str
    adapter: str
    """The `module:class` in this package, which is imported on first use."""
    signs: tuple[bytes, ...] = ()
    """Patterns that a file must all hold to count as this form, if perhaps a damaged one."""
    sidecar: bool = False
    """Whether its name is its page's with one more extension, so that nothing need be read."""
    elsewhere: str = ""
    """A `module:function` from a folder to the files elsewhere that may cut up its images."""
    gives_notices: bool = False
    """Whether an export of it can add to `Metadata.notices`, and so is worth rehearsing."""


_REGION = rb"\s(xy|bounds) *:"

FORMS = (
    MetadataForm(".json", "json_atlas:JsonAtlas", (b'"frames"', b'"frame"')),
    MetadataForm(".xml", "starling:StarlingAtlas", (b"<TextureAtlas",)),
    MetadataForm(".xml", "bmfont:XmlFont", (rb"<font\b", rb"<char\s", rb"<page\s")),
    MetadataForm(".atlas", "libgdx:LibgdxAtlas", (_REGION,), gives_notices=True),
    MetadataForm(".atlas.txt", "libgdx:LibgdxAtlas", (_REGION,), gives_notices=True),
    MetadataForm(".pack", "libgdx:LibgdxAtlas", (_REGION,)),
    MetadataForm(".plist", "cocos:CocosAtlas", (b"frames",)),
    MetadataForm(".fnt", "bmfont:TextFont", (rb"\schar +\w+=",)),
    MetadataForm(".fnt", "bmfont:XmlFont", (rb"<char\s",)),
    MetadataForm(
        ".tres",
        "godot:GodotResource",
        (rb'\[gd_resource[^]]*"(SpriteFrames|AtlasTexture)"',),
        elsewhere="godot_project:resources_for",
        gives_notices=True,
    ),
    *(
        MetadataForm(f".{kind}.meta", "unity:UnityMeta", SLICED, sidecar=True, gives_notices=True)
        for kind in UNITY_IMAGES
    ),
)
ATLAS_SUFFIXES = tuple(dict.fromkeys(form.suffix for form in FORMS))

_UNREAD: tuple[tuple[str, *tuple[bytes, ...]], ...] = (
    (".json", b'"ATLAS"', b'"SPRITES"'),  # Animate's texture atlas
    (".json", b'"SubTexture"'),  # DragonBones
    (".json", b'"file"', b'"offX"'),  # Egret
    (".json", b'"chars"', b'"xadvance"'),  # BMFont
    (".fnt", b"^BMF"),  # BMFont's binary form
    (".tpsheet",),  # TexturePacker, for Unity and Godot
    (".paper2dsprites",),  # TexturePacker, for Unreal
    (".tsx", b"<tileset", b'columns="[1-9]'),  # Tiled
)
"""The suffix and signs of files that cut an image into frames in a way that no adapter reads."""
UNREAD_SUFFIXES = tuple(suffix for suffix, *_ in _UNREAD)


def split_name(name: str) -> tuple[str, str]:
    """A file's stem, and its metadata suffix in lower case: perhaps a double one, or none."""
    if not name.lower().endswith(ATLAS_SUFFIXES):
        return name, ""
    suffix = max(filter(name.lower().endswith, ATLAS_SUFFIXES), key=len)
    return name[: -len(suffix)], suffix


def split_any_name(name: str) -> tuple[str, str]:
    """Any file's stem, and its suffix as it is spelled."""
    stem, suffix = split_name(name)
    return (stem, name[len(stem) :]) if suffix else os.path.splitext(name)  # noqa: PTH122


def form_of(path: Path, data: bytes) -> MetadataForm | None:
    suffix = split_name(path.name)[1]
    return next(
        (form for form in FORMS if form.suffix == suffix and _holds(data, form.signs)), None
    )


def is_unread_form(path: Path, data: bytes) -> bool:
    return any(path.suffix.lower() == suffix and _holds(data, signs) for suffix, *signs in _UNREAD)


def _holds(data: bytes, signs: Sequence[bytes]) -> bool:
    narrow = data.replace(b"\0", b"")  # Animate writes UTF-16.
    return all(re.search(sign, narrow) for sign in signs)


def parse_metadata(path: Path, data: bytes) -> Metadata:
    """A file with no form's signs goes to the first of its suffix, which says what it lacks."""
    suffix = split_name(path.name)[1]
    form = form_of(path, data) or next(form for form in FORMS if form.suffix == suffix)
    metadata: Metadata = imported(form.adapter)(path, data)
    return metadata


def metadata_name(source: Path, stem: str, pages: Sequence[str]) -> str:
    """What the metadata from `source` is called in an export with these pages."""
    suffix = split_name(source.name)[1]
    is_sidecar = any(form.sidecar for form in FORMS if form.suffix == suffix)
    return pages[0] + source.suffix.lower() if is_sidecar else stem + suffix


@cache
def imported(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")
