"""A result as image files: one, or one for each frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from editor.core.notices import Notice
from editor.formats.images.reading import codec
from editor.formats.images.sequences import counted_stems, numbered_stems
from editor.formats.images.table import (
    ASPECT,
    DEPTH,
    DPI,
    FORMATS,
    GAMMA,
    OFFSETS,
    PRIMARIES,
    PROFILE,
    THE_XMP,
    VIDEO_COLORS,
    XMP,
    Format,
    extension,
)
from editor.formats.outputs import SHEET, Contents, Output
from editor.sprite.model import Sprite
from editor.sprite.paint import Painted
from editor.sprite.resampling import on_one_canvas

FALLBACK = FORMATS["png"]
"""Holds any result."""
_SRGB_GAMMA = 1 / 2.2


class ImageOutput(Output):
    def __init__(self, painted: Painted, contents: Contents) -> None:
        super().__init__(painted, contents)
        sprite, format = self.sprite, image_format(contents.source, contents)
        images = [sprite]
        if _has_file_a_frame(contents):
            images = [
                Sprite((f,), plays=1, traits=f.traits or sprite.traits) for f in sprite.frames
            ]
        elif format.animates and len({frame.size for frame in sprite.frames}) > 1:
            images = [on_one_canvas(sprite)]
        self.images = self._fitted(images, format)
        if self.images is not images:
            frames = tuple(frame for image in self.images for frame in image.frames)
            self.sprite = replace(sprite, frames=frames)
        self.notices += left_out(sprite, image_format(contents.source, self.contents))

    @staticmethod
    def names_for(contents: Contents, stem: str) -> Sequence[str]:
        stems = [stem]
        if _has_file_a_frame(contents):
            numbered = contents.numbered
            stems = (
                numbered_stems(stem, numbered) if numbered else counted_stems(stem, contents.frames)
            )
        suffix = image_format(contents.source, contents).name
        return [f"{each}.{suffix}" for each in stems]

    def encode(self, names: Sequence[str], folder: Path | None) -> Iterable[bytes]:
        return map(encode_image, self.images, names)

    def _fitted(self, images: list[Sprite], format: Format) -> list[Sprite]:
        """What `format` cannot hold is reduced if the user insists, and else becomes PNG."""
        obstacles = map(codec(format.codec).obstacle, images) if format.narrow else ()
        if (obstacle := next(filter(None, obstacles), None)) is None:
            return images
        if self.contents.wanted in FORMATS:
            self.notices.append(Notice(f"{obstacle}, so the result is reduced to fit"))
            return [codec(format.codec).reduce(image) for image in images]
        label = "APNG" if len(images[0].frames) > 1 else "PNG"
        self.notices.append(Notice(f"{obstacle}, so the result is written as {label}"))
        self.contents = self.contents._replace(fits=False)
        return images


def encode_image(image: Sprite, name: str) -> bytes:
    """In the format that the file's name says."""
    data: bytes = codec(FORMATS[extension(name)].codec).encode(image)
    return data


def image_format(source: str, contents: Contents) -> Format:
    """What an image that was read from the format `source` is written as."""
    format = FORMATS.get(contents.wanted or "") or FORMATS.get(source, FALLBACK)
    return format if format.writable and (contents.fits or not format.narrow) else FALLBACK


def traits_left_out(
    sprite: Sprite, format: Format, holds_text: Callable[[str, str], bool]
) -> Iterator[Notice]:
    """It is a warning where it changes how the art looks."""
    traits, chunks = sprite.traits, dict(sprite.traits.png_chunks)
    says_srgb = b"sRGB" in chunks or abs((traits.gamma or _SRGB_GAMMA) - _SRGB_GAMMA) < 0.01
    has = {
        PROFILE: traits.icc_profile,
        GAMMA: not says_srgb and (format.codec, traits.gamma) != ("qoi", 1),
        VIDEO_COLORS: b"cICP" in chunks,
        DEPTH: any(frame.deep is not None for frame in sprite.frames),
        OFFSETS: b"grAb" in chunks,
        PRIMARIES: b"cHRM" in chunks and b"sRGB" not in chunks,
        DPI: traits.dpi,
        ASPECT: traits.aspect,
    }
    lost = [what for what, present in has.items() if present and what not in format.holds]
    is_warning = bool(set(lost) - {PRIMARIES, DPI})
    for keyword in dict.fromkeys(key for key, text in traits.text if not holds_text(key, text)):
        lost.append(THE_XMP if keyword == XMP else f"the text {keyword!r}")
    if lost:
        yield Notice(f"left out of the {format.label} file: {', '.join(lost)}", None, is_warning)


def left_out(sprite: Sprite, format: Format) -> Iterator[Notice]:
    """All that `format` cannot hold."""
    yield from traits_left_out(sprite, format, codec(format.codec).holds_text)
    if format.lossy:
        fact = f"{format.label} keeps alpha exactly, but moves colours by up to 2 of 255"
        yield Notice(fact, is_warning=False)
    timed = FORMATS.get(sprite.format, FALLBACK).animates and not sprite.numbered
    if timed and len(sprite.frames) > 1 and not format.animates:
        yield Notice(f"{format.label} keeps every frame, but not their durations")
    has_tags = sprite.tags and len(sprite.frames) > 1 and not sprite.tag_names
    if sprite.slices or has_tags:
        yield Notice(f"tags and slices are left out: the format {SHEET!r} keeps them")
    if sprite.user_data:
        yield Notice(f"user data is left out: the format {SHEET!r} keeps it", is_warning=False)


def _has_file_a_frame(contents: Contents) -> bool:
    if contents.frames == 1:
        return False
    format = image_format(contents.source, contents)
    if contents.numbered:
        return not (contents.wanted and format.animates and format is not FALLBACK)
    if format is FALLBACK:
        return FORMATS.get(contents.source, FALLBACK).pages
    return not (format.animates or format.pages)
