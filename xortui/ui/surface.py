"""The one widget: it shows a canvas, and repaints only the rows that changed."""

from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from xortui.ui.draw.canvas import Canvas
from xortui.ui.themes import style_for


class Surface(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.canvas, self._theme = Canvas(0, 0), ""

    def show(self, canvas: Canvas, theme: str) -> None:
        old, self.canvas = self.canvas, canvas
        width, height = canvas.area.width, canvas.area.height
        if theme != self._theme or (width, height) != (old.area.width, old.area.height):
            self._theme = theme
            self.refresh()
        elif rows := [
            Region(0, y, width, 1)
            for y in range(height)
            if canvas.text[y] != old.text[y] or canvas.styles[y] != old.styles[y]
        ]:
            self.refresh(*rows)

    def render_line(self, y: int) -> Strip:
        canvas = self.canvas
        if y >= canvas.area.height:
            return Strip.blank(self.size.width)
        runs = groupby(zip(canvas.styles[y], canvas.text[y], strict=True), itemgetter(0))
        segments = [
            Segment("".join(map(itemgetter(1), cells)), style_for(self._theme, roles))
            for roles, cells in runs
        ]
        return Strip(segments, canvas.area.width)
