"""Shows a canvas: to a terminal as the cells that changed, and to Textual as the one widget."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from textual.strip import Strip
from textual.widget import Widget

from xortui.ui.draw.canvas import Canvas
from xortui.ui.themes import codes_for, style_for

_JUMP = 5  # moving the cursor costs about as much as writing this many cells again


def changes(old: Canvas | None, new: Canvas, theme: str, colours: int) -> str:
    """What to write to a terminal that shows `old`, or anything at all, to make it show `new`."""
    written, pen = [], ""
    if old is None:
        written.append("\x1b[0m\x1b[2J")
        old = Canvas(new.area.width, new.area.height)
        if style_for(theme, "", colours).bgcolor:  # not every terminal clears to a colour
            old.styles = [["unknown"] * new.area.width] * new.area.height
    for y, (text, styles) in enumerate(zip(new.text, new.styles, strict=True)):
        if text == old.text[y] and styles == old.styles[y]:
            continue
        cells = enumerate(zip(text, old.text[y], styles, old.styles[y], strict=True))
        cursor = None
        for start, end in _spans([x for x, (a, b, c, d) in cells if a != b or c != d]):
            start -= not text[start]  # the second half of a wide character
            written.append(f"\x1b[{start - cursor}C" if cursor else f"\x1b[{y + 1};{start + 1}H")
            for roles, run in _runs(styles[start:end], text[start:end]):
                codes = codes_for(theme, roles, colours)
                written.append(run if codes == pen else codes + run)
                pen = codes
            cursor = end + (text[end : end + 1] == [""])
    return "".join(written)


def _spans(columns: list[int]) -> list[list[int]]:
    spans: list[list[int]] = []
    for x in columns:
        if spans and x - spans[-1][1] < _JUMP:
            spans[-1][1] = x + 1
        else:
            spans.append([x, x + 1])
    return spans


def _runs(styles: list[str], text: list[str]) -> Iterator[tuple[str, str]]:
    for roles, cells in groupby(zip(styles, text, strict=True), itemgetter(0)):
        yield roles, "".join(map(itemgetter(1), cells))


class Surface(Widget):
    """What Textual's screenshots and Pilot see."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self.theme = Canvas(0, 0), "terminal"

    def render_line(self, y: int) -> Strip:
        canvas = self.canvas
        if y >= canvas.area.height:
            return Strip.blank(self.size.width)
        runs = _runs(canvas.styles[y], canvas.text[y])
        segments = [Segment(run, style_for(self.theme, roles)) for roles, run in runs]
        return Strip(segments, canvas.area.width)
