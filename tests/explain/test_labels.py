from itertools import groupby

import pytest

from xortui.engine.run import Run
from xortui.engine.setup import make_setup
from xortui.explain.equation import explain
from xortui.explain.notation import Notation
from xortui.explain.quantity_names import read_quantity


@pytest.mark.parametrize(
    ("style", "keys", "name", "factors"),
    [
        ("plain", {}, "delta:y", ["slope: out(y)×(1−out(y))", "miss: (desired−out(y))"]),
        ("plain", {}, "delta:h1", ["slope: out(h1)×(1−out(h1))", "sent back: (w(h1→y)×delta(y))"]),
        ("gradient", {}, "delta:h1", ["sent back: v1·δ²", "slope: a¹₁·(1−a¹₁)"]),
        ("gradient", {}, "delta:y", ["−miss: (ŷ−y)", "slope: ŷ·(1−ŷ)"]),
        ("delta", {"output": "linear"}, "delta:y", ["slope: 1", "miss: (D(y)−A(y))"]),
        ("delta", {"output": "relu"}, "delta:y", ["slope: step(net(y))", "miss: (D(y)−A(y))"]),
        ("delta", {"loss": "cross-entropy"}, "delta:y", ["miss: D(y)−A(y)"]),
        ("plain", {}, "update:h1-y", ["rate: rate", "came in: out(h1)", "delta: delta(y)"]),
        ("plain", {}, "weight:h1-y", ["old weight: w(h1→y)", "update: update(h1→y)"]),
        ("plain", {}, "bias:y", ["bias: bias(y)", "update: update(bias y)"]),
        ("plain", {}, "error", ["miss: (desired−out(y))"]),
        ("plain", {}, "out:y", []),
        (
            "delta",
            {"momentum": 0.5},
            "update:y",
            ["rate: r", "delta: delta(y)", "momentum: μ×previous update"],
        ),
    ],
)
def test_every_token_of_a_factor_has_its_label(style, keys, name, factors):
    setup = make_setup("textbook", **keys)
    notation = Notation(setup, style)
    tokens = explain(Run.start(setup).worked(), read_quantity(name, notation), notation).tokens
    runs = groupby(tokens, lambda token: token.label)
    assert [f"{label}: {''.join(t.symbol for t in run)}" for label, run in runs if label] == factors
