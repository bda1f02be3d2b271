"""Training speed beside other ways to train, key-press costs, and a ten-million-iteration run.

    python tests/benchmarks/training.py [speed] [keys] [long]

Times are processor time, so other work on the machine disturbs them little.
`pip install .[peers]` adds micrograd and scikit-learn to the comparison.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command does; before NumPy loads

import json
import math
import resource
import subprocess
import sys
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
from baselines import numpy_loop, seconds

from xortui.engine import Run, make_setup
from xortui.files.storage import saved

PRESETS = ("classic", "deep", "textbook")


def scattered(rows, layers):
    draw = np.random.default_rng(0).random
    cells = {"inputs": draw((rows, layers[0])), "targets": draw((rows, layers[-1]))}
    return {"preset": "classic", "test": None, "layers": layers, "bias": "trained", **cells}


CASES = {
    **{preset: {"preset": preset} for preset in PRESETS},
    "2-4-1, 4,096 rows": scattered(4096, [2, 4, 1]),
    "largest, 16 rows": scattered(16, [8] * 8),
    "largest, 4,096 rows": scattered(4096, [8] * 8),
}
ITERATIONS = 20_000


def engine(setup, iterations):
    return Run.start(setup).advance(iterations)


def micrograd_loop(setup, iterations):
    """The same network from micrograd's Values, with a sigmoid added as one node."""
    from micrograd.engine import Value

    def sigmoid(z):
        out = Value(1 / (1 + math.exp(-z.data)), (z,))

        def backward():
            z.grad += out.data * (1 - out.data) * out.grad

        out._backward = backward
        return out

    layers = [
        [[Value(w) for w in row + [0.0] * setup.network.has_bias] for row in layer]
        for layer in Run.start(setup).weights
    ]
    parameters = [w for layer in layers for row in layer for w in row]
    for row in np.random.default_rng(0).integers(len(setup.table.inputs), size=iterations):
        values = setup.table.inputs[row]
        for layer in layers:
            terms = [[*map(Value.__mul__, ws, values), *ws[len(values) :]] for ws in layer]
            values = [sigmoid(sum(each[1:], each[0])) for each in terms]
        costs = [(a - d) ** 2 for a, d in zip(values, setup.table.targets[row], strict=True)]
        sum(costs[1:], costs[0]).backward()
        for w in parameters:
            w.data, w.grad = w.data - setup.rate / 2 * w.grad, 0


def sklearn_loop(setup, iterations):
    """The nearest MLPRegressor: one row a step, but always with biases and a linear output."""
    from sklearn.neural_network import MLPRegressor

    x, y = np.array(setup.table.inputs), np.array(setup.table.targets).squeeze()
    epochs = iterations // len(x)
    keys = {"solver": "sgd", "batch_size": 1, "momentum": 0, "alpha": 0, "random_state": 0}
    model = MLPRegressor(
        hidden_layer_sizes=setup.layers[1:-1],
        activation="logistic",
        learning_rate_init=0.01,
        max_iter=epochs,
        n_iter_no_change=epochs,
        **keys,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.fit(x, y)


def child(*arguments):
    """What a new Python process prints, and the processor time it takes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout.decode(), sum(after[:2]) - sum(before[:2])


def cold(name):
    """The first run of a process, compiling included."""
    print(seconds(engine, make_setup(**CASES[name]), ITERATIONS))


def command(keys, iterations):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "setup.toml")
        given = {key: value for key, value in keys.items() if value is not None}  # TOML has no null
        path.write_text("".join(f"{k} = {json.dumps(v, default=list)}\n" for k, v in given.items()))
        return child("-m", "xortui", "train", path, "--json", f"--iterations={iterations}")[1]


def speed():
    print("Iterations a second, and how many times faster the library is (warm, cold).")
    print("Targets: presets 10x the NumPy loop (deep 8x), others 2x; classic 20x micrograd.")
    for name, keys in CASES.items():
        setup = make_setup(**keys)
        ways = {"library": (engine, ITERATIONS), "NumPy loop": (numpy_loop, ITERATIONS)}
        if find_spec("micrograd"):
            ways["micrograd"] = (micrograd_loop, 20_000 // len(setup.network.parameters))
        if find_spec("sklearn"):
            ways["scikit-learn"] = (sklearn_loop, 4096)
        rates = {way: [] for way in ("cold", *ways)}
        for _ in range(3):  # in turns, so that a slow spell of the machine hits all alike
            rates["cold"].append(ITERATIONS / float(child(__file__, "cold", name)[0]))
            for way, (train, count) in ways.items():
                rates[way].append(count / seconds(train, setup, count))
        first, warm, *others = map(median, rates.values())
        print(f"\n{name}\n  {'library':14}{warm:>11,.0f}\n  {'library, cold':14}{first:>11,.0f}")
        for way, rate in zip(list(ways)[1:], others, strict=True):
            print(f"  {way:14}{rate:>11,.0f}{warm / rate:8.1f}x{first / rate:8.1f}x")
        short, long = (command(keys, count) for count in (ITERATIONS, 10 * ITERATIONS))
        print(f"  xortui train: {short:.2f} s for 20,000 and {long:.2f} s for 200,000 iterations")


def key_presses(run):
    """Milliseconds for each call that the app makes on a key: the median of five presses."""
    weight, past = run.network.parameters[0], run.go_to(run.iteration - 1)
    calls = {
        "next": lambda run: run.advance(1),
        "back": lambda run: run.go_to(run.iteration - 1),
        "edit": lambda run: run.with_value(weight, 1.0),
        "edit the past": lambda _: past.with_value(weight, 1.0),
        "outputs": lambda run: run.outputs,
        "error": lambda run: run.error,
        "worked": lambda run: run.worked(),
    }
    times = {
        name: median(seconds(call, Run(run.setup, run.now, run.history)) for _ in range(5))
        for name, call in calls.items()
    }
    return ", ".join(f"{name} {1000 * spent:.2f}" for name, spent in times.items())


def keys():
    print("\nMilliseconds a call, just short of a checkpoint (a key press has 15).")
    batch = {"largest, 4,096 rows, batch": {**CASES["largest, 4,096 rows"], "order": "batch"}}
    for name, chosen in {**CASES, **batch}.items():
        run = engine(make_setup(**chosen), 255 if name in batch else 2**15 - 1)
        print(f"  {name}: {key_presses(run)}")


def ten_million(preset):
    run = engine(make_setup(preset), 10_000_000)
    data = saved.encode(saved.Saved(run))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB

    def slowest_jump(run):
        marks = [each.iteration for each in run.history.checkpoints]
        furthest = [marks[n + 1] - 1 for n in np.argsort(np.diff(marks))[-10:]]
        return 1000 * max(seconds(run.go_to, iteration) for iteration in furthest)

    reopened = saved.decode(data, Path()).run
    print(
        f"  {preset}: slowest jump {slowest_jump(run):.0f} ms, {slowest_jump(reopened):.0f} ms "
        f"once reopened; peak memory {memory:.0f} MB; file {len(data) / 1e6:.1f} MB, "
        f"encoded in {1000 * seconds(saved.encode, saved.Saved(run)):.0f} ms\n"
        f"    {key_presses(run.go_to(run.history.checkpoints[-1].iteration - 1))}"
    )


def long():
    print("\nAfter 10 million iterations (targets: any jump under 100 ms, memory under 80 MB).")
    for preset in PRESETS:
        print(child(__file__, "ten_million", preset)[0], end="")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["cold", name]:
            cold(name)
        case ["ten_million", preset]:
            ten_million(preset)
        case parts:
            for part in (long, keys, speed):  # a child inherits this process's peak memory
                if part.__name__ in parts or not parts:
                    part()
