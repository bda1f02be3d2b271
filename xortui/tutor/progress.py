"""What a learner has done: answers as typed and networks as they stood, to be judged afresh."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.run import Run
from xortui.tutor.evidence import Evidence

if TYPE_CHECKING:
    from xortui.tutor.course import Lesson, Step


class Attempt(Struct, frozen=True):
    step: str
    typed: str


class Progress(Struct, frozen=True):
    """Steps are named by their `key`."""

    done: tuple[str, ...] = ()  # where to carry on; marking never reads it
    attempts: tuple[Attempt, ...] = ()  # in the order made, which follow-through depends on
    evidence: dict[str, Evidence] = {}

    def is_done(self, step: Step) -> bool:
        return step.key in self.done

    def next_step(self, lesson: Lesson) -> int | None:
        """The index of the lesson's first step not done; None if it is finished."""
        return next((n for n, step in enumerate(lesson.steps) if not self.is_done(step)), None)

    def with_done(self, step: Step, run: Run) -> Progress:
        """For a step that was read, or whose goal `run` has just met."""
        progress = self._ticked(step)
        if not step.goal.checks_network:
            return progress
        found = Evidence.of(run, step.origin.task_setup, with_edits=bool(step.goal.within))
        return replace(progress, evidence={**self.evidence, step.key: found})

    def with_attempt(self, step: Step, typed: str, right: bool) -> Progress:
        """For every answer that `Lesson.respond` judged, right or wrong."""
        progress = replace(self, attempts=(*self.attempts, Attempt(step.key, typed.strip())))
        return progress._ticked(step) if right else progress

    def merged_with(self, newer: Progress) -> Progress:
        """Both lots of work, as when a lab was open in two terminals."""
        unseen = Counter(self.attempts)
        attempts = list(self.attempts)
        for attempt in newer.attempts:
            unseen[attempt] -= 1
            if unseen[attempt] < 0:
                attempts.append(attempt)
        done = tuple(dict.fromkeys(self.done + newer.done))
        return Progress(done, tuple(attempts), {**self.evidence, **newer.evidence})

    def _ticked(self, step: Step) -> Progress:
        return self if self.is_done(step) else replace(self, done=(*self.done, step.key))
