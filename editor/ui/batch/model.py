"""The queue's rows: a plan's items, with what has become of each."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from editor.jobs.batch.outcome import Facts, Outcome
from editor.jobs.batch.plan import Action, Item, Plan
from editor.ui.batch import rows
from editor.ui.batch.previews import Previews
from editor.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()


class Column(IntEnum):
    BEFORE = 0
    AFTER = 1
    FILE = 2
    OUTPUT = 3
    METHOD = 4
    STATUS = 5


class QueueModel(QAbstractTableModel):
    def __init__(self, parent: QObject, previews: Previews) -> None:
        super().__init__(parent)
        self.previews = previews
        self.plan: Plan | None = None
        self.items: list[Item] = []
        """Those that are listed."""
        self.outcomes: dict[str, Outcome] = {}
        self._problems_only = False

    def set_plan(self, plan: Plan | None) -> None:
        same_job = plan and self.plan and plan.job == self.plan.job
        items = plan.items if plan and same_job else []
        outcomes = ((item, self.outcomes.get(item.source.path)) for item in items)
        self.outcomes = {each.path: each for item, each in outcomes if each and _holds(each, item)}
        self.plan = plan
        self.previews.follow(plan)
        self._list()

    def add_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        self.outcomes.update((outcome.path, outcome) for outcome in outcomes)
        self.repaint()

    def show_problems_only(self, only: bool) -> None:
        self._problems_only = only
        self._list()

    def repaint(self) -> None:
        if self.items:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.items) - 1, len(Column) - 1)
            )

    def outcome(self, item: Item) -> Outcome | None:
        return self.outcomes.get(item.source.path)

    def status(self, item: Item) -> rows.Status:
        preview = self.previews.of(item)
        return rows.status_of(item, self.outcome(item), preview.foreseen if preview else None)

    def lines(self, item: Item, column: int) -> tuple[str, str]:
        """A cell's text, and the smaller text under it."""
        match column:
            case Column.FILE:
                details = (item.source.mirror.removesuffix("/"), rows.own_settings(item))
                return rows.title_of(item), "  ·  ".join(filter(None, details))
            case Column.OUTPUT:
                names = rows.outputs_of(item, self.outcome(item))
                return "".join(names[:1]), ", ".join(name.rpartition("/")[2] for name in names[1:4])
            case Column.METHOD:
                facts = self._facts(item)
                return (facts.method, "{}×{}".format(*facts.after)) if facts else ("", "")
            case Column.STATUS:
                status = self.status(item)
                return status.word, " ".join(status.details)
        return "", ""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return Column(section).name.title()
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        item, column = self.items[index.row()], index.column()
        if role == Qt.ItemDataRole.DisplayRole:
            return "\n".join(filter(None, self.lines(item, column)))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(self._in_full(item, column)))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def _in_full(self, item: Item, column: int) -> Iterable[str]:
        match column:
            case Column.BEFORE | Column.FILE:
                return filter(None, (*item.source.paths[:20], rows.own_settings(item)))
            case Column.AFTER | Column.OUTPUT:
                return rows.outputs_of(item, self.outcome(item))[:20]
            case Column.STATUS:
                return self.status(item).details
        return [str(self._facts(item) or "")]

    def _facts(self, item: Item) -> Facts | None:
        preview = self.previews.of(item)
        return preview.foreseen.facts if preview else None

    def _list(self) -> None:
        items = self.plan.items if self.plan else []
        if self._problems_only:
            items = [item for item in items if self.status(item).is_problem]
        if [item.source.path for item in items] == [item.source.path for item in self.items]:
            self.items = items
            self.repaint()
        else:
            self.beginResetModel()
            self.items = items
            self.endResetModel()


_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


def _holds(outcome: Outcome, item: Item) -> bool:
    """Whether a later plan of the same job bears the outcome out."""
    is_current = all(target.action is Action.NONE for target in item.targets)
    return is_current != bool(outcome.errors)
