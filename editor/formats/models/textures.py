"""A model's images. One that is missing or damaged becomes a note, and the model still shows."""

from collections.abc import Callable, Hashable
from pathlib import Path

from editor.core.errors import FileError, RimlineError
from editor.core.limits import MAX_PIXELS
from editor.core.pixels import Pixels
from editor.formats.models.source import Source
from editor.formats.sprites import decode_image, read_image
from editor.scene.geometry import Floats
from editor.scene.material import Texture


def read_texture(path: Path) -> Texture:
    """For a style's `texture` or `normal_map`. Raises `FileError`."""
    return Texture(read_image(path))


def upright(uvs: Floats) -> Floats:
    """From coordinates whose v runs up the image, as in every format but glTF."""
    flipped: Floats = uvs * (1, -1) + (0, 1)
    return flipped


class Images:
    """Decodes each image once."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._decoded: dict[Hashable, Pixels | None] = {}
        self._room = MAX_PIXELS

    def named(self, name: str, *other_names: str) -> Pixels | None:
        name = name.replace("\\", "/")
        path = next(filter(None, map(self._source.find, (name, *other_names))), None)
        if path is None:
            self._source.notes.append(f"texture {name!r} is missing")
            return None
        return self._once(path, name, lambda: read_image(path))

    def embedded(self, key: Hashable, name: str, data: Callable[[], bytes]) -> Pixels | None:
        return self._once(key, name, lambda: decode_image(data()))

    def _once(self, key: Hashable, name: str, decode: Callable[[], Pixels]) -> Pixels | None:
        if key not in self._decoded:
            try:
                pixels = self._decoded[key] = decode()
                self._room -= pixels.shape[0] * pixels.shape[1]
            except RimlineError as error:
                cause = error.cause if isinstance(error, FileError) else error
                self._source.notes.append(f"texture {name!r} cannot be read: {cause}")
                self._decoded[key] = None
            if self._room < 0:
                limit = MAX_PIXELS // 1_000_000
                raise RimlineError(f"its textures are over the limit of {limit} megapixels")
        return self._decoded[key]
