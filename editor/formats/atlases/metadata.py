"""What every kind of atlas metadata says, and can be rewritten to say."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from editor.core.errors import RimlineError
from editor.core.kinds import Number
from editor.core.notices import Notice
from editor.core.pixels import Pixels
from editor.sprite.model import Region, Size, Slice, Tag
from editor.sprite.placement import Placement

_LARGEST = 1_000_000
POLYGONS = "polygon packing is not supported; pack the atlas with rectangles"


class NotAnAtlasError(RimlineError):
    """The file is sound, but holds something else."""


@dataclass(frozen=True)
class FrameEntry:
    name: str
    region: Region
    duration: float = 100
    pivot: tuple[float, float] | None = None
    """Pixels from the whole frame's top left corner."""
    keeps_size: bool = False
    """Whether the stroke overhangs the whole frame, so that every anchor and pivot holds."""

    def own(self, placement: Placement) -> Placement:
        """What is left of `placement` for the measures that are taken from this frame's sides."""
        return Placement(placement.scale) if self.keeps_size else placement


class NewPage(NamedTuple):
    name: str
    size: Size
    source: int
    """The page whose settings it takes."""
    normal_map: str = ""


class NewLayout(NamedTuple):
    """What changes when an atlas is outlined and repacked."""

    pages: Sequence[NewPage]
    regions: Sequence[Region]
    """One for each entry, and never rotated."""
    placement: Placement
    """From an entry's whole frame to its new region's, but see `FrameEntry.own`."""
    slices: Sequence[Slice]
    stems: tuple[str, str]
    """The metadata file's old and new name."""
    frames: Sequence[Pixels]
    """The outlined frames, whole."""
    folder: Path | None
    """Where the files will lie, if that is known."""


class Metadata(ABC):
    """A parsed metadata file. It keeps the whole document, so that unknown keys survive."""

    may_add_pages = False
    may_overlap = True
    """If not, frames that share only some of their pixels were packed as polygons."""
    pages_of_one_size = False

    def __init__(self, path: Path) -> None:
        """An adapter also takes the file's bytes, and need only find `images` in them at first."""
        self.path = path
        self.images: list[str] = []
        self.normal_maps: dict[int, str] = {}
        """By page, where the file names them."""
        self.premultiplied: set[int] = set()
        self.entries: list[FrameEntry] = []
        self.animations: dict[str, list[int]] = {}
        self.tags: tuple[Tag, ...] = ()
        self.slices: tuple[Slice, ...] = ()
        self.notices: list[Notice] = []
        """What `rewrite` has to say about this one."""

    def own_pages(self) -> Sequence[Path] | None:
        """Where the pages are, for a form that does not name them from its own folder."""
        return None

    def measure(self, sizes: Sequence[Size]) -> None:  # noqa: B027
        """Given the pages' real sizes, once, before `entries` is used."""

    @abstractmethod
    def rewrite(self, layout: NewLayout) -> str | bytes:
        """Change the document to describe `layout`, and return its text."""


def widened(region: Region) -> Region:
    """With room for art that sticks out of the declared size, as scaled exports' often does."""
    width, height = region.upright
    left, top = region.offset
    size = (
        max(region.size[0], left + width, 1) - min(left, 0),
        max(region.size[1], top + height, 1) - min(top, 0),
    )
    return replace(region, size=size, offset=(max(left, 0), max(top, 0)))


def declared(packed: Region, entry: FrameEntry, placement: Placement) -> Region:
    """A region that was packed from the entry's widened and placed frame, as its file gives it."""
    old = entry.region
    if not (old.trim or entry.keeps_size):
        return packed
    own = entry.own(placement)
    x, y = (round(min(start, 0) * placement.scale) for start in old.offset)
    x, y = x + own.left - placement.left, y + own.top - placement.top
    offset = packed.offset[0] + x, packed.offset[1] + y
    return replace(packed, size=own.size(old.size), offset=offset)


def is_trimmed(region: Region) -> bool:
    return region.upright != region.size or region.offset != (0, 0)


def whole(value: Any, what: str, low: int = 0) -> int:
    if type(value) is int and low <= value <= _LARGEST:  # As nearly all are, many to a frame.
        return value
    return int(_checked(value, what, Number(low, _LARGEST, whole=True)))


def signed(value: Any, what: str) -> int:
    return whole(value, what, -_LARGEST)


def nearest(value: Any, what: str) -> int:
    return round(_checked(value, what, Number(-_LARGEST, _LARGEST)))


def number(value: Any, what: str) -> float:
    return _checked(value, what, Number(-1e9, 1e9))


def _checked(value: Any, what: str, kind: Number) -> float:
    if value is None:
        raise RimlineError(f"{what} is missing")
    with within(what):
        return kind.parse(value)


@contextmanager
def within(part: str) -> Iterator[None]:
    """Say which part of the file an error is about."""
    try:
        yield
    except RimlineError as error:
        raise RimlineError(f"{part}: {error}") from None
