"""Tables: the examples that the network learns from."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from xortui.ui.draw.plots.points import draw_all_gates, draw_separation
from xortui.ui.draw.truth import draw_gates, draw_table
from xortui.ui.screens.base import Frame
from xortui.ui.state import State
from xortui.ui.widgets.picture import Picture


class TablesScreen(Frame):
    OFFERS = ("arrows move", "enter flip", "g more tables", "5 course")
    ABOUT = (
        "A truth table lists the output that a rule gives for every combination of inputs. Each "
        "row is an example: given these inputs, produce this output. The network never sees the "
        "rule.",
        "The plot puts each row at its inputs. If one straight line can split the 1s from the 0s, "
        "a single neuron with a bias can learn the table. For XOR no line can, which is why it "
        "needs hidden neurons, and why it is the classic first test of a network.",
        "The table chosen here is what every other screen learns. `g` offers bigger tables and "
        "data sets, and takes an expression such as A xor B or the path of a file. `c` adds inputs "
        "and outputs.",
    )

    def compose_body(self) -> ComposeResult:
        self.gates, self.table, self.points = map(Picture, ("gates", "table", "points"))
        self.gallery = Picture("gallery")
        yield self.gates
        yield Horizontal(Vertical(self.table, self.gallery), self.points)

    def guidance(self, state: State) -> tuple[str, str]:
        return "A network learns from examples. Press `2` to meet it, or `5` for the course.", ""

    def show_body(self, state: State) -> None:
        table, cell = state.run.setup.table, state.cursor.cell
        columns = len(table.input_names + table.output_names)
        self.points.display = columns <= (8 if table.is_logic else 4) * (1 + state.settings.is_big)
        self.points.display &= state.staging.shows("points")
        self.gates.display = state.staging.shows("preset") or cell[0] < 0
        self.gallery.display = state.settings.is_big and table.is_gate and not state.lesson
        self.gates.show(draw_gates, table.name, cell)
        self.table.show(draw_table, table, cell, not state.lesson)
        output = cell[1] if cell[0] >= 0 else 0
        self.points.show(draw_separation, state.run.setup, output, not state.lesson)
        self.gallery.show(draw_all_gates, table)
