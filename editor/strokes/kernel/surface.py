"""A tile of the result, addressed by the places and bits of the box that the kernels work in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from editor.core.pixels import Words
from editor.strokes.boxes import Box
from editor.strokes.kernel.bits import Bits, Places, pack, unpack
from editor.strokes.kernel.silhouette import Alphas, copy_alpha

_STRIP_PIXELS = 1 << 17


class Surface:
    def __init__(
        self, result: Words, extent: Box, tile: Box, box: Box, alphas: Alphas | None = None
    ) -> None:
        """`result` is contiguous and holds `extent`. `alphas` are the box's, if they are known."""
        self.words = result.reshape(-1)
        """All of the result; `locate` finds the box's places in it."""
        self._pixels = result[tile.within(extent)]
        self._shape, self._within = box.shape, tile.within(box)
        self._alphas = alphas
        frames, rows, columns = box.within(extent)
        _, height, width = result.shape
        count, box_height, stride = self._shape
        start = (frames.start * height + rows.start) * width + columns.start
        self._moves = np.arange(count * box_height) * (width - stride) + start
        if count > 1:
            self._moves += np.arange(count).repeat(box_height) * ((height - box_height) * width)

    def locate(self, places: Places) -> Places:
        found: Places = self._moves.take(places.astype(np.uint32) // self._shape[2])
        found += places
        return found

    def at_most(self, alpha: int) -> Bits:
        """The pixels that are no more opaque than this. Outside the tile, the bits mean nothing."""
        if self._alphas is None:
            self._alphas = np.empty(self._shape, np.uint8)
            copy_alpha(self._alphas[self._within], self._pixels)
        return pack(self._alphas <= alpha) if alpha else ~pack(self._alphas)

    def fill(self, bits: Bits, color: np.uint32) -> None:
        np.copyto(self._pixels, color, where=unpack(bits).reshape(self._shape)[self._within])

    def grade(self, bits: Bits, table: Words, levels: NDArray[Any]) -> None:
        """Give each of `bits`, which are clear, the table's colour for its level.

        Clear levels, as 0 is, have the word 0. A visible word is greater than a clear one, so no
        mask is needed.
        """
        frames, rows, columns = self._within
        count, _, stride = self._shape
        bits = bits.reshape(count, -1, stride // 8)[frames, rows]
        levels = levels.reshape(self._shape)[self._within]
        step = max(1, _STRIP_PIXELS // (count * stride))
        for top in range(0, bits.shape[1], step):
            strip = np.s_[:, top : top + step]
            mask = unpack(bits[strip]).view(np.uint8).reshape(len(bits), -1, stride)
            wanted = levels[strip] * mask[..., columns]
            if len(busy := wanted.max(axis=(0, 1)).nonzero()[0]):
                span = np.s_[..., busy[0] : busy[-1] + 1]
                words = table.take(wanted[span], mode="wrap")  # That skips a check of bounds.
                np.maximum(self._pixels[strip][span], words, out=self._pixels[strip][span])

    def forget_alphas(self) -> None:
        """Must follow any change to them."""
        self._alphas = None
