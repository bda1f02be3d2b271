"""The presets, and the rest of what a setup takes when a key is left out."""

from typing import Any

from xortui.engine.activations import ACTIVATIONS
from xortui.engine.table import Table

# The seeds of the first three solve XOR, so that a whole class sees the same good first run.
_COLUMNS = ("hidden", "bias", "rate", "order", "start", "notation", "seed")
_ROWS = {
    "classic": ((4,), "none", 0.15, "random", (-2, 2), "delta", 31),
    "deep": ((4, 4), "none", 0.15, "random", (-2, 2), "delta", 69),
    "textbook": ((2,), "trained", 0.5, "cycle", (0, 1), "gradient", 1),
    "perceptron": ((), "trained", 0.1, "cycle", (-0.5, 0.5), "delta", 1),
    "data": ((8, 8), "trained", 0.1, "shuffle", (-1, 1), "delta", 1),
}
PRESETS: dict[str, dict[str, Any]] = {
    name: dict(zip(_COLUMNS, row, strict=True)) for name, row in _ROWS.items()
}
PRESETS["perceptron"]["output"] = "step"
PRESETS["data"]["activation"] = "tanh"
USUAL_BATCH = 10  # for the data preset
_USUAL = {"activation": "sigmoid", "loss": "squared", "momentum": 0.0}
_EMPTY = {"leave_out": (), "weights": None, "biases": None, "credit": ""}


def reaches(activation: str, table: Table) -> bool:
    low, high = ACTIVATIONS[activation].low, ACTIVATIONS[activation].high
    return low <= min(map(min, table.targets)) and max(map(max, table.targets)) <= high


def output_for(table: Table) -> str:
    """The gentlest output activation that can reach all of the table's targets."""
    return next(name for name in ("sigmoid", "tanh", "linear") if reaches(name, table))


def highest_rate(table: Table) -> float:
    """A hidden delta grows as the square of the targets' size, so large ones need a low rate."""
    size = table.largest_target
    return 1.0 if size <= 30 else 0.001 if size <= 200 else 0.0001


def defaults(preset: str, table: Table, given: dict[str, Any]) -> dict[str, Any]:
    """The data preset's output and loss suit the table, and whichever of the two is `given`."""
    keys: dict[str, Any] = {**_USUAL, **_EMPTY, "output": output_for(table), **PRESETS[preset]}
    if preset == "data" and not table.classes:
        keys["output"] = "sigmoid" if given.get("loss") == "cross-entropy" else "linear"
        keys["rate"] = min(keys["rate"], highest_rate(table))
    elif preset == "data" and given.get("output", keys["output"]) == keys["output"] == "sigmoid":
        keys["loss"] = "cross-entropy"
    return keys
