"""From starting the process to the first painted sprite, beside a bare window."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.timing import Row, ms
from tests.corpus import ART, files

TARGET = 1.5

BARE_WINDOW = """
import pyqtgraph
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

class View(pyqtgraph.GraphicsLayoutWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print("painted", flush=True)
        QTimer.singleShot(0, app.quit)

app = QApplication([])
window = QMainWindow()
view = View()
view.addViewBox()
window.setCentralWidget(view)
window.resize(1360, 840)
window.show()
app.exec()
"""


def seconds_to_first_paint(command):
    """Start `command` with fresh settings, and wait for it to say that it has painted."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"RIMLINE_QUIT_AFTER_PAINT": "1", "RIMLINE_HOME": home}
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        start = time.perf_counter()
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            line = process.stdout.readline()
            seconds = time.perf_counter() - start
            process.communicate(timeout=60)
    if line.strip() != "painted":
        raise RuntimeError(f"{command} ended without painting")
    return seconds


def rows(rounds=7):
    by_size = sorted(files(ART / "hd"), key=lambda path: path.stat().st_size)
    openings = {
        "the sample": [],
        "pixel art": [files(ART / "pixel")[0]],
        "painted art": [by_size[len(by_size) // 2]],
    }
    commands = [[sys.executable, "-c", BARE_WINDOW]]
    commands += [[sys.executable, "-m", "editor", *paths] for paths in openings.values()]
    # The first round fills the caches of the disk and of Python's bytecode.
    times = [[seconds_to_first_paint(each) for each in commands] for _ in range(rounds + 1)][1:]
    bare, *ours = map(statistics.median, zip(*times, strict=True))
    for name, seconds in zip(openings, ours, strict=True):
        yield Row(
            f"Start to first painted sprite, {name}",
            ms(seconds),
            f"{ms(bare)} (bare window)",
            f"{seconds / bare:.2f}× its time",
            f"at most {TARGET}×",
            seconds / bare <= TARGET,
        )
