"""A sprite as every format reads it and every format writes it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from editor.core.pixels import Pixels, Words

if TYPE_CHECKING:
    from editor.sprite.options import SpriteOptions
    from editor.strokes import Style

Rect = tuple[int, int, int, int]
"""x, y, width, height."""

Size = tuple[int, int]
"""width, height."""

UserData = Mapping[str, Any]
"""What an artist attached in Aseprite, under the keys of its JSON."""


@dataclass(frozen=True, eq=False, repr=False)
class Traits:
    """What a file says about its pixels, which an export keeps."""

    icc_profile: bytes | None = None
    gamma: float | None = None
    dpi: tuple[float, float] | None = None
    palette: Pixels | None = None
    """(count, 4), for indexed art."""
    aspect: Size | None = None
    """A pixel's width to its height, where it is not square and the DPI does not tell."""
    png_chunks: tuple[tuple[bytes, bytes], ...] = ()
    """sRGB, cHRM and the like, carried as they are."""
    text: tuple[tuple[str, str], ...] = ()
    """Credits, comments and XMP, under PNG's keywords."""
    bled: bool = False
    """Whether the colour under zero alpha matters."""
    lossy: bool = False
    """Whether compression has left noise in flat colours."""
    unmultiplied: bool = False
    """Whether the file says that it is premultiplied, and so was made straight when read."""


class LayerSplit(NamedTuple):
    """A frame as the layers that get outlined, between those drawn under and over them."""

    under: Pixels
    body: Pixels
    over: Pixels


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    pixels: Pixels
    duration: float = 100
    """Milliseconds."""
    name: str = ""
    indices: Pixels | None = None
    """For indexed art, (height, width) places in the palette; valid where the colour matches."""
    split: LayerSplit | None = None
    pivot: tuple[float, float] | None = None
    """Pixels from the top left corner."""
    traits: Traits | None = None
    """A numbered file's own, where they differ from the sprite's."""
    deep: Pixels | None = None
    """For 16-bit art, (height, width, 8): big-endian RGBA; valid where it rounds to `pixels`."""
    normals: Pixels | None = None
    """A bake's, in view space with green up. Where they are transparent, the frame is flat."""

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]

    @property
    def body(self) -> Pixels:
        """The art that forms the silhouette."""
        return self.split.body if self.split else self.pixels

    def moved(self, move: Callable[[Pixels], Pixels]) -> "Frame":
        """With each of its images cropped, padded or turned alike."""
        split = self.split
        return replace(
            self,
            pixels=move(self.pixels),
            indices=None if self.indices is None else move(self.indices),
            split=split and LayerSplit(move(split.under), move(split.body), move(split.over)),
            deep=None if self.deep is None else move(self.deep),
            normals=None if self.normals is None else move(self.normals),
        )


@dataclass(frozen=True)
class Tag:
    name: str
    first: int
    last: int
    direction: str = "forward"
    """Or `reverse`, `pingpong`, `pingpong_reverse`."""
    repeat: int = 0
    user_data: UserData = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class SliceKey:
    frame: int
    bounds: Rect
    center: Rect | None = None
    """The nine-slice middle, from the origin of `bounds`."""
    pivot: tuple[int, int] | None = None
    """From the origin of `bounds`."""


@dataclass(frozen=True)
class Slice:
    name: str
    keys: tuple[SliceKey, ...]
    user_data: UserData = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Region:
    """Where an atlas stores a frame."""

    page: int
    rect: Rect
    """The area that it covers on the page."""
    size: Size
    """The whole frame, upright and before trimming."""
    offset: tuple[int, int] = (0, 0)
    """Where the stored part lies in the whole frame."""
    turns: int = 0
    """How many clockwise quarter turns it is stored with."""
    trim: bool = False
    """Whether empty borders may be left off the page."""

    @property
    def upright(self) -> Size:
        """The size of the stored part, once it is turned back."""
        _, _, width, height = self.rect
        return (height, width) if self.turns % 2 else (width, height)


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    """An atlas's image, as it was read."""

    path: Path
    pixels: Pixels
    format: str = "png"
    traits: Traits = field(default_factory=Traits)
    light: Pixels | None = None
    """Premultiplied colour beyond its alpha, which adds light, and which `pixels` cannot hold."""
    normal_map: "Page | None" = None
    deep: Pixels | None = None
    """As a frame's."""

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]


@dataclass(frozen=True, eq=False, repr=False)
class Atlas:
    """How a sprite's frames were packed. The frames themselves are upright and whole."""

    path: Path
    """The metadata file."""
    data: bytes
    """The metadata as it was read, from which an export takes all that does not change."""
    pages: tuple[Page, ...]
    regions: tuple[Region, ...]
    """One for each frame."""
    animations: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Named lists of frames, which unlike tags need not be consecutive."""
    may_add_pages: bool = False
    pages_of_one_size: bool = False
    max_page: int | None = None
    """The longest side that a repacked page may have; `None` follows the source."""


@dataclass(frozen=True, eq=False, repr=False)
class LayeredFile:
    """An Aseprite or Photoshop file as it was read, from which an export takes its layers."""

    format: str
    data: bytes
    chosen: tuple[str, ...]
    """The names of the layers that form the silhouette, unless all do."""
    style: "Style | None" = None
    """If Rimline wrote the file, what it was outlined with. So too the rest."""
    options: "SpriteOptions | None" = None
    cropped: tuple[int, int] = (0, 0)
    """The padding that reading took off the left and the top."""
    clean_up: str = ""
    """Names the frames whose strokes the artist has changed."""


@dataclass(frozen=True, eq=False, repr=False)
class Sprite:
    frames: tuple[Frame, ...]
    format: str = "png"
    """The format it was read from."""
    plays: int = 0
    """How often an animation plays; 0 is endless."""
    tags: tuple[Tag, ...] = ()
    tag_names: tuple[str, ...] = ()
    """Those of all the file's tags, if only one was read."""
    slices: tuple[Slice, ...] = ()
    layers: tuple[str, ...] = ()
    """The visible layers' names, bottom first."""
    traits: Traits = field(default_factory=Traits)
    notes: tuple[str, ...] = ()
    """What the user should check, such as that only one of its images was read."""
    omitted: tuple[str, ...] = ()
    """What it holds that no export carries, and that is seldom missed."""
    numbered: bool = False
    """Whether each frame is a file of its own."""
    atlas: Atlas | None = None
    sidecars: tuple[tuple[Path, bytes], ...] = ()
    """Unity's import settings for each of its files, if each is one sprite there."""
    guides: tuple[Pixels, ...] = ()
    """A nine-patch's border: its top, bottom, left and right lines."""
    unread_metadata: Path | None = None
    """A file that cuts it into frames in a way that Rimline cannot follow."""
    columns: int | None = None
    """How many frames belong in a row of a sheet, where that is known."""
    backdrop: str | None = None
    """The name of an opaque layer that lies under the others, and is not yet hidden."""
    user_data: UserData = field(default_factory=dict)
    """The document's own, and under `layers` that of its layers and cels."""
    colors: Words | None = None
    """For a bake, the only colours that it may have, strokes included."""
    layered: LayeredFile | None = None
    redraw: Callable[[Size], Pixels] | None = None
    """For vector art: draws the whole frame at any size."""
