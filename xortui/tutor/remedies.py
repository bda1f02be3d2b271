"""Changes that may free a stuck run, and the trial that shows whether one does."""

from collections.abc import Generator, Iterable, Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from xortui.engine.errors import InputError
from xortui.engine.quantities import Parameter
from xortui.engine.run import MAX_ITERATIONS, Run
from xortui.engine.setup import MAX_LAYER_SIZE, MAX_SEED, PRESETS, Setup, dashed, output_for
from xortui.engine.training import quick_stretch
from xortui.explain.figures import typed_figure
from xortui.tutor import symptoms

TRIAL = 20_000  # iterations that a remedy gets: one press of the key that trains
SETTLE = 200  # it must still be solved this much later, or it was a fluke

Candidate = tuple[str, Run]


class Remedy(Struct, frozen=True):
    label: str
    solved_at: int  # the iteration at which `run`, trained on, is solved
    run: Run


class Trial(Struct, frozen=True):
    end: Run
    solved_at: int | None


def patience(setup: Setup, iterations: int = TRIAL) -> int:
    """The iterations a trial gets: fewer where each is slow."""
    return min(iterations, 128 * quick_stretch(setup))


def stretch(setup: Setup) -> int:
    """The iterations between two pauses."""
    return quick_stretch(setup) // 2 or 1


def trial(run: Run, iterations: int) -> Generator[None, None, Trial]:
    """Trains a copy until it is solved and stays so, pausing every few milliseconds."""
    goal = min(run.iteration + iterations, MAX_ITERATIONS - SETTLE)
    step, settle = stretch(run.setup), patience(run.setup, SETTLE)
    while not run.diverged:
        if run.solved:
            solved_at = run.iteration
            while not run.diverged and (left := solved_at + settle - run.iteration):
                yield
                run = run.advance(min(left, step))
            if run.solved and not run.diverged:
                return Trial(run, solved_at)
        if run.iteration >= goal:
            break
        yield
        run = run.advance(min(step, goal - run.iteration), until_solved=True)
    return Trial(run, None)


def first_that_works(candidates: Iterable[Candidate | None]) -> Generator[None, None, list[Remedy]]:
    """None among the candidates is a pause, while the next is being made."""
    for candidate in candidates:
        yield
        if candidate is None:
            continue
        label, run = candidate
        if (solved_at := (yield from trial(run, patience(run.setup))).solved_at) is not None:
            return [Remedy(label, solved_at, run)]
    return []


def _started(label: str, run: Run, **changes: Any) -> Iterator[Candidate]:
    """A new run of a changed setup, unless its numbers overflow."""
    try:
        yield label, Run.start(run.setup.but(**{"rate": run.rate, **changes}))
    except InputError:
        return


def _afresh(run: Run, offset: int) -> dict[str, Any]:
    """The keys for ordinary random weights, whatever this run began with."""
    setup = run.setup
    return {
        "seed": (setup.seed + offset) % (MAX_SEED + 1),
        "start": PRESETS[setup.preset]["start"],
        "weights": None,
        "biases": setup.biases if setup.bias == "frozen" else None,
    }


def fresh_starts(run: Run, count: int, rate: float) -> Iterator[Candidate]:
    for offset in range(1, count + 1):
        keys = _afresh(run, offset)
        label = f"Start again with seed {keys['seed']}"
        if run.setup.start != keys["start"]:
            label += ", weights {} to {}".format(*keys["start"])
        if rate != run.rate:
            label += f", rate {typed_figure(rate)}"
        yield from _started(label, run, rate=rate, **keys)


def _edited(label: str, run: Run, values: dict[Parameter, float]) -> Iterator[Candidate | None]:
    try:
        for parameter, value in values.items():
            run = run.with_value(parameter, value)
            if len(values) > 50:
                yield None
    except InputError:
        return
    yield label, run


def redrawn(run: Run, neurons: tuple[str, ...]) -> Iterator[Candidate | None]:
    """New weights into and out of just these neurons."""
    names = f"{len(neurons)} neurons" if neurons[2:] else " and ".join(neurons)
    own = [each for each in run.network.trained if {each.neuron, each.source} & set(neurons)]
    for _, fresh in fresh_starts(run, 2, run.rate):
        values = {each: fresh.values[each] for each in own}
        yield from _edited(f"Give {names} new random weights", run, values)


def shrunk(run: Run) -> Iterator[Candidate | None]:
    """Each neuron's weights scaled down until its net input is on the steep part."""
    network, values = run.network, {}
    sizes = np.abs(run.setup.columns).max(axis=1).tolist()
    reach = dict(zip(network.inputs, sizes, strict=False))
    for neuron in network.hidden + network.outputs:
        own = [each for each in network.trained if each.neuron == neuron]
        largest = max(abs(run.values[each]) * reach.get(each.source, 1) for each in own)
        values.update({each: run.values[each] / max(largest / 2, 1) for each in own})
    yield from _edited("Shrink the weights", run, values)


def usual_rate(setup: Setup) -> float:
    """A rate at which networks like this one tend to learn."""
    used = {setup.output, setup.activation} if setup.network.hidden else {setup.output}
    rate = 0.5 if used == {"sigmoid"} else 0.1 if setup.output in ("sigmoid", "tanh") else 0.05
    rows = len(setup.training_rows) if setup.network.batch else 1
    return _rounded(rate * (1 - setup.momentum) / max(rows / 4, 1))


def _rounded(rate: float) -> float:
    return float(f"{rate:.0e}")


def higher_rates(run: Run) -> Iterator[Candidate]:
    usual = usual_rate(run.setup)
    for rate in (usual, _rounded(4 * usual)):
        if rate >= 2 * run.rate:
            yield f"Raise the rate to {typed_figure(rate)}", run.with_rate(rate)


def lower_rate(run: Run) -> float:
    return min(usual_rate(run.setup), _rounded(run.rate / 4)) or run.rate


def lower_rates(run: Run) -> Iterator[Candidate]:
    """From here if that is enough; but big steps may have wrecked the weights."""
    rate = lower_rate(run)
    if not run.diverged:
        yield f"Lower the rate to {typed_figure(rate)}", run.with_rate(rate)
    # Steps in the first layer grow with the square of the inputs.
    size = symptoms.largest_input(run.setup)
    for each in filter(None, (rate, _rounded(rate / max(size * size, 5)))):
        label = f"Go back to iteration 0 with rate {typed_figure(each)}"
        yield label, without_later_edits(run.go_to(0).with_rate(each))


def without_later_edits(run: Run) -> Run:
    """Training on from the past would replay them, and they would get the credit or the blame."""
    if any(each.edited and each.iteration > run.iteration for each in run.history.checkpoints):
        return run.with_rate(2.0 if run.rate == 1 else 1.0).with_rate(run.rate)
    return run


def without_momentum(run: Run) -> Iterator[Candidate]:
    if run.setup.momentum:
        yield from _started("Start again without momentum", run, momentum=0)


def _rebuilt(label: str, run: Run, **changes: Any) -> Iterator[Candidate]:
    """A different network: at this rate, then from other seeds at the rate that suits it."""
    changes = {**_afresh(run, 0), "biases": None, **changes}
    suited = usual_rate(run.setup.but(**changes))
    yield from _started(label, run, **changes)
    for offset in (1, 2):
        keys = {**changes, "seed": _afresh(run, offset)["seed"], "rate": suited}
        rate = "" if suited == run.rate else f", rate {typed_figure(suited)}"
        yield from _started(f"{label}{rate}, seed {keys['seed']}", run, **keys)


def with_biases(run: Run) -> Iterator[Candidate]:
    if run.setup.bias != "trained":
        label = "Train the biases" if run.network.has_bias else "Add biases"
        yield from _rebuilt(label, run, bias="trained")


def reaching(run: Run) -> Iterator[Candidate]:
    output = output_for(run.setup.table)
    yield from _rebuilt(f"Use a {output} output", run, output=output)
    if run.setup.bias != "trained":
        yield from _rebuilt(f"Use a {output} output and biases", run, output=output, bias="trained")


def shallower(run: Run) -> Iterator[Candidate]:
    inputs, *hidden, outputs = run.setup.layers
    if len(hidden) > 2:
        layers = (inputs, max(hidden), outputs)
        yield from _rebuilt(f"Use layers {dashed(layers)}", run, layers=layers)


def stronger(run: Run) -> Iterator[Candidate]:
    """A network that can do more: with a hidden layer, a bend in it, or more neurons."""
    setup, (inputs, *hidden, outputs) = run.setup, run.setup.layers
    if hidden and setup.activation == "linear":
        for name in ("sigmoid", "tanh"):
            yield from _rebuilt(f"Use {name} hidden neurons", run, activation=name)
    wider = [min(MAX_LAYER_SIZE, max(2 * size, 2 * inputs, 4)) for size in hidden or [0]]
    if wider != hidden:
        layers = (inputs, *wider, outputs)
        activation = "sigmoid" if setup.activation == "linear" else setup.activation
        label = f"Use {'' if activation == setup.activation else 'sigmoid '}layers {dashed(layers)}"
        yield from _rebuilt(label, run, layers=layers, activation=activation)
        if setup.bias != "trained":
            keys = {"layers": layers, "activation": activation, "bias": "trained"}
            yield from _rebuilt(f"{label} and biases", run, **keys)
