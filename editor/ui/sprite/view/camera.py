"""The zoom and centre that the panes share.

Every picture is centred on the world's origin, so the art holds still as its padding changes.
The centre is a place in the original; in a sheet's result it is stretched, to stay on its cell.
"""

from math import floor

from PySide6.QtCore import QObject, QPointF, QSizeF, Signal

from editor.sprite.model import Size
from editor.ui.sprite.preview.picture import UNSTRETCHED, Stretch

_REDUCTIONS = (1 / 64, 1 / 48, 1 / 32, 1 / 24, 1 / 16, 1 / 12, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 1 / 2)
_ZOOMS = (*_REDUCTIONS, 2 / 3, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
"""Whole numbers above 1, so that all pixels are the same size."""

_FIT_SHARE = 0.9
_GROWING_SHARE = 0.75
"""A draft that has outgrown the view will grow on, and each refit is a jump."""
_REFIT_RATIO = 1.25


class Camera(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        """Device pixels to one pixel of the picture."""
        self.center = QPointF()
        self.fitted = True
        """Whether it follows the picture's size, as it does until the user zooms or pans."""
        self._content: Size = (1, 1)
        self._stretch = UNSTRETCHED
        self._room = QSizeF(1, 1)

    def set_room(self, room: QSizeF) -> None:
        if room != self._room and not room.isEmpty():
            self._room = room
            if self.fitted:
                self.fit()
            self.changed.emit()

    def set_content(self, size: Size, stretch: Stretch, is_final: bool) -> None:
        """Refit only when the picture overflows or gets lost, so that tuning does not jitter."""
        self._content, self._stretch = size, stretch
        overflows = self.zoom > self._largest_zoom()
        is_lost = is_final and self._fitting_zoom(_FIT_SHARE) >= self.zoom * _REFIT_RATIO
        if self.fitted and (overflows or is_lost):
            self._fit(_FIT_SHARE if is_final else _GROWING_SHARE)

    def fit(self) -> None:
        self._fit(_FIT_SHARE)

    def step(self, steps: int, anchor: QPointF | None = None) -> None:
        """Zoom in or out by whole steps, as `zoom_to` does."""
        zoom = self.zoom
        for _ in range(abs(steps)):
            if steps > 0:
                zoom = next((each for each in _ZOOMS if each > zoom * 1.05), zoom)
            else:
                zoom = next((each for each in reversed(_ZOOMS) if each < zoom / 1.05), zoom)
        self.zoom_to(zoom, anchor)

    def zoom_to(self, zoom: float, anchor: QPointF | None = None) -> None:
        """Zoom about the point that is `anchor` device pixels from the middle."""
        shift = QPointF() if anchor is None else anchor * (1 / self.zoom - 1 / zoom)
        self._move(zoom, self.center + shift)

    def pan(self, device_pixels: QPointF) -> None:
        self._move(self.zoom, self.center - device_pixels / self.zoom)

    def _largest_zoom(self) -> float:
        return min(self._room.width() / self._content[0], self._room.height() / self._content[1])

    def _fit(self, share: float) -> None:
        # An odd side has its extra pixel past the origin.
        middle = QPointF(self._content[0] % 2, self._content[1] % 2) / 2
        self._move(self._fitting_zoom(share), middle, fitted=True)

    def _fitting_zoom(self, share: float) -> float:
        largest = self._largest_zoom()
        zoom = largest * share
        return min(max(1, floor(zoom)), _ZOOMS[-1]) if largest >= 1 else zoom

    def _move(self, zoom: float, center: QPointF, fitted: bool = False) -> None:
        # A strip of the picture always stays in view.
        reach_x = (self._content[0] / 2 + 0.4 * self._room.width() / zoom) / self._stretch[0]
        reach_y = (self._content[1] / 2 + 0.4 * self._room.height() / zoom) / self._stretch[1]
        center = QPointF(
            min(max(center.x(), -reach_x), reach_x), min(max(center.y(), -reach_y), reach_y)
        )
        self.fitted = fitted
        if (zoom, center) != (self.zoom, self.center):
            self.zoom, self.center = zoom, center
            self.changed.emit()
