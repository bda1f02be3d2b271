"""Sweeps: the preset table, speed against the plain NumPy loop, exactness, pauses and memory.

python tests/benchmarks/sweep.py          # all of it
python tests/benchmarks/sweep.py speed    # or preset_table, exactness or memory
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command does; before NumPy loads

import math
import sys
import time
import tracemalloc

import numpy as np
from baselines import numpy_loop, seconds

from xortui.engine import Run, make_setup
from xortui.engine.sweep import sweep

# Shares of 1,000 other starts, measured with separate code: E > 0.5 at first, E < 0.08, solved.
EXPECTED = {
    "classic": (0.96, 0.92, 0.90),
    "deep": (0.94, 0.94, 0.92),
    "textbook": (None, 0.92, 0.91),
}
CELLS = np.random.default_rng(0).integers(2, size=(4096, 16)).astype(float)
LARGEST = {"inputs": CELLS[:, :8], "targets": CELLS[:, 8:], "layers": [8] * 8, "bias": "trained"}
LARGEST |= {"preset": "classic", "test": None}


def timed(setup, runs, iterations):
    """The result, and the processor time of each step."""
    times = [time.process_time()]
    for result in sweep(setup, runs, iterations):  # noqa: B007
        times.append(time.process_time())
    return result, np.diff(times)


def failures_alone(setup, runs, iterations):
    ends = (Run.start(setup.but(seed=seed)).advance(iterations) for seed in range(runs))
    return [seed for seed, end in enumerate(ends) if not end.solved]


def preset_table():
    for preset, expected in EXPECTED.items():
        result, _ = timed(make_setup(preset), 1000, 20_000)
        shares = np.array([result.high_start_runs, result.low_error_runs, result.solved_runs]) / 1e3
        cells = [
            f"{got:.1%} ({(got - want) / math.sqrt(2 * want * (1 - want) / 1000):+.1f} s.e.)"
            if want
            else "-"
            for got, want in zip(shares, expected, strict=True)
        ]
        print(f"{preset:9} E > 0.5 at start {cells[0]}, E < 0.08 {cells[1]}, solved {cells[2]}")


def speed():
    cases = {name: ({"preset": name}, 20_000) for name in EXPECTED}
    cases["largest"] = LARGEST, 2000
    for name, (keys, iterations) in cases.items():
        setup = make_setup(**keys)
        plain = iterations / min(seconds(numpy_loop, setup, iterations) for _ in range(3))
        steps = timed(setup, 1000, iterations)[1]
        ours = 1000 * iterations / steps.sum()
        print(
            f"{name:9} {ours:12,.0f} iterations/s, plain NumPy {plain:8,.0f}: "
            f"{ours / plain:4.0f}x; ms a step: median {np.median(steps) * 1000:.1f}, "
            f"99% {np.percentile(steps, 99) * 1000:.1f}, worst {steps.max() * 1000:.0f}"
        )
    steps = timed(make_setup(activation="tanh"), 1000, 5000)[1]
    print(f"tanh      {5e6 / steps.sum():12,.0f} iterations/s")
    setup = make_setup()
    for runs in (1, 10, 47, 48, 100):
        ours, alone = (
            timed(setup, runs, 20_000)[1].sum(),
            seconds(failures_alone, setup, runs, 20_000),
        )
        print(f"{runs:3} runs: {ours:.3f} s, one by one {alone:.3f} s")


def exactness(runs=200, iterations=20_000):
    for keys in (
        {},
        {"rate": 20},
        {"preset": "deep", "rate": 20, "bias": "trained"},
        {"activation": "tanh", "bias": "trained", "rate": 1, "momentum": 0.9},
        {"preset": "deep", "rate": 5, "momentum": 0.9},
        {"activation": "tanh", "bias": "trained", "rate": 2},
        {"bias": "trained", "loss": "cross-entropy", "rate": 5},
    ):
        setup = make_setup(**keys)
        alone = set(failures_alone(setup, runs, iterations))
        ours = alone ^ set(timed(setup, runs, iterations)[0].failed_seeds)
        print(f"{len(ours)} of {runs} verdicts differ from the seed alone: {keys}")


def memory():
    for name, keys, runs, iterations in (
        ("classic", {}, 1000, 200),
        ("classic", {}, 1000, 5000),
        ("classic", {}, 100_000, 100),
        ("largest", {**LARGEST, "momentum": 0.5, "order": "shuffle"}, 300, 20),
    ):
        setup = make_setup(**keys)
        timed(setup, 48, 1)  # compiles
        tracemalloc.start()
        for _ in sweep(setup, runs, iterations):
            pass
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{name} {runs:,} runs of {iterations:,}: peak {peak:.1f} MB")


if __name__ == "__main__":
    for part in (preset_table, speed, exactness, memory):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
