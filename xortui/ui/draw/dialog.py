"""Menus and prompts, drawn over the screen."""

from xortui.ui.actions.menus import pick_option
from xortui.ui.draw.canvas import Area, window
from xortui.ui.state import Menu


def boxed(area: Area, title: str, footer: str) -> Area:
    """Draws a frame, and returns the inside. Clicks on it go no further."""
    area.clear()
    for y in range(area.height):
        area.clickable(0, y, area.width, "")
        area.put(0, y, "│", "key")
        area.put(area.width - 1, y, "│", "key")
    area.put(0, 0, f"╭{'─' * (area.width - 2)}╮", "key")
    area.put(0, area.height - 1, f"╰{'─' * (area.width - 2)}╯", "key")
    area.put(2, 0, f" {area.shortened(title, area.width - 6)} ", "note")
    area.put(area.width - area.measure(footer) - 4, area.height - 1, f" {footer} ", "faint")
    return area.part(2, 1, area.width - 4, area.height - 2)


def draw_menu(screen: Area, menu: Menu, anchor: tuple[int, int] | None, top: int) -> None:
    """Below `anchor`, or else in the middle; and below row `top`, if it fits there."""
    options = menu.matching
    footer = "enter accepts, esc or backspace closes"
    labels = max([0, *(screen.measure(option.label) for option in menu.options)])
    details = max([0, *(screen.measure(option.detail) for option in menu.options)])
    said = screen.measure(menu.text + menu.error)
    wanted = max(
        labels + details + 4, screen.measure(menu.title) + 2, len(footer) + 2, min(said, 72)
    )
    width = min(max(wanted, min(len(menu.typed) + 4, 72)) + 4, screen.width - 2)

    probe = screen.part(width=width - 4)
    typing = bool(menu.accept or menu.typed)
    above = (probe.lines_for(menu.text, False) if menu.text else 0) + typing
    above += min(probe.lines_for(menu.error, False), 8) if menu.error else 0
    height = min(above + max(len(options), not menu.accept) + 2, screen.height - 2)
    x, y = (
        (screen.width - width) // 2,
        min(max((screen.height - height) // 3, top), screen.height - height),
    )
    if anchor:
        x = max(1, min(anchor[0] - 2, screen.width - width - 1))
        y = max(1, min(anchor[1] + 1, screen.height - height))
    inside = boxed(screen.part(x, y, width, height), menu.title, footer)

    y = inside.paragraph(0, menu.text, keys=False) if menu.text else 0
    if typing:
        _typed_line(inside.part(y=y, height=1), menu)
        y += 1
    if menu.error:
        y = min(inside.part(height=y + 8).scrolling().paragraph(y, menu.error, "bad", False), y + 8)
    if not options and not menu.accept:
        inside.put(0, y, "Nothing matches.", "faint")
    shown = window(len(options), inside.height - y, menu.index)
    labels = min(labels, inside.width - 2 - min(details + 2, 12) * bool(details))
    for row, index in enumerate(shown, y):
        option, chosen = options[index], index == menu.index and not (menu.accept and menu.typed)
        more = (index == shown[-1] < len(options) - 1) - (index == shown[0] > 0)
        label = inside.shortened(option.label, labels)
        inside.put(0, row, " " * inside.width, "reverse" if chosen else "", pick_option(index))
        inside.put(
            0, row, f"{'▶' if chosen else ' ▼▲'[more]} {label}", "note reverse" if chosen else ""
        )
        if option.detail:
            detail = inside.shortened(option.detail, inside.width - labels - 4)
            inside.put(labels + 4, row, detail, "reverse" if chosen else "faint")


def _typed_line(area: Area, menu: Menu) -> None:
    x, view = area.put(0, 0, "> ", "key"), area.part(x=2).scrolling()
    before, under = menu.typed[: menu.caret], menu.typed[menu.caret : menu.caret + 1] or " "
    x = view.put(min(0, view.width - area.measure(before) - 2), 0, before)
    x = view.put(view.put(x, 0, under, "reverse"), 0, menu.typed[menu.caret + 1 :])
    if not menu.typed and menu.options:
        view.put(x, 0, "type one, or choose below", "faint")
