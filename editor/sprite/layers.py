"""Putting the outlined layers back between the others."""

from functools import reduce

import numpy as np

from editor.core.pixels import Pixels, as_words
from editor.sprite.model import LayerSplit
from editor.strokes.kernel.blending import under


def restack(whole: Pixels, split: LayerSplit, outlined_body: Pixels) -> Pixels:
    """`whole` with the strokes of `outlined_body`, all on the same canvas.

    Only the pixels that a stroke changed are blended again, so that the rest stay as the
    file's own blend modes drew them.
    """
    changed = np.nonzero(as_words(outlined_body) != as_words(split.body))
    layers = (as_words(layer)[changed] for layer in (split.over, outlined_body, split.under))
    result = whole.copy()
    as_words(result)[changed] = reduce(under, layers)
    return result
