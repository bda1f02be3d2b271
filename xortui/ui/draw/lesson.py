"""The lesson's panel, above whichever screen it uses."""

from xortui.ui.draw.canvas import Area, Piece
from xortui.ui.state import State


def draw_lesson(area: Area, state: State) -> int:
    """Returns the rows it took."""
    taking = state.lesson
    assert taking
    goal, hints = taking.step.goal, taking.texts.hints
    text, tone, mark = (
        taking.texts.text,
        "key",
        f"{taking.index + 1}/{len(taking.lesson.steps)}",
    )
    offers = (
        {"a": "answer"}
        if goal.is_question
        else {}
        if goal.checks_network or goal.looking
        else {"a": "next"}
    )
    offers |= {"H": "hint"} if hints else {}
    if taking.point is not None:
        text, tone, offers = taking.point, "good", {"a": "next"}
        mark += " ✓" if not state.ascii_only else " done"
    elif taking.hint is not None:
        text, mark = hints[taking.hint], f"hint {taking.hint + 1} of {len(hints)}"
        offers["H"] = "more" if taking.hint + 1 < len(hints) else "task"
    offers |= {"Z": "close"} if "a" in offers else {"N": "skip", "Z": "close"}

    keys: list[Piece] = [
        piece
        for key, does in offers.items()
        for piece in ((f"  {key} ", "key", key), (does, "", key))
    ]
    room = area.width - area.span(keys) - area.measure(mark) - 4
    title = area.shortened(f"{taking.number + 1}. {taking.lesson.title}", room)
    area.put(0, 0, f"{title}  {mark} ", f"{tone} reverse")
    area.line(area.width - area.span(keys), 0, keys)
    # A steady height, so that the network does not jump when the text changes.
    style = "note" if taking.point is None else "good"
    rows = max(area.paragraph(1, text, style), 3 if state.is_big else 4)
    for y in range(rows):
        area.canvas.area.put(0, area.y + y, "|" if state.ascii_only else "▌", tone)
    area.clickable(area.width, rows - 1, 0, "below the lesson")
    return rows
