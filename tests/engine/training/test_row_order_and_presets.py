"""A seed must mean the same run for ever: handouts and saved runs depend on it."""

from collections import Counter

import pytest

from xortui.engine import Run, make_setup
from xortui.engine.training.loop import starting_states
from xortui.engine.training.random_numbers import uniform


def splitmix64(state):
    """The published generator, on Python's integers."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        yield finalised(state)


def finalised(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


@pytest.mark.parametrize("seed", [0, 31, 2**63 - 1])
@pytest.mark.parametrize("stream", [0, 1])
def test_draws_are_splitmix64(seed, stream):
    bits = splitmix64(finalised(2 * seed + stream))
    expected = [(next(bits) >> 11) / 2**53 for _ in range(20)]
    assert uniform([5, seed], stream, 3, 20)[:, 1].tolist() == expected[3:]


def picks(order, start, stop):
    return make_setup(order=order).picks([31], start, stop)[:, 0, 0].tolist()


def test_pinned_draws():
    assert Run.start(make_setup()).weights[0][0] == [-1.8977417687159033, 0.10657042095718561]
    assert picks("random", 0, 12) == [2, 0, 1, 1, 3, 3, 0, 1, 1, 0, 3, 2]
    assert picks("shuffle", 0, 12) == [1, 2, 3, 0, 2, 3, 1, 0, 1, 0, 3, 2]


@pytest.mark.parametrize("order", ["random", "cycle", "shuffle"])
def test_a_row_depends_only_on_seed_and_iteration(order):
    assert [picks(order, n, n + 1)[0] for n in range(30)] == picks(order, 0, 30)


def test_each_order_does_what_its_name_says():
    assert picks("cycle", 2, 8) == [2, 3, 0, 1, 2, 3]
    shuffled = picks("shuffle", 0, 4000)
    epochs = {tuple(shuffled[n : n + 4]) for n in range(0, 4000, 4)}
    assert len(epochs) == 24
    assert all(sorted(epoch) == [0, 1, 2, 3] for epoch in epochs)
    assert all(900 < count < 1100 for count in Counter(picks("random", 0, 4000)).values())


@pytest.mark.parametrize(
    ("preset", "choices", "start"),
    [
        ("classic", ((2, 4, 1), "none", 0.15, "random", "delta"), (-2, 2)),
        ("deep", ((2, 4, 4, 1), "none", 0.15, "random", "delta"), (-2, 2)),
        ("textbook", ((2, 2, 1), "trained", 0.5, "cycle", "gradient"), (0, 1)),
    ],
)
def test_presets(preset, choices, start):
    setup = make_setup(preset)
    assert (setup.layers, setup.bias, setup.rate, setup.order, setup.notation) == choices
    states = starting_states(setup, range(1000))
    assert (states.min(), states.max()) == pytest.approx(start, abs=0.01)
    assert not any(map(any, Run.start(setup).biases))
