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
    ("fields", "side", "shrink", "drafted"),
    [
        ({}, 1024, 2, 512),
        ({"rounding": 8}, 1024, 2, 256),
        ({"rounding": 8}, 1024, 4, 256),
        ({"rounding": 8}, 1024, 1, 1024),
        ({}, 2048, 2, 512),
    ],
)
def test_only_a_large_or_slow_reduced_draft_is_coarser(fields, side, shrink, drafted):
    art, options = white(np.full((side, side), 255)), SpriteOptions(grid=None)
    style = resolve(styled("smooth", canvas="keep", **fields), [art])
    drafter = Drafter(Source(Sprite((Frame(art),))).prepared(options))
    draft = drafter.frame(0, style, options).draft((0, 0, side, side), shrink)
    assert draft.pixels.shape == (drafted, drafted, 4)
    assert draft.rect == (0, 0, side, side)
