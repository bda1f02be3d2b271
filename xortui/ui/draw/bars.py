"""The one-line strips: the tabs, a screen's controls, a lesson's heading and the key bar."""

from collections.abc import Sequence

from xortui.ui.draw.canvas import Area, Piece

Control = tuple[str, str, str]  # its key, its name and its value; the name may be empty

_ARROWS = {"arrows": ("left", "up", "down", "right"), "updown": ("up", "down")}
_MARKS = {"left": "←<", "up": "↑^", "down": "↓v", "right": "→>"}  # the second is for ASCII


def draw_tabs(area: Area, screens: Sequence[str], current: str, about: Sequence[str]) -> None:
    """`about` is what to say on the right: the first of them that fits."""
    x = 0
    for number, screen in enumerate(screens, 1):
        name, key = screen.capitalize(), str(number)
        if screen == current:
            x = area.put(x, 0, f"[{key} {name}]", "key reverse", key)
        else:
            x = area.line(x, 0, [(f" {key} ", "key", key), (f"{name} ", "faint", key)])
    room = area.width - x - 1
    fitting = next((each for each in about if area.measure(each) <= room), about[-1])
    said = area.shortened(fitting, room)
    area.put(area.width - area.measure(said), 0, said, "note", "p")


def draw_controls(area: Area, controls: Sequence[Control]) -> None:
    """As many as fit, the most wanted first."""
    x = 0
    for key, name, value in controls:
        pieces: list[Piece] = [(value, "note", key)]
        if name:
            pieces = [(f"{key} ", "key", key), (f"{name} ", "faint", key), (value, "", key)]
        if x + area.span(pieces) <= area.width:
            x = area.line(x, 0, pieces) + 3


def draw_heading(area: Area, title: str, place: str, tone: str, offers: Sequence[str]) -> None:
    keys = [piece for text in offers for piece in _offer(area, text)][:-1]
    room = area.width - area.span(keys) - area.measure(place) - 4
    area.line(0, 0, [(area.shortened(title, room), tone), (f"  {place}", "faint")])
    area.line(area.width - area.span(keys), 0, keys)


def draw_key_bar(
    area: Area, busy: Sequence[str], offers: Sequence[str], always: Sequence[str]
) -> None:
    last = [piece for text in always for piece in _offer(area, text)][:-1]
    x, room = 0, area.width - area.span(last)
    for doing in busy:
        x = area.put(x, 0, f" {area.shortened(f'{doing}…', 24)} ", "good reverse") + 2
    for text in offers:
        if x + area.span(pieces := _offer(area, text)) <= room:
            x = area.line(x, 0, pieces)
    area.scrolling().line(room, 0, last)


def _offer(area: Area, text: str) -> list[Piece]:
    """One or two keys, then what they do."""
    words = text.split()
    count = 2 if len(words[1]) == 1 else 1
    keys: list[Piece] = [(f"{key} ", "key", key) for key in words[:count]]
    if ways := _ARROWS.get(words[0]):
        keys = [*((_MARKS[way][area.look.ascii_only], "key", way) for way in ways), (" ", "")]
    return [*keys, (" ".join(words[count:]), "", words[0]), ("  ", "")]
