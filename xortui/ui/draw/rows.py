"""The table's rows beside what the network makes of them, and the error's sparkline."""

from collections.abc import Sequence

import numpy as np

from xortui.engine.setup import Setup
from xortui.explain.figures import figure, fitted, typed_figure
from xortui.explain.summary import row_is_right
from xortui.ui.actions.rows import choose_row
from xortui.ui.draw.canvas import Area, Piece, window
from xortui.ui.state import State

ROWS_WIDTH = 27
_BARS = "▁▂▃▄▅▆▇█"


def short(value: float, width: int = 5) -> str:
    """A table's own value: as written if that fits."""
    text = typed_figure(value)
    return text if len(text) <= width else fitted(value, width)


def row_labels(setup: Setup, rows: range) -> list[str]:
    """A heading, then each row's inputs in at most 7 cells, or its number where they are wider."""
    table = setup.table
    names = [name if len(name) == 1 and name.isascii() else "∙" for name in table.input_names]
    if table.is_logic and len(names) <= 7:
        gap = " " if len(names) <= 4 else ""
        heading = "in" if "∙" in names else gap.join(names)
        return [heading, *(gap.join(map(short, table.inputs[row])) for row in rows)]
    return ["row", *(str(row + 1) for row in rows)]


def mark(state: State, row: int) -> Piece:
    right = row_is_right(state.run, row)
    if state.ascii_only:
        return ("ok", "good") if right else ("no", "bad")
    return ("✓", "good") if right else ("✗", "bad")


def draw_rows(area: Area, state: State, hide_actual: bool = False) -> int:
    """Desired and actual outputs round the row shown. Returns the y below the table."""
    run, setup, output = state.run, state.run.setup, state.shown_output
    rows = window(len(setup.table.inputs), area.height - 1, state.shown_row)
    heading, *labels = row_labels(setup, rows)
    left = max(map(len, [heading, *labels]))
    several = len(run.network.outputs) > 1
    actual = state.notation.labels[run.network.outputs[output]] if several else "actual"
    area.put(2, 0, f"{heading:>{left}} desired {actual:>6}", "faint")
    for y, (row, label) in enumerate(zip(rows, labels, strict=True), 1):
        here, unseen = row == state.shown_row, row + 1 in setup.leave_out
        target = short(setup.table.targets[row][output])
        value = "" if hide_actual else fitted(run.outputs[row][output], 5)
        text = f"{'▶' if here else ' '} {label:>{left}} {f'({target})' if unseen else target:>7} {value:>6} "
        x = area.put(0, y, text, "note" if here else "", choose_row(row))
        if not hide_actual:
            area.line(x, y, [mark(state, row)])
    return len(rows) + 1


def sparkline(values: Sequence[float], setup: Setup) -> str:
    """On a scale from zero, so that a stall at 0.5 looks like one."""
    guessing = len(setup.training_rows) * len(setup.table.output_names) / 8  # E if all say 0.5
    top = max(*values, 1.25 * guessing)
    return "".join(_BARS[min(int(value / top * len(_BARS)), len(_BARS) - 1)] for value in values)


def error_history(state: State, width: int) -> list[float]:
    """The highest error in each of up to `width` stretches of the run so far."""
    run = state.run
    buckets = run.history.curve.buckets
    buckets = buckets[buckets[:, 0] < run.iteration]
    columns = (buckets[:, 0] * (width - 1) // max(run.iteration, width - 1)).astype(int)
    firsts = np.flatnonzero(np.diff(columns, prepend=-1))
    highest = np.maximum.reduceat(buckets[:, 2], firsts).tolist() if len(firsts) else []
    return [*highest, run.error]


def draw_scoreboard(area: Area, state: State, hide_actual: bool = False) -> None:
    """The rows, and below them the error and its sparkline if there is room."""
    spare = 3 if area.height >= 8 else 0
    y = draw_rows(area.part(height=area.height - spare), state, hide_actual)
    if y + 3 <= area.height and not hide_actual:
        run = state.run
        x = area.line(2, y + 1, [("error E ", "faint"), (figure(run.error), "note")])
        if run.solved:
            area.put(x, y + 1, " solved", "good")
        area.put(2, y + 2, sparkline(error_history(state, area.width - 3), run.setup), "picture")
