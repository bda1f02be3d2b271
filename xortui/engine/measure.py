"""Forward passes in bulk: many rows, pixels or networks at once. Nothing here moves a weight."""

from collections.abc import Sequence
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


def row_costs(setup: Setup, state: Sequence[float]) -> Floats:
    """What each training row costs under the setup's loss."""
    return _compute(setup.network, (ROW_ERROR,), state, setup.columns)[0]


def score(setup: Setup, states: Floats) -> tuple[Floats, NDArray[np.bool_]]:
    """The error E of each state, indexed [value][state], and whether it is solved."""
    network, columns = setup.network, setup.columns[:, :, None]
    inputs, targets = columns[: len(network.inputs)], columns[len(network.inputs) :]
    count = states.shape[1]
    errors, worst = np.zeros(count), np.zeros(count)
    block = max(1, 8192 // columns.shape[1])  # arrays that stay in the processor's cache
    with np.errstate(all="ignore"):
        for start in range(0, count, block):
            part = slice(start, start + block)
            values = np.ascontiguousarray(states[:, part])
            # A lone state goes in as floats, which NumPy applies far faster than 1-wide arrays.
            state = values if values.shape[1] > 1 else values[:, 0].tolist()
            outputs = activity(network, state, inputs, network.outputs)
            for target, actual in zip(targets, outputs, strict=True):
                miss = np.abs(target - actual)
                errors[part] += 0.5 * (miss * miss).sum(axis=0)
                worst[part] = np.maximum(worst[part], miss.max(axis=0))
    return errors, worst <= SOLVED_WITHIN
