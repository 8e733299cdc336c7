"""The choice of clips to bake."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from editor.scene.scene import SceneObject
from editor.ui.widgets.chrome import column
from editor.ui.widgets.text import ElidedLabel

_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_ROWS = 7


class ClipChoice(QWidget):
    """A list to tick, over a line that names the ticked clips, as they may be out of view."""

    def __init__(self, subject: SceneObject) -> None:
        super().__init__()
        self._names = [clip.name for clip in subject.model.clips]
        self.list = listed = _TickList()
        listed.setSpacing(2)
        listed.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        for index, clip in enumerate(subject.model.clips):
            item = QListWidgetItem(f"{clip.name}  ({clip.duration:.2f} s)", listed)
            item.setCheckState(_CHECKED if index == subject.clip else _UNCHECKED)
        listed.setFixedHeight(min(listed.count(), _MOST_ROWS) * (listed.sizeHintForRow(0) + 4) + 6)
        listed.setCurrentRow(subject.clip or 0)
        listed.itemChanged.connect(self._summarise)
        self.summary = ElidedLabel(role="muted")
        self.summary.setMaximumWidth(340)
        column(self, listed, self.summary)
        self._summarise()

    @property
    def ticked(self) -> tuple[int, ...]:
        rows = range(self.list.count())
        return tuple(row for row in rows if self.list.item(row).checkState() == _CHECKED)

    def _summarise(self) -> None:
        names = [self._names[row] for row in self.ticked]
        text = f"{len(names)} ticked: {', '.join(names)}"
        self.summary.setText(text if names else "None ticked: the pose that is showing")


class _TickList(QListWidget):
    """A click anywhere on a row ticks it."""

    def showEvent(self, event: QShowEvent) -> None:
        self.scrollTo(self.currentIndex(), QListWidget.ScrollHint.PositionAtCenter)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        was_ticked = item and item.checkState() == _CHECKED
        super().mouseReleaseEvent(event)
        if item and event.button() == Qt.MouseButton.LeftButton:
            item.setCheckState(_UNCHECKED if was_ticked else _CHECKED)
