"""OpenRaster and Krita, read only: the merged PNG inside their archive."""

from io import BytesIO
from typing import IO, BinaryIO
from zipfile import ZipFile

from editor.core.errors import RimlineError
from editor.formats.images import png
from editor.formats.images.samples import check_extent
from editor.sprite.model import Sprite

_MERGED = "mergedimage.png"
_WORST_BYTES_A_PIXEL = 10
_ROOM_FOR_METADATA = 1 << 24


def measure(file: BinaryIO) -> tuple[int, int, int]:
    with ZipFile(file) as archive, _merged(archive) as merged:
        return png.measure(merged)


def decode(data: bytes) -> Sprite:
    width, height, frames = measure(BytesIO(data))
    check_extent(width, height, frames)
    with ZipFile(BytesIO(data)) as archive, _merged(archive) as merged:
        return png.decode(merged.read(width * height * _WORST_BYTES_A_PIXEL + _ROOM_FOR_METADATA))


def _merged(archive: ZipFile) -> IO[bytes]:
    if _MERGED not in archive.namelist():
        raise RimlineError("the archive holds no merged image: save it again as .kra or .ora")
    return archive.open(_MERGED)
