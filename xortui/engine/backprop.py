"""One iteration of backpropagation. Everything xortui computes or shows comes from here.

Each `yield name, formula` is one equation. The formulas are built from symbols, not numbers, so
the same list is compiled for training, printed on the screen and checked against your answers.
"""

from collections.abc import Iterator
from functools import lru_cache

from xortui.engine.losses import LOSSES
from xortui.engine.network import Network
from xortui.engine.quantities import (
    MOMENTUM,
    RATE,
    ROW_ERROR,
    bias,
    delta,
    desired,
    net,
    out,
    weight,
)
from xortui.engine.terms import OverRows, Quantity, Term, add_up

Equations = Iterator[tuple[Quantity, Term]]


@lru_cache(maxsize=32)
def equations(network: Network) -> dict[Quantity, Term]:
    """The whole iteration, in order. Every delta is known before any weight moves."""
    return dict([*forward(network), *measure(network), *backward(network), *learn(network)])


def forward(network: Network) -> Equations:
    """From inputs to outputs: weigh what comes in, add it up, apply the activation."""
    for j in network.hidden + network.outputs:
        total = add_up(weight(source, j) * out(source) for source in network.sources(j))
        yield net(j), total + bias(j) if network.has_bias else total
        yield out(j), network.activation(j).output(net(j))  # sigmoid: 1 / (1 + e^-net)


def measure(network: Network) -> Equations:
    """How far this row's outputs are from the desired ones."""
    cost = LOSSES[network.loss].cost  # squared: ½ × (D − A)²
    yield ROW_ERROR, add_up(cost(desired(j), out(j), net(j)) for j in network.outputs)


def backward(network: Network) -> Equations:
    """From outputs back: a delta says which way a neuron's net input should move."""
    for layer in reversed(network.layers[1:]):
        for j in layer:
            slope = network.activation(j).slope(net(j), out(j))  # sigmoid: O × (1 − O)
            if j in network.outputs:
                # squared: slope × (D − A)
                yield delta(j), LOSSES[network.loss].delta(desired(j), out(j), slope)
            else:
                # A hidden neuron has no desired output, so it asks the neurons it feeds.
                asked = add_up(weight(j, i) * delta(i) for i in network.followers(j))
                yield delta(j), slope * asked


def learn(network: Network) -> Equations:
    """Move each weight by rate × what came in along it × the delta where it arrives."""
    for w in network.trained:
        # A bias is a weight whose input is always 1.
        push = out(w.source) * delta(w.neuron) if w.source else delta(w.neuron)
        yield w.push, OverRows(push) if network.batch else push

        update = RATE * w.push
        yield w.update, update + MOMENTUM * w.previous_update if network.has_momentum else update
        yield w.new, w.old + w.update
