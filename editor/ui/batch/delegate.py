"""Paints the queue's cells."""

from functools import cache

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from editor.jobs.batch.plan import Item
from editor.ui.batch.model import Column, Index, QueueModel
from editor.ui.batch.previews import SIDE
from editor.ui.shell import theme

INSET = 6
TILE = SIDE + INSET
ROW_HEIGHT = SIDE + 9

_LINE = 17
_CHECKS = ("#8b8f98", "#7d818a")
"""Mid grey, on which both black and white outlines show."""


class QueueDelegate(QStyledItemDelegate):
    def __init__(self, model: QueueModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, column, area = self._model.items[index.row()], index.column(), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, QColor(theme.SELECTION))
        painter.fillRect(area.x(), area.bottom(), area.width(), 1, QColor(theme.PANEL))
        if column in (Column.BEFORE, Column.AFTER):
            self._paint_pictures(painter, area, item, column)
        else:
            self._paint_text(painter, area.adjusted(INSET, 0, -INSET, 0), item, column)
        painter.restore()

    def _paint_pictures(self, painter: QPainter, area: QRect, item: Item, column: int) -> None:
        pictures = self._model.previews.pictures(item)
        shown = pictures[:1] if column == Column.BEFORE else pictures[1:]
        tile = QRectF(area.x() + INSET, area.y() + 4, SIDE, SIDE)
        if not shown:
            painter.fillRect(tile, QColor(theme.PANEL))
        for picture in shown:
            painter.setBrushOrigin(tile.topLeft())
            painter.fillRect(tile, _checker())
            size = picture.deviceIndependentSize()
            corner = QPointF((SIDE - size.width()) // 2, (SIDE - size.height()) // 2)
            painter.drawImage(tile.topLeft() + corner, picture)
            tile.translate(TILE, 0)

    def _paint_text(self, painter: QPainter, area: QRect, item: Item, column: int) -> None:
        first, second = self._model.lines(item, column)
        color, small_color = theme.TEXT if column == Column.FILE else theme.MUTED, theme.MUTED
        font, small = painter.font(), QFont(painter.font())
        small.setPixelSize(12)
        rest, elide = [second] if second else [], Qt.TextElideMode.ElideMiddle
        if column == Column.STATUS:
            color, elide = self._model.status(item).color, Qt.TextElideMode.ElideRight
            small_color = theme.MUTED if color in (theme.ERROR, theme.WARNING) else theme.WARNING
            rest = _two_lines(second, QFontMetrics(small), area.width())
        lines = [(first, font, color), *((text, small, small_color) for text in rest)]
        line = QRect(area.x(), area.center().y() - _LINE * len(lines) // 2, area.width(), _LINE)
        for text, font, color in lines:
            painter.setFont(font)
            painter.setPen(QColor(color))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(line, flags, QFontMetrics(font).elidedText(text, elide, line.width()))
            line.translate(0, _LINE)


def _two_lines(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    if metrics.horizontalAdvance(text) <= width:
        return [text] if text else []
    cut = text.rfind(" ", 0, len(metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)))
    return [text[:cut], text[cut + 1 :]] if cut > 0 else [text]


@cache
def _checker() -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    for x in range(2):
        for y in range(2):
            tile.setPixelColor(x, y, QColor(_CHECKS[x != y]))
    return QBrush(tile.scaled(26, 26))
