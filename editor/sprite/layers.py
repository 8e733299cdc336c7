"""Putting the outlined layers back between the others."""

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Pixels, as_words
from editor.sprite.model import LayerSplit


def restack(whole: Pixels, split: LayerSplit, outlined_body: Pixels) -> Pixels:
    """`whole` with the strokes of `outlined_body`, all on the same canvas.

    Only the pixels that a stroke changed are blended again, so that the rest stay as the
    file's own blend modes drew them.
    """
    changed = np.nonzero(as_words(outlined_body) != as_words(split.body))
    blended = np.zeros((len(changed[0]), 4), np.float32)
    for layer in (split.under, outlined_body, split.over):
        blended = _over(layer[changed], blended)
    alpha = blended[:, 3:]
    np.divide(blended[:, :3] * 255, alpha, out=blended[:, :3], where=alpha > 0)
    result = whole.copy()
    result[changed] = np.rint(blended)
    return result


def _over(top: Pixels, premultiplied: NDArray[np.float32]) -> NDArray[np.float32]:
    layer = top.astype(np.float32)
    opacity = layer[:, 3:] / np.float32(255)
    layer[:, :3] *= opacity
    return np.add(layer, premultiplied * (1 - opacity), dtype=np.float32)
