"""Reads the names that a learner gives to the numbers of an iteration."""

import re
from difflib import get_close_matches

from xortui.engine.backprop import equations
from xortui.engine.errors import InputError, quoted, unknown
from xortui.engine.quantities import Parameter
from xortui.engine.terms import Quantity
from xortui.explain.notation import Notation
from xortui.explain.sentences import without_equations


def read_quantity(name: str, notation: Notation) -> Quantity:
    """The quantity that a name such as `delta:h1` or `update:h1-y1` stands for."""
    network = notation.setup.network
    plain = re.sub(r"\s", "", name).lower()
    plain = re.sub(r"->|[→–−]", "-", plain.replace("ŷ", "y"))
    if len(network.outputs) == 1:
        plain = re.sub(r"\by\b", "y1", plain)
    kind, _, place = plain.partition(":")
    source, _, neuron = place.rpartition("-")
    quantity = Quantity("push" if kind in ("gradient", "sum") else kind, neuron, source)
    if notation.shows(quantity) and notation.name(quantity) == plain:
        return quantity

    cause = ""
    if kind in ("net", "out", "delta") and place in network.inputs:
        cause = without_equations(place, notation)
    elif kind in ("bias", "update") and place in network.hidden + network.outputs:
        frozen = without_equations(Parameter(place), notation)
        cause = frozen if network.has_bias else "This network has no biases."
    elif kind == "gradient" and not notation.is_gradient:
        cause = "Gradients belong to the gradient notation, and this setup's notation is delta."
    elif strangers := [each for each in (source, neuron) if each and each not in network.depth]:
        spans = (group[0] + f" to {group[-1]}" * (len(group) > 1) for group in network.layers)
        cause = f"There is no neuron {quoted(strangers[0])}: the network has {', '.join(spans)}."
    if cause:
        raise InputError(f"Cannot check {quoted(name)}. {cause}")
    every = [each for each in equations(network) if notation.shows(each)]
    if get_close_matches(plain[:80], names := [*map(notation.name, every)], n=1):
        raise unknown("quantity", name, names)
    raise unknown("quantity", name, {q.kind: notation.name(q) for q in reversed(every)}.values())
