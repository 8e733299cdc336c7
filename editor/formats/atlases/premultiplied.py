"""Pages whose colours are stored multiplied by their alpha."""

import numpy as np

from editor.core.pixels import Pixels


def straightened(page: Pixels) -> Pixels:
    """Rounds so that `premultiplied` gives back the same bytes."""
    result = page.copy()
    soft = (page[..., 3] > 0) & (page[..., 3] < 255)
    pixels = page[soft].astype(np.uint16)
    alpha = pixels[:, 3:]
    result[soft, :3] = np.minimum((pixels[:, :3] * 255 + alpha // 2) // alpha, 255)
    return result


def premultiplied(page: Pixels) -> Pixels:
    result = page.copy()
    for channel in range(3):
        result[..., channel] = (page[..., channel] * page[..., 3].astype(np.uint16) + 127) // 255
    return result
