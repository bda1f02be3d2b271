"""NumPy and PyTorch scripts that reproduce a run.

The formulas are printed from the engine's terms; only the wiring, as matrices, is written here.
A user's text appears in comments alone, escaped by `ascii`.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from xortui.engine import chance
from xortui.engine.activations import ACTIVATIONS
from xortui.engine.backprop import equations
from xortui.engine.losses import LOSSES
from xortui.engine.run import Run
from xortui.engine.setup import Setup
from xortui.engine.terms import Quantity, Term, python
from xortui.engine.training import trace

NET, OUT, DESIRED, SLOPE = map(Quantity, ("net", "out", "desired", "slope"))

# Where PyTorch has its own, autograd needs it: the engine's forms have the right values, but
# differentiating them gives NaN on overflow and a wrong slope at a net input of exactly 0.
_TORCH_OWN = {
    "sigmoid": "torch.sigmoid(net)",
    "cross-entropy": "torch.nn.functional.binary_cross_entropy_with_logits(\n"
    '        net, desired, reduction="none"\n    )',
}


def script(run: Run, library: str) -> str:
    """`library` is "numpy" or "torch"."""
    setup, is_torch = run.setup, library == "torch"
    parts = [
        _opening(run, is_torch),
        _numbers(run.go_to(0), is_torch),
        *_activations(setup, is_torch),
        _forward(setup),
        (_autograd if is_torch else _backward)(setup),
        *_row_order(setup),
        "def train(iterations, rate):\n"
        "    for _ in range(iterations):\n"
        "        learn(next(order), rate)",
        "\n".join(["order = row_order()", *_training(run, is_torch), "", *_ending(run)]),
    ]
    return "\n\n\n".join(parts) + "\n"


def _formula(term: Term, is_torch: bool = False, **names: str) -> str:
    source = python(
        term, lambda each: names.get(each.kind, each.kind), "torch." if is_torch else "np."
    )
    return source.replace("torch.fabs", "torch.abs")


def _opening(run: Run, is_torch: bool) -> str:
    setup = run.setup
    imports = (
        "import torch\n\ntorch.set_default_dtype(torch.float64)"
        if is_torch
        else 'import numpy as np\n\nnp.seterr(over="ignore")  # a huge exp() may become infinity'
    )
    # No user's text here: Python would obey "coding: ..." in a comment on the first two lines.
    return f'"""Reproduces a run of xortui: a {setup.shape} network learns a table."""\n\n{imports}'


def _matrix(rows: Sequence[Sequence[float]], indent: str = "") -> str:
    lists = [str(list(row)) for row in rows]
    if sum(map(len, lists)) < 50:
        return f"[{', '.join(lists)}]"
    return "[\n" + "".join(f"{indent}    {each},\n" for each in lists) + f"{indent}]"


def _numbers(start: Run, is_torch: bool) -> str:
    setup, table = start.setup, start.setup.table
    library, array = ("torch", "torch.tensor") if is_torch else ("np", "np.array")
    learns = ", requires_grad=True" * is_torch
    lines = [
        f"# Table {table.name!a}: inputs {', '.join(map(ascii, table.input_names))}; "
        f"targets {', '.join(map(ascii, table.output_names))}.",
        f"inputs = {array}({_matrix(table.inputs)})",
        f"targets = {array}({_matrix(table.targets)})",
        f"training_rows = list(range({len(table.inputs)}))",
        *(f"training_rows.remove({row - 1})  # left out" for row in sorted(set(setup.leave_out))),
        "",
        "weights = [  # [layer][to, from]",
        *(f"    {array}({_matrix(layer, '    ')}{learns})," for layer in start.weights),
        "]",
    ]
    if start.network.has_bias:
        trained = setup.bias == "trained"
        lines += [
            "biases = [  # [layer][neuron]" + ("" if trained else "; frozen, so never updated"),
            *(f"    {array}({layer}{learns * trained})," for layer in start.biases),
            "]",
        ]
    lines.append("parameters = weights" + " + biases" * (setup.bias == "trained"))
    if start.network.has_momentum:
        lines += [
            f"momentum = {setup.momentum!r}",
            f"updates = [{library}.zeros_like(each) for each in parameters]",
        ]
    return "\n".join(lines)


def _activations(setup: Setup, is_torch: bool) -> Iterator[str]:
    layers = [setup.network.activation_name(layer[0]) for layer in setup.network.layers[1:]]
    function = {name: name.replace("-", "_") for name in layers}
    for name in function:
        output = _formula(ACTIVATIONS[name].output(NET), is_torch)
        output = _TORCH_OWN.get(name, output) if is_torch else output
        yield f"def {function[name]}(net):\n    return {output}"
        if not is_torch:
            slope = _formula(ACTIVATIONS[name].slope(NET, OUT))
            yield f"def {function[name]}_slope(net, out):\n    return {slope}"
    lists = f"activations = [{', '.join(function[name] for name in layers)}]  # one for each layer"
    slopes = f"\nslopes = [{', '.join(function[name] + '_slope' for name in layers)}]"
    yield lists if is_torch else lists + slopes


def _forward(setup: Setup) -> str:
    return f'''\
def forward(x):
    """Each layer's net inputs and outputs, for every row of x. outs[0] is x itself."""
    nets, outs = [], [x]
    for layer, activation in enumerate(activations):
        nets.append(outs[-1] @ weights[layer].T{" + biases[layer]" * setup.network.has_bias})
        outs.append(activation(nets[-1]))
    return nets, outs'''


def _moves(setup: Setup, push: str, indent: str) -> str:
    """The loop that updates every parameter."""
    term = equations(setup.network)[setup.network.trained[0].update]
    update = _formula(term, push=push, previous="updates[n]")
    body = [f"updates[n] = {update}", "parameter += updates[n]"]
    body = body if setup.network.has_momentum else [f"parameter += {update}"]
    return f"\n{indent}    ".join([f"{indent}for n, parameter in enumerate(parameters):", *body])


def _backward(setup: Setup) -> str:
    delta = LOSSES[setup.loss].delta(DESIRED, OUT, SLOPE)
    slope = "slopes[-1](nets[-1], outs[-1])"
    biases = "\n    pushes += [delta.sum(axis=0) for delta in deltas]" * (setup.bias == "trained")
    return f'''\
def learn(rows, rate):
    """One iteration on the {setup.loss} loss. Every delta is known before any weight moves."""
    nets, outs = forward(inputs[rows])
    deltas = [{_formula(delta, desired="targets[rows]", out="outs[-1]", slope=slope)}]
    for layer in reversed(range(len(weights) - 1)):
        asked = deltas[0] @ weights[layer + 1]  # a hidden neuron asks the neurons it feeds
        deltas.insert(0, slopes[layer](nets[layer], outs[layer + 1]) * asked)
    pushes = [delta.T @ out for delta, out in zip(deltas, outs)]  # minus the gradients{biases}
{_moves(setup, "pushes[n]", "    ")}'''


def _autograd(setup: Setup) -> str:
    cost = _TORCH_OWN.get(setup.loss, _formula(LOSSES[setup.loss].cost(DESIRED, OUT, NET), True))
    return f'''\
def cost(desired, out, net):
    return {cost}


def learn(rows, rate):
    """One iteration on the {setup.loss} loss. Autograd does the backward pass."""
    nets, outs = forward(inputs[rows])
    loss = cost(targets[rows], outs[-1], nets[-1]).sum()
    gradients = torch.autograd.grad(loss, parameters)
    with torch.no_grad():
{_moves(setup, "-gradients[n]", "        ")}'''


def _row_order(setup: Setup) -> Iterator[str]:
    if setup.order in ("random", "shuffle"):
        mixing = "".join(
            f"    bits = (bits ^ bits >> {shift}) * 0x{multiplier:X} % 2**64\n"
            for shift, multiplier in chance.MIXERS
        )
        yield f"def mix(bits):\n{mixing}    return bits ^ bits >> 31"
        yield f'''\
def chances(seed):
    """The same random numbers from 0 to 1 that xortui draws (SplitMix64)."""
    bits = mix(2 * seed + {chance.ROW_STREAM})
    while True:
        bits = (bits + 0x{chance.GOLDEN:X}) % 2**64
        yield (mix(bits) >> 11) / 2**53'''
    draws = f"for chance in chances(seed={setup.seed}):"
    body = {
        "random": [draws, "    yield [training_rows[int(chance * len(training_rows))]]"],
        "cycle": ["while True:", "    for row in training_rows:", "        yield [row]"],
        "shuffle": [
            f"draws = chances(seed={setup.seed})",
            "while True:",
            "    for _, row in sorted((next(draws), row) for row in training_rows):",
            "        yield [row]",
        ],
        "batch": ["while True:", "    yield training_rows"],
    }[setup.order]
    head = ["def row_order():", f'"""The rows of each iteration, in {setup.order} order."""']
    yield "\n    ".join([*head, *body])


def _training(run: Run, is_torch: bool) -> Iterator[str]:
    """Stretches of training, with what was changed by hand in between."""
    at, rate = 0, run.go_to(0).rate
    for edit in run.edits:
        if edit.iteration > at:
            yield f"train({edit.iteration - at}, rate={rate!r})"
        if edit.iteration:  # an edit at iteration 0 is part of the starting weights
            unedited = trace(run.setup, run.go_to(edit.iteration - 1).now, 1)[1].tolist()
            yield from _assignments(run, unedited, edit.state, ".data" * is_torch)
        at, rate = edit.iteration, edit.rate
        if edit.row is not None and at < run.iteration:
            yield f"next(order)\nlearn([{edit.row}], rate={rate!r})  # this row was chosen by hand"
            at += 1
    if run.iteration > at or not at:
        yield f"train({run.iteration - at}, rate={rate!r})"


def _assignments(run: Run, old: Any, new: Sequence[float], data: str) -> Iterator[str]:
    network = run.network
    for parameter, before, after in zip(network.parameters, old, new, strict=False):
        if before != after:
            layer = network.depth[parameter.neuron] - 1
            place = [network.layers[layer + 1].index(parameter.neuron)]
            place += [network.layers[layer].index(parameter.source)] if parameter.source else []
            kind = "weights" if parameter.source else "biases"
            yield f"{kind}[{layer}]{data}{place} = {after!r}  # set by hand"


def _ending(run: Run) -> Iterator[str]:
    yield "outputs = forward(inputs)[1][-1]"
    yield "error = 0.5 * ((targets - outputs)[training_rows] ** 2).sum()"
    for name in ("weights", "biases")[: 1 + run.network.has_bias]:
        yield f'print("{name}", [layer.tolist() for layer in {name}])'
    yield 'print("outputs", outputs.tolist())'
    yield f'print("error", error.item())  # xortui has {run.error!r}'
    if run.diverged:
        yield "# The run stops here because it diverged: the next iteration would overflow."
