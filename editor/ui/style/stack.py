"""The strokes of a style, which of them is being edited, and the list that shows them."""

import math
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from editor.core.color import to_rgba
from editor.strokes.shader import width_in_percent, width_in_pixels
from editor.strokes.style import MAX_STROKES, Stroke, Style
from editor.ui.shell import theme
from editor.ui.shell.theme import icon
from editor.ui.shell.undo import State
from editor.ui.widgets.swatches import paint_color
from editor.ui.widgets.text import tooltip

_WIDEST = 512
ROW = 26


class StrokeStack(QObject):
    """Every edit goes through the style's state, so each can be undone."""

    changed = Signal()

    def __init__(self, style: State[Style], parent: QObject) -> None:
        super().__init__(parent)
        self._style = style
        self.index = 0
        self.size = (100, 100)
        """Of the art, which a shader stroke's width is a percentage of."""
        style.changed.connect(self._follow)

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self._style.value.strokes

    @property
    def current(self) -> Stroke | None:
        return self.strokes[self.index] if self.strokes else None

    @property
    def is_full(self) -> bool:
        return len(self.strokes) >= MAX_STROKES

    def select(self, index: int) -> None:
        self.index = self._within(index)
        self.changed.emit()

    def edit(self, name: str, value: object, final: bool = True) -> None:
        if not (old := self.current):
            return
        new = old.updated({name: value})
        if (old.method == "shader") != (new.method == "shader"):
            new = replace(new, width=self._converted_width(old))
        self._splice(self.index, 1, new, final=final)

    def toggle(self, index: int) -> None:
        stroke = self.strokes[index]
        self._splice(index, 1, replace(stroke, visible=not stroke.visible))

    def add(self) -> None:
        """Add one that shows at once: under the others, wider, and in a contrasting colour."""
        others = [stroke for stroke in self.strokes if stroke.method != "shader"]
        new = Stroke()
        if others:
            last = max(others, key=lambda stroke: stroke.width)
            color = "#ffffff" if sum(to_rgba(last.color)[:3]) < 384 else "#000000"
            width = min(max(math.ceil(last.width * 1.5), math.ceil(last.width) + 1), _WIDEST)
            new = Stroke(method=last.method, shape=last.shape, color=color, width=width)
        self._insert(len(self.strokes), new)

    def duplicate(self) -> None:
        if self.current:
            self._insert(self.index + 1, self.current)

    def delete(self) -> None:
        self._splice(self.index, 1)

    def move_to(self, index: int, final: bool = True) -> None:
        strokes = list(self.strokes)
        index = self._within(index)
        strokes.insert(index, strokes.pop(self.index))
        self._style.update(final, strokes=tuple(strokes))
        self.select(index)

    def _insert(self, index: int, stroke: Stroke) -> None:
        if not self.is_full:
            self._splice(index, 0, stroke)
            self.select(index)

    def _splice(self, index: int, removed: int, *added: Stroke, final: bool = True) -> None:
        strokes = self.strokes[:index] + added + self.strokes[index + removed :]
        self._style.update(final, strokes=strokes)

    def _converted_width(self, stroke: Stroke) -> float:
        if stroke.method == "shader":
            return min(round(width_in_pixels(stroke.width, self.size), 2), _WIDEST)
        return min(round(width_in_percent(stroke.width, self.size), 4), _WIDEST)

    def _within(self, index: int) -> int:
        return max(min(index, len(self.strokes) - 1), 0)

    def _follow(self) -> None:
        self.select(self.index)


def summary(stroke: Stroke) -> str:
    if stroke.method == "shader":
        return f"{stroke.width:g}% shader"
    traits = {
        "soft": stroke.softness,
        "blurred": stroke.blur,
        "rounded": stroke.rounding,
        "offset": any(stroke.offset),
        "gradient": stroke.color_end,
        "selective": stroke.inherit,
    }
    place = "centred" if stroke.position == "center" else stroke.position
    return ", ".join([f"{stroke.width:g} px {place}", *(word for word in traits if traits[word])])


class StrokeList(QWidget):
    own_keys = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space

    def __init__(self, stack: StrokeStack) -> None:
        super().__init__()
        self._stack = stack
        self._dragging = False
        self._rows: list[tuple[object, ...]] = []
        self.setAccessibleName("Strokes")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(
            tooltip("The first stroke is painted on top. Drag to reorder. Space hides it.")
        )
        stack.changed.connect(self._follow)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stack = self._stack
        if event.key() == Qt.Key.Key_Space:
            stack.toggle(stack.index)
        elif event.key() in self.own_keys:
            stack.select(stack.index + (1 if event.key() == Qt.Key.Key_Down else -1))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().y() // ROW)
        if event.button() != Qt.MouseButton.LeftButton or index >= len(self._stack.strokes):
            return
        if event.position().x() < ROW:
            self._stack.toggle(index)
        else:
            self._dragging = True
            self._stack.select(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._stack.move_to(int(event.position().y() // ROW), final=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            _fill(painter, self.rect(), theme.FIELD)
            first, last = event.rect().top() // ROW, event.rect().bottom() // ROW
            for index, stroke in enumerate(self._stack.strokes[first : last + 1], first):
                top = index * ROW
                if index == self._stack.index:
                    color = theme.SELECTION if self.hasFocus() else theme.HOVER
                    _fill(painter, QRect(2, top + 2, self.width() - 4, ROW - 4), color)
                icon("eye" if stroke.visible else "eye-off").paint(painter, 7, top + 5, 16, 16)
                paint_color(painter, QRectF(ROW + 4, top + 6, 22, 14), stroke.color)
                painter.setPen(QColor(theme.TEXT if stroke.visible else theme.DISABLED))
                area = QRect(ROW + 34, top, self.width() - ROW - 40, ROW)
                elide = Qt.TextElideMode.ElideRight
                text = self.fontMetrics().elidedText(summary(stroke), elide, area.width())
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)

    def _let_go(self) -> None:
        if self._dragging:
            self._dragging = False
            self._stack.move_to(self._stack.index)

    def _follow(self) -> None:
        strokes = self._stack.strokes
        self.setFixedHeight(ROW * len(strokes))
        current = self._stack.current
        self.setAccessibleDescription(summary(current) if current else "")
        # Only rows that changed are painted again, since a drag has no time to spare.
        rows: list[tuple[object, ...]] = [
            (summary(each), each.color, each.visible, index == self._stack.index)
            for index, each in enumerate(strokes)
        ]
        for index, (row, old) in enumerate(zip_longest(rows, self._rows)):
            if row != old:
                self.update(0, index * ROW, self.width(), ROW)
        if len(rows) != len(self._rows):
            self.update()
        self._rows = rows


def _fill(painter: QPainter, area: QRect, color: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawRoundedRect(area, 4, 4)
