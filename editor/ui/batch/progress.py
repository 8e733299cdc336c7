"""A run's progress, time left and Cancel button."""

import time

from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from editor.jobs.batch.run import Step
from editor.ui.widgets.chrome import column, row
from editor.ui.widgets.text import ElidedLabel

_STEPS = 1000
_LEAST_SECONDS = 0.5
"""An estimate from less work than this jumps about."""


class RunProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.text = ElidedLabel(role="muted")
        self.cancel = QPushButton("Cancel")
        self._first: tuple[float, float] | None = None
        column(self, self.bar, row(self.text, self.cancel, stretch=self.text))

    def begin(self) -> None:
        self._first = None
        self.bar.setValue(0)
        self.text.setText("Starting…")

    def show_waiting(self) -> None:
        self.text.setText("Waiting for another export…")

    def show_step(self, step: Step) -> None:
        self.bar.setValue(round(step.share * _STEPS))
        self.text.setText(f"{step.done:,} of {step.total:,}{self._time_left(step.share)}")

    def _time_left(self, share: float) -> str:
        """Measured from the first result on, which leaves out the workers' start."""
        if not share:
            return ""
        self._first = self._first or (time.monotonic(), share)
        spent, gained = time.monotonic() - self._first[0], share - self._first[1]
        if spent < _LEAST_SECONDS or gained <= 0:
            return ""
        seconds = max(1, round(spent * (1 - share) / gained))
        return f", {seconds} s left" if seconds < 90 else f", {round(seconds / 60)} min left"
