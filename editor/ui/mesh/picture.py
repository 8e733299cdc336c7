"""A picture of the view. A child process takes it, so this imports no Qt."""

import math

import numpy as np

from editor.core.errors import RimlineError
from editor.core.kinds import Choice, Flag, Number, Pair
from editor.core.limits import MAX_SIDE
from editor.core.params import Params, param
from editor.jobs.bake import stroked
from editor.jobs.drawing import View, draw
from editor.scene.camera import OrbitCamera
from editor.scene.scene import Scene
from editor.sprite.baked import stroke_colors
from editor.sprite.model import Frame, Sprite
from editor.strokes import Style, least_padding


class PictureOptions(Params):
    size: tuple[int, int] = param(
        (1024, 1024),
        Pair(Number(1, MAX_SIDE, "px", whole=True), "WxH"),
        "Size",
        "The picture's width and height. Outlines keep their width in pixels.",
    )
    framing: str = param(
        "view",
        Choice(("view", "fit", "crop")),
        "Framing",
        "View: as on screen. Fit: the models fill the picture. Crop: the view, without its "
        "empty margins.",
    )
    hard_edges: bool = param(False, Flag(), "Hard edges", "No anti-aliasing, for pixel art.")


def take_picture(
    scene: Scene, camera: OrbitCamera, options: PictureOptions, style: Style | None
) -> Sprite:
    width, height = options.size
    if options.framing == "fit" and len(points := scene.points()):
        margin = 1 + math.ceil(max(each.style.outline_width for each in scene.objects))
        margin += least_padding(style, options.size) if style else 0
        fill = max(1 - 2 * margin / width, 0.1), max(1 - 2 * margin / height, 0.1)
        camera = camera.fitted(points, width / height, fill)
    frames, palette = draw(
        [View(scene, camera)], options.size, hard=options.hard_edges, reserved=stroke_colors(style)
    )
    sprite = Sprite(tuple(frames), colors=palette.colors if palette else None)
    pixels = (stroked(sprite, style) if style else sprite).frames[0].pixels
    rows, columns = (np.flatnonzero(pixels[..., 3].any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        raise RimlineError(
            "There is nothing in view to make a picture of. The models are hidden, out of the "
            "frame, or one-sided and facing away."
        )
    if options.framing == "crop":
        pixels = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return Sprite((Frame(pixels),))
