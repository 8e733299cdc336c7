"""Undo by swapping frozen values."""

from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

T = TypeVar("T")


@dataclass(frozen=True)
class _Step:
    state: "State[Any]"
    before: object
    after: object


class History(QObject):
    """The steps taken on any number of states, in order."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._dragged: set[State[Any]] = set()

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        if self._done and not self._dragged:
            step = self._done.pop()
            self._undone.append(step)
            step.state._restore(step.before)
            self.changed.emit()

    def redo(self) -> None:
        if self._undone and not self._dragged:
            step = self._undone.pop()
            self._done.append(step)
            step.state._restore(step.after)
            self.changed.emit()

    def _record(self, step: _Step) -> None:
        self._done.append(step)
        self._undone.clear()
        self.changed.emit()

    def _forget(self, state: "State[Any]") -> None:
        self._done = [step for step in self._done if step.state is not state]
        self._undone = [step for step in self._undone if step.state is not state]
        self.changed.emit()


class State(QObject, Generic[T]):
    """Holds one frozen value. `changed` fires when it differs, and once more when a drag ends."""

    changed = Signal(object)

    def __init__(self, value: T, history: History | None = None) -> None:
        super().__init__()
        self._value = self._committed = value
        self._history = history or History()

    @property
    def value(self) -> T:
        return self._value

    @property
    def dragging(self) -> bool:
        return self in self._history._dragged

    def drag(self, value: T) -> None:
        """Show `value` now; the `set` that ends the drag makes it all one step."""
        if value != self._value:
            self._history._dragged.add(self)
            self._value = value
            self.changed.emit(value)

    def set(self, value: T) -> None:
        if value != self._committed:
            self._history._record(_Step(self, self._committed, value))
        self._restore(value)

    def edit(self, value: T, final: bool) -> None:
        (self.set if final else self.drag)(value)

    def update(self, final: bool = True, **fields: object) -> None:
        """Edit some fields of a dataclass value."""
        self.edit(replace(self._value, **fields), final)  # type: ignore[type-var]

    def reset(self, value: T) -> None:
        """Start again from `value`, with nothing to undo."""
        self._history._forget(self)
        self._restore(value)

    def _restore(self, value: T) -> None:
        is_news = self.dragging or value != self._value
        self._history._dragged.discard(self)
        self._value = self._committed = value
        if is_news:
            self.changed.emit(value)
