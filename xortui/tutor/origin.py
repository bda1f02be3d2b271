"""The network that a step starts from, and each student's own numbers for it."""

from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.errors import InputError
from xortui.engine.run import Run
from xortui.engine.setup import Setup
from xortui.explain.summary import checked_row
from xortui.tutor.goals import Goal
from xortui.tutor.problems import fresh_problem, problem_row
from xortui.tutor.students import fingerprint

OWN = ("numbers", "seed")
USUAL_TRAINING = 20_000  # one press of `t`
_TRIES = 60


class Task(Struct, frozen=True):
    goal: Goal
    after: int | None = None  # where its step starts; None if that carries on with the live run


class Draw(Struct, frozen=True):
    """How one written setup becomes a student's own."""

    setup: Setup
    own: str = ""  # one of OWN, or "" for the same setup for everyone
    place: str = ""  # lab, lesson and step
    student: str = ""
    tasks: tuple[Task, ...] = ()  # what must stay achievable


class Origin(Struct, frozen=True, dict=True):
    """Nothing is computed until `run` is asked for, so opening a course or marking stays quick."""

    draw: Draw
    after: int = 0
    row: int | None = None  # from 1

    @cached_property
    def run(self) -> Run:
        run = _drawn(self.draw).advance(self.after)
        return at_row(run, self.row)

    @property
    def task_setup(self) -> Setup:
        """As written: every student's has this table and these layers."""
        return self.draw.setup

    def for_student(self, student: str) -> "Origin":
        return replace(self, draw=replace(self.draw, student=student)) if self.draw.own else self


def at_row(run: Run, row: int | None) -> Run:
    """The run with this row (from 1) next. In batch every row is, so it stays as it is."""
    if row is None:
        return run
    index = checked_row(run.setup, row)
    return run if run.network.batch or run.next_row == index else run.with_row(index)


@lru_cache(maxsize=64)
def _drawn(draw: Draw) -> Run:
    if not draw.own:
        return Run.start(draw.setup)
    for attempt in range(_TRIES):
        digest = fingerprint(f"{draw.place}\n{draw.student}\n{attempt}".encode())
        try:
            run = _candidate(draw, int(digest[:8], 16))
        except InputError:
            if draw.student:  # the lab's own sample found numbers, so this was bad luck
                continue
            raise
        if all(_is_fair(task, run) for task in draw.tasks):
            return run
    raise InputError(
        f"none of {_TRIES} starts tried both begins unsolved and meets the goals by training. "
        "Allow more iterations with within, or give the goal a rate."
    )


def _candidate(draw: Draw, seed: int) -> Run:
    if draw.own == "seed":
        return Run.start(replace(draw.setup, seed=seed))
    setup = fresh_problem(seed, draw.setup.notation, draw.setup)
    return at_row(Run.start(setup), problem_row(setup) + 1)


def _is_fair(task: Task, run: Run) -> bool:
    goal, run = task.goal, run.advance(task.after or 0)
    if task.after is not None and goal.holds(run):
        return False
    return not goal.needs_training or goal.holds(trained_for(goal, run))


def trained_for(goal: Goal, run: Run) -> Run:
    """What a learner gets by setting a rate that the goal allows, and training."""
    if goal.rate and not goal.rate[0] <= run.rate <= goal.rate[1]:
        run = run.with_rate(max(goal.rate[0], 0) / 2 + goal.rate[1] / 2)
    limit = goal.within or max(USUAL_TRAINING, goal.iterations or 0)
    only_solved = goal == Goal(solved=True)
    return run.advance(max(limit - run.iteration, 0), until_solved=only_solved)
