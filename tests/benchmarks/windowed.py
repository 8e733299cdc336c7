"""Runs benchmarks of the real window in a process of their own, with fresh settings."""

import gc
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from editor.core.heap import share_one_heap
from tests.benchmarks.timing import Row

WINDOW = (1360, 840)


def rows_in_window(module, *words) -> Iterator[Row]:
    """What the module's `window_rows(window, *words)` yields."""
    # Not `-m`: a bake's child would import the main module again, and all that it needs.
    command = [sys.executable, "-c", f"from {__name__} import serve; serve()", module, *words]
    with TemporaryDirectory() as home:
        environment = os.environ | {"RIMLINE_HOME": home, "OPENBLAS_NUM_THREADS": "1"}  # As `main`.
        folder = Path(__file__).resolve().parents[2]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, cwd=folder) as run:
            yield from (Row(**json.loads(line)) for line in run.stdout)
    if run.returncode:
        raise RuntimeError("the window failed")


def serve():
    from editor.ui.shell.application import Application

    module, *words = sys.argv[1:]
    share_one_heap()
    gc.disable()  # As in the editor, whose application collects on the UI thread.
    application = Application()
    sys.excepthook = sys.__excepthook__
    window, window_rows = application.window, import_module(module).window_rows
    window.resize(*WINDOW)
    window.show()
    gc.freeze()
    for row in window_rows(window, *words):
        print(json.dumps(asdict(row)), flush=True)
    window.close()
