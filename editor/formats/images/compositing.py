"""Playing the patches of a GIF or APNG onto a canvas."""

from enum import Enum

import numpy as np

from editor.core.pixels import Pixels, as_words
from editor.formats.images.indexed import FIRST_VISIBLE


class Disposal(Enum):
    """What happens to a patch's area before the next frame."""

    KEEP = 0
    CLEAR = 1
    RESTORE = 2


class Canvas:
    """The picture so far, in RGBA or in palette indices."""

    def __init__(self, blank: Pixels) -> None:
        self._now = blank
        self._clear = blank[0, 0].copy()

    def show(self, patch: Pixels, area: tuple[slice, slice], then: Disposal) -> Pixels:
        """The whole frame, with `patch` in place of what `area` held."""
        frame = self._now.copy()
        frame[area] = patch
        if then is Disposal.KEEP:
            self._now[area] = patch
        elif then is Disposal.CLEAR:
            self._now[area] = self._clear
        return frame

    def under(self, area: tuple[slice, slice]) -> Pixels:
        return self._now[area]


def over(top: Pixels, bottom: Pixels) -> Pixels:
    """`top` drawn over `bottom`, both with straight alpha."""
    result = top.copy()
    words = as_words(result)
    clear = words < FIRST_VISIBLE
    np.copyto(words, as_words(bottom), where=clear)
    partial = ~clear & (top[..., 3] < 255)
    upper, lower = top[partial].astype(np.float32), bottom[partial].astype(np.float32)
    showing = lower[:, 3:] * (1 - upper[:, 3:] / 255)
    alpha = upper[:, 3:] + showing
    mixed = (upper * upper[:, 3:] + lower * showing) / alpha
    mixed[:, 3:] = alpha
    result[partial] = np.rint(mixed)
    return result
