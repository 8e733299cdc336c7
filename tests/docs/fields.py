"""Draws docs/images/fields: each field at a few values. Name some to draw those alone."""

import sys
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

from editor import Stroke, Style
from editor.cli.main import run_command
from editor.core.folders import resource
from editor.formats.models import read_model
from editor.gl.context import offscreen
from editor.jobs.export import Recipe, export
from editor.scene.camera import OrbitCamera
from editor.scene.options import BakeOptions
from editor.scene.scene import WHOLE, Scene, SceneObject
from editor.scene.style import MeshStyle
from editor.sprite.model import Frame, Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.prepare import Source
from tests.docs import art
from tests.docs.strips import on_canvas, save, side_by_side, strip, zoomed


def painted(image, style, options=None):
    source = Source(Sprite((Frame(np.array(image)),)))
    recipe = Recipe(style, options or SpriteOptions(grid=None))
    return export(source, recipe).painted.as_stored().sprite.frames[0].pixels


def caption(declared, value):
    words = {None: "all" if declared.name == "layers" else "none", True: "on", False: "off"}
    is_word = value is None or isinstance(value, bool)
    label = "Premultiplied" if declared.name == "premultiplied" else declared.label
    return f"{label}: {words[value] if is_word else value}"


@dataclass
class SpriteFigure:
    draw: object
    zoom: float
    values: tuple
    settings: dict = field(default_factory=dict)
    above: tuple = ()
    """Strokes over the one that changes."""
    shows_canvas: bool = False
    shows_source: bool = False

    def panels(self, name):
        declared = {**SpriteOptions.declared(), **Style.declared(), **Stroke.declared()}[name]
        results = [(caption(declared, each), self._result(name, each)) for each in self.values]
        if self.shows_source:
            results.insert(0, ("The file", self.draw()))
        images = [(text, zoomed(pixels, self.zoom)) for text, pixels in results]
        return [(text, on_canvas(each) if self.shows_canvas else each) for text, each in images]

    def _result(self, name, value):
        settings = {"grid": None, **self.settings}
        if value is not None or name in settings:
            settings[name] = [value] if name == "key_points" else value
        stroke, style, options = (
            {key: settings.pop(key) for key in params.declared() if key in settings}
            for params in (Stroke, Style, SpriteOptions)
        )
        strokes = (*self.above, Stroke(**stroke))
        pixels = painted(self.draw(), Style(strokes=strokes, **style), SpriteOptions(**options))
        if name == "bleed":  # It changes only what alpha hides.
            return Image.fromarray(pixels[..., :3]).convert("RGBA")
        return pixels


@dataclass
class ModelFigure:
    values: tuple
    flags: str = "--highlight none"
    model: str = "Robot"
    zoom: int = 1

    def panels(self, name):
        declared = {**BakeOptions.declared(), **MeshStyle.declared()}[name.removeprefix("mesh_")]
        return [(caption(declared, each), self._result(declared, each)) for each in self.values]

    def _result(self, declared, value):
        side = 192 // self.zoom
        flags = f"--size {side}x{side} --yaw 25 --pitch 12 {self.flags}".split()
        flags += _flags(declared, value)
        with tempfile.TemporaryDirectory() as folder:
            for name, image in _textures().items():
                if any(flag.endswith(name) for flag in flags):
                    image.save(Path(folder, name))
                    flags = [flag.replace(name, str(Path(folder, name))) for flag in flags]
            return zoomed(art.rendered(self.model, *flags), self.zoom)


@dataclass
class HiddenFigure:
    """A ball half behind a box, which only a scene can show."""

    values: tuple

    def panels(self, name):
        declared = MeshStyle.declared()[name]
        ball, box = (read_model(resource("demo", f"{each}.glb")) for each in ("Sphere", "Cube"))
        size = np.ptp(Scene((SceneObject(ball),)).bounds(), axis=0).max()
        box = SceneObject(box, offset=(0.5 * size, 0, 1.5 * size))
        look = MeshStyle(highlight="outline", outline_width=3, xray=True, xray_color="white")
        panels = []
        with offscreen() as renderer:
            for value in self.values:
                objects = SceneObject(ball, look.updated({name: value}), WHOLE), box
                camera = OrbitCamera(yaw=-5, pitch=10, ortho=True).framed(
                    Scene(objects).bounds(), 1.25
                )
                pixels = renderer.image(Scene(objects), camera, (200, 160))
                panels.append((caption(declared, value), zoomed(pixels, 1)))
        return panels


@dataclass
class FileFigure:
    """A field that is about a whole file, through the command line. It shows every frame."""

    write: object
    """Makes the source in a folder, and gives its path."""
    values: tuple
    flags: str = ""
    zoom: int = 3

    def panels(self, name):
        declared = {**SpriteOptions.declared(), **BakeOptions.declared()}[name]
        return [(caption(declared, each), self._result(declared, each)) for each in self.values]

    def _result(self, declared, value):
        with tempfile.TemporaryDirectory() as folder:
            source, out = self.write(Path(folder)), Path(folder, "out")
            command = "render" if source.suffix == ".glb" else "export"
            flags = [*self.flags.split(), *_flags(declared, value)]
            assert not run_command([command, str(source), "-o", f"{out}/", *flags])
            pictures = (each for each in sorted(out.iterdir()) if each.suffix in (".png", ".apng"))
            frames = [
                zoomed(frame.convert("RGBA"), self.zoom)
                for picture in pictures
                for frame in ImageSequence.Iterator(Image.open(picture))
            ]
        return side_by_side([*map(on_canvas, frames)])


def _flags(declared, value):
    if value is None or isinstance(value, bool):
        return [declared.flag] * bool(value)
    return [f"{declared.flag}={value}"]


def _robot(_):
    return resource("demo", "Robot.glb")


def _textures():
    y, x = np.mgrid[:256, :256] * np.pi / 16
    normals = np.dstack([0.6 * np.sin(x * 2), 0.6 * np.sin(y), np.ones_like(x)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    checks = np.where((np.sin(x) * np.sin(y) > 0)[..., None], (235, 90, 80), (250, 240, 220))
    return {
        "checks.png": Image.fromarray(checks.astype(np.uint8)),
        "bumps.png": Image.fromarray((normals * 127 + 128).astype(np.uint8)),
    }


def _pixel(*values, draw=art.wizard, zoom=5, shows_canvas=False, shows_source=False, **settings):
    return SpriteFigure(draw, zoom, values, settings, (), shows_canvas, shows_source)


def _smooth(*values, draw=art.owl, zoom=0.5, **settings):
    return _pixel(*values, draw=draw, zoom=zoom, **{"color": "white", "width": 10, **settings})


def _sized(*values, **settings):
    return _pixel(*values, shows_canvas=True, **settings)


_SHADOW = {"color": "#000000b0", "width": 0, "offset": (12, 14)}
_PAPER = {"shows_source": True, "color": "black", "width": 4}
_CELL = "{}x{}".format(*art.tight_wizard().size)
_SHEET = {"draw": art.wizards, "zoom": 4, "width": 2, "color": "white"}
_WHITE = "--color white"
_BAKE = "--preset pixel-art --size 40x48 --pitch 15"
_RIM = "--highlight rim"

FIGURES = {
    "width": _pixel(0, 1, 2, 3),
    "color": _pixel("black", "white", "gold", "#00000060"),
    "position": _smooth("outside", "center", "inside", draw=art.star, zoom=1, width=8),
    "shape": _smooth(
        *("round", "miter", "diamond", "square", "horizontal", "vertical"),
        draw=art.star,
        zoom=1,
        width=8,
    ),
    "method": _smooth("pixel", "smooth", "shader", draw=art.small_star, zoom=5, width=3),
    "sides": _pixel("all", "s", "e,se,s", "e,w", color="white"),
    "around": SpriteFigure(
        art.owl, 0.5, ("art", "strokes"), _SHADOW, (Stroke(color="white", width=14),)
    ),
    "rounding": _smooth(0, 20, 80),
    "softness": _smooth(0, 10, 30, color="gold", width=4),
    "blur": _smooth(0, 12, 36, color="gold"),
    "offset": _pixel("0,0", "1,1", "-2,1", width=0),
    "color_end": _smooth(None, "crimson", "#ffd70000", color="gold", width=22),
    "gradient_angle": _smooth(None, 0, 90, color="gold", color_end="crimson", width=22),
    "inherit": _pixel(0, 0.4, 0.7),
    "blend": _smooth("normal", "add", "multiply", color="darkorange", position="inside"),
    "visible": _pixel(True, False),
    "precision": _smooth(0.1, 0.5, draw=art.shadowed_owl, width=6, shows_source=True),
    "canvas": _sized("grow", "keep", "wrap", draw=art.tight_wizard, width=2, color="white"),
    "padding": _sized("auto", 5, draw=art.tight_wizard),
    "palette": _pixel(None, "sprite", "navy,maroon", inherit=0.35),
    "holes": _smooth("outline", "skip", "fill", draw=art.ring, zoom=1, width=7),
    "ground": _pixel(False, True, color="white"),
    "pixel_size": _pixel(1, "auto", draw=art.large_wizard, zoom=1),
    "art_saturation": _pixel(1, 0, 2),
    "art_opacity": _pixel(1, 0.4),
    "art_tint": _pixel(None, "#ff000080", "white"),
    "trim": _sized(False, True, draw=art.lost_wizard, zoom=4),
    "fit": _smooth("160x160", "96x96", "64x64", zoom=1, width=3, shows_canvas=True),
    "anchor": _smooth("center", "bottom", "top", zoom=1, width=3, fit="120x170", shows_canvas=True),
    "scale": _sized(1, 2, 4, zoom=1),
    "premultiplied": _smooth(False, True, draw=art.premultiplied_star, zoom=6, width=3),
    "key": _smooth("auto", draw=art.paper_owl, shows_source=True),
    "key_area": _smooth("edge", "all", draw=art.paper_ring, zoom=1, key="auto", **_PAPER),
    "key_points": _smooth(None, "80,80", draw=art.paper_ring, zoom=1, key="auto", **_PAPER),
    "tolerance": _smooth(
        6, 40, draw=art.smudged_ring, zoom=1, key="auto", key_area="all", **_PAPER
    ),
    "remove_outline": _pixel(
        None, "auto", draw=art.outlined_wizard, color="white", shows_source=True
    ),
    "grid": _sized(None, _CELL, **_SHEET),
    "cells": _sized("all", "1", grid=_CELL, **_SHEET),
    "keep_layout": _sized(False, True, grid=_CELL, **_SHEET),
    "spacing": _sized(0, 8, grid=_CELL, **_SHEET | {"draw": partial(art.wizards, 8), "zoom": 3}),
    "margin": _sized(0, 6, grid=_CELL, **_SHEET | {"draw": partial(art.wizards, 0, 6), "zoom": 3}),
    "layers": FileFigure(art.layered_wizard, (None, "body"), f"{_WHITE} --tag idle", 5),
    "hide": FileFigure(art.layered_wizard, (None, "shadow"), f"{_WHITE} --tag idle", 5),
    "tag": FileFigure(art.layered_wizard, (None, "hop"), f"{_WHITE} --format apng"),
    "sequence": FileFigure(art.numbered_wizards, (False, True), f"{_WHITE} --width 2 --ground"),
    "max_page": FileFigure(art.packed_wizards, (None, 64), _WHITE, 2),
    "bleed": _pixel(False, True, width=0, padding=10, zoom=3),
    "outline_only": _pixel(False, True, color="white"),
    "highlight": ModelFigure(("none", "rim", "outline", "both"), ""),
    "rim_color": ModelFigure(("gold", "cyan", "red"), _RIM),
    "rim_intensity": ModelFigure((0.5, 1, 4), _RIM),
    "rim_power": ModelFigure((1, 2, 6), _RIM),
    "outline_color": ModelFigure(("gold", "black"), "--highlight outline"),
    "outline_width": ModelFigure((1, 2, 6), "--highlight outline"),
    "xray": HiddenFigure((False, True)),
    "xray_color": HiddenFigure(("#8c7600", "cyan")),
    "light_color": ModelFigure(("white", "orange")),
    "light_yaw": ModelFigure((-80, -30, 80)),
    "light_pitch": ModelFigure((-50, 0, 80)),
    "ambient": ModelFigure(("black", "#4d4d4d", "#6060c0")),
    "mesh_color": ModelFigure(("white", "lightgreen")),
    "specular_color": ModelFigure(("black", "#808080", "red"), model="Sphere"),
    "shininess": ModelFigure((0.05, 0.3, 1), model="Sphere"),
    "texture": ModelFigure((None, "checks.png"), model="Sphere"),
    "normal_map": ModelFigure((None, "bumps.png"), model="Sphere"),
    "flip_green": ModelFigure((False, True), "--highlight none --normal-map bumps.png", "Sphere"),
    "color_space": ModelFigure(("gamma", "linear"), _RIM),
    "bands": ModelFigure((0, 2, 4)),
    "inner_lines": ModelFigure(
        (0, 1), "--preset pixel-art --ortho --yaw 130 --pitch 35 --ambient white", zoom=3
    ),
    "colors": ModelFigure((None, 32, 6), zoom=3),
    "hard_edges": ModelFigure((False, True), zoom=3),
    "yaw": ModelFigure((0, 45, 90)),
    "pitch": ModelFigure((0, 30, 60)),
    "size": FileFigure(_robot, ("24x24", "48x48"), "--preset pixel-art"),
    "directions": FileFigure(_robot, (1, 4), f"{_BAKE} --format apng", 2),
    "fps": FileFigure(_robot, (2, 4), f"{_BAKE} --clip Walk --yaw 60 --format apng", 2),
    "turntable": FileFigure(_robot, (False, True), f"{_BAKE} --fps 2", 2),
    "turn_seconds": FileFigure(_robot, (1, 2), f"{_BAKE} --turntable --fps 2", 2),
    "keep_travel": FileFigure(
        art.sliding_card,
        (False, True),
        "--size 96x40 --fps 3 --clip slide --color gold --highlight none --format apng",
        1,
    ),
    "pixels_per_unit": FileFigure(_robot, (10, 20), _BAKE),
    "pivot": FileFigure(_robot, ("20,44", "12,30"), f"{_BAKE} --pixels-per-unit 10"),
    "normals": FileFigure(_robot, (False, True), _BAKE),
    "roll": ModelFigure((0, 45)),
    "ortho": ModelFigure((False, True), "--highlight none --pitch 30", "Cube"),
}


def main(names):
    for name in names or FIGURES:
        save(strip(FIGURES[name].panels(name)), f"fields/{name}")


if __name__ == "__main__":
    main(sys.argv[1:])
