"""What can be put in front of a screen, or said on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from xortui.engine.run import Run

if TYPE_CHECKING:
    from xortui.ui.state import Action, State

Accept = Callable[["State", str], "State"]  # takes what was typed


class Notice(Struct, frozen=True):
    text: str
    tone: str = "note"  # note, good or bad


class Option(Struct, frozen=True):
    label: str
    action: Action = lambda state: state
    detail: str = ""


class Menu(Struct, frozen=True):
    """A list, a prompt or both. What is typed goes to `accept` or, without one, searches."""

    title: str
    options: Sequence[Option] = ()
    accept: Accept | None = None
    text: str = ""  # shown above the options
    index: int = 0  # the option that is chosen at first
    low: bool = False  # keeps clear of the network
    closed: Action = lambda state: state  # what leaving it does
    error: str = ""  # why the last choice was refused

    def matching(self, typed: str) -> list[Option]:
        words = [] if self.accept else typed.lower().split()
        found = [
            o for o in self.options if all(w in f"{o.label} {o.detail}".lower() for w in words)
        ]
        # A word that begins with what was typed is the likelier aim: "rat" is rate, not iteration.
        return sorted(found, key=lambda o: not all(f" {w}" in f" {o.label}".lower() for w in words))


def drop_down(
    title: str, choices: Collection[str], current: str, accept: Accept, typing: bool = True
) -> Menu:
    """A menu of values, with a word on each if they are a dict. Choosing one is like typing it."""

    def option(text: str) -> Option:
        detail = choices[text] if isinstance(choices, dict) else ""
        return Option(text, lambda state: accept(state, text), detail)

    options = [*map(option, choices)]
    if current not in choices:
        options.insert(0, Option(current, detail="as now"))
    index = [each.label for each in options].index(current)
    return Menu(title, options, accept if typing else None, index=index)


class Sheet(Struct, frozen=True):
    """A page to read, such as the help."""

    name: str


class Welcome(Struct, frozen=True):
    """The first start ever. Its run is only for show: the learner's own waits behind it."""

    run: Run


Dialog = Menu | Sheet | Welcome
