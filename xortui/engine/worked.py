"""One iteration with every number filled in, by the same compiled code that trains."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.backprop import equations
from xortui.engine.compile import Numbers, Program, program, row_quantities, state_quantities
from xortui.engine.history import Moment
from xortui.engine.measure import row_costs
from xortui.engine.network import Network
from xortui.engine.quantities import MOMENTUM, RATE, Parameter, owner
from xortui.engine.setup import Setup
from xortui.engine.terms import Quantity, Term
from xortui.engine.training import batch_rows


class Worked(Struct, frozen=True):
    setup: Setup
    row: int  # in batch, the row whose forward values and deltas are held
    values: dict[Quantity, float]

    @property
    def equations(self) -> dict[Quantity, Term]:
        return equations(self.setup.network)


@lru_cache(maxsize=32)
def _given(network: Network) -> tuple[Quantity, ...]:
    return (*state_quantities(network), *row_quantities(network), RATE, MOMENTUM)


@lru_cache(maxsize=32)
def _everything(network: Network, numbers: Numbers) -> tuple[tuple[Quantity, ...], Program]:
    wanted = tuple(
        quantity
        for quantity in equations(network)
        if not network.batch or isinstance(owner(quantity), Parameter)
    )
    return wanted, program(network, wanted, numbers)


def work_out(setup: Setup, moment: Moment, row: int) -> Worked:
    network, state, cells = setup.network, moment.state, setup.table.rows[row]
    given = (*state, *cells, moment.rate, setup.momentum)
    values = dict(zip(_given(network), given, strict=True))

    def fill_in(network: Network, numbers: Numbers, rows: object) -> None:
        wanted, compute = _everything(network, numbers)
        with np.errstate(all="ignore"):
            results = next(compute(state, [rows], moment.rate, setup.momentum))
        values.update(zip(wanted, results, strict=True))

    fill_in(replace(network, batch=False), "safe floats", cells)
    if network.batch:
        rows, numbers = batch_rows(setup)
        fill_in(network, numbers, rows)
    return Worked(setup, row, values)


class SlopeCheck(Struct, frozen=True):
    """A parameter's gradient measured with no calculus: nudge it both ways and compare."""

    nudge: float
    below: float
    above: float

    @property
    def slope(self) -> float:
        return (self.above - self.below) / (2 * self.nudge)


def check_slope(
    setup: Setup, moment: Moment, row: int, parameter: Parameter, nudge: float = 0.001
) -> SlopeCheck:
    """The row's error (in batch, all training rows' together) on either side of a parameter."""
    index = setup.network.parameters.index(parameter)

    def error(shift: float) -> float:
        state = list(moment.state)
        state[index] += shift
        with np.errstate(all="ignore"):
            return float(row_costs(setup, state, None if setup.network.batch else row).sum())

    return SlopeCheck(nudge, error(-nudge), error(nudge))
