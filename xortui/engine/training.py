"""Feeds rows to the compiled iteration."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import repeat, starmap
from struct import Struct
from typing import Any

import numpy as np

from xortui.engine import chance
from xortui.engine.compile import Numbers, trainer
from xortui.engine.history import Moment, packed
from xortui.engine.measure import Floats
from xortui.engine.setup import Setup

States = Iterable[tuple[float, ...]]

WIDE_BATCH = 48  # from this many rows on, whole columns beat a loop over the rows


def rows_from(setup: Setup, moment: Moment, count: int) -> list[int]:
    """The table rows that the next `count` iterations train on."""
    rows, start = setup.training_rows, moment.iteration
    picks = chance.row_picks(setup.order, len(rows), [setup.seed], start, start + count)[:, 0]
    chosen: list[int] = (np.take(rows, picks) if setup.leave_out else picks).tolist()
    if moment.row is not None:
        chosen[0] = moment.row
    return chosen


def batch_rows(setup: Setup) -> tuple[list[Any], Numbers]:
    """One batch iteration's rows, and the kind of numbers they need."""
    if len(setup.training_rows) >= WIDE_BATCH:
        return [tuple(setup.columns)], "wide rows"
    return [setup.table.rows[row] for row in setup.training_rows], "safe floats"


def quick_stretch(setup: Setup) -> int:
    """A number of iterations, a power of two, that takes a few milliseconds."""
    rows = min(len(setup.training_rows), WIDE_BATCH * 4) if setup.network.batch else 1
    work = (len(setup.network.parameters) + 12) * rows
    return 1 << (100_000 // work).bit_length() >> 1 or 1


def trace(setup: Setup, moment: Moment, count: int) -> Floats:
    """The state now and after each of the next `count` iterations, indexed [iteration][value]."""
    pack = Struct(f"{len(moment.packed_state) // 8}d").pack

    def join(states: States) -> bytes:
        return b"".join([moment.packed_state, *starmap(pack, states)])

    return np.frombuffer(_train(setup, moment, count, join)).reshape(count + 1, -1)


def replay(setup: Setup, moment: Moment, iteration: int) -> Moment:
    """The moment at a later `iteration`, with nothing on the way measured or kept."""
    while count := min(iteration - moment.iteration, 1 << 14):
        state = _train(setup, moment, count, lambda states: packed(deque(states, 1)[0]))
        moment = Moment(moment.iteration + count, state, moment.rate)
    return moment


def _train(setup: Setup, moment: Moment, count: int, keep: Callable[[States], bytes]) -> bytes:
    def attempt(numbers: Numbers) -> bytes:
        feed: Iterable[Any]
        if setup.network.batch:
            rows, needed = batch_rows(setup)
            feed, numbers = repeat(rows, count), needed if needed == "wide rows" else numbers
        else:
            feed = map(setup.table.rows.__getitem__, rows_from(setup, moment, count))
        iterate = trainer(setup.network, numbers)
        with np.errstate(all="ignore"):
            return keep(iterate(moment.state, feed, moment.rate, setup.momentum))

    try:
        return attempt("floats")
    except OverflowError:
        return attempt("safe floats")
