"""Many starts of one setup: seeds 0 to N − 1, each the same run as that seed alone."""

from collections.abc import Generator, Iterator
from itertools import count

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from xortui.engine.errors import InputError
from xortui.engine.history import History, Moment
from xortui.engine.lockstep import Feeder, stepped
from xortui.engine.measure import LOW_ERROR, Floats, score
from xortui.engine.run import MAX_ITERATIONS, Run
from xortui.engine.setup import Setup
from xortui.engine.training import WIDE_BATCH, quick_stretch, trace

MAX_RUNS = 100_000
HIGH_ERROR = 0.5  # E when a gate's four rows are all answered with 0.5
FEWEST_TOGETHER = 48  # below this many starts, floats beat arrays
_MOST_TOGETHER = 2048
_WILD = 1e15  # weights that move less than this are far from overflowing anything


class Bar(Struct, frozen=True):
    """How many starts were first seen solved from iteration `low` to `high`, both included."""

    low: int
    high: int
    runs: int


class Sweep(Struct, frozen=True):
    """A sweep so far. The counts cover the `finished_runs` starts that have run to the end."""

    setup: Setup
    runs: int
    iterations: int
    resolution: int  # every start is checked after each this many iterations, and at the end
    solved_at_check: tuple[int, ...]  # starts that end solved, by the first check they passed
    done: float = 0.0
    finished_runs: int = 0
    high_start_runs: int = 0  # E > HIGH_ERROR before training
    low_error_runs: int = 0  # E < LOW_ERROR at the end
    diverged_runs: int = 0
    packed_failures: bytes = b""  # a tenth of the size of a list

    @property
    def solved_runs(self) -> int:
        return sum(self.solved_at_check)

    @property
    def failed_seeds(self) -> list[int]:
        return list(memoryview(self.packed_failures).cast("I"))

    @property
    def solved_share(self) -> float:
        return self.solved_runs / max(self.finished_runs, 1)

    @property
    def high_start_share(self) -> float:
        return self.high_start_runs / max(self.finished_runs, 1)

    @property
    def low_error_share(self) -> float:
        return self.low_error_runs / max(self.finished_runs, 1)

    @property
    def median(self) -> int | None:
        """The iteration by which half of the solved starts had got there."""
        check = int(np.searchsorted(np.cumsum(self.solved_at_check), self.solved_runs / 2))
        return min(check * self.resolution, self.iterations) if self.solved_runs else None

    def histogram(self, bins: int) -> list[Bar]:
        """At most `bins` bars from 0 to `iterations`, each a whole number of checks wide."""
        already, *counts = self.solved_at_check
        width = max(1, -(-len(counts) // bins))
        return [
            Bar(
                at * self.resolution + (at > 0),
                min((at + width) * self.resolution, self.iterations),
                sum(counts[at : at + width]) + (0 if at else already),
            )
            for at in range(0, len(counts) or 1, width)
        ]

    def start(self, seed: int) -> Run:
        """One of the starts, before training."""
        return Run.start(replace(self.setup, seed=seed))

    @property
    def remark(self) -> str:
        """A word about starts that share their weights, or nothing."""
        if _all_alike(self.setup):
            return "The weights are given and the row order is fixed, so every start is the same."
        if _weights_fixed(self.setup):
            return "The weights are given, so the starts differ only in the order of their rows."
        return ""


def sweep(setup: Setup, runs: int, iterations: int) -> Iterator[Sweep]:
    """Snapshots a few milliseconds apart; only the last has `done` 1. Drop it to cancel."""
    if not 1 <= runs <= MAX_RUNS:
        raise InputError(f"A sweep has from 1 to {MAX_RUNS:,} runs, not {runs:,}.")
    if not 0 <= iterations <= MAX_ITERATIONS:
        raise InputError(f"A run has from 0 to {MAX_ITERATIONS:,} iterations, not {iterations:,}.")
    # Checking a large table often would cost more than the training. Going by the table, not the
    # row order, gives two setups on one table the same bars.
    least = max(iterations / 100, min(len(setup.table.inputs), iterations / 10))
    resolution = next(n * 10**e for e in count() for n in (1, 2, 5) if n * 10**e >= least)
    checks = -(-iterations // resolution) + 1
    return _snapshots(Sweep(setup, runs, iterations, resolution, (0,) * checks))


def _weights_fixed(setup: Setup) -> bool:
    return setup.weights is not None or setup.start[0] == setup.start[1]


def _all_alike(setup: Setup) -> bool:
    return _weights_fixed(setup) and setup.order in ("cycle", "batch")


def _snapshots(so_far: Sweep) -> Iterator[Sweep]:
    copies = so_far.runs if _all_alike(so_far.setup) else 1
    distinct = so_far.runs // copies
    groups = -(-distinct // _most_together(so_far.setup, distinct))
    for number in range(groups):
        group = _Group(
            so_far, range(distinct * number // groups, distinct * (number + 1) // groups)
        )
        for _ in group.alone() if len(group.seeds) == 1 else group.together():
            share = group.iteration / (so_far.iterations + 1)
            yield replace(so_far, done=(number + share) / groups)
        so_far = group.added_to(so_far, copies)
    yield replace(so_far, done=1.0)


def _rows_at_a_time(setup: Setup) -> int:
    return len(setup.training_rows) if setup.network.batch else 1


def _most_together(setup: Setup, runs: int) -> int:
    values = len(setup.network.parameters) * (1 + setup.network.has_momentum)
    rows = _rows_at_a_time(setup)
    # A wide batch is on arrays already, and one iteration must fit between two pauses.
    if runs < FEWEST_TOGETHER or rows >= WIDE_BATCH or rows * len(setup.network.parameters) > 4000:
        return 1
    kept_picks = len(setup.training_rows) if setup.order == "shuffle" else 1
    return min(_MOST_TOGETHER, 160_000 // values, 1_000_000 // kept_picks)


class _Group:
    """Starts that are trained at the same time, and how each stood when last checked."""

    def __init__(self, whole: Sweep, seeds: range) -> None:
        self.setup, self.seeds = whole.setup, seeds
        self.iterations, self.resolution = whole.iterations, whole.resolution
        self.iteration = 0
        self.errors = np.zeros(len(seeds))
        self.solved = np.zeros(len(seeds), bool)
        self.diverged = np.zeros(len(seeds), bool)
        self.first_solved = np.full(len(seeds), -1)  # the number of the check
        self.high_starts = 0

    def together(self) -> Iterator[None]:
        setup, feeder = self.setup, Feeder(self.setup, self.seeds)
        work = (len(setup.network.parameters) + 8) * _rows_at_a_time(setup)
        stretch = max(1, 1_200_000 // (work * (len(self.seeds) + 700)))
        state = setup.starting_states(self.seeds)
        self._record((yield from _scored(setup, state)), 0)
        while self.iteration < self.iterations:
            before, since = state, self.iteration
            check = min(since + self.resolution, self.iterations)
            while self.iteration < check:
                stop = min(self.iteration + stretch, check)
                yield
                state = stepped(setup, state, (yield from feeder.feed(self.iteration, stop)))
                self.iteration = stop
            errors, solved = yield from _scored(setup, state)
            self._record((errors, solved), check)
            for at in np.flatnonzero(_wild(before, state, errors) & ~self.diverged):
                yield from self._replay(int(at), before[:, at], since)
            if self.diverged.all():
                return

    def alone(self) -> Iterator[None]:
        setup = replace(self.setup, seed=self.seeds[0])
        states = setup.starting_states(self.seeds).T
        self._record(score(setup, states.T), 0)
        yield
        while self.iteration < self.iterations and not self.diverged[0]:
            since, moment = self.iteration, Moment(self.iteration, states[-1].tobytes(), setup.rate)
            self.iteration = min(since + quick_stretch(setup), self.iterations)
            states = trace(setup, moment, self.iteration - since)
            passed = np.arange(since + 1, self.iteration + 1)
            checks = passed[(passed % self.resolution == 0) | (passed == self.iterations)]
            errors, solved = score(setup, states[checks - since].T)
            if len(checks):
                for at in (int(solved.argmax()), -1):  # the first that is solved, and the latest
                    self._record((errors[[at]], solved[[at]]), int(checks[at]))
            if _wild(states[0], states[-1], errors.max(initial=0)):
                yield from self._replay(0, states[0], since)
            yield

    def _record(self, scores: tuple[Floats, NDArray[np.bool_]], iteration: int) -> None:
        live = ~self.diverged
        self.errors[live], self.solved[live] = scores[0][live], scores[1][live]
        self._note_solved(iteration)
        if not iteration:
            self.high_starts = int((~(self.errors <= HIGH_ERROR)).sum())

    def _note_solved(self, iteration: int) -> None:
        self.first_solved[self.solved & (self.first_solved < 0)] = -(-iteration // self.resolution)

    def _replay(self, at: int, state: Floats, since: int) -> Iterator[None]:
        """Lets a Run say whether this start diverged since the last check, and where it stops."""
        moment = Moment(since, state.tobytes(), self.setup.rate)
        run = Run(replace(self.setup, seed=self.seeds[at]), History((moment,), moment), moment)
        while run.iteration < self.iteration and not run.diverged:
            yield
            run = run.advance(
                min(self.iteration - run.iteration, quick_stretch(self.setup) // 2 or 1)
            )
        if run.diverged:
            self.diverged[at], self.errors[at], self.solved[at] = True, run.error, run.solved
            self._note_solved(run.iteration)

    def added_to(self, so_far: Sweep, copies: int) -> Sweep:
        times = np.bincount(self.first_solved[self.solved], minlength=len(so_far.solved_at_check))
        failed = np.flatnonzero(~self.solved.repeat(copies)) + self.seeds.start
        return replace(
            so_far,
            solved_at_check=tuple((times * copies + so_far.solved_at_check).tolist()),
            finished_runs=so_far.finished_runs + copies * len(self.seeds),
            high_start_runs=so_far.high_start_runs + copies * self.high_starts,
            low_error_runs=so_far.low_error_runs + copies * int((self.errors < LOW_ERROR).sum()),
            diverged_runs=so_far.diverged_runs + copies * int(self.diverged.sum()),
            packed_failures=so_far.packed_failures + failed.astype(np.uintc).tobytes(),
        )


def _wild(before: Floats, after: Floats, errors: Floats | float) -> NDArray[np.bool_]:
    """Which starts may have overflowed on their way from one state to the other."""
    with np.errstate(all="ignore"):
        wild: NDArray[np.bool_] = ~((abs(after - before) < _WILD).all(axis=0) & np.isfinite(errors))
    return wild


def _scored(setup: Setup, state: Floats) -> Generator[None, None, tuple[Floats, NDArray[np.bool_]]]:
    """`score`, with pauses if the table is large."""
    width = max(1, 2_000_000 // (len(setup.training_rows) * (len(setup.network.parameters) + 12)))
    parts = []
    for at in range(0, state.shape[1], width):
        if at:
            yield
        parts.append(score(setup, state[:, at : at + width]))
    errors, solved = map(np.concatenate, zip(*parts, strict=True))
    return errors, solved
