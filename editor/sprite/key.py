"""The colour key: a background colour that stands for transparency."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from editor.core.color import to_hex, to_rgba
from editor.core.pixels import OPAQUE, RGB, Pixels, as_pixels, as_words
from editor.sprite.cleanup import changed
from editor.sprite.model import Region, Sprite
from editor.sprite.options import PrepareOptions

if TYPE_CHECKING:
    from editor.sprite.cutout.keying import Cutout

Point = tuple[int, int]

_PAPER_RANGE, _PAPER_SHADES = 32, 16


def keyed(sprite: Sprite, options: PrepareOptions) -> tuple[Sprite, str | None]:
    """The sprite with its background made transparent, and the key's colour."""
    color = _color(sprite, options)
    if color is None:
        return sprite, None
    from editor.sprite.cutout.keying import cut_out

    cut = partial(cut_out, cutout=_plan(sprite, color, options))
    if not sprite.atlas:
        return changed(sprite, partial(cut, points=options.key_points)), color
    points = {
        id(frame.pixels): _in_frame(options.key_points, region)
        for frame, region in zip(sprite.frames, sprite.atlas.regions, strict=True)
    }
    return changed(sprite, lambda pixels: cut(pixels, points=points[id(pixels)])), color


def after_click(
    sprite: Sprite, options: PrepareOptions, image: Pixels, point: Point
) -> tuple[Point, ...] | None:
    """The new points, if `point` of this frame or page lies in an enclosed region."""
    from editor.sprite.cutout.keying import enclosed_region

    color = _color(sprite, options)
    region = enclosed_region(image, _plan(sprite, color, options), point) if color else None
    if region is None:
        return None
    height, width = region.shape
    others = [
        (x, y) for x, y in options.key_points if not (x < width and y < height and region[y, x])
    ]
    was_flipped = (len(options.key_points) - len(others)) % 2
    return tuple(others if was_flipped else [*others, point])


def detect_key(sprite: Sprite) -> str | None:
    """The border's commonest colour, or its paper's, unless that is transparent."""
    sides = []
    for image in _images(sprite):
        words = as_words(image)
        sides += [words[0], words[-1], words[1:-1, 0], words[1:-1, -1]]
    border = np.concatenate(sides)
    colors, counts = np.unique(border * (border > RGB), return_counts=True)
    # Paper's many shades each count for little, beside flat art that crosses the border.
    usual = np.median(as_pixels(border), axis=0)
    near = abs(as_pixels(colors) - usual).max(axis=1) <= _PAPER_RANGE
    if near.sum() >= _PAPER_SHADES and counts[near].sum() > 0.6 * len(border):
        counts = counts * near
    red, green, blue, alpha = int(colors[counts.argmax()]).to_bytes(4, "little")
    return to_hex(red, green, blue) if alpha else None


def is_opaque(sprite: Sprite) -> bool:
    """Whether no pixel is at all transparent."""
    images = [as_words(image) for image in _images(sprite)]
    # A corner nearly always tells, without a pass over the image.
    return all(words[0, 0] >= OPAQUE for words in images) and all(
        words.min() >= OPAQUE for words in images
    )


def _color(sprite: Sprite, options: PrepareOptions) -> str | None:
    return detect_key(sprite) if options.key == "auto" else options.key


def _plan(sprite: Sprite, color: str, options: PrepareOptions) -> "Cutout":
    from editor.sprite.cutout.keying import plan_cutout

    images = _images(sprite)
    return plan_cutout(
        images[:: len(images) // 32 + 1],
        to_rgba(color)[:3],
        lossy=sprite.traits.lossy,
        flat=sprite.atlas is not None,
        area=options.key_area,
        tolerance=None if isinstance(options.tolerance, str) else options.tolerance,
    )


def _in_frame(points: Sequence[Point], region: Region) -> list[Point]:
    """Those points of an atlas's page that lie in the region, on its whole and upright frame."""
    found = []
    for point in points:
        left, top, width, height = region.rect
        x, y = point[0] - left, point[1] - top
        if 0 <= x < width and 0 <= y < height:
            for _ in range(region.turns % 4):
                x, y, width, height = y, width - 1 - x, height, width
            found.append((x + region.offset[0], y + region.offset[1]))
    return found


def _images(sprite: Sprite) -> list[Pixels]:
    """What the file holds: un-trimming gives an atlas's frames borders that it never had."""
    return [each.pixels for each in (sprite.atlas.pages if sprite.atlas else sprite.frames)]
