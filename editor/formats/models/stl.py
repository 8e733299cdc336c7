"""STL, binary and text."""

import re

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import check_triangles
from editor.formats.models.limits import check_least_triangles, chunks_of
from editor.formats.models.source import Source
from editor.formats.models.surface import Vertices, make_primitive, single_part
from editor.scene.geometry import Floats
from editor.scene.material import PLAIN
from editor.scene.model import Model

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
_TEXT = re.compile(rb"(\xef\xbb\xbf)?\s*solid[^\0]*\Z", re.IGNORECASE)
_VERTEX = re.compile(rb"\svertex\s+(\S+\s+\S+\s+\S+)")


def read(source: Source) -> Model:
    with source.path.open("rb") as file:
        head = file.read(_HEADER)
    count = int.from_bytes(head[80:], "little")
    room = (source.path.stat().st_size - _HEADER) // _FACET.itemsize
    # Binary files may start with "solid" too, but their count has a zero byte.
    if _TEXT.match(head):
        with source.path.open("rb") as file:
            check_least_triangles(chunk.lower().count(b"endfacet") for chunk in chunks_of(file))
        corners = _text_corners(source.path.read_bytes().lower())
    elif count > room:
        raise RimlineError("not an STL file, or cut short")
    else:
        check_triangles(count)
        corners = np.fromfile(source.path, _FACET, count, offset=_HEADER)["corners"].reshape(-1, 3)
    if not len(corners):
        raise RimlineError("the model has no triangles")
    triangles = np.arange(len(corners)).reshape(-1, 3)
    return single_part(source, make_primitive(Vertices(corners), triangles, PLAIN))


def _text_corners(text: bytes) -> Floats:
    lines = _VERTEX.findall(text, max(text.find(b"outer"), 0))
    check_triangles(len(lines) // 3)
    if len(lines) % 3 or b"endsolid" not in text[text.rfind(b"vertex") + 1 :]:
        raise RimlineError("the STL file is cut short")
    try:
        return np.fromstring(b" ".join(lines), np.float32, sep=" ").reshape(-1, 3)
    except ValueError:
        raise RimlineError("a vertex position is not a number") from None
