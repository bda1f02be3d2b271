"""Cuts a table file's text into lines of cells, and says what a cell is worth."""

import csv
import re
from functools import lru_cache

from msgspec import Struct

from xortui.engine.errors import InputError
from xortui.engine.table import MAX_COLUMNS, MAX_ROWS
from xortui.explain.figures import read_number

MAX_LINES = 5 * MAX_ROWS  # with comments, rules and empty lines
MAX_LINE_LENGTH = 2000
MAX_CELLS = 64
MAX_TITLE_LINES = 100

WORDS = {
    **dict.fromkeys(["t", "true", "y", "yes", "on", "high"], 1.0),
    **dict.fromkeys(["f", "false", "n", "no", "off", "low"], 0.0),
}
_BAR = re.compile(r"[|│┃║]+|[-=]>|→")
_DIVIDERS = {"|", "||", "│", "┃", "║", "->", "=>", "→", ":", "="}
_RULE = re.compile(
    r"(?=.*([~=_─━═]{2}|\|:?-|-[^\w,;]{0,3}-))[-~=_+:|,;\s\u2500-\u257f]+|```\w*|\"?sep=.\"?"
)
_TITLE = re.compile(r"\b(truth|table|lab)\s", re.IGNORECASE)
_OPEN_QUOTE = re.compile(r'(^|[,;\s])"[^"]*$')
_COMMENT = re.compile(r"\s#(\s.*)?$")

# A separator, and whether a bar may also stand between two cells. The first wins a tie.
_WAYS = [(mark, bars) for bars in (False, True) for mark in "\t;,"] + [("|", False), (" ", True)]


class Line(Struct, frozen=True):
    number: int
    text: str
    cells: list[str]  # a divider is an empty cell

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return _is_comment(self.text)

    @property
    def is_title(self) -> bool:
        """Cut at its spaces, "XOR truth table" would pass for three headings."""
        return bool(_TITLE.search(self.text)) and self.filled == self.text.split()


@lru_cache(maxsize=MAX_ROWS * 2 * MAX_COLUMNS)
def worth(cell: str) -> float | None:
    """A number as written, a word such as TRUE as 1 or 0, and anything else as None."""
    if cell.lower() in WORDS:
        return WORDS[cell.lower()]
    try:
        return read_number(cell.replace("–", "-"), "") + 0.0 if len(cell) < 100 else None
    except InputError:
        return None


def cut(text: str) -> tuple[list[Line], str]:
    """The lines that hold anything, and the separator that makes most sense of them."""
    texts = _texts(text)
    sample = [text for _, text in texts if not _is_comment(text)][: MAX_TITLE_LINES + 10]
    # In Markdown a comma can only be a decimal mark.
    is_markdown = sum(text.lstrip().startswith("|") for text in sample) > 1
    ways = [("|", False), (" ", True)] if is_markdown else _WAYS
    mark, bars = max(ways, key=lambda way: sum(_sense(_cells(text, *way)) for text in sample))
    if not any(_sense(_cells(text, mark, bars)) for text in sample):
        return [], mark
    lines = []
    for number, each in texts:
        line = Line(number, each, _cells(each, mark, bars))
        if len(line.cells) > MAX_CELLS and any(map(worth, line.cells[MAX_CELLS:])):
            raise InputError(f"Line {number} has more than the limit of {MAX_CELLS} cells.")
        if any(line.cells):
            lines.append(line)
    return lines, mark


def _is_comment(text: str) -> bool:
    """A spreadsheet's #N/A or #DIV/0! is a faulty cell, not the start of a comment."""
    return bool(re.match(r'[\s"]*(//|#(?!N/A|[A-Z/0]+[!?]|[0-9]+[,;\t]))', text))


def _texts(text: str) -> list[tuple[int, str]]:
    lines = re.split(r"\r\n?|\n", text, maxsplit=MAX_LINES)
    if len(lines) > MAX_LINES:
        raise InputError(f"It has over {MAX_LINES:,} lines; the limit is {MAX_ROWS:,} rows.")
    texts: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"Line {number} is over the limit of {MAX_LINE_LENGTH:,} characters.")
        if line.count('"') % 2 and texts and _OPEN_QUOTE.search(texts[-1][1]):
            texts[-1] = (texts[-1][0], f"{texts[-1][1]} {line}")  # a heading with a line break
        elif line.strip() and not _RULE.fullmatch(line.strip()):
            texts.append((number, line))
    return texts


def _cells(text: str, mark: str, bars: bool) -> list[str]:
    if not _is_comment(text) and '"' not in text and "| #" not in text:
        text = _COMMENT.sub("", text)
    if mark == "|":
        inside = re.sub(r"^[|│┃║]|[|│┃║]$", "", text.strip())
        cells = [each.replace(r"\|", "|") for each in re.split(r"(?<!\\)[|│┃║]", inside)]
        cells = [each.strip().strip("*`$") for each in cells]
    else:
        if mark == " ":
            text = " ".join(_BAR.sub(" | ", text).split())
        elif bars:
            text = _BAR.sub(mark * 2, text)
        cells = next(
            csv.reader([text.replace("\0", "\ufffd")], delimiter=mark, skipinitialspace=True), []
        )
    return ["" if each in _DIVIDERS else each for each in map(str.strip, cells)]


def _sense(cells: list[str]) -> int:
    """How much a line looks like a row of values."""
    filled = [cell for cell in cells[:MAX_CELLS] if cell]
    values = sum(worth(cell) is not None and not cell.endswith(",") for cell in filled)
    is_title = any(_TITLE.fullmatch(f"{cell} ") for cell in filled)
    return max(3 * values - len(filled), 1) if values > 1 and not is_title else 0
