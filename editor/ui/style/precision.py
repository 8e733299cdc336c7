"""The precision slider, which runs over a histogram of the art's alpha."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from editor.core.kinds import Number
from editor.ui.shell import theme
from editor.ui.widgets.chrome import tool_button
from editor.ui.widgets.slider import NumberSlider
from editor.ui.widgets.track import Track

_BARS = 32


class _Histogram(Track):
    def __init__(self) -> None:
        super().__init__(height=54)
        self.heights: list[float] = []

    def _paint(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.FIELD))
        painter.drawRoundedRect(self.rect(), 5, 5)
        edge = self.point_at(self.place).x()
        self._paint_bars(painter, QRectF(0, 0, edge, self.height()), theme.DISABLED)
        self._paint_bars(painter, QRectF(edge, 0, self.width(), self.height()), theme.ACCENT)
        painter.setPen(QPen(QColor(theme.TEXT), 1.5))
        painter.drawLine(QPointF(edge, 3), QPointF(edge, self.height() - 3))
        self._paint_handle(painter, self.point_at(self.place), QColor(theme.TEXT))

    def _paint_bars(self, painter: QPainter, clip: QRectF, color: str) -> None:
        area = self._area()
        pitch = area.width() / _BARS
        tops = [
            (area.left() + index * pitch, h * area.height()) for index, h in enumerate(self.heights)
        ]
        painter.setClipRect(clip)
        painter.setBrush(QColor(color))
        floor = QRectF(area.left(), area.bottom(), area.width() - 1, 1)
        painter.drawRects([floor, *(QRectF(x, area.bottom() - h, pitch - 1, h) for x, h in tops)])
        painter.setClipping(False)


class PrecisionSlider(NumberSlider):
    def __init__(self, number: Number) -> None:
        self.histogram = _Histogram()
        super().__init__(number, track=self.histogram)
        self.tint = tool_button("tint", "Tint the pixels that count as solid")
        self.tint.setText("Tint")
        self.tint.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tint.setCheckable(True)
        self.tint.setFixedSize(60, 24)
        self._beside_track.addWidget(self.tint)

    def set_counts(self, counts: NDArray[np.int64]) -> None:
        """Pixels at each alpha. Heights are logarithmic, or 0 and 255 would dwarf the rest."""
        heights = np.log1p(counts.reshape(_BARS, -1).sum(axis=1))
        self.histogram.heights = (heights / max(heights.max(), 1)).tolist()
        self.histogram.update()
