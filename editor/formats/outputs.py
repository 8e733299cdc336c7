"""The kinds of output. A new one is a subclass of `Output` in a file of its own, and a row here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from editor.core.errors import ParameterError
from editor.core.notices import Notice, Remedy
from editor.formats.images.table import FORMATS
from editor.sprite.model import Sprite
from editor.sprite.paint import Painted

if TYPE_CHECKING:
    from editor.sprite.atlas import Repacked

Files = Sequence[tuple[str, bytes]]
"""Each file's name and contents, in the order to write them."""

SHEET, UNITY_SHEET, GODOT_SHEET = SHEETS = "json", "unity-sheet", "godot-sheet"
GODOT, UNITY = MATERIALS = "godot", "unity"
_SHARED = (".gdshader", ".gd", ".shader", ".shader.meta")
STICKER = "svg"
_ASEPRITE = "aseprite", "ase"
LAYERED = (*_ASEPRITE, "psd")
_ENGINE_SHEETS = {"meta": UNITY_SHEET, "tres": GODOT_SHEET}


class Contents(NamedTuple):
    """All that decides an export's files: from headers in a plan, from the result in an export."""

    source: str
    """The source's format."""
    wanted: str | None
    """The format that the user insists on."""
    frames: int = 1
    numbered: tuple[str, ...] = ()
    """The stems of a sequence's files."""
    metadata: Path | None = None
    pages: tuple[Path, ...] = ()
    """For each page of an atlas, the source's page that it comes from."""
    fits: bool = True
    """Whether the source's own format holds the result."""
    sidecars: int = 0
    normals: bool = False
    """Whether it is a bake with a normal map."""
    is_nine_patch: bool = False

    @classmethod
    def of(cls, sprite: Sprite, wanted: str | None) -> "Contents":
        numbered = tuple(frame.name for frame in sprite.frames) if sprite.numbered else ()
        metadata = sprite.atlas.path if sprite.atlas else None
        frames, sidecars = len(sprite.frames), len(sprite.sidecars)
        normals = sprite.frames[0].normals is not None
        contents = cls(sprite.format, wanted, frames, numbered, metadata, normals=normals)
        return contents._replace(sidecars=sidecars, is_nine_patch=bool(sprite.guides))


class Output(ABC):
    """A result, arranged as its files will hold it. It keeps only what encoding needs."""

    def __init__(self, painted: Painted, contents: Contents) -> None:
        self.contents = contents
        self.sprite = painted.sprite
        """As the files will show it."""
        self.repacked: Repacked | None = None
        self.notices: list[Notice] = []
        """Encoding may add to them, from what it finds in the folder."""
        self.omitted = painted.prepared.source.omitted
        """What the source holds besides its picture, and the files will not."""
        file = painted.sprite.layered
        if file and file.clean_up and contents.wanted not in LAYERED:
            fact = f"{file.clean_up} is left out: only a layered format keeps it"
            self.notices.append(Notice(fact, Remedy("format", file.format)))

    @staticmethod
    @abstractmethod
    def names_for(contents: Contents, stem: str) -> Sequence[str]:
        """The only place that names files. The one that a reader opens comes last."""

    @abstractmethod
    def encode(self, names: Sequence[str], folder: Path | None) -> Iterable[bytes]:
        """The contents for each of `names`. They will lie in `folder`, if that is known."""

    def names(self, stem: str) -> tuple[str, ...]:
        return tuple(self.names_for(self.contents, stem))

    def files(self, names: Sequence[str], folder: Path | None = None) -> Files:
        """`names` are its own, perhaps respelled or made unique."""
        return list(zip(names, self.encode(names, folder), strict=True))


class OutputFormat(NamedTuple):
    label: str
    suffix: str


class OutputKind(NamedTuple):
    output: str
    """Its `module:class` in this package, which is imported on first use."""
    applies: Callable[[Contents], bool]
    formats: Mapping[str, OutputFormat] = {}
    """What it adds to `--format` and to the window's lists."""


def keeps_pages(contents: Contents) -> bool:
    """An atlas stays one. An image format applies to its pages."""
    own = _ENGINE_SHEETS.get(contents.source.rpartition(".")[2], contents.source)
    return bool(contents.metadata) and contents.wanted in (None, own, *IMAGE_FORMATS)


def _is_aseprite_animation(contents: Contents) -> bool:
    """As PNG, only a sheet keeps its tags and slices."""
    is_animation = contents.frames > 1 and not contents.numbered
    return is_animation and contents.source in _ASEPRITE and contents.wanted in (None, "png")


IMAGE_FORMATS = {
    name: OutputFormat(f.label, f".{name}") for name, f in FORMATS.items() if f.writable
}

# The first that applies is used.
KINDS = (
    OutputKind("atlases.writing:AtlasOutput", keeps_pages),
    OutputKind(
        "images.aseprite.writing:AsepriteOutput",
        lambda it: it.wanted in _ASEPRITE,
        {name: OutputFormat("Aseprite layers", f".{name}") for name in _ASEPRITE},
    ),
    OutputKind(
        "images.psd.writing:PsdOutput",
        lambda it: it.wanted == "psd",
        {"psd": OutputFormat("Photoshop layers", ".psd")},
    ),
    OutputKind(
        "materials.godot:GodotSprite",
        lambda it: it.wanted == GODOT,
        {GODOT: OutputFormat("Godot material", ".tscn")},
    ),
    OutputKind(
        "materials.unity:UnitySprite",
        lambda it: it.wanted == UNITY,
        {UNITY: OutputFormat("Unity material", ".mat")},
    ),
    OutputKind(
        "atlases.sheet:SheetOutput",
        lambda it: it.wanted == SHEET or _is_aseprite_animation(it),
        {SHEET: OutputFormat("Sheet with JSON", ".json")},
    ),
    OutputKind(
        "atlases.unity_sheet:UnitySheet",
        lambda it: it.wanted == UNITY_SHEET,
        {UNITY_SHEET: OutputFormat("Unity sheet", ".png")},
    ),
    OutputKind(
        "atlases.godot_sheet:GodotSheet",
        lambda it: it.wanted == GODOT_SHEET,
        {GODOT_SHEET: OutputFormat("Godot sheet", ".tres")},
    ),
    OutputKind(
        "atlases.nine_patch:NinePatchOutput",
        lambda it: it.is_nine_patch and it.wanted in (None, "png"),
    ),
    OutputKind(
        "stickers:StickerOutput",
        lambda it: it.wanted == STICKER,
        {STICKER: OutputFormat("SVG with cut path", ".svg")},
    ),
    OutputKind("atlases.unity_sprite:UnitySprites", lambda it: it.sidecars > 0),
    OutputKind("images.normal_maps:MappedStill", lambda it: it.normals and it.frames == 1),
    OutputKind("images.writing:ImageOutput", lambda it: True, IMAGE_FORMATS),
)
OUTPUT_FORMATS = {name: each for kind in reversed(KINDS) for name, each in kind.formats.items()}
FORMAT_LABELS = {
    name: each.label for name, each in OUTPUT_FORMATS.items() if name not in ("tif", "ase")
}
"""For a list to choose from."""


def is_shared(name: str) -> bool:
    """Whether it is a shader or a script: one file in an output folder, for all that need it.

    It is no source's own, so it is never a conflict or out of date, and stays once it is edited.
    """
    return name.endswith(_SHARED)


@lru_cache(maxsize=16)
def kind_for(contents: Contents) -> type[Output]:
    return _loaded(next(kind.output for kind in KINDS if kind.applies(contents)))


def output_format(text: str) -> str:
    """The output format that `text`, such as `.PNG`, names."""
    name = text.lower().removeprefix(".")
    if name not in OUTPUT_FORMATS:
        raise ParameterError(f"cannot write {text!r}: choose from {', '.join(OUTPUT_FORMATS)}")
    return name


def suffix_formats() -> dict[str, str]:
    """The format that each extension stands for: the first that has it."""
    found: dict[str, str] = {}
    for name, format in OUTPUT_FORMATS.items():
        found.setdefault(format.suffix, name)
    return found


@cache
def _loaded(name: str) -> type[Output]:
    output: type[Output] = resolve_name(f"{__package__}.{name}")
    return output
