"""Typing into and choosing from a menu."""

from collections.abc import Callable

from msgspec.structs import replace

from xortui.engine.errors import InputError
from xortui.ui.state import Action, Menu, Option, State

_LONGEST_TYPED = 1000
_JUMPS = {"up": -1, "down": 1, "shift+tab": -1, "tab": 1, "pageup": -8, "pagedown": 8}


def opened(state: State, menu: Menu) -> State:
    return state.but(dialog=menu, hover=None)


def drop_down(
    state: State,
    title: str,
    choices: dict[str, str],
    current: str,
    accept: Callable[[State, str], State],
    anchor: str = "",
    typing: bool = True,
) -> State:
    """A menu of values, each with a word on what it does. Choosing one is like typing it."""

    def typing_it(text: str) -> Action:
        return lambda state: accept(state, text)

    options = tuple(Option(text, typing_it(text), detail) for text, detail in choices.items())
    if current not in choices:
        options = (Option(current, lambda state: state, "as now"), *options)
    index = [option.label for option in options].index(current)
    return opened(
        state, Menu(title, options, accept if typing else None, anchor=anchor, index=index)
    )


def menu_key(state: State, menu: Menu, key: str) -> State:
    typed, caret = menu.typed, menu.caret
    if key == "escape" or (key in ("backspace", "left") and not typed):
        return state.but(dialog=None)
    if key == "enter":
        if (accept := menu.accept) and typed.strip():
            return _tried(state, menu, lambda state: accept(state, typed))
        return pick_option(menu.index)(state)
    if key in _JUMPS and menu.matching:
        step, count = _JUMPS[key], len(menu.matching)
        index = (menu.index + step) % count if abs(step) == 1 else menu.index + step
        menu = replace(menu, index=max(0, min(index, count - 1)))
        return state.but(dialog=replace(menu, typed="", caret=0, error="") if menu.accept else menu)
    edits = {
        "left": (typed, caret - 1),
        "right": (typed, caret + 1),
        "home": (typed, 0),
        "end": (typed, len(typed)),
        "backspace": (typed[: max(caret - 1, 0)] + typed[caret:], caret - 1),
        "delete": (typed[:caret] + typed[caret + 1 :], caret),
        "ctrl+u": ("", 0),
    }
    if key in edits:
        return _retyped(state, menu, *edits[key])
    return typed_in(state, menu, key) if len(key) == 1 else state


def typed_in(state: State, menu: Menu, text: str) -> State:
    typed = menu.typed[: menu.caret] + text + menu.typed[menu.caret :]
    if len(typed) > _LONGEST_TYPED:
        return state.but(dialog=replace(menu, error=f"The limit is {_LONGEST_TYPED:,} characters."))
    if menu.refused:  # typing straight after a refusal replaces the refused text
        return _retyped(state, menu, text, len(text))
    return _retyped(state, menu, typed, menu.caret + len(text))


def _retyped(state: State, menu: Menu, typed: str, caret: int) -> State:
    caret, index = max(0, min(caret, len(typed))), menu.index if menu.accept else 0
    return state.but(dialog=replace(menu, typed=typed, caret=caret, index=index, refused=False))


def pick_option(index: int) -> Action:
    def action(state: State) -> State:
        menu = state.dialog
        if not isinstance(menu, Menu) or index >= len(menu.matching):
            return state.but(dialog=None)
        return _tried(state, menu, menu.matching[index].action)

    return action


def _tried(state: State, menu: Menu, action: Action) -> State:
    """A refusal changes nothing, and keeps the menu open with its reason."""
    try:
        return action(state.but(dialog=None))
    except InputError as error:
        return state.but(dialog=replace(menu, error=str(error), refused=True))
