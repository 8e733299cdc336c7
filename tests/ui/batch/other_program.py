"""A window to drag its arguments from, which also prints the files that are dropped on it."""

import sys

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QWidget


class Peer(QWidget):
    def mouseMoveEvent(self, event):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in sys.argv[1:]])
        drag = QDrag(self)
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction | Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event):
        event.acceptProposedAction()

    def dropEvent(self, event):
        names = [url.toLocalFile() for url in event.mimeData().urls()]
        print(event.possibleActions().name, *names, sep="\n", flush=True)
        event.acceptProposedAction()

    def paintEvent(self, event):
        print("shown", file=sys.stderr, flush=True)


if __name__ == "__main__":
    app = QApplication([])
    peer = Peer(acceptDrops=True)
    peer.setGeometry(1500, 100, 300, 300)
    peer.show()
    app.exec()
