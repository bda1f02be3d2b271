"""Why a run has not learned. A cause is either proved, or shown by experiments on copies."""

from collections.abc import Generator, Iterator, Sequence
from itertools import chain, count

from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.measure import SOLVED_WITHIN
from xortui.engine.run import Run
from xortui.explain.figures import counted, figure, typed_figure
from xortui.tutor import remedies, symptoms
from xortui.tutor.remedies import TRIAL, Remedy, first_that_works, patience, trial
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
_REDESIGNS = {
    "too-deep": (remedies.shallower, "It has more hidden layers than it can train on this table."),
    "no-bias": (remedies.with_biases, "Without trained biases, this network finds the table hard."),
    "too-small": (remedies.stronger, "The network seems too simple for this table."),
}


class Diagnosis(Struct, frozen=True):
    cause: str  # one of the ids in docs/stuck.md
    finding: str
    evidence: str
    remedies: tuple[Remedy, ...] = ()  # each solved the table on a copy


class _Control(Struct, frozen=True):
    """Whether ordinary starts learn with the same settings: the best of five."""

    solved: list[Remedy]
    tried: int
    iterations: int

    @property
    def passed(self) -> bool:
        return 2 * len(self.solved) > self.tried

    def __str__(self) -> str:
        within = counted(self.iterations, "iteration")
        return f"{len(self.solved)} of {self.tried} other starts solved it within {within}"


Inquiry = Generator[None, None, Diagnosis]


def diagnose(run: Run) -> Iterator[float | Diagnosis]:
    """Shares done, a few milliseconds apart, then the result. Drop it to cancel."""
    inquiry, halfway = _inquiry(run), 5 * patience(run.setup) // remedies.stretch(run.setup)
    for steps in count(1):
        try:
            next(inquiry)
        except StopIteration as finished:
            yield finished.value
            return
        # Each experiment decides whether there is another, so the share is an estimate.
        yield steps / (steps + halfway)


def _concluded(symptom: Symptom, cures: Sequence[Remedy]) -> Diagnosis:
    return Diagnosis(symptom.cause, symptom.finding, symptom.evidence, tuple(cures))


def _inquiry(run: Run) -> Inquiry:
    if run.solved:
        evidence = (
            f"Every training row is within {SOLVED_WITHIN} of what is desired. {_error(run)}."
        )
        return Diagnosis("solved", "It is not stuck: it has learned its rows.", evidence)
    if obstacle := symptoms.obstacle(run):
        cure = _CURES.get(obstacle.cause)
        return _concluded(obstacle, (yield from first_that_works(cure(run) if cure else ())))
    run = remedies.without_later_edits(run)
    waited = yield from trial(run, patience(run.setup, LONG_WAIT))
    if waited.end.diverged:
        return (yield from _overflowing(run, waited.end))
    if waited.solved_at is not None and waited.solved_at <= TRIAL:
        return (yield from _only_slow(run, waited.solved_at, []))

    control = yield from _other_starts(run, run.rate)
    if waited.solved_at is not None:
        wait = Remedy("Keep training", waited.solved_at, run)
        if not control.passed and (found := (yield from _settings(run, control))):
            return replace(found, remedies=(*found.remedies, wait))
        return (yield from _only_slow(run, waited.solved_at, control.solved[:1]))
    return (yield from _stuck(run, waited.end, control))


def _other_starts(run: Run, rate: float) -> Generator[None, None, _Control]:
    solved: list[Remedy] = []
    tried = 0
    for candidate in remedies.fresh_starts(run, FRESH_STARTS, rate):
        solved += yield from first_that_works([candidate])
        tried += 1
        if 2 * max(len(solved), tried - len(solved)) > FRESH_STARTS:
            break
    return _Control(solved, tried, patience(run.setup))


def _error(run: Run) -> str:
    return f"E is {figure(run.error, 3)}"


def _only_slow(run: Run, solved_at: int, restart: list[Remedy]) -> Inquiry:
    faster = yield from first_that_works(remedies.higher_rates(run))
    sooner = [each for each in faster if each.solved_at < solved_at]
    cures = (Remedy("Keep training", solved_at, run), *sooner, *restart)
    ending = f"Left alone, a copy solved it at iteration {solved_at:,}."
    if not run.iteration:
        return Diagnosis(
            "untrained", "It has not been trained yet.", f"{_error(run)}. {ending}", cures
        )
    ahead = run
    while left := min(run.iteration + LOOK_AHEAD, solved_at) - ahead.iteration:
        yield
        ahead = ahead.advance(min(left, remedies.stretch(run.setup)))
    if ahead.iteration == solved_at or abs(ahead.error - run.error) > LEVEL * run.error:
        finding = "It is not stuck: it needs more training."
        return Diagnosis("learning", finding, f"{_error(run)}. {ending}", cures)
    return Diagnosis(
        "plateau",
        "It is on a plateau, not at a dead end: the error barely moves now, but it will fall.",
        f"{_error(run)} now and {figure(ahead.error, 3)} in {LOOK_AHEAD} iterations. {ending}",
        cures,
    )


def _overflowing(run: Run, end: Run) -> Inquiry:
    restarts = remedies.fresh_starts(run, 2, remedies.lower_rate(run))
    cures = yield from first_that_works(chain(remedies.lower_rates(run), restarts))
    cures += yield from first_that_works(remedies.without_momentum(run))
    return Diagnosis(
        "rate-too-high",
        "The rate is too high: the steps overshoot until the numbers overflow.",
        f"At rate {typed_figure(run.rate)}, {_error(end)} at iteration {end.iteration:,}, "
        "and the next iteration overflows.",
        tuple(cures),
    )


def _stuck(run: Run, end: Run, control: _Control) -> Inquiry:
    """For a run that waiting does not help."""
    restart = control.solved[:1]
    # Any long rut saturates neurons, so a symptom is first a suspect if the run began with it.
    origin = run.go_to(run.edits[-1].iteration if run.edits else 0)
    suspects = []
    for look in (symptoms.twins, symptoms.dead, symptoms.saturated):
        yield
        inborn = look(origin) is not None
        if (symptom := look(run)) and (inborn or (look is symptoms.dead and control.passed)):
            suspects.append(symptom)
            repairs = (
                remedies.redrawn(run, symptom.neurons) if symptom.neurons else remedies.shrunk(run)
            )
            if (cures := (yield from first_that_works(repairs))) or control.passed:
                return _concluded(symptom, cures + restart)

    if not control.passed and (found := (yield from _settings(run, control))):
        return found
    still = (
        f"After {end.iteration - run.iteration:,} more iterations {_error(end)}, still unsolved."
    )
    if restart:
        if symptom := next(iter(suspects), None) or symptoms.dead(run):
            return _concluded(symptom, restart)
        finding = "It had a bad start: these settings can work, but these weights lead into a rut."
        return Diagnosis("bad-start", finding, f"{still} But {control}.", tuple(restart))
    for cause, (change, finding) in _REDESIGNS.items():
        if cures := (yield from first_that_works(change(run))):
            evidence = (
                f"{control}. A changed network solved it at iteration {cures[0].solved_at:,}."
            )
            return Diagnosis(cause, finding, evidence, tuple(cures))
    if suspects:
        return _concluded(suspects[0], ())
    finding = "No cause was found: none of the changes that were tried solved it."
    return Diagnosis("unknown", finding, f"{still} {control}.")


def _settings(run: Run, control: _Control) -> Generator[None, None, Diagnosis | None]:
    """Blames the momentum or the rate, if changing it and nothing else makes the difference."""
    if cures := (yield from first_that_works(remedies.without_momentum(run))):
        return Diagnosis(
            "momentum-too-high",
            "The momentum is too high: the weights keep going past good values.",
            f"With momentum {typed_figure(run.setup.momentum)}, {control}. "
            f"Without it, this start solved at iteration {cures[0].solved_at:,}.",
            (*cures, *(yield from first_that_works(remedies.lower_rates(run)))),
        )
    cures = yield from first_that_works(
        chain(remedies.higher_rates(run), remedies.lower_rates(run))
    )
    usual = remedies.usual_rate(run.setup)
    if not cures and not control.solved and not usual / 2 < run.rate < 2 * usual:
        # This start may be a bad one as well, so ask the others.
        again = yield from _other_starts(run, usual)
        cures = again.solved[:1] if again.passed else []
    if not cures:
        return None
    better = cures[0].run.rate
    cause, finding = "rate-too-high", "The rate is too high: the steps jump past good weights."
    if better > run.rate:
        cause, finding = "rate-too-low", "The rate is too low: the steps are too small to get far."
    evidence = (
        f"At rate {typed_figure(run.rate)}, {control}. At rate {typed_figure(better)}, "
        f"a copy solved it at iteration {cures[0].solved_at:,}."
    )
    return Diagnosis(cause, finding, evidence, tuple(cures))
