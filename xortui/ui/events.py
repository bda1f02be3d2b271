"""Turns each key, click and timer tick into the next state."""

from collections.abc import Iterator

from xortui.engine.errors import InputError
from xortui.engine.quantities import Parameter
from xortui.engine.table import gate
from xortui.ui import keys
from xortui.ui.actions import editing, focus, points, tables, time
from xortui.ui.actions.learning import answering, lessons, practice
from xortui.ui.state import NETWORK_SCREENS, Action, State
from xortui.ui.state.dialogs import Welcome
from xortui.ui.state.targets import Cell, Choice, Gate, Iteration, Pick, Row, Target


def applied(state: State, action: Action) -> State:
    try:
        return lessons.checked(lessons.held_still(state, action(state)))
    except InputError as error:
        return state.but(task=None).saying(str(error), "bad")


def press(state: State, key: str) -> State:
    """`key` is the character typed, or a name such as "enter"."""
    if isinstance(state.dialog, Welcome):
        state = state.but(dialog=None, task=None)
        if key == "enter":
            return lessons.open_lesson(state, 0)
    if action := answering.choosing(state, key):
        return applied(state, action)
    if answering.is_a_stray_digit(state, key):
        return state.saying("To type a weight, first press `enter` or click it again.")
    state = state.but(notice=None, hover=None, dialog=None)
    if bound := keys.key_for(state, key):
        return applied(state, bound.action)
    for each in keys.KEYS:
        if len(key) == 1 and key in each.keys.split() and not each.only:
            where = each.screens[-1].capitalize()
            return state.saying(f"`{key}` ({each.says.lower()}) works in {where}.")
    return state


def point(state: State, how: str, target: Target | None) -> State:
    """`how` is "click", "hover", or "up" or "down" for the wheel."""
    if isinstance(target, str) and how == "click":  # a key, even one that would type an answer
        return _clicked_key(state, target)
    # A practice diagram is of another network than the learner's.
    pick = target if isinstance(target, Pick) and state.screen in NETWORK_SCREENS else None
    if state.dialog:
        return state
    if how == "hover":
        # Only the diagram's labels answer: the panel must hold still while the mouse crosses it.
        subject = pick.subject if pick and not pick.part else None
        return state if subject == state.cursor.hover else state.but(hover=subject)
    if how == "click":
        return applied(state.but(notice=None), lambda state: _clicked(state, target, pick))
    direction = 1 if how == "up" else -1
    if pick and isinstance(pick.subject, Parameter):
        state = focus.focused(state, pick).but(notice=None)
        return applied(state, lambda state: editing.nudge(state, direction))
    return tables.move_cell(state, 0, -direction) if state.screen == "tables" else state


def _clicked_key(state: State, key: str) -> State:
    bound = keys.key_for(state, key) if key.isdigit() else None
    if bound and not isinstance(state.dialog, Welcome):
        return applied(state.but(notice=None, dialog=None), bound.action)
    return press(state, key)


def _clicked(state: State, target: Target | None, pick: Pick | None) -> State:
    match target:
        case Row(index) if points.is_choosing(state):
            is_again = index == state.cursor.row
            return points.follow(state) if is_again else points.chosen(state, index)
        case Row(index):
            return editing.choose_row(state, index)
        case Cell(row, column):
            return tables.use_cell(state.but(cell=(row, column)))
        case Gate(outputs):
            return tables.with_table(state, gate(outputs))
        case Iteration(number):
            return time.jump_to(state, number)
        case Choice(index) if state.screen == "learn" and not state.learning.practice:
            return practice.use_choice(state.but(choice=index))
        case Choice(index) if state.screen == "learn":
            return practice.toggle_factor(state, index)
        case Choice(index):
            return answering.clicked(state, index + 1)
    if pick is None:
        return state
    if pick.follows:
        return focus.followed(state, pick)
    if pick.subject == state.cursor.focus and isinstance(pick.subject, Parameter):
        return editing.edit(state)
    return focus.focused(state, pick)


def tick(state: State, steps: Iterator[Action]) -> State:
    """Applies the next step of the state's task, which ends when it has no more."""
    return applied(state, lambda state: next(steps, lambda state: state.but(task=None))(state))
