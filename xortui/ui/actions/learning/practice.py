"""Working an iteration by hand, and the Learn screen's list that leads to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from xortui.tutor.practice.record import LEVELS
from xortui.ui.actions.learning.lessons import closed, course_of, open_lesson
from xortui.ui.state import State
from xortui.ui.state.dialogs import drop_down

if TYPE_CHECKING:  # slow to load, and most starts do not practise
    from xortui.tutor.practice.rounds import Practice

_LEVEL_USES = ("choose the factors, then multiply", "fill in the blanks", "only the diagram")


def fresh_practice(state: State, full: bool = False, level: int | None = None) -> State:
    from xortui.tutor.practice.rounds import Practice

    record = leave_practice(state).learning.record
    style = closed(state).settings.style
    practice = Practice.fresh(record.dealt, style, record.plan(level, full))
    return _begun(state, practice).but(record=replace(record, dealt=record.dealt + 1))


def practice_here(state: State) -> State:
    from xortui.tutor.practice.rounds import Practice

    if state.learning.lab and state.lesson and state.lesson.holds_still:
        return state.saying("The lab asks about this network. `P` gives you a fresh one.")
    plan, row = state.learning.record.plan(full=True), state.but(screen="inspect").shown_row
    return _begun(state, Practice.start(state.run_to_store, row, plan=plan))


def _begun(state: State, practice: Practice) -> State:
    state = closed(leave_practice(state))
    return state.but(practice=practice, screen="learn", task=None, walk=None)


ROUNDS = {  # each with what it is
    "Practise: a short round": "One path through a fresh network, in about nine questions. "
    "A miss is explained.",
    "Practise: a whole iteration": "Every number of one iteration, on a fresh network.",
    "Practise on this network": "The next iteration of the network on the other screens, "
    "with its answers hidden.",
}


def choose_level(state: State) -> State:
    practice = state.learning.practice
    assert practice

    def accept(state: State, name: str) -> State:
        return fresh_practice(state, not practice.plan.short, LEVELS.index(name))

    uses, now = dict(zip(LEVELS, _LEVEL_USES, strict=True)), LEVELS[practice.plan.level]
    return state.asking(drop_down("A new round, with", uses, now, accept, typing=False))


def _went_on(state: State, practice: Practice) -> State:
    record = state.learning.record
    record = practice.recorded_in(record) if practice.done else record
    return state.but(practice=practice, record=record, formula_for=None, draft="")


def skip_question(state: State) -> State:
    practice = state.learning.practice
    return _went_on(state, practice.skip()) if practice else state


def show_formula(state: State) -> State:
    practice = state.learning.practice
    return state.but(formula_for=practice.question) if practice else state


def toggle_factor(state: State, index: int) -> State:
    letters = set(filter(str.isalpha, state.learning.draft)) ^ {chr(ord("a") + index)}
    return state.but(draft=" ".join(sorted(letters)))


def leave_practice(state: State) -> State:
    practice, record = state.learning.practice, state.learning.record
    record = practice.recorded_in(record) if practice and not practice.done else record
    return state.but(practice=None, record=record, formula_for=None, draft="")


def give_up(state: State) -> State:
    practice = state.learning.practice
    return leave_practice(state).saying(practice.summary) if practice else state


def move_choice(state: State, step: int, wraps: bool = True) -> State:
    choice, count = state.learning.choice + step, len(course_of(state).lessons) + len(ROUNDS)
    return state.but(choice=choice % count if wraps else max(0, min(choice, count - 1)))


def use_choice(state: State) -> State:
    practice, typed = state.learning.practice, state.learning.draft.strip()
    if practice is None:
        if (beyond := state.learning.choice - len(course_of(state).lessons)) < 0:
            return open_lesson(state, state.learning.choice)
        return practice_here(state) if beyond == 2 else fresh_practice(state, full=beyond == 1)
    if practice.done:
        return leave_practice(state)
    return _answered(state, practice, typed) if typed else state


def _answered(state: State, practice: Practice, typed: str) -> State:
    from xortui.tutor.practice.rounds import TooCoarse

    try:
        return _went_on(state, practice.answer(typed))
    except TooCoarse as error:  # cleared like a wrong answer, or a new one would be typed after it
        return state.but(draft="").saying(f"{typed}? {error}")
