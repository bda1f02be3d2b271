"""Wrapped text, in which a key is written in backticks and can be clicked."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from textual import events
from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from xortui.ui.draw.canvas import KEY, cells
from xortui.ui.state.targets import Choice
from xortui.ui.themes import Look
from xortui.ui.widgets.picture import Pointed

if TYPE_CHECKING:
    from xortui.ui.app import Tutor


def safe(text: str, look: Look) -> str:
    """The text as this terminal can show it, with nothing in it that can act."""
    return "\n".join("".join(cells(line, look.ascii_only)) for line in text.split("\n"))


def _key(name: str) -> Content:
    return Content.styled(name, "$key bold").stylize(Style.from_meta({"key": name}))


class Prose(Static):
    ALLOW_SELECT = False
    app: Tutor

    def __init__(self, id: str) -> None:
        super().__init__(id=id, markup=False)
        self._said: object = None

    def show(self, text: str, tone: str = "", keys: bool = True, lettered: bool = False) -> None:
        """With no text it takes no room. `keys` is false for a user's own text.

        If `lettered`, a line that begins "a) " is a choice to click.
        """
        look = self.app.look
        if (text, tone, look) != self._said:
            self._said, self.display = (text, tone, look), bool(text)
            parts = KEY.split(safe(text, look)) if keys else [safe(text, look)]
            content = Content.assemble(*(_key(p) if n % 2 else p for n, p in enumerate(parts)))
            for line in re.finditer(r"(?m)^([a-z])\) .*", content.plain) if lettered else ():
                meta = Style.from_meta({"choice": ord(line[1]) - ord("a")})
                content = content.stylize(meta, *line.span())
            style = {"note": "bold", "good": "$good", "bad": "$bad", "faint": "$faint"}.get(tone)
            self.update(content.stylize_before(style) if style else content)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            event.stop()
            self.post_message(Pointed("click", key))
        elif "choice" in event.style.meta:
            self.post_message(Pointed("click", Choice(event.style.meta["choice"])))
