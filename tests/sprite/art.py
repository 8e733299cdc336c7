"""Small sprites for the tests of sheets and atlases."""

import numpy as np
from PIL import Image

from editor.sprite.model import Frame, Sprite
from editor.strokes import Stroke, Style

RED, BLUE, BLACK = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 255)
MAGENTA = (255, 0, 255, 255)


def blank(width, height):
    return np.zeros((height, width, 4), np.uint8)


def speckled(rng, width, height, density=0.3):
    """Opaque pixels of random colours, with no symmetry."""
    pixels = rng.integers(1, 256, (height, width, 4), dtype=np.uint8)
    pixels[..., 3] = 255
    pixels[rng.random((height, width)) > density] = 0
    return pixels


def still(pixels, **fields):
    return Sprite((Frame(pixels, **fields),))


def pixel_style(width=1, **fields):
    return Style(strokes=(Stroke(method="pixel", width=width),), **fields)


def load(file):
    with Image.open(file) as image:
        return np.array(image.convert("RGBA"))
