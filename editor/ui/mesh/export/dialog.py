"""Asks for an export's options."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from editor.core.params import Params
from editor.ui.shell.undo import State
from editor.ui.widgets.chrome import column
from editor.ui.widgets.control import Control
from editor.ui.widgets.form import Form, FormRow
from editor.ui.widgets.text import label

P = TypeVar("P", bound=Params)

_LABEL_WIDTH = 116


class OptionsDialog(QDialog, Generic[P]):
    """Ends with Export, Send to Sprite Tab or Cancel."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        value: P,
        names: Sequence[str] | None = None,
        controls: Mapping[str, Control] | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.options = State(value)
        self.sending = False
        self.form = Form(type(value), names, controls=controls)
        self.form.bind(self.options)
        self.note = label(role="muted", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        send = buttons.addButton("Send to Sprite Tab", QDialogButtonBox.ButtonRole.ActionRole)
        export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        export.setDefault(True)
        send.clicked.connect(self._send)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._layout = column(self, self.form, self.note, buttons, gap=8)
        self._layout.setContentsMargins(16, 16, 16, 12)
        self._layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._layout.addStrut(420)
        export.setFocus()

    def ask(self) -> bool:
        for row in self.findChildren(FormRow):
            row.label.setFixedWidth(_LABEL_WIDTH)
        accepted = bool(self.exec())
        self.deleteLater()
        return accepted

    def _send(self) -> None:
        self.sending = True
        self.accept()
