"""A page to read and scroll, over the screen: its help, the glossary or the recipe."""

from functools import partial
from textwrap import fill

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalGroup, VerticalScroll

from xortui.explain.sentences import THRESHOLD_NOTE, notes
from xortui.tutor.course.reference import load_reference
from xortui.ui.draw.bars import draw_key_bar
from xortui.ui.keys import ARROWS, KEYS
from xortui.ui.screens.base import Frame, StateScreen
from xortui.ui.state import State
from xortui.ui.state.dialogs import Sheet
from xortui.ui.widgets.picture import Picture, Pointed
from xortui.ui.widgets.prose import Prose

_SCROLLS = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -15, "pagedown": 15, "space": 15}
_OTHER_SIGN = "In your notation, δ is minus the delta described here."
_FOOTER = ("updown scroll", "space next page", "esc or any other key: close")


def _keys_in_columns(state: State, columns: int) -> str:
    usable = [key for key in KEYS if key.keys and key.applies(state)]
    listed = [(key.shown, key.says) for key in usable if key.shown not in (*ARROWS, *"12345")]
    entries = [f"{' ' * (9 - len(key))}`{key}` {says:<26}" for key, says in listed]
    rows = -(-len(entries) // columns)
    return "\n".join("".join(entries[row::rows]).rstrip() for row in range(rows))


def _glossary() -> str:
    entries = sorted((f"{t.name:<17}{t.means}" for t in load_reference().terms), key=str.lower)
    return "\n".join(fill(each, 70, subsequent_indent=" " * 17) for each in entries)


class SheetScreen(StateScreen):
    def __init__(self) -> None:
        super().__init__(classes="dialog")
        self.text, self.keys, self.footer = Prose("text"), Prose("keys"), Picture("footer")
        self.page = VerticalScroll(self.text, self.keys, can_focus=False)
        self.box = VerticalGroup(self.page, self.footer, id="box")
        self._sheet: object = None

    def compose(self) -> ComposeResult:
        yield self.box

    async def show(self, state: State) -> None:
        if state.dialog is self._sheet:
            return
        self._sheet, keys = state.dialog, ""
        practice = state.learning.practice if state.screen == "learn" else None
        notation = (practice or state).notation
        if state.dialog == Sheet("glossary"):
            own = [_OTHER_SIGN] * notation.is_gradient + [THRESHOLD_NOTE] * notation.file.thresholds
            title, text = "Glossary", "\n\n".join([*own, _glossary()])
        elif state.dialog == Sheet("recipe"):
            title = "Recipe: one iteration, with sigmoids and ½ × miss²"
            text = load_reference().recipe_in(notation)
        else:
            screen = self.app.get_screen(state.screen, Frame)
            about = [*screen.ABOUT, *(notes(state.notation) if state.screen == "inspect" else [])]
            title, text = f"Help: {state.screen.capitalize()}", "\n\n".join(about)
            keys = _keys_in_columns(state, 1 + state.settings.is_big)
        self.box.border_title = title
        self.text.show(text)
        self.keys.show(keys)
        self.footer.show(draw_key_bar, (), _FOOTER, ())
        self.page.scroll_home(animate=False)

    async def take(self, event: events.Key | events.Paste) -> bool:
        if isinstance(event, events.Key):
            self._press(event.key)
        return True

    def _press(self, key: str) -> None:
        if key in _SCROLLS:
            self.page.scroll_relative(y=_SCROLLS[key], animate=False, immediate=True)
        else:
            self.app.apply(partial(State.but, dialog=None))

    def on_pointed(self, event: Pointed) -> None:
        """A key that is clicked in the page goes on to the app, and does its job."""
        if event.how == "click" and event.target in ("down", "up", "space", "esc"):
            event.stop()
            self._press(str(event.target))
            self.app.call_later(self.app.show)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:  # beside the box
            self._press("esc")
            self.app.call_later(self.app.show)
