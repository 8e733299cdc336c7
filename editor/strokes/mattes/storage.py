"""Keeping mattes until they are painted, in memory that does not follow the number of strokes."""

from typing import Any

import numpy as np
from deflate import zlib_compress, zlib_decompress
from numpy.typing import NDArray

from editor.strokes.boxes import Box, Edges, cut, whole

_STRIP_ROWS = 64


class Stored:
    """A (frames, rows, columns) plane. A hard matte compresses to very little."""

    def __init__(self, plane: NDArray[Any], compress: bool) -> None:
        self._box, self._dtype = whole(plane), plane.dtype
        self._plane = None if compress else plane
        tops = range(0, plane.shape[1], _STRIP_ROWS) if compress else ()
        self._strips = [
            bytes(zlib_compress(plane[:, top : top + _STRIP_ROWS].tobytes(), 1)) for top in tops
        ]
        self.nbytes = sum(map(len, self._strips)) if compress else plane.nbytes

    def cut(self, box: Box, edges: Edges) -> NDArray[Any]:
        """A copy of `box`, which may overhang."""
        if self._plane is not None:
            return cut(self._plane, box, edges)
        first, last = (
            min(max(row // _STRIP_ROWS, 0), len(self._strips) - 1)
            for row in (box.rows.start, box.rows.stop - 1)
        )
        rows = np.concatenate([self._strip(number) for number in range(first, last + 1)], axis=1)
        return cut(rows, box.moved(0, -first * _STRIP_ROWS), edges)

    def _strip(self, number: int) -> NDArray[Any]:
        count, _, width = self._box.shape
        size = count * _STRIP_ROWS * width * self._dtype.itemsize
        data = zlib_decompress(self._strips[number], size)
        return np.frombuffer(data, self._dtype).reshape(count, -1, width)
