"""Forward passes in bulk: many rows, pixels or networks at once. Nothing here moves a weight."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xortui.engine.compile import program
from xortui.engine.network import Network
from xortui.engine.quantities import ROW_ERROR, out
from xortui.engine.setup import Setup
from xortui.engine.terms import Quantity

SOLVED_WITHIN = 0.2
LOW_ERROR = 0.08  # E when all four rows of a gate miss by exactly SOLVED_WITHIN

Floats = NDArray[np.float64]


def _compute(
    network: Network, wanted: tuple[Quantity, ...], state: Sequence[Any] | Floats, row: Any
) -> tuple[Floats, ...]:
    with np.errstate(all="ignore"):
        return next(program(network, wanted, "arrays")(list(state), [row], None, None))


def activity(
    network: Network, state: Sequence[Any] | Floats, inputs: Any, neurons: Sequence[str]
) -> tuple[Floats, ...]:
    """The outputs of `neurons`. State values and inputs may be arrays, which broadcast."""
    row = (*inputs, *[None] * len(network.outputs))
    return _compute(network, tuple(map(out, neurons)), state, row)


def row_costs(setup: Setup, state: Sequence[float], row: int | None = None) -> Floats:
    """What each training row, or just this row of the table, costs under the setup's loss."""
    columns = setup.columns if row is None else setup.table.columns[:, row : row + 1]
    return _compute(setup.network, (ROW_ERROR,), state, columns)[0]


def score(setup: Setup, states: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The error E of each state, indexed [value][state], and whether it is solved.

    A state gets the same bits whichever others it is scored with.
    """
    network, rows, count = setup.network, len(setup.training_rows), states.shape[1]
    # NumPy is quick along the last axis, so the longer of rows and states goes there.
    rows_last = rows > 64
    columns = setup.columns[:, None, :] if rows_last else setup.columns[:, :, None]
    inputs, targets = columns[: len(network.inputs)], columns[len(network.inputs) :]
    errors, worst = np.zeros(count), np.zeros(count)
    block = max(1, 8192 // rows)  # arrays that stay in the processor's cache
    with np.errstate(all="ignore"):
        for start in range(0, count, block):
            part = slice(start, start + block)
            values = np.ascontiguousarray(states[:, part])
            state = values[:, :, None] if rows_last else values
            if values.shape[1] == 1:  # NumPy applies floats far faster than 1-wide arrays
                state = values[:, 0].tolist()
            outputs = activity(network, state, inputs, network.outputs)
            misses = [np.abs(d - a) for d, a in zip(targets, outputs, strict=True)]
            squares = reduce(np.add, [miss * miss for miss in misses])
            # sum(axis=0) would add in one order for a lone state and in another for several.
            errors[part] = 0.5 * (squares.sum(axis=1) if rows_last else reduce(np.add, squares))
            worst[part] = reduce(np.maximum, misses).max(axis=int(rows_last))
    return errors, worst <= SOLVED_WITHIN
