"""The shader method, against a plain per-pixel loop."""

import math

import numpy as np
import pytest

from editor import outline
from editor.strokes import outline_stack
from tests.strokes.making import padded, random_art, styled, white


def per_pixel(art, pad, width, color, precision, canvas):
    height, size = art.shape[:2]

    def texel(x, y):
        if canvas == "keep":
            x, y = min(max(x, 0), size - 1), min(max(y, 0), height - 1)
        x = x % size if canvas in ("wrap", "wrap-x") else x
        y = y % height if canvas in ("wrap", "wrap-y") else y
        return art[y, x, 3] / 255 if 0 <= x < size and 0 <= y < height else 0

    def sample(x, y):
        left, top = math.floor(x), math.floor(y)
        return sum(
            texel(left + i, top + j) * (1 - abs(x - left - i)) * (1 - abs(y - top - j))
            for i in (0, 1)
            for j in (0, 1)
        )

    result = np.pad(art, ((pad, pad), (pad, pad), (0, 0)))
    for y, x in np.argwhere(result[..., 3] / 255 <= precision):
        taps = (
            sample(x - pad + i * size * width / 100, y - pad + j * height * width / 100)
            for i in (-1, 0, 1)
            for j in (-1, 0, 1)
        )
        if max(taps) > precision:
            result[y, x] = color
    return result


@pytest.mark.parametrize("seed", range(40))
def test_equals_a_per_pixel_loop(seed):
    rng = np.random.default_rng(seed)
    art = random_art(rng, 16)
    width, precision = rng.uniform(0, 35), rng.choice([0, 0.31, 0.5])
    canvas = rng.choice(["grow", "keep", "wrap", "wrap-x", "wrap-y"])
    style = styled("shader", width=width, color="#ff000080", precision=precision, canvas=canvas)
    result = outline(art, style)
    pad = (len(result) - len(art)) // 2
    assert np.array_equal(result, per_pixel(art, pad, width, (255, 0, 0, 128), precision, canvas))


def test_on_a_small_sprite_it_paints_nothing_and_says_so():
    art = white(np.pad(np.full((8, 8), 255), 4))
    outlined = outline_stack(art[None], styled("shader", width=0.5))
    assert not outlined.painted
    assert np.array_equal(outlined.pixels[0], padded(art, outlined.pixels[0]))
