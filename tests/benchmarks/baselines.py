"""What xortui's speed is measured against: the training loop a textbook would print."""

import numpy as np

from xortui.engine import Run


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def numpy_loop(setup, iterations):
    """Train `setup` with one small matrix product a layer, and return the final weights.

    It covers what the presets use: sigmoids, squared error, no momentum and one row at a time.
    It keeps no history and never measures the error, both of which xortui does as it trains.
    """
    assert (setup.activation, setup.output, setup.loss) == ("sigmoid", "sigmoid", "squared")
    assert setup.order in ("random", "cycle") and not setup.momentum
    start = Run.start(setup)
    weights = [np.array(layer) for layer in start.weights]
    biases = [np.array(layer) for layer in start.biases]
    inputs = [np.array(setup.table.inputs[row]) for row in setup.training_rows]
    targets = [np.array(setup.table.targets[row]) for row in setup.training_rows]
    rate, has_bias, trains_bias = setup.rate, setup.bias != "none", setup.bias == "trained"
    if setup.order == "random":
        rows = np.random.default_rng(setup.seed).integers(len(inputs), size=iterations)
    else:
        rows = np.arange(iterations) % len(inputs)

    for row in rows.tolist():
        outputs = [inputs[row]]
        for w, b in zip(weights, biases, strict=True):
            z = w @ outputs[-1]
            outputs.append(sigmoid(z + b if has_bias else z))
        a = outputs[-1]
        delta = a * (1 - a) * (targets[row] - a)
        for layer in reversed(range(len(weights))):
            a, step = outputs[layer], rate * delta
            if layer:
                delta = a * (1 - a) * (weights[layer].T @ delta)
            weights[layer] += np.outer(step, a)
            if trains_bias:
                biases[layer] += step
    return weights
