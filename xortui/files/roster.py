"""Reads a class list, as saved from a spreadsheet or a learning platform, or typed."""

import csv
import io
import re
from pathlib import Path

from msgspec import Struct

from xortui.engine.errors import InputError, quoted
from xortui.files.disk import read_text
from xortui.tutor.students import student_id

MAX_STUDENTS = 5000
_END = "\uffff"  # stands on a line of its own after the file's last
_TITLE_LINES = 20  # how far down the header may be
# Headers, with only their letters kept. The first pattern that fits any column wins.
_ID_HEADERS = (
    r"(sis|student)?(user|login|net)?ids?|(student|id|matric\w*|roll|candidate)(number|no|nr)"
    r"|username|login|identifier",
    r"e?mail(address)?",
    r"students?",
)
_NAME_HEADERS = (
    r"(full|student)?name|students?",
    r"(first|given|fore)name|first",
    r"(last|family|sur)name|last",
)

Line = tuple[int, list[str]]


class Student(Struct, frozen=True):
    id: str  # as the roster spells it
    name: str = ""


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    text = read_text(path)
    try:
        return _students(_lines(text), id_column)
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None


def _lines(text: str) -> list[Line]:
    """The cells of each line that has any, split by the separator that most lines hold."""

    def split(separator: str) -> list[Line]:
        reader = csv.reader(
            io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True
        )
        lines, number = [], 1
        for cells in reader:
            if cells and cells[-1].endswith(_END):  # else it would swallow every later student
                if cells != [_END]:
                    raise InputError(f"line {number}: a quote is never closed.")
            else:
                lines.append((number, [cell.strip() for cell in cells]))
            number = reader.line_num + 1
        return [line for line in lines if any(line[1]) and not _is_remark(line[1])]

    return max(map(split, "\t;,"), key=lambda lines: sum(len(cells) > 1 for _, cells in lines))


def _is_remark(cells: list[str]) -> bool:
    # Canvas puts "Points Possible" under its header, and Excel "sep=;" above.
    remarks = r"#\s.*|sep=.?|```\w*|(Points Possible|Total|Average|Count):?"
    return bool(re.fullmatch(remarks, cells[0], re.IGNORECASE))


def _letters(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def _columns(header: list[str], pattern: str) -> list[int]:
    return [n for n, cell in enumerate(header) if cell and re.fullmatch(pattern, _letters(cell))]


def _students(lines: list[Line], id_column: str | None) -> list[Student]:
    header, ids, names, body = _layout(lines, id_column)
    if len(body) > MAX_STUDENTS:
        raise InputError(f"it lists more than the limit of {MAX_STUDENTS:,} students.")
    students: dict[str, tuple[int, Student]] = {}
    for number, cells in body:
        if cells == header:  # two lists pasted together
            continue
        cell = dict(enumerate(cells))
        typed = cell.get(ids, "")
        try:
            key = _checked_id(typed)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        if key in students:
            raise InputError(f"lines {students[key][0]} and {number} have one id, {quoted(typed)}.")
        name = " ".join(" ".join(cell.get(n, "") for n in names).split())
        students[key] = number, Student(typed, name)
    if not students:
        raise InputError("it lists no students.")
    return [student for _, student in students.values()]


def _checked_id(typed: str) -> str:
    if not typed:
        raise InputError("the id is empty.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+|\d+[.,]0+|\d{1,3}([,. ]\d{3})+", typed, re.IGNORECASE):
        raise InputError(
            f"a spreadsheet has rewritten the id {quoted(typed)} as a number. "
            "Format the column as text and save it again."
        )
    return student_id(typed)


def _layout(
    lines: list[Line], id_column: str | None
) -> tuple[list[str], int, list[int], list[Line]]:
    """The header, the column of ids, the columns of names, and the lines of students."""
    for pattern in _ID_HEADERS if id_column is None else [re.escape(_letters(id_column))]:
        for index, (number, header) in enumerate(lines[:_TITLE_LINES]):
            ids = _columns(header, pattern)
            if len(ids) > 1:
                either = " or ".join(quoted(header[n]) for n in ids)
                raise InputError(
                    f"line {number}: the ids could be {either}. "
                    "Name the one that students will type with --id-column."
                )
            if ids:
                full, first, last = (
                    [n for n in _columns(header, each) if n != ids[0]][:1] for each in _NAME_HEADERS
                )
                names = first + last if first and last else full or first + last
                return header, ids[0], names, lines[index + 1 :]
    if id_column is not None:
        raise InputError(f"no column is headed {quoted(id_column)}.")
    # With no header known, only ids that hold a digit can be told from a heading or a name.
    columns = [n for n in range(len(lines[0][1]) if lines else 0) if _look_like_ids(lines, n)]
    if lines and len(columns) != 1:
        raise InputError(
            f"line {lines[0][0]}: cannot tell which column holds the ids. "
            "Head it id, or name its heading with --id-column."
        )
    ids = columns or [0]
    return [], ids[0], [n for n in range(3) if n != ids[0]], lines


def _look_like_ids(lines: list[Line], column: int) -> bool:
    return all(re.fullmatch(r"\S*[\d@]\S*", "".join(cells[column:][:1])) for _, cells in lines)
