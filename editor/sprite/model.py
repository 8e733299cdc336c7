"""A sprite as every format reads it and every format writes it."""

from dataclasses import dataclass, field

from editor.core.pixels import Pixels

Rect = tuple[int, int, int, int]
"""x, y, width, height."""


@dataclass(frozen=True, eq=False)
class LayerSplit:
    """A frame as the layers that get outlined, between those drawn under and over them."""

    under: Pixels
    body: Pixels
    over: Pixels


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Pixels
    duration: float = 100
    """Milliseconds."""
    name: str = ""
    indices: Pixels | None = None
    """For indexed art, (height, width) places in the palette; valid where the colour matches."""
    split: LayerSplit | None = None


@dataclass(frozen=True)
class Tag:
    name: str
    first: int
    last: int
    direction: str = "forward"
    """Or `reverse`, `pingpong`, `pingpong_reverse`."""
    repeat: int = 0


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


@dataclass(frozen=True, eq=False)
class Traits:
    """What a file says about its pixels, which an export keeps."""

    icc_profile: bytes | None = None
    gamma: float | None = None
    dpi: tuple[float, float] | None = None
    palette: Pixels | None = None
    """(count, 4), for indexed art."""


@dataclass(frozen=True, eq=False)
class Sprite:
    frames: tuple[Frame, ...]
    format: str = "png"
    """The format it was read from."""
    plays: int = 0
    """How often an animation plays; 0 is endless."""
    tags: tuple[Tag, ...] = ()
    slices: tuple[Slice, ...] = ()
    layers: tuple[str, ...] = ()
    """The visible layers' names, bottom first."""
    traits: Traits = field(default_factory=Traits)
    notes: tuple[str, ...] = ()
    """What the user should be told, such as that 16 bits became 8."""
