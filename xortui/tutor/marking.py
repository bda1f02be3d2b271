"""Marks a student's work by judging every answer and every network afresh."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from xortui.engine.errors import InputError
from xortui.tutor.course import Course, Step
from xortui.tutor.evidence import Evidence
from xortui.tutor.mistakes import MISTAKES
from xortui.tutor.progress import Progress
from xortui.tutor.questions import DIRECTIONS, Response, picked_option

UNEXPLAINED = "a wrong number that no one mistake explains"


class Marked(Struct, frozen=True):
    right: dict[str, bool]  # by step; a step that was never tried is left out
    right_first_time: int  # questions only
    mistakes: frozenset[tuple[str, str]]  # the step, and what went wrong there
    unproved: tuple[str, ...]  # steps whose evidence does not meet the goal

    @property
    def score(self) -> int:
        return sum(self.right.values())


class CommonMistake(Struct, frozen=True):
    mistake: str
    students: int
    steps: tuple[str, ...]  # where it was made, the most often first


def marked_steps(course: Course) -> list[Step]:
    """Reading and looking leave nothing to check, so they earn no mark."""
    return [step for step in course.steps if step.goal.is_question or step.goal.checks_network]


def mark(course: Course, progress: Progress) -> Marked:
    """`course` has this student's numbers. A question is right if any attempt at it was."""
    right: dict[str, bool] = {}
    first_time, mistakes, unproved = 0, set(), []
    for lesson in course.lessons:
        for step, typed, response in lesson.judged(progress):
            first_time += response.right and step.key not in right
            if not response.right and not right.get(step.key):
                mistakes.add((step.key, _mistake(step, typed, response)))
            right[step.key] = response.right or right.get(step.key, False)
    for step in course.steps:
        if step.goal.checks_network and step.key in progress.evidence:
            right[step.key] = _proves(progress.evidence[step.key], step)
            if not right[step.key]:
                unproved.append(step.key)
    return Marked(right, first_time, frozenset(mistakes), tuple(unproved))


def _proves(evidence: Evidence, step: Step) -> bool:
    base = step.origin.task_setup
    try:
        run = evidence.restored(base)
        if step.goal.diverged:
            run = run.advance()  # goes nowhere, if the next iteration does overflow
        if not step.network_passes(run):
            return False
        # Weights cannot show how long they took, so a race is run again.
        is_race = step.goal.within and not step.goal.diverged
        return not is_race or any(map(step.goal.holds, evidence.replayed(base)))
    except InputError:
        return False


def _mistake(step: Step, typed: str, response: Response) -> str:
    if step.goal.answer:
        known = response.judgement and response.judgement.mistake
        return f"{known}: {MISTAKES[known].did.replace(', {slope}', '')}" if known else UNEXPLAINED
    try:
        picked = picked_option(step.goal, typed) - 1
    except InputError:
        return "not one of the options"
    if step.goal.direction:
        return f"wrongly predicted {DIRECTIONS[picked]} for {step.goal.direction}"
    return f'chose "{step.goal.choice[picked]}"'


def common_mistakes(marks: Iterable[Marked]) -> list[CommonMistake]:
    """The most common first. A student counts once for each, however often they made it."""
    students: Counter[str] = Counter()
    places: dict[str, Counter[str]] = {}
    for marked in marks:
        students.update({mistake for _, mistake in marked.mistakes})
        for step, mistake in marked.mistakes:
            places.setdefault(mistake, Counter())[step] += 1

    def ranked(counts: Counter[str]) -> tuple[str, ...]:
        return tuple(sorted(counts, key=lambda each: (-counts[each], each)))

    return [CommonMistake(each, students[each], ranked(places[each])) for each in ranked(students)]
