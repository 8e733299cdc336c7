from editor.strokes.style import Stroke
from editor.ui.shell.undo import History, State


def test_a_drag_is_one_step():
    history = History()
    state = State(0, history)
    seen = []
    state.changed.connect(lambda value: seen.append((value, state.dragging)))
    for value in (1, 2, 2, 3):
        state.drag(value)
    state.set(3)
    assert seen == [(1, True), (2, True), (3, True), (3, False)]
    history.undo()
    assert (state.value, history.can_undo) == (0, False)
    history.redo()
    assert (state.value, history.can_redo) == (3, False)


def test_changes_that_change_nothing_are_no_steps_and_keep_redo():
    history = History()
    state = State(Stroke(), history)
    state.update(width=2)
    history.undo()
    state.update(color="BLACK")
    state.update(final=False, width=5)
    state.update(width=1)
    assert (history.can_undo, history.can_redo) == (False, True)


def test_states_share_a_history_and_a_reset_forgets_only_its_own_steps():
    history = History()
    first, second = State("a", history), State(0, history)
    first.set("b")
    second.set(1)
    first.set("c")
    second.reset(7)
    history.undo()
    history.undo()
    assert (first.value, second.value, history.can_undo) == ("a", 7, False)


def test_a_new_step_ends_redo_and_undo_waits_for_a_drag():
    history = History()
    state = State(0, history)
    state.set(1)
    history.undo()
    state.set(2)
    assert not history.can_redo
    state.drag(3)
    history.undo()
    state.set(4)
    history.undo()
    assert state.value == 2
