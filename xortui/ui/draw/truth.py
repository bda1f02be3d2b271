"""A table written out: a gate in words and numbers, or any table as a scrolling grid."""

from xortui.engine.table import GATES, Table, gate
from xortui.explain.numbers import counted
from xortui.ui.draw.canvas import Area, Piece, short, window
from xortui.ui.draw.pixels import chip
from xortui.ui.state.targets import Cell
from xortui.ui.themes import SHADES

Place = tuple[int, int]  # the cursor: its row, where -1 is the gates, and its column

_MARGINS = 8  # the row numbers and the divider
_MEANS = {
    "XOR": "XOR, exclusive or, is true when exactly one input is true.",
    "OR": "OR is true when at least one input is true.",
    "AND": "AND is true when both inputs are true.",
    "NAND": "NAND, not and, is true unless both inputs are true.",
    "NOR": "NOR, not or, is true when neither input is true.",
    "XNOR": "XNOR is true when the two inputs are the same.",
}


def draw_gates(area: Area, chosen: str, cursor: Place) -> None:
    x = area.put(0, 0, "table to learn ", "faint")
    for column, name in enumerate([*(name.upper() for name in GATES), "more…"]):
        here, text = cursor == (-1, column), f"{'●' * (name == chosen)}{name}"
        style = ("good" if name == chosen else "ink") + " reverse" * here
        x = area.put(x, 0, f"[{text}]" if here else f" {text} ", style, Cell(-1, column)) + 1


def draw_table(area: Area, table: Table, cursor: Place, explains: bool) -> None:
    if table.is_gate:
        _draw_gate(area, table, cursor, explains)
    else:
        _draw_grid(area.titled(f"{table.name}: {counted(len(table.inputs), 'row')}"), table, cursor)


def _bit(area: Area, value: float, here: bool = False, click: Cell | None = None) -> Piece:
    if here:
        return f"[ {value:.0f} ]", "note reverse", click
    return f"  {value:.0f}  ", chip(area.look, (SHADES - 1) * int(value)), click


def _draw_gate(area: Area, table: Table, cursor: Place, explains: bool) -> None:
    """A two-input gate in bits and in words, beside a near relative."""
    other = gate(GATES["xor" if table.name == "OR" else "or"])
    body = area.titled("four examples").part(1, 1)
    pitch = 2 if body.height > 11 else 1
    for x, name in zip((0, 6, 15), (*table.input_names, *table.output_names), strict=True):
        body.put(x, 0, body.shortened(name, 5).center(5), "note")
    body.put(39, 0, f"{other.name:^3}", "faint")
    for row, ((a, b), (wanted,)) in enumerate(zip(table.inputs, table.targets, strict=True)):
        y = (row + 1) * pitch
        body.line(0, y, [_bit(body, a), (" ", ""), _bit(body, b), (" →  ", "faint")])
        target = _bit(body, wanted, cursor[0] == row, Cell(row, 0))
        body.line(15, y, [target, ("  true" if wanted else "  false", "faint")])
        differs = explains and other.targets[row] != (wanted,)
        body.put(40, y, f"{other.targets[row][0]:.0f}", "note" if differs else "faint")
    if explains:  # a lesson asks about these
        means = _MEANS.get(table.name, "This is a gate of your own.")
        about = [means, "A network works with numbers, so true is 1 and false is 0."]
        body.extras(4 * pitch + 2, about)


def _draw_grid(area: Area, table: Table, cursor: Place) -> None:
    names, inputs = table.input_names + table.output_names, len(table.input_names)
    widths = [max(min(area.measure(name), 8), 1 if table.is_logic else 6) + 2 for name in names]
    at_row, at_output = cursor if cursor[0] >= 0 else (0, 0)
    spare = area.width - _MARGINS
    room = len(names) if sum(widths) <= spare else spare // max(widths)
    columns = window(len(names), room, inputs + at_output)
    rows = window(len(table.inputs), area.height - 2, at_row)
    for y, row in enumerate(rows, 2):
        area.put(0, y, f"{row + 1:>4}", "faint")

    x, before = 5, sum(widths[columns[0] : inputs])
    if before:
        area.put(x + 1, 0, "inputs" if before > 6 else "in", "faint")
        for y in range(len(rows) + 2):
            area.put(x + before, y, "│", "rule")
    area.put(x + before + 2, 0, "outputs" if x + before + 9 <= area.width else "out", "faint")
    for column in columns:
        output, width = column - inputs, widths[column]
        x += output == 0
        area.put(x + 1, 1, area.shortened(names[column], width - 2), "note")
        for y, row in enumerate(rows, 2):
            text, here = short(table.rows[row][column], 6), cursor == (row, output)
            text, style = (f"[{text}]", "note reverse") if here else (f" {text} ", "")
            area.put(x, y, text, style, Cell(row, output) if output >= 0 else None)
        x += width
