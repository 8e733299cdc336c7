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

_LINE = 18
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
        preview = None if item.source.error else self._model.previews.of(item)
        pictures = preview.pictures if preview else ()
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
        colors = [theme.TEXT if column == Column.FILE else theme.MUTED, theme.MUTED]
        elide = Qt.TextElideMode.ElideMiddle
        if column == Column.STATUS:
            colors[0], elide = self._model.status(item).color, Qt.TextElideMode.ElideRight
            colors[1] = theme.MUTED if colors[0] in (theme.ERROR, theme.WARNING) else theme.WARNING
        line = QRect(
            area.x(), area.center().y() - _LINE // (1 if second else 2), area.width(), _LINE
        )
        font = QFont(painter.font())
        for text, color in zip((first, second), colors, strict=True):
            painter.setFont(font)
            painter.setPen(QColor(color))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(line, flags, QFontMetrics(font).elidedText(text, elide, line.width()))
            line.translate(0, _LINE)
            font.setPixelSize(12)


@cache
def _checker() -> QBrush:
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    for x in range(2):
        for y in range(2):
            tile.setPixelColor(x, y, QColor(_CHECKS[x != y]))
    return QBrush(tile.scaled(26, 26))
