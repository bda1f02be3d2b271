"""Sends a terminal only the cells that changed. Textual would send whole rows."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import ne

from rich.color import Color, ColorSystem
from rich.segment import Segment
from rich.style import Style

from xortui.ui.draw.canvas import Canvas, cells, overwrite
from xortui.ui.themes import Look, style_for

# Among a row's cells, 1 for changed. Moving the cursor costs as much as writing five again.
_STRETCH = re.compile(rb"\x01(?:\x00{0,4}\x01)*")

Pen = tuple[str, str, str]  # the codes for bold and the like, the foreground and the background
_PLAIN: Pen = ("", "39", "49")
_UNKNOWN: Pen = ("?", "", "")


@lru_cache(maxsize=2048)
def _pen(style: Style | None, colours: int) -> Pen:
    def code(colour: Color | None, is_ink: bool) -> str:
        if colour is None or not colours:
            return "39" if is_ink else "49"
        colour = colour.downgrade(ColorSystem.EIGHT_BIT if colours == 256 else ColorSystem.STANDARD)
        if colours == 8 and colour.number is not None:
            colour = Color.from_ansi(colour.number % 8)
        return ";".join(colour.get_ansi_codes(is_ink))

    if style is None:
        return _PLAIN
    attributes = ";1" * bool(style.bold) + ";7" * bool(style.reverse)
    return attributes, code(style.color, True), code(style.bgcolor, False)


class Cells:
    """What the terminal should show, and what it has been sent."""

    def __init__(self, width: int, height: int, look: Look) -> None:
        self.size, self.look = (width, height), look
        self._pen_for = cache(lambda words: _pen(style_for(look, words), look.colours))
        self.clear()
        self.forget()

    def clear(self) -> None:
        """Begins a frame."""
        width, height = self.size
        self.text = [[" "] * width for _ in range(height)]
        self.pens = [[self._pen_for("")] * width for _ in range(height)]

    def forget(self) -> None:
        """Makes the next `changes` send everything."""
        self._sent = [(row, [_UNKNOWN] * len(row)) for row in self.text]
        self._pen = _UNKNOWN

    def paste(self, x: int, top: int, canvas: Canvas) -> None:
        for y, (text, styles) in enumerate(zip(canvas.text, canvas.styles, strict=True), top):
            self._set(x, y, text, map(self._pen_for, styles))

    def write(self, x: int, top: int, lines: Iterable[Iterable[Segment]]) -> None:
        """For what Textual draws itself, such as lists, borders and typed text."""
        for y, line in enumerate(lines, top):
            text, pens = list[str](), list[Pen]()
            for segment in line:
                covered = cells(segment.text, False)
                text += map(_in_ascii, covered) if self.look.ascii_only else covered
                pens += [_pen(segment.style, self.look.colours)] * len(covered)
            self._set(x, y, text[: self.size[0] - x], pens[: self.size[0] - x])

    def _set(self, x: int, y: int, text: Sequence[str], pens: Iterable[Pen]) -> None:
        overwrite(self.text[y], x, text)
        self.pens[y][x : x + len(text)] = pens

    def changes(self) -> str:
        written = ""
        for y, (text, pens) in enumerate(zip(self.text, self.pens, strict=True)):
            if (text, pens) == self._sent[y]:
                continue
            before = zip(*self._sent[y], strict=True)
            cursor = None
            for stretch in _STRETCH.finditer(bytes(map(ne, zip(text, pens, strict=True), before))):
                start, end = stretch.span()
                start -= start > 0 and not text[start]  # the second half of a wide character
                written += f"\x1b[{start - cursor}C" if cursor else f"\x1b[{y + 1};{start + 1}H"
                for glyph, pen in zip(text[start:end], pens[start:end], strict=True):
                    written += glyph if pen is self._pen else self._selected(pen, glyph) + glyph
                cursor = end + (text[end : end + 1] == [""])
            self._sent[y] = text, pens
        return written

    def _selected(self, pen: Pen, glyph: str) -> str:
        """The shortest code that changes to this pen."""
        old = self._pen
        if glyph == " " and old[2] == pen[2] and ";7" not in old[0] + pen[0]:
            return ""  # a blank shows only its background
        codes = []
        if pen[0] != old[0]:
            codes, old = [f"0{pen[0]}"], _PLAIN
        codes += [new for new, before in zip(pen[1:], old[1:], strict=True) if new != before]
        self._pen = pen
        return f"\x1b[{';'.join(codes)}m" if codes else ""


def _in_ascii(cell: str) -> str:
    """Its width must not change."""
    spelled = cells(cell, True)
    return spelled[0] if len(spelled) == 1 else "?"
