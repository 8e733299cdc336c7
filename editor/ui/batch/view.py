"""The queue as a table. Its cost follows the rows in view, however many there are."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDrag, QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from editor.jobs.batch.plan import Item
from editor.ui.batch import rows
from editor.ui.batch.delegate import INSET, ROW_HEIGHT, TILE, QueueDelegate
from editor.ui.batch.model import Column, Index, QueueModel
from editor.ui.batch.previews import MOST_VARIANTS, Previews
from editor.ui.shell import theme

_NAME_SHARE = 0.22
_ALL_WELL = "No warnings, conflicts or failures"


class QueueView(QTableView):
    file_chosen = Signal(Path)
    """The user moved to another row."""
    drag_refused = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.previews = Previews(self, self._in_view)
        self.queue = QueueModel(self, self.previews)
        self._chosen = self._first = ""
        self.setModel(self.queue)
        self.setItemDelegate(QueueDelegate(self.queue))
        self.setAccessibleName("Queue")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QAbstractItemView.DragDropMode.DragOnly)
        self.verticalScrollBar().setSingleStep(ROW_HEIGHT // 2)
        self._lay_out()
        self.previews.arrived.connect(self._repaint)
        self.queue.listed.connect(self._repaint)
        self.queue.modelReset.connect(self._find_place)

    def selected(self) -> list[Item]:
        selection = self.selectionModel().selection()
        ranges = (selection.at(index) for index in range(selection.count()))
        numbers = {row for each in ranges for row in range(each.top(), each.bottom() + 1)}
        return [self.queue.items[row] for row in sorted(numbers)]

    def step(self, by: int) -> None:
        if count := len(self.queue.items):
            row = self.currentIndex().row()
            self.choose((row + by) % count if row >= 0 else 0)

    def choose(self, row: int) -> None:
        flags = self.selectionModel().SelectionFlag
        index = self.queue.index(row, Column.FILE)
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        self.scrollTo(index)

    def fit_variants(self, count: int) -> None:
        self.setColumnWidth(Column.AFTER, TILE * min(count, MOST_VARIANTS) + INSET)

    def results(self) -> QMimeData | None:
        """The selected rows' exported files, as other programs take them."""
        if not (plan := self.queue.plan):
            return None
        names = [
            n for item in self.selected() for n in rows.results_of(item, self.queue.outcome(item))
        ]
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(plan.ledger.path_of(name)) for name in names])
        return data if names else None

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        if not (data := self.results()):
            self.drag_refused.emit()
            return
        drag = QDrag(self)
        drag.setMimeData(data)
        if pictures := self.previews.pictures(self.selected()[0]):
            drag.setPixmap(QPixmap.fromImage(pictures[1]))
        drag.exec(Qt.DropAction.CopyAction)  # A file manager must not move it away.

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.queue.items[current.row()].source.path != self._chosen:
            self._chosen = self.queue.items[current.row()].source.path
            self.file_chosen.emit(Path(self._chosen))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.step(1 if event.key() == Qt.Key.Key_Right else -1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for column in (Column.FILE, Column.OUTPUT):
            self.setColumnWidth(column, round(event.size().width() * _NAME_SHARE))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.queue.problems_only and not (self.queue.items or self.previews.unchecked):
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, _ALL_WELL)
        self.previews.pixel_ratio = self.devicePixelRatioF()
        self.previews.refresh()

    def _repaint(self) -> None:
        self.viewport().update()

    def _in_view(self) -> list[Item] | None:
        if not self.isVisible():
            return None
        first = max(0, self.rowAt(0))
        return self.queue.items[first : first + self.viewport().height() // ROW_HEIGHT + 2]

    def _find_place(self) -> None:
        """Another list starts at its top, unless it has the chosen row."""
        first = self.queue.items[0].source.path if self.queue.items else ""
        if first != self._first:
            self._first = first
            self.scrollToTop()
        for row, item in enumerate(self.queue.items):
            if item.source.path == self._chosen:
                self.choose(row)

    def _lay_out(self) -> None:
        sizing = QHeaderView.ResizeMode
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(sizing.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        header.setSectionResizeMode(sizing.Fixed)
        header.setSectionResizeMode(Column.STATUS, sizing.Stretch)
        self.setColumnWidth(Column.BEFORE, TILE)
        self.setColumnWidth(Column.METHOD, 88)
        self.fit_variants(1)
