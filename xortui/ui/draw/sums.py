"""The Playground's panel: each row's squared miss, their sum, and how your edits are going."""

from xortui.explain.figures import figure, fitted
from xortui.ui.actions.rows import choose_row
from xortui.ui.draw.canvas import Area, window
from xortui.ui.draw.rows import mark, row_labels, short, sparkline
from xortui.ui.state import State

_TERMS_WRITTEN = 4


def draw_sums(area: Area, state: State) -> None:
    run, setup, output = state.run, state.run.setup, state.shown_output
    gradient, several = state.notation.is_gradient, len(run.network.outputs) > 1
    label = state.notation.labels[run.network.outputs[output]]
    body = area.titled(f"the error, row by row{f', at {label}' if several else ''}")
    desired, actual = (label.replace("ŷ", "y"), label) if gradient else ("D", f"A({label})")

    def square(row: int, column: int) -> float:
        miss = setup.table.targets[row][column] - run.outputs[row][column]
        return miss * miss

    rows = window(len(setup.table.inputs), body.height - 3, state.row)
    heading, *labels = row_labels(setup, rows)
    left = max(map(len, [heading, *labels])) + 4
    titles = [
        f"{'target' if gradient else 'desired'} {desired}",
        f"{'' if gradient else 'actual '}{actual}",
    ]
    middle = left + body.measure(titles[0]) + 2
    last = middle + max(body.measure(titles[1]), 6) + 2
    for x, title in (
        (2, heading),
        (left, titles[0]),
        (middle, titles[1]),
        (last, f"({desired} − {actual})²"),
    ):
        body.put(x, 0, title, "faint")
    for y, (row, name) in enumerate(zip(rows, labels, strict=True), 1):
        style = "note" if row == state.row else ""
        target, value = short(setup.table.targets[row][output]), fitted(run.outputs[row][output], 5)
        body.put(0, y, f"{'▶' if style else ' '} {name}".ljust(last), style, choose_row(row))
        body.put(left, y, target, "desired")
        body.line(middle, y, [(value.ljust(6), "out"), mark(state, row)])
        taken = f"({value})" if value.startswith("-") else value
        written = f"({target} − {taken})² ≈ {figure(square(row, output), 3)}"
        unseen = row + 1 in setup.leave_out
        body.put(
            last, y, "left out of the sum" if unseen else written, "faint" if unseen else style
        )

    columns = range(len(run.network.outputs))
    count = len(setup.training_rows) * len(columns)
    first = [square(row, n) for row in setup.training_rows[:_TERMS_WRITTEN] for n in columns]
    terms = [figure(term, 3) for term in first[: _TERMS_WRITTEN if count <= _TERMS_WRITTEN else 2]]
    if count > len(terms):
        terms.append(f"{count - len(terms):,} more")
    y = len(rows) + 1 + (body.height > len(rows) + 3)
    body.line(
        0,
        y,
        [
            ("error E", "note"),
            (f" = ½ × ({' + '.join(terms)}) ≈ ", ""),
            (figure(run.error), "note"),
        ],
    )
    if gradient and y + 3 < body.height:
        y += 1
        formula = "2E / m" if setup.loss == "squared" else "mean cross-entropy"
        body.line(0, y, [(" loss L", "note"), (f" = {formula} ≈ {figure(run.loss)}", "")])
    _progress(body.part(y=y + 1 + (body.height > y + 2)), state)


def _progress(area: Area, state: State) -> None:
    errors = state.edit_errors
    best = f"best so far {figure(min(errors))}"
    x = area.line(
        0,
        0,
        [
            (best, "good" if errors[-1] == min(errors) and len(errors) > 1 else ""),
            ("   your edits ", "faint"),
        ],
    )
    area.put(x, 0, sparkline(errors[-(area.width - x) :], state.run.setup), "picture")
    area.extras(
        2,
        [
            "Squaring makes every miss count as positive, and a big miss count most. "
            "A row is ticked when it is within 0.2 of what is desired."
        ],
        "faint",
    )
