"""The help sheet: what the screen shows, then its keys, a page at a time."""

from xortui.ui.draw.canvas import Area, Piece, wrapped
from xortui.ui.draw.dialog import boxed

Sheet = tuple[str, list[str], list[tuple[str, str]]]  # title, paragraphs, and (key, what it does)
_COLUMN = 37


def _box(screen: Area) -> Area:
    width = min((screen.width - 6) // _COLUMN, 3) * _COLUMN + 4
    return screen.part((screen.width - width) // 2, 1, width, screen.height - 1)


def pages(screen: Area, sheet: Sheet) -> list[list[list[Piece]]]:
    _, paragraphs, keys = sheet
    width, height = _box(screen).width - 4, _box(screen).height - 2
    lines: list[list[Piece]] = []
    for line in wrapped("\n\n".join(paragraphs), width, screen.canvas.ascii_only, True):
        lines.append([(text, "key" if is_key else "") for text, is_key in line])
    columns = width // _COLUMN
    rows = -(-len(keys) // columns)
    listed: list[list[Piece]] = [[] for _ in range(rows)]
    for index, (key, says) in enumerate(keys):
        name = key.replace("backspace", "bksp")
        listed[index % rows] += [(f"{name:>6} ", "key"), (says.ljust(_COLUMN - 7), "")]
    sections = [[*lines, [], *listed]] if len(lines) + rows < height else [lines, listed]
    return [part[n : n + height] for part in sections for n in range(0, len(part), height)]


def draw_help(screen: Area, sheet: Sheet, page: int) -> None:
    every = pages(screen, sheet)
    page = min(page, len(every) - 1)
    more = f"page {page + 1} of {len(every)}: space for more, " if len(every) > 1 else ""
    box = _box(screen).part(height=max(map(len, every)) + 2)
    inside = boxed(
        box, f"Help: {sheet[0]}", f"{more}any other key closes" if more else "any key closes"
    )
    for y, line in enumerate(every[page]):
        inside.line(0, y, line)
