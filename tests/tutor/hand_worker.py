"""A learner with a calculator, written from the textbook and sharing no code with the judge."""

import math

ACTIVATE = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
    "relu": lambda z: max(z, 0.0),
    "linear": lambda z: z,
}
SLOPE = {
    "sigmoid": lambda z, a: a * (1 - a),
    "tanh": lambda z, a: 1 - a * a,
    "relu": lambda z, a: float(z > 0),
    "linear": lambda z, a: 1.0,
}


def work(run, row, mistake=None, keep=lambda value: value, previous=None):
    """One iteration by name, in the run's notation, with `mistake` made wherever it can be."""
    setup, layers = run.setup, run.network.layers
    rows = setup.training_rows if setup.order == "batch" else [row]
    passes = {each: _one_row(run, each, mistake, keep) for each in rows}
    found = passes[row][0]
    for depth in range(len(layers) - 1, 0, -1):
        for i, to in enumerate(layers[depth]):
            wires = zip(layers[depth - 1], run.weights[depth - 1][i], strict=True)
            bias = [(None, run.biases[depth - 1][i])] * (setup.bias == "trained")
            for source, old in [*wires, *bias]:
                sender = to if source and mistake == "wrong-output" else source
                push = sum(outs.get(sender, 1) * deltas[to] for _, outs, deltas in passes.values())
                place = f"{source}-{to}" if source else to
                update = (1 if mistake == "missing-rate" else run.rate) * push
                update = keep(update + setup.momentum * (previous or {}).get(f"update:{place}", 0))
                found[f"update:{place}"] = update
                new = update if mistake == "update-as-weight" else old + update
                found[f"{'weight' if source else 'bias'}:{place}"] = keep(new)
    return found


def _one_row(run, row, mistake, keep):
    setup, layers, weights, biases = run.setup, run.network.layers, run.weights, run.biases
    outs = dict(zip(layers[0], setup.table.inputs[row], strict=True))
    wanted = dict(zip(layers[-1], setup.table.targets[row], strict=True))
    found, nets, deltas = {}, {}, {}
    for depth in range(1, len(layers)):
        for i, j in enumerate(layers[depth]):
            pairs = zip(weights[depth - 1][i], layers[depth - 1], strict=True)
            bias = 0 if mistake == "missing-bias" else biases[depth - 1][i]
            nets[j] = found[f"net:{j}"] = keep(sum(w * outs[each] for w, each in pairs) + bias)
            name = setup.output if j in wanted else setup.activation
            name = "linear" if mistake == "missing-activation" else name
            unsigned = mistake == "exponent-sign" and name == "sigmoid"
            outs[j] = found[f"out:{j}"] = keep(ACTIVATE[name](-nets[j] if unsigned else nets[j]))
    for depth in range(len(layers) - 1, 0, -1):
        for i, j in enumerate(layers[depth]):
            name = setup.output if j in wanted else setup.activation
            slope = SLOPE[name](nets[j], nets[j] if mistake == "slope-of-net" else outs[j])
            if mistake == "missing-slope" or (j in wanted and setup.loss == "cross-entropy"):
                slope = 1
            if j in wanted:
                asked = (wanted[j] - outs[j]) * (-1 if mistake == "sign" else 1)
            else:
                back = [deltas[each] for each in layers[depth + 1]]
                used = [incoming[i] for incoming in weights[depth]]
                if mistake == "updated-weights":
                    used = [w + run.rate * outs[j] * d for w, d in zip(used, back, strict=True)]
                if mistake == "wrong-weights":
                    used = used[:1] if len(back) > 1 else weights[depth - 1][i][:1]
                asked = sum(w * d for w, d in zip(used, back, strict=False))
            deltas[j] = keep(slope * asked)
            found[f"delta:{j}"] = -deltas[j] if setup.notation == "gradient" else deltas[j]
    return found, outs, deltas
