"""The About box and the list of shortcuts."""

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QFontDatabase, QIcon, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from editor import __version__
from editor.core.folders import resource
from editor.ui.shell.actions import COMMANDS, Command
from editor.ui.widgets.chrome import column
from editor.ui.widgets.text import label

_SHORTCUT_COLUMNS = (
    {"": "Everywhere"},
    {"sprite": "Sprite tab"},
    {"mesh": "Mesh tab", "batch": "Batch tab"},
)


def show_about(parent: QWidget) -> None:
    logo = QLabel()
    logo.setPixmap(QIcon(str(resource("app", "icon.svg"))).pixmap(72))
    words = QWidget()
    column(
        words,
        label(f"Rimline {__version__}", "title"),
        label("Outlines game sprites and previews rim-lit 3D models."),
        label(f"Free software under the MIT licence. Built on Qt {qVersion()}.", "muted"),
    )
    top = QHBoxLayout()
    top.setSpacing(16)
    top.addWidget(logo)
    top.addWidget(words, 1, Qt.AlignmentFlag.AlignVCenter)
    licences = QPlainTextEdit(readOnly=True)
    licences.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    licences.setPlainText(resource("app", "licenses.txt").read_text("utf-8"))
    body = QVBoxLayout()
    body.setSpacing(12)
    body.addLayout(top)
    body.addWidget(label("Licences", "heading"))
    body.addWidget(licences)
    dialog = _dialog(parent, "About Rimline", body)
    dialog.resize(720, 480)
    dialog.open()


def show_shortcuts(parent: QWidget) -> None:
    body = QHBoxLayout()
    body.setSpacing(36)
    for headings in _SHORTCUT_COLUMNS:
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(7)
        for tab, heading in headings.items():
            grid.addWidget(label(heading, "heading"), grid.rowCount(), 0)
            for command in COMMANDS.values():
                if command.keys and tab in (command.tabs.split() or [""]):
                    _add_shortcut(grid, command)
            grid.setRowMinimumHeight(grid.rowCount(), 10)
        grid.setRowStretch(grid.rowCount(), 1)
        body.addLayout(grid)
    _dialog(parent, "Keyboard Shortcuts", body).open()


def _add_shortcut(grid: QGridLayout, command: Command) -> None:
    line = grid.rowCount()
    keys = [each.toString(QKeySequence.SequenceFormat.NativeText) for each in command.shortcuts]
    grid.addWidget(label(command.text.replace("&", "").rstrip("…")), line, 0)
    grid.addWidget(label(" or ".join(keys[:2]), "muted"), line, 1)


def _dialog(parent: QWidget, title: str, body: QHBoxLayout | QVBoxLayout) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = QVBoxLayout(dialog)
    layout.setContentsMargins(20, 16, 20, 14)
    layout.addLayout(body)
    layout.addWidget(buttons)
    return dialog
