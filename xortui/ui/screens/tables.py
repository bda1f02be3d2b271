"""Tables: the examples that the network learns from."""

from xortui.engine.table import GATES, Table, gate
from xortui.ui.actions.tables import click_cell, is_gate
from xortui.ui.draw.canvas import Area, Click, Piece, window
from xortui.ui.draw.points import draw_all_gates, draw_separation
from xortui.ui.draw.rows import short
from xortui.ui.state import State

_MEANS = {
    "XOR": "XOR, exclusive or, is true when exactly one input is true.",
    "OR": "OR is true when at least one input is true.",
    "AND": "AND is true when both inputs are true.",
    "NAND": "NAND, not and, is true unless both inputs are true.",
    "NOR": "NOR, not or, is true when neither input is true.",
    "XNOR": "XNOR is true when the two inputs are the same.",
}
_WHY_NUMBERS = (
    "A network can only do arithmetic, so false becomes 0 and true becomes 1. Each row is then an "
    "example: given these inputs, produce this output. The network never sees the rule."
)


def guide(state: State) -> tuple[str, str]:
    return (
        "xortui shows how a neural network learns, down to the last multiplication. These are its examples. Press `2` to meet the network, or `5` for the course.",
        "",
    )


def draw(area: Area, state: State) -> None:
    table = state.run.setup.table
    roomy = area.height > 18
    _gates(area.part(y=roomy), state)
    body = area.part(y=2 + roomy)
    plot_width = min(area.width * 3 // 8, 60) if state.is_big else 26
    left = body.part(width=body.width - plot_width - 2)
    if is_gate(table):
        draw_separation(body.part(x=left.width + 2), state)
        y = _draw_gate(left, state)
        y = left.extras(
            y,
            [
                _comparison(table),
                _WHY_NUMBERS,
                "`enter` flips an output, to make a gate of your own.",
            ],
            gap=roomy,
        )
        if state.is_big:
            draw_all_gates(left.part(y=y + 1), state)
        return
    if left.width >= _width(left, table):
        draw_separation(body.part(x=left.width + 2), state)
    else:
        left = body
    _draw_numbers(left.titled(f"{table.name}: {len(table.inputs):,} rows"), state)


def _gates(area: Area, state: State) -> None:
    chosen, x = state.run.setup.table.name, area.put(0, 0, "table to learn ", "faint")
    for column, name in enumerate([*(name.upper() for name in GATES), "more…"]):
        here = state.cell == (-1, column)
        text = f"{'●' if name == chosen else ''}{name}"
        style = ("good" if name == chosen else "") + (" reverse" if here else "")
        x = area.put(x, 0, f"[{text}]" if here else f" {text} ", style, click_cell(-1, column)) + 1


def _other(table: Table) -> Table:
    return gate(GATES["xor" if table.name == "OR" else "or"])


def _comparison(table: Table) -> str:
    other = _other(table)
    differing = [n + 1 for n in range(4) if table.targets[n] != other.targets[n]]
    rows = (
        f"only in row {differing[0]}"
        if len(differing) == 1
        else f"in {len(differing) or 'no'} rows"
    )
    return f"{_MEANS.get(table.name, 'This is a gate of your own.')} It differs from {other.name} {rows}."


def _draw_gate(area: Area, state: State) -> int:
    table, other = state.run.setup.table, _other(state.run.setup.table)
    step, pitch = min(area.width // 7, 11), 1 + (area.height > 30)
    logic = area.part(width=4 * step).titled("as logic")
    numbers = area.part(x=4 * step + 2).titled("as numbers")
    wide = min((numbers.width - 4) // 4, 8)
    names = [*table.input_names, other.name, table.output_names[0]]
    for column, name in enumerate(names):
        style = "good" if column == 3 else "note"
        logic.put(1 + column * step, 0, logic.shortened(name, step - 1), style)
        numbers.put(
            1 + column * wide + (column == 3),
            0,
            numbers.shortened(name, wide - 1 + (column == 3) * 2),
            style,
        )
    for row in range(4):
        for column, value in enumerate(
            [*table.inputs[row], *other.targets[row], *table.targets[row]]
        ):
            ours = column == 3
            click, style = click_cell(row, 0) if ours else None, "good" if ours else ""
            logic.put(
                1 + column * step, (row + 1) * pitch, "true" if value else "false", style, click
            )
            numbers.line(
                column * wide + ours,
                (row + 1) * pitch,
                [_cell(short(value), ours and state.cell[0] == row, style, click)],
            )
    return 3 + 4 * pitch


def _cell(text: str, here: bool, style: str, click: Click | None) -> Piece:
    return (f"[{text}]", f"{style} reverse", click) if here else (f" {text} ", style, click)


def _widths(area: Area, table: Table) -> list[int]:
    value = 1 if table.is_logic else 6
    return [
        max(min(area.measure(name), 8), value) + 2
        for name in table.input_names + table.output_names
    ]


def _width(area: Area, table: Table) -> int:
    return sum(_widths(area, table)) + 8


def _draw_numbers(area: Area, state: State) -> None:
    table, inputs = state.run.setup.table, len(state.run.setup.table.input_names)
    names, widths = table.input_names + table.output_names, _widths(area, table)
    at_row, at_column = state.cell if state.cell[0] >= 0 else (0, 0)
    fit = len(names) if _width(area, table) <= area.width else (area.width - 8) // max(widths)
    columns = window(len(names), fit, inputs + at_column)
    rows = window(len(table.inputs), area.height - 2, at_row)
    x = 5
    for column in columns:
        ours, width = column >= inputs, widths[column]
        if column == inputs and column != columns[0]:
            for y in range(len(rows) + 2):
                area.put(x, y, "│", "faint")
            x += 1
        if column in (columns[0], inputs):
            word = "outputs" if ours else "inputs"
            area.put(
                x + 1, 0, word if sum(widths[column:inputs]) > len(word) or ours else "in", "faint"
            ) if x + 8 <= area.width else None
        style = "good" if ours else ""
        area.put(x + 1, 1, area.shortened(names[column], width - 2), style or "note")
        for y, row in enumerate(rows, 2):
            click = click_cell(row, column - inputs) if ours else None
            text = short(table.rows[row][column], 6)
            area.line(
                x, y, [_cell(text, state.cell == (row, column - inputs) and ours, style, click)]
            )
        x += width
    for y, row in enumerate(rows, 2):
        area.put(0, y, f"{row + 1:>4}", "faint")


def help(state: State) -> list[str]:
    return [
        "A truth table lists the output that a rule gives for every combination of inputs. "
        + _WHY_NUMBERS,
        "The plot puts each row at its inputs. If one straight line can split the 1s from the 0s, "
        "a single neuron with a bias can learn the table. For XOR no line can, which is why it "
        "needs hidden neurons, and why it is the classic first test of a network.",
        "The table chosen here is what every other screen learns. `g` offers bigger tables, and "
        "takes an expression such as A xor B or the path of a CSV file. `c` adds inputs and outputs.",
    ]
