"""The one pixel format: 8-bit straight-alpha RGBA."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Shaped (height, width, 4); a stack of frames is (count, height, width, 4)."""

Words = NDArray[np.uint32]
"""Pixels as one integer each, with red in the low byte and alpha in the high one."""

VISIBLE = np.uint32(0x01000000)
"""The least word whose alpha is not zero."""
OPAQUE = np.uint32(0xFF000000)
RGB = np.uint32(0x00FFFFFF)


def as_words(pixels: Pixels) -> Words:
    """A view of `pixels` without the channel axis, which must be contiguous."""
    return pixels.view(np.uint32)[..., 0]


def as_pixels(words: Words) -> Pixels:
    """The view that undoes `as_words`."""
    return words[..., None].view(np.uint8)
