"""Curved patches that are painted by where each texel lies in space."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import ImageColor

from editor.scene.geometry import unit

ATLAS = 1024
GUTTER = 8


def blob(center, radii, squareness=2.0):
    """An ellipsoid, which turns into a rounded box as `squareness` rises."""

    def surface(u, v):
        around, down = 2 * np.pi * (u - 0.5), np.pi * v
        ray = np.stack(
            [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=-1
        )
        return ray / np.linalg.norm(ray, squareness, axis=-1, keepdims=True) * radii + center

    return surface


def hose(top, middle, bottom, radius):
    """An upright tube through three points."""
    curve = np.polyfit([0, 0.5, 1], [top, middle, bottom], 2)

    def surface(u, v):
        around = 2 * np.pi * (u - 0.5)
        along = unit(np.polyval(curve[:2] * [[2], [1]], v[..., None]))
        right = unit(np.cross((0, 0, 1), along))
        ring = np.sin(around)[..., None] * right + np.cos(around)[..., None] * np.cross(
            along, right
        )
        return np.polyval(curve, v[..., None]) + radius * ring

    return surface


class Canvas:
    """Distances are in model units, and negative inside a shape."""

    def __init__(self, points, v):
        self.x, self.y, self.z = np.moveaxis(points, -1, 0)
        self.v = v
        self.color = np.zeros((*v.shape, 4))
        self.height = np.zeros(v.shape)

    def fill(self, color, distance=-1.0, lift=0.0):
        """The colour's alpha is its gloss. `lift` raises the shape on a bevel."""
        distance = np.broadcast_to(distance, self.v.shape)
        cover = np.clip(0.5 - distance / 0.004, 0, 1)[..., None]
        self.color += (ImageColor.getcolor(color, "RGBA") - self.color) * cover
        bevel = np.clip(0.5 - distance / 0.02, 0, 1)
        self.height += lift * bevel * bevel * (3 - 2 * bevel)

    def box(self, center, half, rounding, side=1, mirrored=False):
        """A rounded box seen from the front, or with `side` -1 from the back."""
        x = np.abs((np.abs(self.x) if mirrored else self.x) - center[0]) - half[0] + rounding
        y = np.abs(self.y - center[1]) - half[1] + rounding
        outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
        return np.where(self.z * side > 0, outside - rounding, 1)

    def disc(self, center, radius, **more):
        return self.box(center, (radius, radius), radius, **more)


@dataclass
class Patch:
    surface: Callable
    paint: Callable
    cell: tuple[int, int, int, int]
    """x, y, width and height in the atlas. Mirrored patches share one."""
    steps: tuple[int, int]
    bones: tuple[str, ...]
    """One, or several that take over from each other along v."""

    def slopes(self, u, v):
        """The surface's derivatives along u and v."""
        v, step = np.clip(v, 1e-3, 1 - 1e-3), 1e-4
        here = self.surface(u, v)
        return (self.surface(u + step, v) - here) / step, (self.surface(u, v + step) - here) / step

    def mesh(self):
        """Positions, normals, uvs, each vertex's v, and triangles."""
        columns, rows = self.steps
        u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
        u, v = u.ravel(), v.ravel()
        across, down = self.slopes(u, v)
        x, y, width, height = self.cell
        uvs = np.column_stack([u * (width - 2 * GUTTER) + x, v * (height - 2 * GUTTER) + y])
        first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
        below = columns + 1
        triangles = (first + np.array([0, below, below + 1, 0, below + 1, 1])).reshape(-1, 3)
        return (
            self.surface(u, v),
            unit(np.cross(down, across)),
            (uvs + GUTTER) / ATLAS,
            v,
            triangles,
        )

    def draw(self, colors, normals):
        x, y, width, height = self.cell
        inner = np.array([width, height]) - 2 * GUTTER
        u, v = np.meshgrid(*((np.arange(n + 2 * GUTTER) + 0.5 - GUTTER) / n for n in inner))
        canvas = Canvas(self.surface(u, v.clip(0, 1)), v)
        self.paint(canvas)
        across, down = (np.linalg.norm(each, axis=-1) for each in self.slopes(u, v))
        right = np.gradient(canvas.height, axis=1) * inner[0] / across
        up = -np.gradient(canvas.height, axis=0) * inner[1] / down
        bumps = unit(np.dstack([-right, -up, np.ones_like(u)]))
        colors[y : y + height, x : x + width] = canvas.color.round()
        normals[y : y + height, x : x + width] = (bumps * 127 + 128).round()
