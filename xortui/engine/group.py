"""Trains a group of a sweep's starts, checks them at intervals, and pauses every few ms."""

from collections.abc import Generator, Iterator

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from xortui.engine.history import History, Moment
from xortui.engine.lockstep import Feeder, stepped
from xortui.engine.measure import Floats, score
from xortui.engine.run import Run
from xortui.engine.setup import Setup
from xortui.engine.training import WIDE_BATCH, quick_stretch, trace

FEWEST_TOGETHER = 48  # below this many starts, floats beat arrays
_SCREENING_ROWS = 32
_WILD = 1e15  # weights that move less than this are far from overflowing anything

Flags = NDArray[np.bool_]
Scoring = Generator[None, None, tuple[Floats, Flags]]


def _rows_at_a_time(setup: Setup) -> int:
    return len(setup.training_rows) if setup.network.batch else 1


def most_together(setup: Setup, runs: int) -> int:
    """The size of a group: large for speed, but within a few megabytes."""
    parameters, rows = len(setup.network.parameters), _rows_at_a_time(setup)
    # A wide batch is on arrays already, and one iteration must fit between two pauses.
    if runs < FEWEST_TOGETHER or rows >= WIDE_BATCH or rows * parameters > 4000:
        return 1
    values = parameters * (1 + setup.network.has_momentum)
    kept_picks = len(setup.training_rows) if setup.order == "shuffle" else 1
    return min(2048, 160_000 // values, 1_000_000 // kept_picks)


def screening(setup: Setup) -> Setup:
    """The setup with only a few of its rows, which are enough to show most starts unsolved."""
    rows = setup.training_rows
    kept = set(rows[:: -(-len(rows) // _SCREENING_ROWS)])
    if len(kept) == len(rows):
        return setup
    left_out = tuple(row + 1 for row in range(len(setup.table.inputs)) if row not in kept)
    return replace(setup, leave_out=left_out)


class Group:
    """Some starts, and how each stood when last checked."""

    def __init__(
        self, setup: Setup, screen: Setup, seeds: range, iterations: int, resolution: int
    ) -> None:
        self.setup, self.screen, self.seeds = setup, screen, seeds
        self.iterations, self.resolution = iterations, resolution
        self.iteration = 0
        self.errors, self.first_errors = np.zeros((2, len(seeds)))
        self.solved, self.diverged = np.zeros((2, len(seeds)), bool)
        self.first_solved = np.full(len(seeds), -1)  # the number of the check

    def train(self) -> Iterator[None]:
        state = self.setup.starting_states(self.seeds)
        self.first_errors, solved = yield from _scored(self.setup, state)
        self._record(self.first_errors, solved, 0)
        yield
        steps = self._alone(state.T) if len(self.seeds) == 1 else self._together(state)
        del state  # or it would be kept to the end
        yield from steps

    def _together(self, state: Floats) -> Iterator[None]:
        setup, feeder = self.setup, Feeder(self.setup, self.seeds)
        work = (len(setup.network.parameters) + 8) * _rows_at_a_time(setup)
        stretch = max(1, 1_200_000 // (work * (len(self.seeds) + 700)))
        while self.iteration < self.iterations and not self.diverged.all():
            before, since = state, self.iteration
            check = min(since + self.resolution, self.iterations)
            while self.iteration < check:
                stop = min(self.iteration + stretch, check)
                state = stepped(setup, state, (yield from feeder.feed(self.iteration, stop)))
                self.iteration = stop
                yield
            errors, solved = yield from self._checked(state)
            self._record(errors, solved, check)
            for at in np.flatnonzero(_wild(before, state, errors) & ~self.diverged):
                yield from self._replay(int(at), before[:, at], since)

    def _alone(self, states: Floats) -> Iterator[None]:
        setup = replace(self.setup, seed=self.seeds[0])
        while self.iteration < self.iterations and not self.diverged[0]:
            since, moment = self.iteration, Moment(self.iteration, states[-1].tobytes(), setup.rate)
            self.iteration = min(since + quick_stretch(setup), self.iterations)
            states = trace(setup, moment, self.iteration - since)
            passed = np.arange(since + 1, self.iteration + 1)
            checks = passed[(passed % self.resolution == 0) | (passed == self.iterations)]
            errors, solved = yield from self._checked(states[checks - since].T)
            if len(checks):
                for at in (int(solved.argmax()), -1):  # the first that is solved, and the latest
                    self._record(errors[[at]], solved[[at]], int(checks[at]))
            if _wild(states[0], states[-1], errors.max(initial=0)):
                yield from self._replay(0, states[0], since)
            yield

    def _checked(self, states: Floats) -> Scoring:
        """Which are solved. Before the end, the errors cover only the screening rows."""
        if self.iteration == self.iterations or self.screen is self.setup:
            return (yield from _scored(self.setup, states))
        errors, solved = yield from _scored(self.screen, states)
        solved[solved.copy()] = (yield from _scored(self.setup, states[:, solved]))[1]
        return errors, solved

    def _record(self, errors: Floats, solved: Flags, iteration: int) -> None:
        live = ~self.diverged
        self.errors[live], self.solved[live] = errors[live], solved[live]
        self._note_solved(iteration)

    def _note_solved(self, iteration: int) -> None:
        self.first_solved[self.solved & (self.first_solved < 0)] = -(-iteration // self.resolution)

    def _replay(self, at: int, state: Floats, since: int) -> Iterator[None]:
        """Lets a Run say whether this start diverged since the last check, and where it stops."""
        moment, stretch = Moment(since, state.tobytes(), self.setup.rate), quick_stretch(self.setup)
        run = Run(replace(self.setup, seed=self.seeds[at]), History((moment,), moment), moment)
        while run.iteration < self.iteration and not run.diverged:
            yield
            run = run.advance(min(self.iteration - run.iteration, stretch))
        if run.diverged:
            self.diverged[at], self.errors[at], self.solved[at] = True, run.error, run.solved
            self._note_solved(run.iteration)


def _wild(before: Floats, after: Floats, errors: Floats | float) -> Flags:
    """Which starts may have overflowed on their way from one state to the other."""
    with np.errstate(all="ignore"):
        wild: Flags = ~((abs(after - before) < _WILD).all(axis=0) & np.isfinite(errors))
    return wild


def _scored(setup: Setup, states: Floats) -> Scoring:
    """`score`, with pauses if there is much to do."""
    width = max(1, 2_000_000 // (len(setup.training_rows) * (len(setup.network.parameters) + 12)))
    errors, solved = np.zeros(states.shape[1]), np.zeros(states.shape[1], bool)
    for at in range(0, states.shape[1], width):
        if at:
            yield
        errors[at : at + width], solved[at : at + width] = score(setup, states[:, at : at + width])
    return errors, solved
