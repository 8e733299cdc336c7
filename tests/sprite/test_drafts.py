"""How fine a draft is."""

import numpy as np
import pytest

from editor.sprite.drafts import Drafter
from editor.sprite.model import Frame, Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.prepare import Source
from editor.strokes import resolve
from tests.strokes.making import styled, white


@pytest.mark.parametrize(
    ("fields", "side", "shrink", "drafted", "lacks_art"),
    [
        ({}, 1200, 2, 600, False),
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
    art, options = white(np.full((side, side), 255)), SpriteOptions(grid=None)
    style = resolve(styled("smooth", canvas="keep", **fields), [art])
    drafter = Drafter(Source(Sprite((Frame(art),))).prepared(options))
    draft = drafter.frame(0, style, options).draft((0, 0, side, side), shrink)
    assert draft.pixels.shape == (drafted, drafted, 4)
    assert draft.rect == (0, 0, side, side)
    assert draft.lacks_art == lacks_art == (draft.pixels[70, 70, 3] == 0)
