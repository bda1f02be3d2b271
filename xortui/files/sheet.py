"""Finds the titles, the headings and the rows in a table file. No line is dropped unsaid."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

from msgspec import Struct

from xortui.engine.errors import InputError, quoted
from xortui.engine.table import MAX_ROWS, Table
from xortui.explain.figures import counted, listed
from xortui.explain.spelling import printable
from xortui.files.cells import MAX_CELLS, MAX_TITLE_LINES, Line, cut, worth

_ROLE = re.compile(r"(in|inputs?|features?)|out|outputs?|targets?|labels?", re.IGNORECASE)
_OPERATOR = re.compile(r" (x?n?or|n?and|[&^+*·⊕∧∨]) |(?<=\bnot) ", re.IGNORECASE)
_SLIPPED_ROW = re.compile(r"\W*([01]\W+)+[01]\W*")
_LONGEST_NAME = 40


class Column(Struct, frozen=True, dict=True):
    name: str  # empty if the file gives none
    cells: Sequence[str]
    is_input: bool | None = None  # if a divider or a row of "Inputs" and "Outputs" says

    @cached_property
    def values(self) -> list[float]:
        """Leaves out what is not a value, so check the cells before making a table."""
        return [value for value in map(worth, self.cells) if value is not None]


class Sheet(Struct, frozen=True):
    columns: list[Column]
    lines: Sequence[int]  # where each row stands
    place: str = "line"
    separator: str = ""
    notes: tuple[str, ...] = ()


def sheet_of(table: Table) -> Sheet:
    names = enumerate((*table.input_names, *table.output_names))
    columns = [
        Column(name, [repr(row[n]) for row in table.rows], n < len(table.input_names))
        for n, name in names
    ]
    return Sheet(columns, range(1, len(table.rows) + 1), "row")


def read_sheet(text: str) -> Sheet:
    lines, separator = cut(text)
    content = [line for line in lines if not line.is_comment]
    candidates = [line for line in content[: MAX_TITLE_LINES + 10] if not line.is_title]
    start = content.index(candidates[_first_row(candidates)])
    above, body = content[:start], content[start:]
    prose = []
    while separator == "|" and not re.search("[|│┃║]", body[-1].text) and not _values(body[-1]):
        prose.append(body.pop())
    if len(body) > MAX_ROWS:
        raise InputError(f"It has {len(body):,} rows; the limit is {MAX_ROWS:,}.")
    _check_widths(body, len(above[-1].filled) if above else 0)
    grid = list(zip_longest(*(line.cells[:MAX_CELLS] for line in body), fillvalue=""))
    used = [n for n, cells in enumerate(grid) if any(cells)]

    before = [line for line in lines if line.number < body[0].number]
    possible = [line for line in above if not line.is_title]
    possible = possible or [line for line in before[-1:] if not line.is_title]
    names, roles, headings = _headings(possible, body[0], used, separator)
    gaps = [n for n in used[1:] if n - 1 not in used]
    if len(gaps) == 1 and len(used) > 2 and not roles:
        roles = {n: n < gaps[0] for n in used}

    skipped = [line for line in (*above, *reversed(prose)) if line not in headings]
    if slipped := next((line for line in skipped if _SLIPPED_ROW.fullmatch(line.text)), None):
        raise InputError(
            f"Line {slipped.number} looks like a row, but is not separated like the others: "
            f"{quoted(slipped.text.strip())}."
        )
    rows_in_comments = [
        line
        for line in lines
        if line.is_comment and line not in headings and _values(line) >= max(len(used) - 1, 1)
    ]
    notes = [
        f"Skipped {numbered('line', [line.number for line in some])} as {what}."
        for some, what in ((skipped, "a title or other text"), (rows_in_comments, "a comment"))
        if some
    ]
    if len(headings) > 1:
        notes.append(f"Lines {headings[1].number} and {headings[0].number} were read as headings.")
    columns = [Column(_tidy(names.get(n, "")), grid[n], roles.get(n)) for n in used]
    return Sheet(columns, [line.number for line in body], "line", separator, tuple(notes))


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Such as "lines 2, 3 and 7"."""
    words = [*map(str, numbers[:6]), *([f"{len(numbers) - 6:,} more"] if numbers[6:] else [])]
    return f"{noun}{'s' if words[1:] else ''} {listed(words)}"


def _tidy(name: str) -> str:
    return printable(" ".join(name.split())[:_LONGEST_NAME])


def _values(line: Line, ignored: str = "") -> int:
    cells = (cell for cell in line.cells[:MAX_CELLS] if cell)
    return sum(worth(cell) is not None and cell not in tuple(ignored) for cell in cells)


def _first_row(lines: list[Line]) -> int:
    """Where the rows begin. A row with a slip in it counts, so that the slip is reported."""
    rows = [line for line in lines if _values(line) > 1]
    if not rows:
        raise InputError(
            "It has no rows. A row is at least one input and one output, such as 0,1,1."
        )
    # F and Y are headings, unless the rows themselves are written in T/F or Y/N.
    letters = "".join(pair for pair in ("tfTF", "ynYN") if not set(pair) & set(rows[-1].cells))
    usual = Counter(map(_values, rows)).most_common(1)[0][0]
    start = next(
        n
        for n, line in enumerate(lines)
        if line is rows[-1]
        or (count := _values(line, letters)) >= usual
        or 2 * count > len(line.filled)
    )
    # pandas heads unnamed columns 0, 1, 2.
    heads = lines[start].filled
    counts_up = any(heads == [str(n + first) for n in range(len(heads))] for first in (0, 1))
    below = {cell for line in lines[start + 1 :] for cell in line.filled[-len(heads) :]}
    if start == 0 and counts_up and len(heads) > 2 and set(map(worth, below)) == {0, 1}:
        return 1
    if start and len(lines[start - 1].filled) == len(lines[start].filled):
        cells = lines[start - 1].filled
        all_alike = len(set(cells)) == 1 and cells[0] in tuple("OoIlXx?")
        return start - (all_alike or "0" in cells or "1" in cells)
    return start


def _check_widths(body: list[Line], named: int) -> None:
    usual = Counter(len(line.filled) for line in body).most_common(1)[0][0]
    for line in body:
        if all(worth(cell) is None for cell in line.filled):
            raise InputError(
                f"Line {line.number} is not a row of values: {quoted(line.text.strip())}. "
                "If it is a comment, start it with #."
            )
        if len(line.filled) > max(usual, named) and len(body) > 2:
            raise InputError(
                f"Line {line.number} has {counted(len(line.filled), 'cell')}, but most rows have "
                f"{usual}: {quoted(line.text.strip())}."
            )


def _headings(
    above: list[Line], first: Line, used: list[int], separator: str
) -> tuple[dict[int, str], dict[int, bool], list[Line]]:
    """The columns' names, which are inputs if the file says so, and the lines that told."""
    names: dict[int, str] = {}
    roles: dict[int, bool] = {}
    headings: list[Line] = []
    for line in reversed(above[-2:]):
        heads = _over_columns(line, used, separator)
        kinds = {n: _ROLE.fullmatch(head) for n, head in heads.items()}
        said = {n: bool(kind[1]) for n, kind in kinds.items() if kind}
        if all(kinds.values()) and len(set(said.values())) == 2:
            roles = {n: said[max(m for m in said if m <= n)] for n in used if n >= min(said)}
            names = names or (heads if len(set(heads.values())) == len(used) else {})
        elif len(heads) < 2 or (line.is_comment and list(heads) != used):
            break
        elif not names:
            _check_fit(line, heads, first, used)
            names = heads
        elif set(heads) <= set(used) and separator != " ":
            are_units = len(set(names.values())) < len(names) or all(
                name[0] in "([" for name in names.values()
            )
            names = {**names, **heads} if are_units and len(heads) >= len(names) else heads | names
        else:
            break
        headings.append(line)
    return names, roles, headings


def _over_columns(line: Line, used: list[int], separator: str) -> dict[int, str]:
    """A line's cells, by the column each stands over."""
    readings = [line.filled]
    if line.is_comment:  # "#" heads the row numbers, or is how NumPy marks its header
        readings.append([cell for each in line.filled if (cell := each.lstrip("# "))])
    if separator == " ":
        text = line.text.strip().replace("|", "  ")
        glued = _OPERATOR.sub(lambda found: found[0].replace(" ", "\0"), text).split()
        readings += [re.split(r"\s{2,}|\t", text), [each.replace("\0", " ") for each in glued]]
    if line.text.lstrip().startswith("# "):
        readings.reverse()
    for heads in readings:
        if len(heads) == len(used):
            return dict(zip(used, heads, strict=True))
    if len(line.cells) == len(used) - 1 and line.text.startswith('"'):  # R heads no row numbers
        return dict(zip(used[1:], line.cells, strict=True))
    return {} if separator == " " else {n: cell for n, cell in enumerate(line.cells) if cell}


def _check_fit(line: Line, heads: dict[int, str], first: Line, used: list[int]) -> None:
    if empty := [n for n in heads if n not in used and n < len(first.cells)]:
        name = quoted(heads[empty[0]])
        raise InputError(f"Line {first.number}: the column {name} is empty, here and below.")
    stops_short = len(line.cells) <= used[-1] and used[-1] not in heads
    if stops_short or not set(heads) <= set(used):
        raise InputError(
            f"Line {line.number} names {counted(len(heads), 'column')}, but line {first.number} "
            f"fills {len(first.filled)}. If line {line.number} is a title, start it with #."
        )
