"""Textual's text box and list, made to take each key at once.

Left to themselves they queue keys, and a key typed ahead on a slow link could overtake another.
"""

from collections.abc import Sequence

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList

LONGEST_TYPED = 1000
_EDITS = {
    key: binding.action
    for binding in Input.BINDINGS
    if isinstance(binding, Binding)
    and binding.action.startswith(("delete", "cursor", "home", "end"))
    for key in binding.key.split(",")
}


class Field(Input):
    def __init__(self, id: str, placeholder: str = "") -> None:
        super().__init__(id=id, placeholder=placeholder, select_on_focus=False, compact=True)
        self.cursor_blink = False  # blinking would send bytes while idle

    async def take(self, event: events.Key | events.Paste) -> bool:
        """Whether it was a key for editing text."""
        if isinstance(event, events.Paste):
            self.replace(" ".join(event.text.splitlines())[: LONGEST_TYPED + 1], *self.selection)
        elif event.is_printable:
            self.replace(event.character or "", *self.selection)
        elif event.key in _EDITS:
            await self.run_action(_EDITS[event.key])
        else:
            return False
        return True


class Choices(OptionList, can_focus=False):
    """Its owner moves the highlight, since the keys go to the text box or the key table."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id, compact=True)
        self._listed: Sequence[Content] = ()
        self._marked: int | None = None  # a click moves Textual's highlight without us

    def show(self, lines: Sequence[Content], highlighted: int | None) -> None:
        if lines != self._listed:
            self._listed, self._marked = lines, None
            self.scroll_y = 0  # first, or the scrollbar would stay where it was
            self.set_options(Content.assemble("  ", line) for line in lines)
        self.display = bool(lines)
        self.choose(highlighted if lines else None)

    def choose(self, index: int | None) -> None:
        """A marker moves with the highlight, for a terminal with no colour."""
        for each, marker in ((self._marked, "  "), (index, "> ")):
            if each is not None and self._marked != index:
                line = Content.assemble(marker, self._listed[each])
                self.replace_option_prompt_at_index(each, line)
        self.highlighted = self._marked = index
