"""Every preset, shown on the open sprite."""

from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from editor.core.pixels import Pixels
from editor.strokes import Art
from editor.ui.shell import theme
from editor.ui.shell.worker import Worker
from editor.ui.style.library import Item
from editor.ui.style.presets import PresetBar
from editor.ui.style.thumbnails import thumbnails
from editor.ui.widgets.text import tooltip

_COLUMNS = 4
_SIDE = 70
_CAPTION = 30
_BACKDROP = "#646b7a"
"""Both black strokes and white ones show against it."""


class Tile(QAbstractButton):
    def __init__(self, item: Item) -> None:
        super().__init__()
        self.item = item
        self.image = QImage()
        self.is_current = False
        self.setFixedSize(_SIDE, _SIDE + _CAPTION)
        self.setAccessibleName(item.title)
        self.setToolTip(tooltip(item.title))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        square = QRectF(0, 0, _SIDE, _SIDE)
        is_marked = self.is_current or self.hasFocus()
        with QPainter(self) as painter:
            painter.fillRect(square, QColor(_BACKDROP))
            margin = (_SIDE - self.image.deviceIndependentSize().toSize().width()) // 2
            painter.drawImage(margin, margin, self.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.PANEL), 4))  # Rounds the picture's corners off.
            painter.drawRoundedRect(square.adjusted(-2, -2, 2, 2), 7, 7)
            if is_marked:
                painter.setPen(QPen(QColor(theme.ACCENT), 2))
                painter.drawRoundedRect(square.adjusted(1, 1, -1, -1), 4, 4)
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(QColor(theme.TEXT if is_marked else theme.MUTED))
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRect(0, _SIDE + 2, _SIDE, _CAPTION - 2), flags, self.item.title)


class Gallery(QWidget):
    """Does no work while it is hidden."""

    def __init__(self, presets: PresetBar) -> None:
        super().__init__()
        self._presets = presets
        self._painter = Worker(self, drop_stale=True)
        self._art: tuple[Art, Pixels] | None = None
        self._is_stale = True
        self.tiles: list[Tile] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 4)
        self._grid.setSpacing(2)
        presets.listed.connect(self._outdate)
        presets.matched.connect(self._mark_current)

    def set_art(self, art: Art, unit: Pixels) -> None:
        self._art = art, unit
        self._outdate()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = not self.isVisible()
        if self._is_stale:
            return
        items = [item for item in self._presets.items if item.preset]
        if items != [tile.item for tile in self.tiles]:
            self._lay_out(items)
        if self._art:
            styles = [item.preset.style for item in items if item.preset]
            ratio = self.devicePixelRatioF()
            work = partial(thumbnails, *self._art, styles, round(_SIDE * ratio))
            self._painter.submit(work, partial(self._show, ratio))

    def _lay_out(self, items: list[Item]) -> None:
        for tile in self.tiles:
            tile.hide()
            tile.deleteLater()
        self.tiles = [Tile(item) for item in items]
        for index, tile in enumerate(self.tiles):
            tile.clicked.connect(lambda _, item=tile.item: self._presets.choose(item))
            self._grid.addWidget(tile, *divmod(index, _COLUMNS))
        self._mark_current()

    def _show(self, ratio: float, images: list[QImage]) -> None:
        for tile, image in zip(self.tiles, images, strict=True):
            image.setDevicePixelRatio(ratio)
            tile.image = image
            tile.update()

    def _mark_current(self) -> None:
        index = self._presets.box.currentIndex()
        for tile in self.tiles:
            tile.is_current = index >= 0 and tile.item == self._presets.items[index]
            tile.update()
