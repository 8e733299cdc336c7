"""The button that takes a ticked style to the Sprite tab."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from editor.ui.batch.variants import VariantList
from editor.ui.widgets.text import menu_text


class TuneButton(QPushButton):
    asked = Signal(object)
    """A `Variant`, or `None` for the current style."""

    def __init__(self, variants: VariantList) -> None:
        super().__init__("Tune the Style")
        self._variants = variants
        self.choices = QMenu(self)
        self.setToolTip("Show the selected file in the Sprite tab; arrow keys step through all")
        self.clicked.connect(self._ask)

    def _ask(self) -> None:
        ticked = self._variants.ticked()
        if len(ticked) == 1:
            self.asked.emit(ticked[0][1])
            return
        self.choices.clear()
        for title, variant in ticked:
            self.choices.addAction(menu_text(title), partial(self.asked.emit, variant))
        self.choices.setMinimumWidth(self.width())
        self.choices.popup(self.mapToGlobal(self.rect().bottomLeft()))
