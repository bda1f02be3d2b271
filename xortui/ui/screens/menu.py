"""A menu, a prompt or the command palette, over the screen."""

from __future__ import annotations

import math

from msgspec.structs import replace
from textual import events as textual
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import OptionList

from xortui.engine.errors import InputError
from xortui.ui import events
from xortui.ui.draw.bars import draw_key_bar
from xortui.ui.draw.canvas import cells
from xortui.ui.screens.base import StateScreen
from xortui.ui.state import Action, State
from xortui.ui.state.dialogs import Menu, Option
from xortui.ui.widgets.entry import LONGEST_TYPED, Choices, Field
from xortui.ui.widgets.picture import Picture, Pointed
from xortui.ui.widgets.prose import Prose, safe

_MOVES = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -8, "pagedown": 8}
_LONGEST_ERROR = 400


class MenuScreen(StateScreen):
    def __init__(self) -> None:
        super().__init__(classes="dialog")
        self.text, self.error, self.footer = Prose("text"), Prose("error"), Picture("footer")
        self.field, self.choices = Field("typed"), Choices("options")
        parts = (self.text, self.field, self.error, self.choices, self.footer)
        self.box = VerticalGroup(*parts, id="box")
        self.menu, self.listed = Menu(""), list[Option]()

    def compose(self) -> ComposeResult:
        yield self.box

    async def show(self, state: State) -> None:
        menu, before, look = state.dialog, self.menu, self.app.look
        if menu is before or not isinstance(menu, Menu):
            return
        self.menu = menu
        self.error.show(menu.error[:_LONGEST_ERROR], "bad", keys=False)
        if menu.error and replace(before, error=menu.error) == menu:
            self.field.select_all()  # so that typing replaces what was refused
            return
        self.set_class(menu.low, "-low")
        self.box.border_title = Content(safe(menu.title, look))
        self.text.show(menu.text, keys=False)
        self.footer.show(draw_key_bar, (), ("enter accept", "esc close"), ())
        offer = "type one, or choose below" if menu.options else "type here"
        self.field.value, self.field.placeholder = "", offer if menu.accept else "type to search"
        self.set_focus(self.field, scroll_visible=False)
        self.choices.scroll_home(animate=False, immediate=True)
        self._list(menu.index)
        self.choices.scroll_to_highlight()

    def _list(self, index: int | None) -> None:
        look, options = self.app.look, self.menu.options
        self.listed = self.menu.matching(self.field.value)
        widest = max((len(cells(each.label, look.ascii_only)) for each in options), default=0)
        details = max((len(each.detail) for each in options), default=0)
        title, text = self.menu.title, self.menu.text
        self.box.styles.width = max(widest + details + 11, len(title) + 8, min(len(text), 72), 40)

        def line(option: Option) -> Content:
            label = Content(safe(option.label, look).replace("\n", " "))
            detail = Content.styled(safe(option.detail, look).replace("\n", " "), "$faint")
            return Content.assemble(label.extend_right(widest + 2 - label.cell_length), detail)

        text_rows = math.ceil(len(text) / 64) + text.count("\n") + (2 if self.menu.error else 0)
        room = self.app.size.height - 7 - text_rows
        self.choices.styles.max_height = max(min(room, 20), 3)
        self.choices.show([*map(line, self.listed)], index)

    async def take(self, event: textual.Key | textual.Paste) -> bool:
        key, typed = event.key if isinstance(event, textual.Key) else "", self.field.value
        if key == "escape" or (key in ("backspace", "left") and not typed):
            self._close()
        elif key == "enter":
            self._accept()
        elif key in _MOVES and self.listed:
            index = (self.choices.highlighted or 0) + _MOVES[key]
            wrapped = index % len(self.listed) if abs(_MOVES[key]) == 1 else index
            self.choices.choose(max(0, min(wrapped, len(self.listed) - 1)))
            self.field.value = "" if self.menu.accept else typed
        elif await self.field.take(event) and self.field.value != typed:
            if len(self.field.value) > LONGEST_TYPED:
                self.field.value = typed
                self.error.show(f"The limit is {LONGEST_TYPED:,} characters.", "bad")
            elif self.menu.accept:
                is_choosing = self.listed and not self.field.value
                self.choices.choose(self.menu.index if is_choosing else None)
            else:
                self._list(0)
        return True

    def _close(self) -> None:
        self._try(self.menu.closed)

    def _accept(self) -> None:
        typed, accept, index = self.field.value, self.menu.accept, self.choices.highlighted
        if accept and typed.strip():
            self._try(lambda state: accept(state, typed))
        elif index is not None and self.listed:
            self._try(self.listed[index].action)
        else:
            self._close()

    def _try(self, action: Action) -> None:
        """A refusal changes nothing, and keeps the menu open with its reason."""

        def tried(state: State) -> State:
            try:
                return action(state.but(dialog=None))
            except InputError as error:
                return state.but(dialog=replace(self.menu, error=str(error)))

        self.app.apply(lambda state: events.applied(state, tried))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._try(self.listed[event.option_index].action)
        self.app.call_later(self.app.show)

    def on_pointed(self, event: Pointed) -> None:
        event.stop()
        if event.how == "click" and event.target:
            self._accept() if event.target == "enter" else self._close()
            self.app.call_later(self.app.show)

    def on_click(self, event: textual.Click) -> None:
        if event.widget is self and not self.field.value:  # beside the box, with nothing to lose
            self._close()
            self.app.call_later(self.app.show)
