"""Judges the answer to a step's question, always on the step's own starting network."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from msgspec import Struct

from xortui.engine.errors import InputError, quoted
from xortui.engine.run import Run
from xortui.engine.symbolic.terms import Quantity
from xortui.explain.notation import Notation
from xortui.explain.numbers import read_count
from xortui.explain.quantity_names import read_quantity
from xortui.tutor.course.goals import Goal, read_parameter
from xortui.tutor.course.placeholders import fill, number

if TYPE_CHECKING:  # the judge is slow to load, and listing the lessons needs none of it
    from xortui.tutor.judging.judge import Judgement

DIRECTIONS = ("up", "down", "stay")
LONGEST_ANSWER = 60
_NEAR = 0.03  # how far out a measured number may be, as a share of it; two decimals also do


class Response(Struct, frozen=True):
    right: bool
    message: str
    judgement: Judgement | None = None  # for an `answer` goal
    is_unexplained: bool = False  # a wrong number, for no reason that is known


def options(goal: Goal, run: Run) -> tuple[str, ...]:
    return DIRECTIONS if goal.direction else tuple(fill(each, run) for each in goal.choice)


def asked(goal: Goal, run: Run) -> Quantity:
    return read_quantity(goal.answer, Notation.of(run.setup))


def right_option(goal: Goal, run: Run) -> int:
    """From 1. For a direction the engine decides, by making the iteration."""
    if goal.choice:
        return goal.right
    if goal.direction == "error":
        following = run.advance()
        old, new = run.error, math.inf if following.diverged else following.error
    else:
        parameter = read_parameter(goal.direction, run.network)
        old = run.values[parameter]
        new = run.worked().values.get(parameter.new, old)  # a frozen bias has no new value
        old, new = (Notation.of(run.setup).signed(parameter.old, each) for each in (old, new))
    if not math.isfinite(new):
        raise InputError("the next iteration overflows, so it has no direction.")
    way = "stay" if math.isclose(old, new, rel_tol=1e-14) else "up" if new > old else "down"
    return DIRECTIONS.index(way) + 1


def picked_option(goal: Goal, typed: str) -> int:
    word = typed.strip().lower()
    if goal.direction and word in DIRECTIONS:
        return DIRECTIONS.index(word) + 1
    return read_count(typed, "The option", 1, len(goal.choice or DIRECTIONS))


def respond(goal: Goal, run: Run, typed: str, earlier: dict[Quantity, str]) -> Response:
    """Raises InputError for what is no answer at all, which does not count as an attempt."""
    from xortui.tutor.judging.judge import judge
    from xortui.tutor.judging.rounding import read_answer

    if len(typed.strip()) > LONGEST_ANSWER:
        raise InputError(f"{quoted(typed)} is too long to be an answer.")
    if goal.asks_quantity:
        judgement = judge(run.worked(), Notation.of(run.setup), asked(goal, run), typed, earlier)
        is_unexplained = not (judgement.right or judgement.likely)
        return Response(judgement.right, judgement.message, judgement, is_unexplained)
    if goal.answer:
        return _measured(goal, run, read_answer(typed, "The answer", 1, 0.0).value)
    picked = picked_option(goal, typed)
    if picked == right_option(goal, run):
        return Response(True, "Right.")
    reply = fill(goal.replies[picked - 1], run) if goal.replies else ""
    return Response(False, reply or "Not that one.")


def _measured(goal: Goal, run: Run, given: float) -> Response:
    def gives(text: str) -> bool:
        wanted = number(text, run)
        if goal.tolerance is None:
            return math.isclose(given, wanted, rel_tol=_NEAR) or given == round(wanted, 2) != 0
        # In floating point 0.26 − 0.25 is a little more than 0.01.
        return abs(given - wanted) <= goal.tolerance + 1e-14 * max(abs(wanted), goal.tolerance)

    if gives(goal.answer):
        return Response(True, "Right.")
    reply = next((fill(reply, run) for slip, reply in goal.slips if gives(slip)), "")
    return Response(False, reply or "Not that number.", None, not reply)
