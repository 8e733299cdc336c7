"""The list that chooses which layers form the silhouette."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from editor.ui.widgets.choices import Check
from editor.ui.widgets.chrome import column
from editor.ui.widgets.control import Control
from editor.ui.widgets.text import tooltip

_NAME_WIDTH = 190


class LayerList(Control):
    """Top layer first, as in a paint program. Its value is the ticked names, or none for all."""

    def __init__(self) -> None:
        super().__init__()
        self.value = ()
        self.checks: dict[str, Check] = {}
        self._layout = column(self, gap=0)

    def set_names(self, bottom_first: Sequence[str]) -> None:
        names = list(dict.fromkeys(reversed(bottom_first)))
        if names == list(self.checks):
            return
        for check in self.checks.values():
            check.hide()
            check.deleteLater()
        self.checks = {name: self._add(name) for name in names}
        self._display()

    def _add(self, name: str) -> Check:
        check = Check(
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH)
        )
        check.setToolTip(tooltip(name))
        check.edited.connect(self._take)
        self._layout.addWidget(check)
        return check

    def _take(self) -> None:
        chosen = tuple(name for name, check in reversed(self.checks.items()) if check.value)
        if chosen:
            self._edit(() if len(chosen) == len(self.checks) else chosen)
        else:  # There would be nothing to outline.
            self._display()

    def _display(self) -> None:
        for name, check in self.checks.items():
            check.set_value(not self.value or name in self.value)
