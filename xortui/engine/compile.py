"""Prints the equations as straight-line Python and compiles that once for each network.

The generated code holds generated names only. It runs on floats for one network, and unchanged
on NumPy arrays for many networks, rows or pixels at once.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from xortui.engine.backprop import equations
from xortui.engine.network import Network
from xortui.engine.quantities import desired, out
from xortui.engine.terms import (
    Call,
    OverRows,
    Quantity,
    Term,
    nodes,
    python,
    saturating,
    substitute,
)

# (state, feed, rate, momentum) -> the wanted values after each iteration. The feed holds a row
# (inputs, then targets) for each iteration or, when the network learns in batch, a list of rows.
Program = Callable[[Sequence[Any], Iterable[Any], Any, Any], Iterator[tuple[Any, ...]]]

# "floats" is fastest but raises OverflowError on e^710; "safe floats" gives the same bits and
# never raises. "wide rows" is a batch whose one row holds whole columns of the table.
Numbers = Literal["floats", "safe floats", "arrays", "wide rows"]

# A new value takes over the variable of the one it replaces, ready for the next iteration.
_SHARED = {"weight": "old", "bias": "old", "update": "previous"}


def state_quantities(network: Network) -> tuple[Quantity, ...]:
    """What one iteration hands to the next: the parameters, then any previous updates."""
    moving = network.trained if network.has_momentum else ()
    return (*(each.old for each in network.parameters), *(each.previous_update for each in moving))


def row_quantities(network: Network) -> tuple[Quantity, ...]:
    return (*map(out, network.inputs), *map(desired, network.outputs))


@lru_cache(maxsize=64)
def trainer(network: Network, numbers: Numbers) -> Program:
    """Yields the state after each iteration."""
    moving = network.trained if network.has_momentum else ()
    trained = set(network.trained)
    after = [each.new if each in trained else each.old for each in network.parameters]
    return program(network, (*after, *(each.update for each in moving)), numbers)


@lru_cache(maxsize=128)
def program(network: Network, wanted: tuple[Quantity, ...], numbers: Numbers) -> Program:
    """Yields the `wanted` quantities after each iteration, and computes nothing else."""
    needed = _needed(equations(network), wanted)
    called = {n.function for term in needed.values() for n in nodes(term) if isinstance(n, Call)}
    library = math if numbers == "floats" else np
    scope: dict[str, Any] = {
        name: saturating(name) if numbers == "safe floats" else getattr(library, name)
        for name in called
    }
    exec(_source(network, needed, wanted, numbers == "wide rows"), scope)
    iterate: Program = scope["iterate"]
    return iterate


def _needed(formulas: dict[Quantity, Term], wanted: Sequence[Quantity]) -> dict[Quantity, Term]:
    """The equations that lead to `wanted`, each one used only once folded into its user."""
    uses = Counter([*wanted, *wanted])  # twice, so that these are never folded away
    for quantity, term in reversed(formulas.items()):
        if uses[quantity]:
            uses.update(node for node in nodes(term) if isinstance(node, Quantity))
    needed: dict[Quantity, Term] = {}
    folded: dict[Quantity, Term] = {}
    for quantity, term in formulas.items():
        if uses[quantity]:
            once = uses[quantity] == 1 and _foldable(quantity, term)
            (folded if once else needed)[quantity] = substitute(term, folded)
    return needed


def _foldable(quantity: Quantity, term: Term) -> bool:
    # A delta folded into an update would read weights that have already moved.
    return quantity.kind != "delta" and not isinstance(term, OverRows)


def _variable(quantity: Quantity) -> str:
    kind = _SHARED.get(quantity.kind, quantity.kind)
    return "_".join(filter(None, [kind, quantity.source, quantity.neuron]))


def _listed(quantities: Iterable[Quantity]) -> str:
    return "".join(f"{_variable(quantity)}, " for quantity in quantities)


def _source(
    network: Network, needed: dict[Quantity, Term], wanted: Sequence[Quantity], wide: bool
) -> str:
    sums = [_variable(name) for name, term in needed.items() if isinstance(term, OverRows)]
    each_row, afterwards = [], []
    for quantity, term in needed.items():
        name, formula = _variable(quantity), python(term, _variable)
        if isinstance(term, OverRows):
            share = f"float(({formula}).sum())" if wide else formula
            each_row.append(f"{name} = {name} + {share}")
        elif quantity.kind in _SHARED:
            afterwards.append(f"{name} = {formula}")
        else:
            each_row.append(f"{name} = {formula}")

    row = _listed(row_quantities(network))
    if sums:
        loop = "for rows in feed:"
        each_row = [" = ".join([*sums, "0.0"]), f"for {row} in rows:", *_indent(each_row)]
    else:
        loop = f"for {row} in feed:"
    body = [
        f"{_listed(state_quantities(network))} = state",
        loop,
        *_indent([*each_row, *afterwards, f"yield {_listed(wanted)}"]),
    ]
    return "\n".join(["def iterate(state, feed, rate, momentum):", *_indent(body)])


def _indent(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]
