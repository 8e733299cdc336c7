"""Times the window from a user's action to its result, and listens for stalls meanwhile."""

import gc
import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from editor.ui.shell.worker import Worker
from tests.benchmarks.features.growth import Lap
from tests.ui.driving import pick_file

_BEAT_MS = 2
_PATIENCE = 120


class Stopwatch:
    """Stalls count until the workers are idle, since a result sets off thumbnails and surveys."""

    def __init__(self, window):
        self._window, self._loop = window, QEventLoop()
        self._heart = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)

    def time(self, step, action, is_done):
        self.start(lambda: False)  # The action may handle events before it takes effect.
        action()
        self._is_done = is_done
        return self.finish(step)

    def saving_as(self, name, is_done):
        """An answer to a file dialog, which starts the clock. `name` is given the dialog."""

        def answer(dialog):
            accept = pick_file(name(dialog))
            self.start(is_done)
            accept(dialog)

        return answer

    def start(self, is_done):
        gc.collect()  # Or the last trial's garbage would stall this one.
        self._is_done, self._seconds, self._stall = is_done, None, 0
        self._start = self._last = time.perf_counter()
        self._heart.start()

    def finish(self, step):
        if self._heart.isActive():
            self._loop.exec()
        if self._seconds is None:
            raise TimeoutError(f"the window never finished: {step}")
        return Lap(step, self._seconds, self._stall)

    def _beat(self):
        now = time.perf_counter()
        self._stall, self._last = max(self._stall, now - self._last), now
        if self._seconds is None and self._is_done():
            self._seconds = now - self._start
        if now - self._start > _PATIENCE:
            if dialog := QApplication.activeModalWidget():
                dialog.reject()
        elif self._seconds is None or self._is_busy():
            return
        self._heart.stop()
        self._loop.quit()

    def _is_busy(self):
        return any(worker.busy for worker in self._window.findChildren(Worker))
