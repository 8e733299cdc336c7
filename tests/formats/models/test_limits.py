import struct
import tracemalloc

import pytest

from editor.core.errors import FileError
from editor.formats.models import limits, read_model
from tests.formats.models.test_stl_and_ply import ply

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
FACET = b"facet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nENDFACET\n"


def obj_quads(line):
    points = "".join(f"v {x} {y} {z}\n" for x, y, z in SQUARE).encode()
    return "a.obj", lambda count: points + line * count


def ply_quads(encoding, textured=False):
    def make(count):
        header = (
            "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
            f"element face {count}\nproperty list uchar ushort vertex_indices"
            + ("\nproperty list uchar uchar texcoord" * textured)
        )
        values = (4, 0, 1, 2, 3, *(8, 0, 0, 1, 0, 1, 1, 0, 1) * textured)
        if encoding == "ascii":
            face = b"\n" + " ".join(map(str, values)).encode()
        else:
            face = struct.pack("<B4H" + "9B" * textured, *values)
        return ply(encoding, header, [("3f", point) for point in SQUARE]) + face * count

    return "a.ply", make


QUADS = {
    "obj": obj_quads(b"f 1 2 3 4\n"),
    "obj with tabs": obj_quads(b"f\t1\t2  3\t4 \r\n"),
    "obj with comments": obj_quads(b"f 1 2 3 4 # a b\r"),
    "text ply": ply_quads("ascii"),
    "binary ply": ply_quads("binary_little_endian"),
    "textured ply": ply_quads("binary_little_endian", textured=True),
}
PAIRS = QUADS | {"text stl": ("a.stl", lambda count: b"solid\n" + FACET * 2 * count + b"endsolid")}


@pytest.mark.parametrize(("name", "make"), QUADS.values(), ids=QUADS)
def test_too_many_triangles_are_refused_in_little_memory(tmp_path, name, make):
    (tmp_path / name).write_bytes(make(2_520_000))
    tracemalloc.start()
    try:
        with pytest.raises(FileError, match="over the limit of 5,000,000 triangles"):
            read_model(tmp_path / name)
        assert tracemalloc.get_traced_memory()[1] < 16_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("name", "make"), PAIRS.values(), ids=PAIRS)
def test_the_early_count_is_exact(tmp_path, monkeypatch, name, make):
    (tmp_path / name).write_bytes(make(50))
    monkeypatch.setattr(limits, "MAX_TRIANGLES", 100)
    assert read_model(tmp_path / name).triangle_count == 100
    monkeypatch.setattr(limits, "MAX_TRIANGLES", 99)
    with pytest.raises(FileError, match="over the limit of 99 triangles"):
        read_model(tmp_path / name)
