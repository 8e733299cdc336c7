"""Wavefront OBJ. Each object or group is a node, with a part for each of its materials."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from editor.core.errors import RimlineError
from editor.core.limits import check_triangles
from editor.formats.models.limits import check_least_triangles, chunks_of, word_starts
from editor.formats.models.mtl import Libraries, TiledMaterial, statement
from editor.formats.models.polygons import triangulate
from editor.formats.models.source import Source
from editor.formats.models.surface import Vertices, check_corners, make_primitive, welded
from editor.formats.models.textures import upright
from editor.scene.geometry import Floats, Ints
from editor.scene.material import PLAIN, Material, srgb_to_linear
from editor.scene.model import Model, Part
from editor.scene.nodes import ROOT, Node
from editor.scene.primitive import Primitive


@dataclass
class _Faces:
    lines: list[str] = field(default_factory=list)
    seen: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    """For lines with indices from the end: how many positions, uvs and normals came before."""


@dataclass
class _Statements:
    rows: dict[str, list[str]] = field(
        default_factory=lambda: {"v": [], "vt": [], "vn": [], "mtllib": []}
    )
    faces: dict[tuple[str, str, str], _Faces] = field(default_factory=lambda: defaultdict(_Faces))
    """By object, group and material."""


def read(source: Source) -> Model:
    with source.path.open("rb") as file:
        check_least_triangles(map(_least_triangles, chunks_of(file)))
    found = _scan(source)
    libraries = Libraries(source, found.rows["mtllib"])
    points = _points(found.rows["v"])
    uvs, normals = _table(found.rows["vt"], 2, " 0"), _table(found.rows["vn"], 3)
    nodes, parts = [Node(source.path.stem)], []
    places: dict[tuple[str, ...], int] = {(): ROOT}
    total = 0
    for (name, group, material), faces in found.faces.items():
        path = tuple(dict.fromkeys(filter(None, (name, group))))
        for depth in range(1, len(path) + 1):
            if places.setdefault(path[:depth], len(nodes)) == len(nodes):
                nodes.append(Node(path[depth - 1], places[path[: depth - 1]]))
        if primitive := _primitive(faces, points, uvs, normals, libraries.get(material)):
            parts.append(Part(places[path], primitive))
            check_triangles(total := total + len(primitive.triangles))
    return Model(tuple(nodes), tuple(parts))


def _least_triangles(chunk: bytes) -> int:
    """There is no header, but the words on face lines can be counted in a moment."""
    text = b"\n" + re.sub(rb"#.*", b"", chunk.replace(b"\r", b"\n")).replace(b"\\", b" ") + b"  "
    letters = np.frombuffer(text, np.uint8)
    lines = np.flatnonzero(letters == ord("\n"))
    is_face = (letters[lines + 1] == ord("f")) & (letters[lines + 2] <= ord(" "))
    if not is_face.any():
        return 0
    words = np.add.reduceat(word_starts(text), lines, dtype=np.int32)
    return int(np.maximum(words[is_face] - 3, 0).sum())


def _scan(source: Source) -> _Statements:
    found = _Statements()
    rows, state = found.rows, {"o": "", "g": "", "usemtl": ""}
    faces, carried = None, ""
    with source.path.open(encoding="utf-8-sig", errors="replace") as file:
        for line in file:
            if line.endswith("\\\n") and not line.startswith("#"):
                carried += line[:-2] + " "
                continue
            (key, value), carried = statement(carried + line), ""
            if key in rows:
                rows[key].append(value)
            elif key == "f":
                faces = faces or found.faces[state["o"], state["g"], state["usemtl"]]
                if "-" in value:
                    faces.seen[len(faces.lines)] = len(rows["v"]), len(rows["vt"]), len(rows["vn"])
                faces.lines.append(value.partition("#")[0])
            elif key in state:
                state |= {"g": "", key: value} if key == "o" else {key: value}
                faces = None
    return found


def _points(lines: list[str]) -> Vertices:
    colored = any(len(line.partition("#")[0].split()) >= 6 for line in lines[:1] + lines[-1:])
    if not colored:
        return Vertices(_table(lines, 3))
    table = _table(lines, 6, " 1 1 1")
    rgb = table[:, 3:] / (255 if table[:, 3:].max() > 2 else 1)
    return Vertices(table[:, :3], colors=srgb_to_linear(np.insert(rgb, 3, 1, axis=1)))


def _table(lines: list[str], width: int, defaults: str = "") -> Floats:
    """`defaults` stand in for the numbers that a line may leave off its end."""
    if not lines:
        return np.zeros((0, width), np.float32)
    try:
        padded = (line.partition("#")[0] + defaults for line in lines)
        return np.loadtxt(padded, np.float32, usecols=range(width), ndmin=2)
    except ValueError:
        raise RimlineError("a vertex line does not hold numbers") from None


def _corners(faces: _Faces) -> tuple[Ints, Ints]:
    """Each corner's (position, uv, normal) from 0, or -1 for none; and each face's size."""
    sizes = np.array([len(line.split()) for line in faces.lines])
    text = " ".join([*faces.lines, ""]).replace("\t", " ").replace("//", "/0/").replace("/ ", "/0 ")
    letters = np.frombuffer(f" {text}".encode(), np.uint8)
    starts = np.flatnonzero((letters[:-1] == ord(" ")) & (letters[1:] != ord(" ")))
    slashes = np.flatnonzero(letters == ord("/"))
    given = np.diff(slashes.searchsorted(starts), append=len(slashes)) + 1
    corners = np.zeros((sizes.sum(), 3), np.int64)
    try:
        numbers = np.fromstring(text.replace("/", " ").strip(), np.int64, sep=" ")
        corners[np.arange(3) < given[:, None]] = numbers
    except (ValueError, IndexError):
        raise RimlineError("a face line does not hold vertex numbers") from None
    if faces.seen:
        seen = np.zeros((len(sizes), 3), np.int64)
        seen[list(faces.seen)] = list(faces.seen.values())
        corners += (corners < 0) * (np.repeat(seen, sizes, axis=0) + 1)
    return corners - 1, sizes


def _primitive(
    faces: _Faces, points: Vertices, uvs: Floats, normals: Floats, tiled: TiledMaterial
) -> Primitive | None:
    corners, sizes = _corners(faces)
    check_corners(corners[:, 0], len(points.positions))
    triangles, _ = triangulate(points.positions[corners[:, 0]], np.cumsum(sizes) - sizes, sizes)
    if not len(triangles):
        return None
    point, uv, normal = corners[triangles.ravel()].T
    has_normals = normal.min() >= 0 and normal.max() < len(normals)
    vertices, triangles = welded(
        points,
        point,
        uvs=uvs.take(uv, axis=0, mode="clip") if len(uvs) and uv.max() >= 0 else None,
        normals=normals[normal] if has_normals else None,
    )
    if vertices.uvs is not None:
        vertices = replace(vertices, uvs=upright(vertices.uvs * tiled.scale + tiled.offset))
    material = tiled.material
    if material is PLAIN and vertices.colors is not None:
        material = Material(double_sided=True)
    return make_primitive(vertices, triangles, material)
