"""The colour control: a chip and its hex, which unfold into the picker."""

import re
from collections.abc import Sequence

from editor.core.kinds import Color
from editor.ui.widgets.chrome import column, row, tool_button
from editor.ui.widgets.control import Control
from editor.ui.widgets.eyedropper import Eyedropper
from editor.ui.widgets.fields import TextField
from editor.ui.widgets.picker import Picker
from editor.ui.widgets.swatches import Chip, Swatches
from editor.ui.widgets.text import tooltip


class _HexField(TextField):
    def _parse(self, text: str) -> object:
        """Paint programs copy hex without the `#`."""
        return super()._parse(f"#{text}" if re.fullmatch("[0-9a-fA-F]+", text) else text)


class ColorField(Control):
    def __init__(
        self, eyedropper: Eyedropper | None = None, alpha: bool = True, expanded: bool = False
    ) -> None:
        super().__init__()
        self._has_alpha = alpha
        self._eyedropper = eyedropper
        self.picker = Picker(alpha)
        self.chip = Chip()
        self.chip.setToolTip(tooltip("Show or hide the picker"))
        self.chip.clicked.connect(lambda: self.set_expanded(self.picker.isHidden()))
        self.hex = _HexField(Color())
        self.hex.edited.connect(self._take)
        self.dropper = tool_button("eyedropper", "Pick a colour from the picture", self._arm)
        self.dropper.setCheckable(True)
        self.picker.edited.connect(self._take)
        self.swatches = Swatches(least_rows=2)  # Sliders below stay put as sprites change.
        self.swatches.setToolTip(tooltip("The sprite's own colours"))
        self.swatches.picked.connect(self._take_tint)
        top = row(self.chip, self.hex, self.dropper, stretch=self.hex)
        column(self, top, self.picker, self.swatches)
        self.dropper.setVisible(eyedropper is not None)
        if eyedropper:
            eyedropper.armed_changed.connect(self._release_dropper)
        self.set_expanded(expanded)
        self.set_value("#000000")

    def set_expanded(self, expanded: bool) -> None:
        self.picker.setVisible(expanded)
        self.swatches.setVisible(expanded and bool(self.swatches.colors))

    def set_swatches(self, colors: Sequence[str]) -> None:
        self.swatches.set_colors(colors)
        self.set_expanded(not self.picker.isHidden())

    def _take(self, color: str, final: bool = True) -> None:
        self._edit(color if self._has_alpha else color[:7], final)

    def _take_tint(self, color: str) -> None:
        """A picked colour keeps the opacity that is set, unless that would hide it."""
        alpha = self.value[7:]
        self._take(color[:7] + ("" if alpha == "00" else alpha))

    def _arm(self) -> None:
        assert self._eyedropper
        if self.dropper.isChecked():
            self._eyedropper.arm(self._take_tint)
            self.dropper.setChecked(True)
        else:
            self._eyedropper.cancel()

    def _release_dropper(self) -> None:
        self.dropper.setChecked(False)

    def _display(self) -> None:
        self.chip.color = self.value
        self.chip.update()
        self.hex.set_value(self.value)
        self.picker.set_value(self.value)
