"""Why a run has not learned. A cause is either proved, or shown by experiments on copies."""

from collections.abc import Generator, Iterator, Sequence
from itertools import count

from msgspec import Struct

from xortui.engine.measure import SOLVED_WITHIN
from xortui.engine.run import Run
from xortui.explain.figures import counted, figure, typed_figure
from xortui.tutor import remedies, symptoms
from xortui.tutor.remedies import TRIAL, Remedy, Trial, first_that_works, patience, trial
from xortui.tutor.symptoms import Symptom

LONG_WAIT = 100_000  # iterations that a plateau gets to end in
FRESH_STARTS = 5
LOOK_AHEAD, LEVEL = 500, 0.1  # on a plateau, 500 more iterations lower E by under a tenth

_CURES = {
    "out-of-reach": remedies.reaching,
    "no-hidden-layer": remedies.stronger,
    "linear-layers": remedies.stronger,
    "no-bias": remedies.with_biases,
}


class Diagnosis(Struct, frozen=True):
    cause: str  # one of the ids in docs/stuck.md
    finding: str
    evidence: str
    remedies: tuple[Remedy, ...] = ()  # each solved the table on a copy


Inquiry = Generator[None, None, Diagnosis]


def diagnose(run: Run) -> Iterator[float | Diagnosis]:
    """Shares done, a few milliseconds apart, then the result. Drop it to cancel."""
    inquiry = _inquiry(run)
    for steps in count(1):
        try:
            next(inquiry)
        except StopIteration as finished:
            yield finished.value
            return
        # Each experiment decides whether there is another, so the share is an estimate.
        yield steps / (steps + 60)


def _concluded(symptom: Symptom, cures: Sequence[Remedy]) -> Diagnosis:
    return Diagnosis(symptom.cause, symptom.finding, symptom.evidence, tuple(cures))


def _inquiry(run: Run) -> Inquiry:
    if run.solved:
        evidence = f"Every training row is within {SOLVED_WITHIN} of its target. {_error(run)}"
        return Diagnosis("solved", "It is not stuck: it has learned its rows.", evidence)
    if obstacle := symptoms.obstacle(run):
        cure = _CURES.get(obstacle.cause)
        return _concluded(obstacle, (yield from first_that_works(cure(run) if cure else ())))
    run = _without_later_edits(run)
    if run.diverged:
        return (yield from _overflowing(run, run))

    waited = yield from trial(run, patience(run.setup, LONG_WAIT))
    if waited.end.diverged:
        return (yield from _overflowing(run, waited.end))
    if waited.solved_at is not None and waited.solved_at <= TRIAL:
        return (yield from _only_slow(run, waited.solved_at, []))

    # The control: do ordinary starts learn with these same settings?
    others, tried = yield from _other_starts(run)
    settings_work = 2 * len(others) > tried
    if waited.solved_at is not None and settings_work:
        return (yield from _only_slow(run, waited.solved_at, others[:1]))
    return (yield from _stuck(run, waited, others, tried))


def _without_later_edits(run: Run) -> Run:
    """Training on from the past would replay them, and they would get the credit."""
    if any(each.edited and each.iteration > run.iteration for each in run.history.checkpoints):
        return run.with_rate(2.0 if run.rate == 1 else 1.0).with_rate(run.rate)
    return run


def _other_starts(run: Run) -> Generator[None, None, tuple[list[Remedy], int]]:
    """The fresh starts that solved, and how many it took to settle the majority."""
    solved: list[Remedy] = []
    tried = 0
    for candidate in remedies.fresh_starts(run, FRESH_STARTS):
        solved += yield from first_that_works([candidate])
        tried += 1
        if 2 * max(len(solved), tried - len(solved)) > FRESH_STARTS:
            break
    return solved, tried


def _error(run: Run) -> str:
    return f"E is {figure(run.error, 3)}."


def _only_slow(run: Run, solved_at: int, others: list[Remedy]) -> Inquiry:
    cures = [Remedy("Keep training", solved_at, run)]
    faster = yield from first_that_works(remedies.higher_rates(run))
    cures += [each for each in faster if each.solved_at < solved_at] + others
    evidence = f"{_error(run)} Left alone, a copy solved it at iteration {solved_at:,}."
    if not run.iteration:
        return Diagnosis("untrained", "It has not been trained yet.", evidence, tuple(cures))
    ahead = run
    while ahead.iteration < min(run.iteration + LOOK_AHEAD, solved_at):
        yield
        ahead = ahead.advance(min(LOOK_AHEAD // 10, remedies.stretch(run.setup)))
    if ahead.iteration >= solved_at or abs(ahead.error - run.error) > LEVEL * run.error:
        return Diagnosis(
            "learning", "It is not stuck: it needs more training.", evidence, tuple(cures)
        )
    return Diagnosis(
        "plateau",
        "It is on a plateau, not at a dead end: the error barely moves now, but it will fall.",
        f"E is {figure(run.error, 3)}, and {figure(ahead.error, 3)} after "
        f"{ahead.iteration - run.iteration:,} more iterations. Left alone, a copy solved it at "
        f"iteration {solved_at:,}.",
        tuple(cures),
    )


def _overflowing(run: Run, end: Run) -> Inquiry:
    cures = yield from first_that_works(remedies.lower_rates(run))
    cures += yield from first_that_works(remedies.without_momentum(run))
    return Diagnosis(
        "rate-too-high",
        "The rate is too high: the steps overshoot, and the numbers grow without limit.",
        f"At rate {typed_figure(run.rate)}, E reaches {figure(end.error, 3)} at iteration "
        f"{end.iteration:,}, and the next iteration overflows.",
        tuple(cures),
    )


def _stuck(run: Run, waited: Trial, others: list[Remedy], tried: int) -> Inquiry:
    settings_work, restart = 2 * len(others) > tried, others[:1]
    wait = [] if waited.solved_at is None else [Remedy("Keep training", waited.solved_at, run)]
    rate, limit = typed_figure(run.rate), counted(patience(run.setup), "iteration")
    control = f"{len(others)} of {tried} other starts solved it within {limit}"

    # Training itself saturates and kills neurons, so first suspect those that began that way.
    origin = run.go_to(run.edits[-1].iteration if run.edits else 0)
    seen = []
    for look in (symptoms.twins, symptoms.dead, symptoms.saturated):
        yield
        if not wait and (symptom := look(run)):
            seen.append((symptom, look(origin) is not None))
    for symptom, inborn in seen:
        if settings_work and (inborn or symptom.cause == "dead-neurons"):
            return _concluded(symptom, (yield from _repair(run, symptom)) + restart)
    if settings_work:
        return _bad_start(run, waited, control, restart)

    if cures := (yield from first_that_works(remedies.without_momentum(run))):
        return Diagnosis(
            "momentum-too-high",
            "The momentum is too high: the weights keep going past good values.",
            f"With momentum {typed_figure(run.setup.momentum)}, {control}. "
            f"Without it, this start solved at iteration {cures[0].solved_at:,}.",
            tuple(cures + wait + (yield from first_that_works(remedies.lower_rates(run)))),
        )
    if run.rate < remedies.usual_rate(run.setup):
        cause, finding = "rate-too-low", "The rate is too low: the steps are too small to get far."
        cures = yield from first_that_works(remedies.higher_rates(run))
    if not cures:
        cause, finding = "rate-too-high", "The rate is too high: the steps jump past good weights."
        cures = yield from first_that_works(remedies.lower_rates(run))
    if cures:
        evidence = (
            f"At rate {rate}, {control}. At rate {typed_figure(cures[0].run.rate)}, "
            f"a copy solved it at iteration {cures[0].solved_at:,}."
        )
        return Diagnosis(cause, finding, evidence, tuple(cures + wait))
    if waited.solved_at is not None:
        return (yield from _only_slow(run, waited.solved_at, restart))

    for symptom, inborn in seen:
        suspect = inborn or symptom.cause == "dead-neurons"
        if suspect and (cures := (yield from _repair(run, symptom)) + restart):
            return _concluded(symptom, cures)
    if restart:
        return _bad_start(run, waited, control, restart)
    for cause, finding, change in (
        ("no-bias", "Without trained biases, this table is too hard for it.", remedies.with_biases),
        ("too-small", "The network seems too simple for this table.", remedies.stronger),
    ):
        if cures := (yield from first_that_works(change(run))):
            evidence = (
                f"{control}. The changed network solved it at iteration {cures[0].solved_at:,}."
            )
            return Diagnosis(cause, finding, evidence, tuple(cures))
    for symptom, inborn in seen:
        if inborn:
            return _concluded(symptom, ())
    return Diagnosis(
        "unknown",
        "No single cause was found: none of the changes that were tried solved it.",
        f"{_after_waiting(run, waited)} {control}.",
    )


def _repair(run: Run, symptom: Symptom) -> Generator[None, None, list[Remedy]]:
    repairs = remedies.redrawn(run, symptom.neurons) if symptom.neurons else remedies.shrunk(run)
    return (yield from first_that_works(repairs))


def _after_waiting(run: Run, waited: Trial) -> str:
    more = waited.end.iteration - run.iteration
    return f"After {more:,} more iterations E is {figure(waited.end.error, 3)}, still unsolved."


def _bad_start(run: Run, waited: Trial, control: str, restart: list[Remedy]) -> Diagnosis:
    return Diagnosis(
        "bad-start",
        "It had a bad start: these settings can work, but these weights led into a rut.",
        f"{_after_waiting(run, waited)} But {control}.",
        tuple(restart),
    )
