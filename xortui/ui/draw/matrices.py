"""The focused layer's iteration as matrices, in the gradient notation."""

from collections.abc import Sequence

from msgspec import Struct

from xortui.engine.quantities import Parameter, delta, net, out, owner
from xortui.engine.terms import Quantity
from xortui.explain.figures import fitted, fitted_small
from xortui.explain.notation import Notation
from xortui.ui import steps
from xortui.ui.draw.canvas import Area, Pick, window
from xortui.ui.draw.network import ROLES
from xortui.ui.state import State


class _Matrix(Struct, frozen=True):
    before: str  # the operator that joins it to the last
    name: str
    entries: Sequence[Sequence[Quantity]]

    @property
    def cell(self) -> int:
        return 7 if self.entries[0][0].kind in ("delta", "push") else 5


def draw_matrices(area: Area, state: State) -> None:
    network, notation = state.run.network, Notation(state.run.setup, "gradient")
    focus = state.focus
    to, source = (focus.neuron, focus.source) if isinstance(focus, Parameter) else (focus, "")
    if to in network.inputs:
        to, source = network.followers(to)[0], to
    depth = network.depth[to]
    aside = "summed over rows; δ = −delta" if network.batch else "δ = −delta"
    body = area.titled(f"layer {depth} as matrices", [(aside, "faint")])
    layer, sources = network.layers[depth], network.layers[depth - 1]

    # Rows and columns that do not fit are left out, keeping the focus in view.
    gap = body.height >= 2 * max(len(layer), len(sources)) + 4
    tall = max((body.height - 2) // 2, 1)
    wide = min(tall, (body.width - 32) // 8)
    rows = [layer[n] for n in window(len(layer), tall, layer.index(to))]
    columns = [sources[n] for n in window(len(sources), wide, sources.index(source or sources[0]))]
    bands = _bands(notation, rows, columns)
    y = 0
    for band in bands:
        y = _draw_band(body, y, band, state, notation) + gap
    if len(rows) < len(layer) or len(columns) < len(sources):
        shown = f"{len(rows)} by {len(columns)} of {len(layer)} by {len(sources)}"
        area.titled(f"layer {depth} as matrices, showing {shown}", [("δ = −delta", "faint")])
    body.extras(y, [_delta_rule(state, notation, to)], "faint")


def _bands(notation: Notation, rows: list[str], columns: list[str]) -> list[list[_Matrix]]:
    network, mark = notation.setup.network, notation.layer_mark(rows[0])
    fed = "x" if columns[0] in network.inputs else f"a{notation.layer_mark(columns[0])}"
    made = "ŷ" if rows[0] in network.outputs else f"a{mark}"
    weights = [[Parameter(to, source) for source in columns] for to in rows]
    forward = [
        _Matrix("", f"W{mark}", [[each.old for each in row] for row in weights]),
        _Matrix("·", fed, [[out(source)] for source in columns]),
        _Matrix("+", f"b{mark}", [[Parameter(to).old] for to in rows]),
        _Matrix("=", f"z{mark}", [[net(to)] for to in rows]),
        _Matrix("→", made, [[out(to)] for to in rows]),
    ]
    outer = f"δ{mark} {fed if fed == 'x' else f'({fed})'}ᵀ"
    backward = [
        _Matrix("", f"δ{mark}", [[delta(to)] for to in rows]),
        _Matrix(
            "→",
            f"∂L/∂W{mark} = {'Σ ' * network.batch}{outer}",
            [[each.push for each in row] for row in weights],
        ),
        _Matrix(" ", f"∂L/∂b{mark}", [[Parameter(to).push] for to in rows]),
    ]
    if not network.has_bias:
        del forward[2]
    return [forward, backward if network.bias == "trained" else backward[:2]]


def _draw_band(area: Area, top: int, band: list[_Matrix], state: State, notation: Notation) -> int:
    values, x = state.run.worked(state.shown_row).values, 0
    for matrix in band:
        if matrix.before:
            x = area.put(x, top + 1, f" {matrix.before} ")
        end = area.put(x + 1, top, matrix.name, "note")
        for y, entries in enumerate(matrix.entries, top + 1):
            at = area.put(x, y, "│", "faint")
            for quantity in entries:
                value = notation.signed(quantity, values[quantity])
                text = fitted_small(value, 7) if matrix.cell == 7 else fitted(value, 5, signed=True)
                text = (text if steps.is_known(state, quantity) else "").rjust(matrix.cell)
                click, role = (
                    Pick(owner(quantity), quantity.kind),
                    ROLES.get(quantity.kind, "weight"),
                )
                if owner(quantity) == state.focus:
                    area.put(at - 1, y, f"[{text}]", f"{role} reverse", click)
                else:
                    area.put(at, y, text, "", click)
                at += matrix.cell + 1
            if owner(entries[-1]) != state.focus:
                area.put(at - 1, y, "│", "faint")
            end = max(end, at)
        x = end
    return top + 1 + max(len(matrix.entries) for matrix in band)


def _delta_rule(state: State, notation: Notation, neuron: str) -> str:
    network, mark = state.run.network, notation.layer_mark(neuron)
    sigmoid = network.activation_name(neuron) == "sigmoid"
    if neuron in network.outputs:
        slope = " ⊙ ŷ(1 − ŷ)" if sigmoid else f" ⊙ the activation's slope at z{mark}"
        rule = f"δ{mark} = (ŷ − y){slope if network.loss == 'squared' else ''}"
    else:
        after = notation.layer_mark(network.followers(neuron)[0])
        slope = f"a{mark}(1 − a{mark})" if sigmoid else f"the activation's slope at z{mark}"
        rule = f"δ{mark} = (W{after})ᵀ δ{after} ⊙ {slope}"
    return f"{rule}, where ⊙ multiplies entry by entry." if "⊙" in rule else rule
