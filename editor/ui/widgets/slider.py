"""A slider with a typed value, which may lie past the slider's end."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from editor.core.kinds import Number
from editor.ui.widgets.control import Control
from editor.ui.widgets.fields import NumberField
from editor.ui.widgets.scales import Scale, scale_for
from editor.ui.widgets.track import Track


class NumberSlider(Control):
    def __init__(
        self, number: Number, scale: Scale | None = None, track: Track | None = None
    ) -> None:
        super().__init__()
        self._number = number
        self.track = track or Track()
        self.track.dragged.connect(self._drag)
        self.track.released.connect(lambda: self._edit(self.value))
        self.field = NumberField(number)
        self.field.setFixedWidth(60)
        self.field.edited.connect(self._edit)
        self.track.stepped.connect(lambda steps, _: self.field.step_by(steps))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.track, 1)
        self._beside_track = QVBoxLayout()
        self._beside_track.addWidget(self.field)
        layout.addLayout(self._beside_track)
        self.value = max(number.low, min(0, number.high))
        self.set_scale(scale or scale_for(number))

    def set_scale(self, scale: Scale) -> None:
        self.scale = scale
        self.track.origin = scale.place_of(0)
        self._display()

    def _drag(self, place: float, _: float) -> None:
        self._edit(self._number.parse(self.scale.value_at(place)), final=False)

    def _display(self) -> None:
        self.track.move_to(self.scale.place_of(self.value))
        self.field.set_value(self.value)
