"""An atlas of any number of trimmed frames, in each syntax."""

import json
import math

import numpy as np

from tests.benchmarks.features.art import TILE, laid_out, saved, tiles
from tests.formats.atlases.fixtures import rect

_SIDE = 2 * TILE


def write_atlas(syntax, folder, count):
    """The frames' sizes differ, so that the packer has work."""
    columns = math.isqrt(count)
    page = laid_out(tiles(count).repeat(2, 1).repeat(2, 2), columns)
    saved(folder, "png", page)
    sizes = np.random.default_rng(0).integers(_SIDE * 3 // 4, _SIDE, (count, 2)).tolist()
    frames = {
        f"tile{number}": (number % columns * _SIDE, number // columns * _SIDE, *size)
        for number, size in enumerate(sizes)
    }
    suffix, describe = SYNTAXES[syntax]
    path = folder / f"art.{suffix}"
    path.write_text(describe(frames, page.shape[1], page.shape[0]))
    return path


def _entry(x, y, width, height):
    return {
        "frame": rect(x, y, width, height),
        "rotated": False,
        "trimmed": True,
        "spriteSourceSize": rect(0, 0, width, height),
        "sourceSize": {"w": _SIDE, "h": _SIDE},
    }


def _listed(frames):
    return [{"filename": name} | _entry(*box) for name, box in frames.items()]


def _page(width, height):
    return {"image": "art.png", "size": {"w": width, "h": height}}


def _hash(frames, *size):
    entries = {name: _entry(*box) for name, box in frames.items()}
    return json.dumps({"frames": entries, "meta": _page(*size)}, indent=1)


def _array(frames, *size):
    return json.dumps({"frames": _listed(frames), "meta": _page(*size)}, indent=1)


def _phaser(frames, *size):
    return json.dumps({"textures": [_page(*size) | {"frames": _listed(frames)}]}, indent=1)


def _starling(frames, *size):
    lines = (
        f'<SubTexture name="{name}" x="{x}" y="{y}" width="{width}" height="{height}" '
        f'frameX="0" frameY="0" frameWidth="{_SIDE}" frameHeight="{_SIDE}"/>\n'
        for name, (x, y, width, height) in frames.items()
    )
    return f'<TextureAtlas imagePath="art.png">\n{"".join(lines)}</TextureAtlas>\n'


def _old_libgdx(frames, *size):
    head = "\nart.png\nsize: {}, {}\nformat: RGBA8888\nfilter: Nearest, Nearest\nrepeat: none\n"
    return head.format(*size) + "".join(
        f"{name}\n  rotate: false\n  xy: {x}, {y}\n  size: {width}, {height}\n"
        f"  orig: {_SIDE}, {_SIDE}\n  offset: 0, 0\n  index: -1\n"
        for name, (x, y, width, height) in frames.items()
    )


def _new_libgdx(frames, *size):
    return "art.png\nsize:{},{}\n".format(*size) + "".join(
        f"{name}\nbounds:{x},{y},{width},{height}\noffsets:0,0,{_SIDE},{_SIDE}\n"
        for name, (x, y, width, height) in frames.items()
    )


SYNTAXES = {
    "JSON hash": ("json", _hash),
    "JSON array": ("json", _array),
    "Phaser": ("json", _phaser),
    "Starling": ("xml", _starling),
    "Old libGDX": ("atlas", _old_libgdx),
    "New libGDX": ("atlas", _new_libgdx),
}
