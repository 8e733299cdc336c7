"""Using widgets as a person does, with mouse and keyboard events."""

from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def _point(widget, where):
    if where is None:
        return widget.rect().center()
    return QPointF(*where).toPoint() if isinstance(where, tuple) else QPointF(where).toPoint()


def click(widget, pos=None, modifier=PLAIN):
    QApplication.processEvents()
    assert widget.isVisible(), "nobody can click a hidden widget"
    QTest.mouseClick(widget, LEFT, modifier, _point(widget, pos))


def drag(widget, *points, release=True):
    assert widget.isVisible(), "nobody can drag a hidden widget"
    QTest.mousePress(widget, LEFT, PLAIN, _point(widget, points[0]))
    for point in points[1:]:
        QTest.mouseMove(widget, _point(widget, point))
        QApplication.processEvents()
    if release:
        QTest.mouseRelease(widget, LEFT, PLAIN, _point(widget, points[-1]))


def _activate(window):
    if not window.isActiveWindow():  # With no window manager, a closed dialog keeps the focus.
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)


def press(widget, keys):
    """Press a key such as `Ctrl+Z` in the widget's window, where the focus is."""
    _activate(window := widget.window())
    QTest.keySequence(window.focusWidget() or widget, QKeySequence(keys))


def type_into(line_edit, text, enter=True):
    assert line_edit.isVisible(), "nobody can type into a hidden widget"
    line_edit.setFocus()
    line_edit.selectAll()
    if text.isascii() and text:
        QTest.keyClicks(line_edit, text)
    else:
        line_edit.insert(text)
    if enter:
        QTest.keyClick(line_edit, Qt.Key.Key_Return)


def drop(widget, paths):
    """Whether the drop was accepted."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(200, 200), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(widget.window(), event)
    return event.isAccepted()


@contextmanager
def answering(*answers):
    """Give each modal dialog that opens to the next of `answers`; all must be used."""
    waiting, seen, failures = list(answers), [], []

    def answer(dialog):
        try:
            assert waiting, f"an unexpected dialog: {dialog.windowTitle()}"
            waiting.pop(0)(dialog)
        except Exception as error:
            failures.append(error)
            dialog.reject()

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog and dialog.isVisible() and not any(dialog is each for each in seen):
            seen.append(dialog)
            QTimer.singleShot(0, lambda: answer(dialog))

    timer = QTimer(interval=10)
    timer.timeout.connect(look)
    timer.start()
    try:
        yield
        for _ in range(3000):
            if not waiting or failures:
                break
            loop = QEventLoop()
            QTimer.singleShot(10, loop.quit)
            loop.exec()
    finally:
        timer.stop()
    if failures:
        raise failures[0]
    assert not waiting, "a dialog never opened"


def pick_file(path):
    """An answer to a file dialog."""

    def answer(dialog):
        _activate(dialog)  # Unless the name has the focus, a suggested file stays selected.
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setFocus()
        name.setText(str(path))
        dialog.accept()

    return answer


def enter_text(text):
    """An answer to a dialog with one line to fill in."""
    return lambda dialog: type_into(dialog.findChild(QLineEdit), text)


def press_button(text, saying=""):
    """An answer to a message box, whose message must hold `saying`."""

    def answer(dialog):
        assert not saying or saying in dialog.text()
        buttons = dialog.findChildren(QAbstractButton)
        click(next(each for each in buttons if each.text().replace("&", "") == text))

    return answer
