"""A table written out: a gate in words and numbers, or any table as a scrolling grid."""

from xortui.engine.table import GATES, Table, gate
from xortui.ui.actions.tables import click_cell
from xortui.ui.draw.canvas import Area, Click, window
from xortui.ui.draw.rows import short
from xortui.ui.state import State

_MARGINS = 8  # the row numbers and the divider


def rival(table: Table) -> Table:
    """The gate to show beside this one."""
    return gate(GATES["xor" if table.name == "OR" else "or"])


def _cell(area: Area, x: int, y: int, text: str, here: bool, click: Click | None) -> None:
    style = "good" if click else ""
    area.put(x, y, f"[{text}]" if here else f" {text} ", style + " reverse" * here, click)


def draw_gate(area: Area, state: State) -> int:
    """Returns the y below it."""
    table = state.run.setup.table
    other, pitch = rival(table), 1 + (area.height > 30)
    step = min(area.width // 7, 11)
    logic = area.part(width=4 * step).titled("as logic")
    numbers = area.part(x=4 * step + 2).titled("as numbers")
    narrow = min((numbers.width - 4) // 4, 8)
    for column, name in enumerate([*table.input_names, other.name, *table.output_names]):
        ours = column == 3
        x, style = column * narrow + ours, "good" if ours else "note"
        logic.put(1 + column * step, 0, logic.shortened(name, step - 1), style)
        numbers.put(x + 1, 0, numbers.shortened(name, narrow - 1 + 2 * ours), style)
        for row in range(4):
            value = (*table.inputs[row], *other.targets[row], *table.targets[row])[column]
            y, click = (row + 1) * pitch, click_cell(row, 0) if ours else None
            _cell(logic, column * step, y, "true" if value else "false", False, click)
            _cell(numbers, x, y, short(value), ours and state.cell[0] == row, click)
    return 3 + 4 * pitch


def _widths(area: Area, table: Table) -> list[int]:
    value = 1 if table.is_logic else 6
    names = table.input_names + table.output_names
    return [max(min(area.measure(name), 8), value) + 2 for name in names]


def grid_fits(area: Area, table: Table) -> bool:
    return sum(_widths(area, table)) + _MARGINS <= area.width


def draw_grid(area: Area, state: State) -> None:
    table = state.run.setup.table
    names, widths = table.input_names + table.output_names, _widths(area, table)
    inputs = len(table.input_names)
    at_row, at_output = state.cell if state.cell[0] >= 0 else (0, 0)
    room = len(names) if grid_fits(area, table) else (area.width - _MARGINS) // max(widths)
    columns = window(len(names), room, inputs + at_output)
    rows = window(len(table.inputs), area.height - 2, at_row)
    for y, row in enumerate(rows, 2):
        area.put(0, y, f"{row + 1:>4}", "faint")

    x, before = 5, sum(widths[columns[0] : inputs])
    if before:
        area.put(x + 1, 0, "inputs" if before > 6 else "in", "faint")
        for y in range(len(rows) + 2):
            area.put(x + before, y, "│", "faint")
    area.put(x + before + 2, 0, "outputs" if x + before + 9 <= area.width else "out", "faint")
    for column in columns:
        output, width = column - inputs, widths[column]
        x += output == 0
        name = area.shortened(names[column], width - 2)
        area.put(x + 1, 1, name, "good" if output >= 0 else "note")
        for y, row in enumerate(rows, 2):
            click = click_cell(row, output) if output >= 0 else None
            _cell(area, x, y, short(table.rows[row][column], 6), state.cell == (row, output), click)
        x += width
