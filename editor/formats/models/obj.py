"""Wavefront OBJ. Each object or group is a node, with a part for each of its materials."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from editor.core.errors import RimlineError
from editor.formats.models.files import ModelFile
from editor.formats.models.mtl import MtlLibraries, statement
from editor.formats.models.primitives import (
    NO_POINTS_OR_LINES,
    Vertices,
    check_corners,
    check_least_triangles,
    make_primitive,
    mapped_uvs,
    triangulate,
    welded,
)
from editor.scene.geometry import Floats, Ints
from editor.scene.material import PLAIN, Material, srgb_to_linear
from editor.scene.model import ROOT, MeshPart, Model, Node
from editor.scene.primitive import Primitive

_CHUNK = 1 << 16
_RUN = re.compile(
    r"^[ \t]*(?:(v[tn]?|f)[ \t].*\n(?:\1[ \t].*\n)*|\w.*)", re.MULTILINE | re.IGNORECASE
)
"""Lines of numbers under one keyword, or any other line."""
_CONTINUED = re.compile(r"^((?!#).*)\\\n", re.MULTILINE)
_UNDRAWN = {
    **dict.fromkeys(("p", "l", "curv"), NO_POINTS_OR_LINES),
    "surf": "free-form surfaces are not drawn",
}
_AS_SPACES = bytes.maketrans(b"fF\t", b"   ")
_COMMENT = re.compile("#.*")


@dataclass
class _Faces:
    runs: list[str] = field(default_factory=list)
    before: list[tuple[int, ...]] = field(default_factory=list)
    """How many positions, uvs and normals came before each run, for indices from the end."""
    smoothing: list[int | None] = field(default_factory=list)
    """Each run's smoothing group, where the file has named one; 0 is flat."""

    def by_face(self, by_run: Sequence[object]) -> Ints:
        return np.repeat(np.array(by_run), [run.count("\n") for run in self.runs], axis=0)


@dataclass
class _Statements:
    rows: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """Runs of lines, by keyword."""
    faces: dict[tuple[str, str, str], _Faces] = field(default_factory=lambda: defaultdict(_Faces))
    """By object, group and material."""


def read(source: ModelFile) -> Model:
    found = _scan(source)
    source.notes += (note for key, note in _UNDRAWN.items() if key in found.rows)
    libraries = MtlLibraries(source, found.rows["mtllib"])
    points, uvs, normals = ("".join(found.rows[key]).split("\n")[:-1] for key in ("v", "vt", "vn"))
    tables = _points(points), _table(uvs, 2, " 0"), _table(normals, 3)
    nodes, parts = [Node(source.path.stem)], []
    places: dict[tuple[str, ...], int] = {(): ROOT}
    for (name, group, material), faces in found.faces.items():
        path = tuple(dict.fromkeys(filter(None, (name, group))))
        for depth in range(1, len(path) + 1):
            if places.setdefault(path[:depth], len(nodes)) == len(nodes):
                nodes.append(Node(path[depth - 1], places[path[: depth - 1]]))
        if primitive := _primitive(faces, *tables, libraries.get(material)):
            parts.append(MeshPart(places[path], primitive))
    return Model(tuple(nodes), tuple(parts))


def _scan(source: ModelFile) -> _Statements:
    """There is no header, so it stops as soon as it has met too many triangles."""
    found, triangles, smoothing = _Statements(), 0, None
    groups: dict[str, int] = {}
    counts, state = {"v": 0, "vt": 0, "vn": 0}, {"o": "", "g": "", "usemtl": ""}
    for match in (match for chunk in _chunks(source) for match in _RUN.finditer(chunk)):
        key, run = (match[1] or "").lower(), _COMMENT.sub("", match[0])
        if not key:
            key, run = statement(match[0])
        if key == "f":
            check_least_triangles(triangles := triangles + len(run.split()) - 3 * run.count("\n"))
            faces = found.faces[state["o"], state["g"], state["usemtl"]]
            faces.runs.append(run)
            faces.before.append(tuple(counts.values()))
            faces.smoothing.append(smoothing)
        elif key == "s":
            smoothing = (
                0 if run.lower() in ("0", "off") else groups.setdefault(run, len(groups) + 1)
            )
        elif key in state:
            state |= {"g": "", key: run} if key == "o" else {key: run}
        else:
            found.rows[key].append(run)
            if key in counts:
                counts[key] += run.count("\n")
    return found


def _chunks(source: ModelFile) -> Iterator[str]:
    """Whole lines, with those that end in a backslash joined to the next."""
    with source.path.open(encoding="utf-8-sig", errors="replace") as file:
        while chunk := file.read(_CHUNK) + file.readline():
            while chunk.endswith("\\\n") and (line := file.readline()):
                chunk += line
            yield (_CONTINUED.sub(r"\1 ", chunk) if "\\\n" in chunk else chunk) + "\n"


def _points(lines: list[str]) -> Vertices:
    if max(map(len, map(str.split, lines)), default=0) < 7:
        return Vertices(_table(lines, 3))
    table = _table(lines, 6, " 1 1 1")
    rgb = table[:, 3:] / (255 if table[:, 3:].max() > 2 else 1)
    return Vertices(table[:, :3], colors=srgb_to_linear(np.insert(rgb, 3, 1, axis=1)))


def _table(lines: list[str], width: int, defaults: str = "") -> Floats:
    """`defaults` stand in for the numbers that a line may leave off its end."""
    if not lines:
        return np.zeros((0, width), np.float32)
    try:
        padded = (line + defaults for line in lines)
        return np.loadtxt(padded, np.float32, usecols=range(1, width + 1), ndmin=2)
    except ValueError:
        raise RimlineError("a vertex line does not hold numbers") from None


def _corners(faces: _Faces) -> tuple[Ints, Ints]:
    """Each corner's (position, uv, normal) from 0, or -1 for none; and each face's size."""
    text = f" {''.join(faces.runs)}".encode().translate(_AS_SPACES).replace(b"\n", b" \n")
    text = text.replace(b"//", b"/0/").replace(b"/ ", b"/0 ")
    letters = np.frombuffer(text, np.uint8)
    starts = np.flatnonzero((letters[:-1] <= ord(" ")) & (letters[1:] > ord(" ")))
    sizes = np.diff(starts.searchsorted(np.flatnonzero(letters == ord("\n"))), prepend=0)
    slashes = np.flatnonzero(letters == ord("/"))
    given = np.diff(slashes.searchsorted(starts), append=len(slashes)) + 1
    corners = np.zeros((sizes.sum(), 3), np.int64)
    try:
        numbers = np.fromstring(text.replace(b"/", b" ").strip(), np.int64, sep=" ")
        corners[np.arange(3) < given[:, None]] = numbers
    except (ValueError, IndexError):
        raise RimlineError("a face line does not hold vertex numbers") from None
    if (corners < 0).any():
        corners += (corners < 0) * (np.repeat(faces.by_face(faces.before), sizes, axis=0) + 1)
    return corners - 1, sizes


def _primitive(
    faces: _Faces, points: Vertices, uvs: Floats, normals: Floats, material: Material
) -> Primitive | None:
    corners, sizes = _corners(faces)
    check_corners(corners[:, 0], len(points.positions))
    triangles, owners = triangulate(
        points.positions[corners[:, 0]], np.cumsum(sizes) - sizes, sizes
    )
    if not len(triangles):
        return None
    point, uv, normal = corners[triangles.ravel()].T
    has_normals = normal.min() >= 0 and normal.max() < len(normals)
    own_uvs = uvs.take(uv, axis=0, mode="clip") if len(uvs) and uv.max() >= 0 else None
    vertices, triangles = welded(
        points,
        point,
        normals=normals[normal] if has_normals else None,
        **mapped_uvs(material, lambda _: own_uvs),
    )
    if material is PLAIN and vertices.colors is not None:
        material = Material(double_sided=True)
    smoothing = None
    if None not in faces.smoothing:
        groups = faces.by_face(faces.smoothing)[owners]
        smoothing = np.where(groups > 0, groups, -owners)  # A flat polygon is a group of its own.
    return make_primitive(vertices, triangles, material, smoothing=smoothing)
