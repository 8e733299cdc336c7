"""How fine a draft is."""

import numpy as np
import pytest

from editor.sprite.drafts import Drafter
from editor.sprite.model import Frame, Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.prepare import Source
from editor.strokes import resolve
from tests.strokes.making import styled, white


def drafted_whole(art, fields, shrink):
    style = resolve(styled("smooth", canvas="keep", **fields), [art])
    options = SpriteOptions(grid=None)
    drafter = Drafter(Source(Sprite((Frame(art),))).prepared(options))
    return drafter.frame(0, style, options).draft((0, 0, *art.shape[1::-1]), shrink)


@pytest.mark.parametrize(
    ("fields", "side", "shrink", "drafted", "lacks_art"),
    [
        ({}, 800, 2, 400, False),
        ({}, 1200, 2, 400, True),
        ({}, 1200, 1, 1200, False),
        ({"position": "inside"}, 1200, 2, 600, False),
        ({"rounding": 8}, 1200, 2, 200, True),
        ({"rounding": 8, "position": "center"}, 1200, 2, 300, False),
        ({"rounding": 8, "art_opacity": 0.5}, 1200, 2, 300, False),
        ({"rounding": 8}, 1200, 4, 150, True),
        ({"rounding": 8}, 800, 4, 200, False),
        ({"rounding": 8}, 1200, 1, 1200, False),
        ({}, 2048, 2, 512, True),
        ({"width": 0}, 2048, 2, 512, False),
    ],
)
def test_only_a_large_or_slow_reduced_draft_is_coarser(fields, side, shrink, drafted, lacks_art):
    draft = drafted_whole(white(np.full((side, side), 255)), fields, shrink)
    assert draft.pixels.shape == (drafted, drafted, 4)
    assert draft.rect == (0, 0, side, side)
    assert draft.lacks_art == lacks_art == (draft.pixels[70, 70, 3] == 0)


@pytest.mark.parametrize(
    "fields", [{}, {"rounding": 8}, {"inherit": 0.5}, {"offset": (6, 6), "blur": 2}]
)
def test_coarse_strokes_end_just_under_the_sharp_art(fields):
    y, x = np.indices((1200, 1200)) - 599.5
    beyond = np.hypot(x, y) - 400
    draft = drafted_whole(white(255 * (0.5 - beyond).clip(0, 1)), {"width": 60} | fields, 2)
    shrink = 1200 // len(draft.pixels)
    beyond = beyond[shrink // 2 :: shrink, shrink // 2 :: shrink] / shrink
    assert draft.lacks_art
    assert (draft.pixels[abs(beyond) < 0.6, 3] == 255).all()
    assert not draft.pixels[beyond < -2, 3].any()
