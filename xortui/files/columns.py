"""Decides which of a sheet's columns are inputs and which are outputs, and says what it decided."""

import re
from collections.abc import Sequence
from contextlib import suppress

from xortui.engine.errors import InputError, quoted, unknown
from xortui.engine.table import MAX_COLUMNS, Table, table_of
from xortui.files.cells import worth
from xortui.files.sheet import Column, Sheet, numbered

_ROW_NUMBER = re.compile(r"#|(row|no|nr|num|number|id|idx|index|case|minterm|unnamed)\b.*")
_REMARKS = re.compile(r"(remark|comment|note|description)s?$", re.IGNORECASE)
_INPUT = re.compile(r"[xi]_?\d+|(in|input)([\s_]\w+|\d*)")
_OUTPUT = re.compile(
    r"y_?\d*|o_?\d+|(out|output|target|label|class|desired|result)([\s_]\w+|\d*)"
    r"|(.* )?(x?n?or|n?and)( .*)?"
)
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_SAY_WHICH = "Say which with --inputs and --outputs."

Split = tuple[list[int], list[int]]


def divide(
    sheet: Sheet, name: str, inputs: str | None, outputs: str | None
) -> tuple[Table, tuple[str, ...]]:
    """The table, and notes on how the sheet was understood."""
    columns = sheet.columns
    ins, outs = _listed(inputs, "--inputs", columns), _listed(outputs, "--outputs", columns)
    why, has_row_numbers = "", False
    if not (ins and outs):
        has_row_numbers = 0 not in ins + outs and _has_row_numbers(sheet)
        candidates = [
            n for n in range(has_row_numbers, len(columns)) if not _REMARKS.match(columns[n].name)
        ]
        if ins or outs:
            ins, outs = _completed(sheet, candidates, ins, outs)
        else:
            _check_cells(sheet, candidates)
            (ins, outs), why = _guess(sheet, candidates)
    if twice := [n for n in ins + outs if (ins + outs).count(n) > 1]:
        raise InputError(f"--inputs and --outputs name {_called(columns, twice[0])} twice.")
    for chosen, kind in ((ins, "input"), (outs, "output")):
        if not 1 <= len(chosen) <= MAX_COLUMNS:
            raise InputError(
                f"That makes {len(chosen)} {kind}s, but a table has at least 1 and the limit is "
                f"{MAX_COLUMNS}. Choose columns with --inputs and --outputs."
            )
    _check_cells(sheet, ins + outs)

    rows = [list(zip(*(columns[n].values for n in part), strict=True)) for part in (ins, outs)]
    plain = table_of(rows[0], rows[1])
    defaults = (*plain.input_names, *plain.output_names)
    names = _distinct(
        [columns[n].name or each for n, each in zip(ins + outs, defaults, strict=True)]
    )
    table = table_of(plain.inputs, plain.targets, name, names[: len(ins)], names[len(ins) :])

    notes = [
        f"Inputs: {', '.join(table.input_names)} ({numbered('column', [n + 1 for n in ins])}). "
        f"Outputs: {', '.join(table.output_names)} ({numbered('column', [n + 1 for n in outs])})."
        + (f" {why}" if why else "")
    ]
    if has_row_numbers:
        notes.append("Column 1 was taken as row numbers, and is not used.")
    if unused := [n for n in range(has_row_numbers, len(columns)) if n not in ins + outs]:
        notes.append(f"Not used: {', '.join(_called(columns, n) for n in unused)}.")
    return table, (*notes, *sheet.notes, *contradictions(table, sheet.lines, sheet.place))


def contradictions(table: Table, numbers: Sequence[int] = (), place: str = "row") -> list[str]:
    """A sentence for each of the first few sets of rows that agree on inputs but not outputs."""
    alike: dict[tuple[float, ...], list[int]] = {}
    for row, inputs in enumerate(table.inputs):
        alike.setdefault(inputs, []).append(row)
    clashes = [rows for rows in alike.values() if len({table.targets[row] for row in rows}) > 1]
    notes = [
        f"{numbered(place.title(), [numbers[row] if numbers else row + 1 for row in rows])} "
        "contradict each other: the same inputs, different outputs. No network can fit them all."
        for rows in clashes[:3]
    ]
    return notes + [f"So do {len(clashes) - 3:,} more sets of rows."] * (len(clashes) > 3)


def _called(columns: list[Column], n: int) -> str:
    return f"column {n + 1}" + (f" ({columns[n].name})" if columns[n].name else "")


def _distinct(names: list[str]) -> tuple[str, ...]:
    result: list[str] = []
    for name in names:
        choices = (name, *(f"{name}_{n}" for n in range(2, len(names) + 2)))
        result.append(next(choice for choice in choices if choice not in result))
    return tuple(result)


def _listed(text: str | None, option: str, columns: list[Column]) -> list[int]:
    """The columns in a list such as "A,B", "A B" or "2-4"."""
    if text is None:
        return []
    names = [column.name for column in columns]

    def named(word: str) -> list[int]:
        exact = [n for n, name in enumerate(names) if name == word]
        return exact or [n for n, name in enumerate(names) if name.lower() == word.lower()]

    def find(word: str) -> list[int]:
        span = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", word)
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(names):
            return list(range(int(span[1]) - 1, int(span[2] or span[1])))
        if len(found := named(word)) == 1 and word:
            return found
        if len(found) > 1 and word:
            raise InputError(f"{option}: several columns are called {quoted(word)}. Use a number.")
        if len(parts := [each.strip() for each in word.split("," if "," in word else None)]) > 1:
            return [n for part in parts if part for n in find(part)]
        if span or not any(names):
            raise InputError(f"{option}: the columns are 1 to {len(names)}, not {quoted(word)}.")
        raise InputError(f"{option}: {unknown('column', word, filter(None, names))}")

    return find(text.strip())


def _completed(sheet: Sheet, candidates: list[int], ins: list[int], outs: list[int]) -> Split:
    """The half that was not given. In A,B,AND,XOR, choosing XOR does not make AND an input."""
    with suppress(InputError):
        _check_cells(sheet, candidates)
        (guessed_ins, guessed_outs), _ = _guess(sheet, candidates)
        if set(ins) <= set(guessed_ins) and set(outs) <= set(guessed_outs):
            return ins or guessed_ins, outs or guessed_outs
    rest = [n for n in candidates if n not in ins + outs]
    return ins or rest, outs or rest


def _has_row_numbers(sheet: Sheet) -> bool:
    first, *rest = sheet.columns
    count = len(sheet.lines)
    if len(rest) < 2 or len(set(first.cells)) < count:
        return False
    if _ROW_NUMBER.fullmatch(first.name.lower()):
        return all(value.is_integer() for value in first.values)
    if count < 3 or sorted(first.values) not in ([*range(count)], [*range(1, count + 1)]):
        return False
    if first.name:
        return _complete_inputs(rest) > 1
    if _two_valued(rest) or any(column.name for column in rest):
        return True
    raise InputError(
        f"Column 1 counts up from line {sheet.lines[0]}, so it could be row numbers or an input. "
        + _SAY_WHICH
    )


def _two_valued(columns: list[Column]) -> bool:
    return all(len(set(column.values)) <= 2 for column in columns)


def _different_rows(columns: list[Column]) -> int:
    return len(set(zip(*(column.values for column in columns), strict=False)))


def _complete_inputs(columns: list[Column]) -> int:
    """How many leading columns run through every combination, and decide the rest; or 0."""
    rows = _different_rows(columns)
    count = rows.bit_length() - 1
    leading = columns[:count]
    complete = rows == 2**count == _different_rows(leading) and _two_valued(leading)
    return count if complete and count < len(columns) else 0


def _guess(sheet: Sheet, candidates: list[int]) -> tuple[Split, str]:
    columns = [sheet.columns[n] for n in candidates]
    names = [column.name.lower() for column in columns]
    is_output = [bool(_OUTPUT.fullmatch(name)) for name in names]

    def by(flags: Sequence[bool | None]) -> Split:
        ins = [n for n, is_input in zip(candidates, flags, strict=True) if is_input]
        return ins, [n for n in candidates if n not in ins]

    def at(count: int) -> Split:
        return candidates[:count], candidates[count:]

    if len(columns) < 2:
        raise InputError("It needs at least one column of inputs and one of outputs.")
    if {column.is_input for column in columns} == {True, False}:
        return by([column.is_input for column in columns]), ""
    count = _complete_inputs(columns)
    if any(is_output) and not all(is_output):
        headings = by([not each for each in is_output]), "The headings say so."
        others = [name for name, output in zip(names, is_output, strict=True) if not output]
        # Y comes first in Y,A,B because it is the target, but in Y,Z,Q it is just a letter.
        target_first = is_output[0] and not is_output[-1] and (names[0][0] != "y" or "a" in names)
        # Headings that would make a complete table contradict itself are only letters.
        given = [column for column, output in zip(columns, is_output, strict=True) if not output]
        sound = count < 2 or _different_rows(given) == _different_rows(columns)
        if sound and (target_first or all(map(_INPUT.fullmatch, others))):
            return headings
    # Two rows would pass for a complete table of one input, whatever they held.
    if count > 1 or len(columns) == 2:
        return at(count or 1), ""
    if any(is_output) and not is_output[0] and is_output == sorted(is_output):
        return headings
    if len(columns) > 3 and _two_valued(columns):
        rows = _different_rows(columns)
        enough = next(n for n in range(1, len(columns) + 1) if _different_rows(columns[:n]) == rows)
        if enough < len(columns) - 1 <= MAX_COLUMNS:
            raise InputError(
                f"The rows from line {sheet.lines[0]} on are not a complete truth table, so any "
                f"number of columns from {enough} to {len(columns) - 1} could be the inputs. "
                + _SAY_WHICH
            )
        fewer = rows.bit_length() - 1
        nearly = rows - 1 <= 2**fewer <= _different_rows(columns[:fewer]) + 1
        if nearly and 1 < fewer < len(columns) - 1:
            raise InputError(
                f"The rows from line {sheet.lines[0]} on are either a truth table of {fewer} "
                "inputs in which two rows contradict each other, or part of one with more. "
                + _SAY_WHICH
            )
    return at(len(columns) - 1), "To choose others, use --inputs and --outputs."


def _check_cells(sheet: Sheet, chosen: list[int]) -> None:
    """Refuses the first cell that is empty, is no value, or could be either of two."""
    every = {cell for n in chosen for cell in sheet.columns[n].cells}
    commas = {cell for cell in every if "," in cell and worth(cell) is not None}
    has_points = any("." in cell for cell in every)
    commas_are_decimal = not has_points and (
        sheet.separator == ";" or not all(map(_THOUSANDS.fullmatch, commas))
    )

    def fault(cell: str) -> str:
        if not cell:
            return "the cell is empty"
        if worth(cell) is None:
            return f"{quoted(cell)} is not a number, or a word such as T, false or yes"
        if re.fullmatch("0[01]+", cell):
            return f"{quoted(cell)} looks like several bits. Give each its own column"
        if commas and not commas_are_decimal and _THOUSANDS.fullmatch(cell):
            return f"the mark in {quoted(cell)} could mean decimals or thousands. Use one style"
        if commas == {"0,0", "0,1", "1,0", "1,1"} and cell in commas:
            return f"{quoted(cell)} could be one number or two. Use one separator throughout"
        return ""

    if faults := {cell: cause for cell in every if (cause := fault(cell))}:
        for row, line in enumerate(sheet.lines):
            for n in sorted(chosen):
                if cause := faults.get(sheet.columns[n].cells[row], ""):
                    raise InputError(f"Line {line}, {_called(sheet.columns, n)}: {cause}.")
