"""Trains many seeds in lockstep on arrays, each to the very bits it would have alone.

Arithmetic on arrays rounds as it does on floats, but NumPy's exp and tanh can differ from math's
in the last bit. A high rate grows that bit into a different run, so they are swapped here.
"""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cache, lru_cache
from itertools import repeat
from types import FunctionType
from typing import Any

import numpy as np

from xortui.engine import chance
from xortui.engine.compile import Program, trainer
from xortui.engine.measure import Floats
from xortui.engine.network import Network
from xortui.engine.setup import Setup
from xortui.engine.terms import saturating
from xortui.engine.training import batch_rows

_DRAWS = 32_768  # row picks drawn at a time


@cache
def exact(name: str) -> Callable[[Floats], Floats]:
    """The fastest function on arrays that gives the same bits as `math`'s on this machine."""
    numpys, maths = getattr(np, name), getattr(math, name)

    def overlapped(values: Floats) -> Floats:
        # NumPy hands overlapping memory to the C library, which is what math calls too.
        room = np.empty(len(values) + 1)
        room[1:] = values
        results: Floats = numpys(room[1:], out=room[:-1])
        return results

    def one_by_one(values: Floats) -> Floats:
        try:
            return np.fromiter(map(maths, values.data), float, len(values))
        except OverflowError:
            return np.fromiter(map(saturating(name), values.data), float, len(values))

    probe = np.linspace(-4, 4, 4001) ** 3
    wanted = one_by_one(probe)
    return next((way for way in (numpys, overlapped) if (way(probe) == wanted).all()), one_by_one)


@lru_cache(maxsize=8)
def _exact_trainer(network: Network) -> Program:
    compiled = trainer(network, "arrays")
    assert isinstance(compiled, FunctionType)
    called = [name for name, each in compiled.__globals__.items() if isinstance(each, np.ufunc)]
    return FunctionType(compiled.__code__, {name: exact(name) for name in called})


def stepped(setup: Setup, state: Floats, feed: Iterable[Any]) -> Floats:
    """The state, indexed [value][seed], after the iterations that `feed` holds."""
    states = _exact_trainer(setup.network)(list(state), feed, setup.rate, setup.momentum)
    with np.errstate(all="ignore"):
        return np.array(deque(states, maxlen=1)[0])


class Feeder:
    """Each seed's own rows. A shuffled epoch can only be drawn whole, so picks are kept."""

    def __init__(self, setup: Setup, seeds: range) -> None:
        self.setup, self.seeds = setup, seeds
        self.first = 0
        self.picks = np.empty((0, len(seeds)), np.uint16)

    def feed(self, start: int, stop: int) -> Generator[None, None, Iterator[Any]]:
        """The rows of iterations `start` to `stop`, pausing while it draws many."""
        setup, rows = self.setup, len(self.setup.training_rows)
        if setup.order == "batch":
            return repeat(batch_rows(setup)[0], stop - start)
        if setup.order == "cycle":
            return (setup.table.rows[setup.training_rows[n % rows]] for n in range(start, stop))
        drawn = self.first + len(self.picks)
        if stop > drawn:
            whole = rows if setup.order == "shuffle" else 1
            end = -(-stop // whole) * whole
            more = np.empty((end - drawn, len(self.seeds)), np.uint16)
            width = max(1, _DRAWS // len(more))
            for at in range(0, len(self.seeds), width):
                if at:
                    yield
                seeds = self.seeds[at : at + width]
                more[:, at : at + width] = chance.row_picks(setup.order, rows, seeds, drawn, end)
            kept = self.picks[start - self.first :]
            self.first, self.picks = start, np.vstack([kept, more]) if len(kept) else more
        picks = self.picks[start - self.first : stop - self.first]
        return (setup.columns.take(each, axis=1) for each in picks)
