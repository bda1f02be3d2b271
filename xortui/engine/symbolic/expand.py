"""Writes the layer equations out neuron by neuron and weight by weight, as a learner works them."""

from functools import lru_cache
from itertools import groupby, product

from msgspec.structs import replace

from xortui.engine import backprop
from xortui.engine.network import Network
from xortui.engine.quantities import ROW_ERROR, Parameter, desired, out
from xortui.engine.symbolic import terms
from xortui.engine.symbolic.terms import Array, Quantity, Term, add_up, nodes, rewrite


@lru_cache(maxsize=32)
def equations(network: Network) -> dict[Quantity, Term]:
    """The whole iteration, in the order in which it is worked."""
    scalar: dict[Quantity, Term] = {}
    for stage in (backprop.forward, backprop.measure, backprop.backward):
        for layer, group in groupby(stage(network), lambda equation: equation[0].layer):
            for j, (array, term) in product(network.layers[layer or 0], group):
                scalar[entry(array, j)] = _written_for(term, network, j)
    for_weights = list(backprop.learn(network))
    for_biases = list(backprop.learn(replace(network, has_decay=False)))
    for each in network.trained:
        j, source = each.neuron, each.source
        for array, term in for_weights if source else for_biases:
            if array.layer in (network.depth[j], None):
                scalar[entry(array, j, source)] = _written_for(term, network, j, source)
    return scalar


def entry(array: Array, neuron: str, source: str = "") -> Quantity:
    """An array's number for one neuron, or for the weight from `source` to it."""
    if array.kind == "new":
        return Parameter(neuron, source).new
    return ROW_ERROR if array.kind == "error" else Quantity(array.kind, neuron, source)


def _written_for(formula: Term, network: Network, j: str, source: str = "") -> Term:
    """A layer's formula for neuron `j`, or for the weight from `source` to it."""
    if isinstance(formula, terms.OverNeurons):
        layer = network.layers[network.depth[j]]
        return add_up(_written_for(formula.inner, network, k) for k in layer)

    def scalar(term: Term) -> Term:
        match term:
            case Array():
                return entry(term, j, source)
            case terms.Weigh(weights, values):
                return add_up(
                    entry(weights, j, i) * entry(values, i) if i else entry(weights, j)
                    for i in (each.source for each in network.parameters_of(j))
                )
            case terms.WeighBack(weights, deltas):
                return add_up(entry(weights, k, j) * entry(deltas, k) for k in network.followers(j))
            case terms.Outer(deltas, values):
                return entry(values, source) * entry(deltas, j) if source else entry(deltas, j)
        return term

    return rewrite(formula, scalar)


@lru_cache(maxsize=32)
def carried_arrays(network: Network) -> dict[Array, Array]:
    """Those of `backprop.CARRIED` that this network's update rule reads."""
    read = {node for _, term in backprop.learn(network) for node in nodes(term)}
    return {new: old for new, old in backprop.CARRIED.items() if old in read}


@lru_cache(maxsize=32)
def carried(network: Network) -> dict[Quantity, Quantity]:
    """A run's state, in the order stored: each value, and the one that takes its place."""
    state = {each.old: each.old for each in network.parameters}  # a frozen bias keeps its place
    for new, old in carried_arrays(network).items():
        for each in network.trained:
            state[entry(old, each.neuron, each.source)] = entry(new, each.neuron, each.source)
    return state


def row_quantities(network: Network) -> tuple[Quantity, ...]:
    """What a row of the table gives: the inputs, then the desired outputs."""
    return (*map(out, network.inputs), *map(desired, network.outputs))
