"""Asks how a picture, a sheet or a turntable should be made."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLayout,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from editor.core.params import Params
from editor.scene.scene import SceneObject
from editor.scene.shots import BakeOptions
from editor.strokes.style import Style
from editor.ui.shell.hub import Hub
from editor.ui.shell.undo import State
from editor.ui.shell.worker import Worker
from editor.ui.style.library import Item, read_items
from editor.ui.widgets.choices import ComboBox
from editor.ui.widgets.chrome import column
from editor.ui.widgets.form import Form, FormRow
from editor.ui.widgets.text import label

P = TypeVar("P", bound=Params)

_LABEL_WIDTH = 110
_CHECKED = Qt.CheckState.Checked
_SHEET = ("size", "directions", "fps", "yaw", "pitch", "ortho", "pixels_per_unit", "hard_edges")
_TURNTABLE = ("size", "fps", "turn_seconds", "pitch", "ortho", "hard_edges")


class OptionsDialog(QDialog, Generic[P]):
    """Ends with Export, Send to Sprite Tab or Cancel."""

    def __init__(
        self, parent: QWidget, title: str, value: P, names: Sequence[str] | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.options = State(value)
        self.sending = False
        self.form = Form(type(value), names)
        self.form.bind(self.options)
        self.note = label(role="muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        send = buttons.addButton("Send to Sprite Tab", QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        send.clicked.connect(self._send)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._layout = column(self, self.form, self.note, buttons, gap=8)
        self._layout.setContentsMargins(16, 16, 16, 12)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._layout.addStrut(420)

    def ask(self) -> bool:
        for row in self.findChildren(FormRow):
            row.label.setFixedWidth(_LABEL_WIDTH)
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted

    def _send(self) -> None:
        self.sending = True
        self.accept()


class BakeDialog(OptionsDialog[BakeOptions]):
    def __init__(self, parent: QWidget, hub: Hub, subject: SceneObject, value: BakeOptions) -> None:
        title = "Turntable" if value.turntable else "Bake Sprite Sheet"
        super().__init__(parent, title, value, _TURNTABLE if value.turntable else _SHEET)
        self.clip_list = QListWidget()
        self.clip_list.setFixedHeight(min(len(subject.model.clips), 6) * 25 + 6)
        self.clip_list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        for index, clip in enumerate(subject.model.clips):
            item = QListWidgetItem(f"{clip.name}  ({clip.duration:.2f} s)", self.clip_list)
            item.setCheckState(_CHECKED if index == subject.clip else Qt.CheckState.Unchecked)
        self.clip_list.setCurrentRow(subject.clip or 0)
        clips = FormRow("Clips", self.clip_list, "With none, the pose that is showing.")
        self._layout.insertWidget(0, clips)
        clips.setVisible(bool(subject.model.clips))

        self.strokes = ComboBox()
        self.strokes.addItem("None", None)
        self.strokes.addItem("The sprite tab's style", hub.style.value)
        self._layout.insertWidget(2, FormRow("Strokes", self.strokes, "Drawn on every frame."))
        Worker(self).submit(lambda: read_items("style"), self._list_presets)
        what = "one looping turn" if value.turntable else "one row a direction, and JSON beside it"
        self.note.setText(f"{subject.name}: {what}.")

    @property
    def clips(self) -> tuple[int, ...]:
        rows = range(self.clip_list.count())
        return tuple(row for row in rows if self.clip_list.item(row).checkState() == _CHECKED)

    @property
    def stroke_style(self) -> Style | None:
        style: Style | None = self.strokes.currentData()
        return style

    def _list_presets(self, items: list[Item]) -> None:
        for item in items:
            if item.preset:
                self.strokes.addItem(item.title, item.preset.style)
