"""Reading any sprite file: an image, an animation, a sequence or an atlas.

Atlas formats and each image codec are imported on first use, which keeps start-up short.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from editor.core.errors import RimlineError, blaming
from editor.core.pixels import Pixels
from editor.formats.images.reading import decode_sprite, measure, read_still
from editor.formats.images.sequences import find_sequence, in_order, read_sequence
from editor.formats.images.table import extension, is_image
from editor.formats.outputs import Contents, kind_for
from editor.formats.sidecars import SUFFIX, is_set_up, sidecars_of
from editor.sprite.model import Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.tags import only_tag

_NINE_PATCH = ".9.png"


def read_sprite(
    path: Path, options: SpriteOptions | None = None, files: Sequence[str] = ()
) -> Sprite:
    """An image, an animation, an atlas, or the sequence that `options` asks for.

    A batch passes the `source_files` that it has found, so that a folder is listed only once.
    """
    options = options or SpriteOptions()
    if _metadata_suffix(path):
        from editor.formats.atlases.reading import read_atlas

        with blaming(path):
            return only_tag(read_atlas(path), options.tag)
    sequence, layers = _sequence(path, options, files), (options.layers, options.hide)
    sprite = read_sequence(sequence, *layers) if sequence else read_still(path, *layers)
    with blaming(path):
        sidecars = [(each, each.read_bytes()) for each in _sidecars(sequence or [path], files)]
        return in_its_place(replace(sprite, sidecars=tuple(sidecars)), path, options)


def in_its_place(image: Sprite, path: Path | str, options: SpriteOptions) -> Sprite:
    """A decoded image, with what its file's name and neighbours say about it."""
    from editor.formats.atlases.finding import find_unread_metadata

    if str(path).lower().endswith(_NINE_PATCH) and not image.sidecars:
        from editor.formats.atlases.nine_patch import without_guides

        image = without_guides(image)
    if len(image.frames) == 1 and any(is_set_up(data) for _, data in image.sidecars):
        image = replace(image, columns=1)  # The game draws it whole, so it is no sheet.
    if unread := find_unread_metadata(path):
        image = replace(image, unread_metadata=unread)
    return only_tag(image, options.tag)


def read_image(path: Path) -> Pixels:
    return read_still(path).frames[0].pixels


def decode_image(data: bytes) -> Pixels:
    return decode_sprite(data).frames[0].pixels


def source_files(path: Path, options: SpriteOptions | None = None) -> tuple[Path, ...]:
    """Every file that `read_sprite` reads, `path` first."""
    if _metadata_suffix(path):
        from editor.formats.atlases.finding import atlas_pages

        return (path, *(atlas_pages(path) or ()))
    images = _sequence(path, options) or [path]
    return (path, *(each for each in images if each != path), *_sidecars(images))


def read_contents(
    path: str, wanted: str | None, options: SpriteOptions, files: Sequence[str] = ()
) -> Contents:
    """What `path` holds, without decoding it. Its header is read only if the names depend on it."""
    if options.tag or path.lower().endswith(_NINE_PATCH):  # No header tells of these.
        with suppress(RimlineError):
            if (sprite := read_sprite(Path(path), options, files)).tag_names or sprite.guides:
                return Contents.of(sprite, wanted)
    if suffix := _metadata_suffix(path):
        metadata, *pages = source_files(Path(path))
        return Contents(suffix[1:], wanted, metadata=metadata, pages=tuple(pages))
    sequence = _sequence(path, options, files)
    sidecars = len(_sidecars(sequence or [path], files))
    if sequence:
        stems = tuple(each.stem for each in sequence)
        return Contents(extension(path), wanted, len(stems), stems, sidecars=sidecars)
    still = Contents(extension(path), wanted, sidecars=sidecars)
    if _names_count_frames(still):
        with suppress(RimlineError):  # It fails by name when it is read.
            return still._replace(frames=measure(Path(path))[2])
    return still


def memory_needed(path: Path) -> int:
    """The bytes of an image file's decoded frames, or 0 if its header is unreadable."""
    try:
        width, height, frames = measure(path)
    except RimlineError:
        return 0
    return max(0, width * height * frames * 4)


@cache
def _names_count_frames(still: Contents) -> bool:
    one, two = (kind_for(it).names_for(it, "") for it in (still, still._replace(frames=2)))
    return one != two


def _metadata_suffix(path: Path | str) -> str:
    if is_image(path):
        return ""
    from editor.formats.atlases.table import split_name

    return split_name(str(path))[1]


def _sequence(
    path: Path | str, options: SpriteOptions | None, files: Sequence[str] = ()
) -> tuple[Path, ...]:
    if not (options and options.sequence) or len(images := list(filter(is_image, files))) == 1:
        return ()
    return in_order(map(Path, images)) if images else find_sequence(Path(path))


def _sidecars(images: Sequence[Path | str], files: Sequence[str] = ()) -> list[Path]:
    if files and not files[-1].endswith(SUFFIX):
        return []
    return list(map(Path, sidecars_of(list(map(str, images)))))
