"""Turns an uncaught error on any thread into a dialog, and the window lives on."""

import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget
from shiboken6 import isValid

from editor import __version__
from editor.core.errors import RimlineError
from editor.core.folders import user_folder
from editor.ui.shell.worker import on_ui_thread
from editor.ui.widgets.dialogs import message_box

_LARGEST_LOG = 1_000_000
_QUIET_SECONDS = 1


def log_path() -> Path:
    return user_folder() / "rimline.log"


class ErrorReporter(QObject):
    """One dialog at a time. An error that every repaint raises is shown once, not for ever."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing = False
        self._last_trace = ""
        self._quiet_until = 0.0

    def install(self) -> None:
        sys.excepthook = lambda kind, error, trace: self._caught(error)
        threading.excepthook = lambda caught: self._caught(caught.exc_value)

    def _caught(self, error: BaseException | None) -> None:
        if isinstance(error, RimlineError):
            on_ui_thread(lambda: self._explain(str(error)))
        elif error is not None:
            trace = "".join(traceback.format_exception(error))
            is_repeat = trace == self._last_trace
            is_quiet = self._showing or time.monotonic() < self._quiet_until
            self._last_trace = trace
            if not (is_repeat and is_quiet):
                self._showing = True
                _log(trace)
                on_ui_thread(lambda: self._apologise(error))

    def _explain(self, message: str) -> None:
        if isValid(self):
            message_box(self._window, "error", message).open()

    def _apologise(self, error: BaseException) -> None:
        if not isValid(self) or self._window.findChild(QMessageBox, "unexpected"):
            return
        box = _apology(self._window, "Something went wrong in Rimline. You can carry on.", error)
        box.finished.connect(self._closed)
        box.open()

    def _closed(self) -> None:
        self._showing = False
        self._quiet_until = time.monotonic() + _QUIET_SECONDS


def report_failed_start(error: Exception) -> None:
    """Started from a desktop icon, the program would otherwise just not appear."""
    _log("".join(traceback.format_exception(error)))
    _apology(None, "Rimline could not start.", error).exec()


def _apology(parent: QWidget | None, text: str, error: BaseException) -> QMessageBox:
    cause = traceback.format_exception_only(error)[0].strip()[:300]
    box = message_box(parent, "error", text, f"{cause}\n\nThe details are in {log_path()}")
    box.setObjectName("unexpected")
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
    show_log = box.addButton("Open Log", QMessageBox.ButtonRole.ActionRole)
    show_log.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_path())))
    return box


def _log(trace: str) -> None:
    entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} Rimline {__version__} {sys.platform}\n{trace}\n"
    path = log_path()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LARGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(entry)
    with suppress(OSError, UnicodeError):
        print(trace, file=sys.stderr)
