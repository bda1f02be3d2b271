"""The first start ever: a network learning XOR, why that matters, and the way into the course."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from xortui.ui.draw.network import draw_network
from xortui.ui.draw.plots.maps import draw_map
from xortui.ui.screens.base import Frame
from xortui.ui.state import State
from xortui.ui.state.dialogs import Welcome
from xortui.ui.state.scene import Scene
from xortui.ui.widgets.picture import Picture
from xortui.ui.widgets.prose import Prose

_WHY = (
    "Nobody told it the rule. It saw four examples, and after each one it nudged its weights, the "
    "wires, to be a little less wrong. That method is backpropagation, and it trains the networks "
    "that translate, see and write.\n\n"
    "Press `enter` to learn how it works. It takes about an hour, and school algebra."
)


class WelcomeScreen(Frame):
    OFFERS = ("enter start the course", "3 explore by yourself")

    def compose_body(self) -> ComposeResult:
        self.network, self.side, self.why = Picture("network"), Picture("side"), Prose("why")
        self.title_line = Prose("title")
        yield self.title_line
        yield Horizontal(self.network, self.side, id="upper")
        yield self.why

    def show_body(self, state: State) -> None:
        assert isinstance(state.dialog, Welcome)
        scene = Scene(state.dialog.run, "plain", 1, "")
        self.network.show(draw_network, scene, False, state.settings.is_big)
        self.side.show(draw_map, scene)
        self.why.show(_WHY)
        done = "is learning" if state.task else "has just learned"
        title = f"This neural network {done} XOR: one or the other, but not both."
        self.title_line.show(title, "note")
