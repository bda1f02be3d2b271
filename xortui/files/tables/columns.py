"""Decides which of a sheet's columns are inputs and which are outputs, and says what it decided."""

import re
from contextlib import suppress

from xortui.engine.errors import InputError, quoted, unknown
from xortui.engine.table import MAX_COLUMNS, Table, table_of
from xortui.explain.numbers import counted
from xortui.files.tables import AmbiguousTable, Choice, Reading
from xortui.files.tables.cells import cell_value
from xortui.files.tables.class_words import CLASS_HEADING, holds_classes, with_classes
from xortui.files.tables.sheet import Column, Sheet, numbered

_ROW_NUMBER = re.compile(
    r"((#|row|case|minterm|no|nr|num|number|id|idx|index|unnamed: 0)[ .]*){1,2}"
)
_REMARKS = re.compile(r"(remark|comment|note|description)s?$", re.IGNORECASE)
_INPUT = re.compile(r"[xi]_?\d+|(in|input)([\s_]\w+|\d*)")
_OUTPUT = re.compile(
    r"y_?\d*|o_?\d+|(out|output|target|label|class|desired|result)([\s_]\w+|\d*)"
    r"|(.* )?(x?n?or|n?and)( .*)?"
)
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")
_LONGEST_LABEL = 70  # in a menu, 80 columns wide

Split = tuple[list[int], list[int]]  # the inputs' columns and the outputs', from 0


def divide(sheet: Sheet, name: str, inputs: str | None, outputs: str | None) -> Reading:
    columns = sheet.columns
    ins, outs = _listed(inputs, "--inputs", columns), _listed(outputs, "--outputs", columns)
    has_row_numbers = 0 not in ins + outs and not (ins and outs) and _has_row_numbers(sheet)
    data = range(has_row_numbers, len(columns))
    usable = [n for n in data if not _REMARKS.match(columns[n].name)]
    outs = outs or _class_column(sheet, [n for n in usable if n not in ins])
    has_classes = len(outs) == 1 and holds_classes(columns[outs[0]])
    if has_classes:
        ins = ins or [n for n in usable if n not in outs]
    elif not (ins or outs):
        ins, outs = _guess(sheet, usable)
    elif not (ins and outs):
        ins, outs = _completed(sheet, usable, ins, outs)
    if twice := [n for n in ins + outs if (ins + outs).count(n) > 1]:
        raise InputError(f"--inputs and --outputs name {_called(columns, twice[0])} twice.")
    if not all(1 <= len(part) <= MAX_COLUMNS for part in (ins, outs)):
        raise InputError(
            f"That makes {counted(len(ins), 'input')} and {counted(len(outs), 'output')}, but each "
            f"needs 1 and the limit is {MAX_COLUMNS}. Choose columns with --inputs and --outputs."
        )
    # Classes are not numbers, so an input stands in as the output until `with_classes` reads them.
    numeric = (ins, ins[:1] if has_classes else outs)
    _check_cells(sheet, ins + numeric[1])

    rows = [list(zip(*(columns[n].values for n in part), strict=True)) for part in numeric]
    plain = table_of(rows[0], rows[1])
    defaults = zip(ins + outs, plain.input_names + plain.output_names, strict=True)
    names = _distinct([columns[n].name or default for n, default in defaults])
    table = table_of(plain.inputs, plain.targets, name, names[: len(ins)], names[len(ins) :])
    if has_classes:
        table = with_classes(sheet, _called(columns, outs[0]), columns[outs[0]], table)
    notes = [
        f"Inputs: {', '.join(table.input_names)} ({numbered('column', [n + 1 for n in ins])}). "
        f"Outputs: {', '.join(table.output_names)} ({numbered('column', [n + 1 for n in outs])})."
    ]
    if len(table.class_words) == 2:
        notes.append("The output is 0 for {} and 1 for {}.".format(*table.class_words))
    if inputs is outputs is None and not table.is_logic:
        notes.append("To choose others, use --inputs and --outputs.")
    if has_row_numbers:
        notes.append("Column 1 was taken as row numbers, and is not used.")
    if unused := [n for n in data if n not in ins + outs]:
        notes.append(f"Not used: {', '.join(_called(columns, n) for n in unused)}.")
    return Reading(table, (*notes, *sheet.notes, *_contradictions(table, sheet)))


def _class_column(sheet: Sheet, free: list[int]) -> list[int]:
    """A column of words that is headed as the classes, or stands last with no rival heading."""
    names = {n: sheet.columns[n].name.lower() for n in free}
    headed = [n for n in free if CLASS_HEADING.fullmatch(names[n])]
    others = [n for n in (_headed(names)[1] if names else []) if n != free[-1]]
    repeats = [n for n in free[-1:] if len(set(sheet.columns[n].cells)) < len(sheet.lines)]
    likely = headed or ([] if others else repeats)  # words that never repeat may be remarks
    return likely if len(likely) == 1 and holds_classes(sheet.columns[likely[0]]) else []


def _contradictions(table: Table, sheet: Sheet) -> list[str]:
    """A sentence for each of the first few sets of rows that agree on inputs but not outputs."""
    alike = table.with_equal_inputs(range(len(table.inputs)))
    clashes = [rows for rows in alike if len({table.targets[row] for row in rows}) > 1]
    notes = [
        f"{numbered(sheet.place.title(), [sheet.lines[row] for row in rows])} contradict each "
        "other: the same inputs, different outputs. No network can fit them all."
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


def _completed(sheet: Sheet, usable: list[int], ins: list[int], outs: list[int]) -> Split:
    """Fills in whichever of the inputs and outputs the user did not choose.

    In A,B,AND,XOR, choosing XOR as the output does not make AND an input.
    """
    with suppress(InputError):
        guessed_ins, guessed_outs = _guess(sheet, usable)
        if set(ins) <= set(guessed_ins) and set(outs) <= set(guessed_outs):
            return ins or guessed_ins, outs or guessed_outs
    rest = [n for n in usable if n not in ins + outs]
    return ins or rest, outs or rest


def _ambiguous(sheet: Sheet, doubt: str, *splits: Split) -> AmbiguousTable:
    def choice(split: Split) -> Choice:
        names = ([sheet.columns[n].name or f"column {n + 1}" for n in part] for part in split)
        inputs, outputs = (",".join(str(n + 1) for n in part) for part in split)
        label = " → ".join(map(", ".join, names))
        fits = len(label) <= _LONGEST_LABEL
        return Choice(label if fits else f"columns {inputs} → {outputs}", inputs, outputs)

    return AmbiguousTable(doubt, tuple(map(choice, splits)))


def _has_row_numbers(sheet: Sheet) -> bool:
    first, *rest = sheet.columns
    count = len(sheet.lines)
    if len(rest) < 2 or len(set(first.cells)) < count:
        return False
    if _ROW_NUMBER.fullmatch(first.name.lower().replace("_", " ")):
        return all(value.is_integer() for value in first.values)
    if count < 3 or sorted(first.values) not in ([*range(count)], [*range(1, count + 1)]):
        return False
    if first.name:
        return _complete_inputs(rest) > 0
    if _two_valued(rest) or any(column.name for column in rest):
        return True
    *inputs, last = range(len(sheet.columns))
    doubt = f"Column 1 counts up from line {sheet.lines[0]}: it could be row numbers or an input."
    raise _ambiguous(sheet, doubt, (inputs[1:], [last]), (inputs, [last]))


def _two_valued(columns: list[Column]) -> bool:
    return all(len(set(column.values)) <= 2 for column in columns)


def _different_rows(columns: list[Column]) -> int:
    return len(set(zip(*(column.values for column in columns), strict=False)))


def _complete_inputs(columns: list[Column]) -> int:
    """The number of inputs if this is a complete truth table with those first; otherwise 0."""
    rows = _different_rows(columns)
    count = rows.bit_length() - 1
    leading = columns[:count]
    complete = rows == 2**count == _different_rows(leading) and _two_valued(leading)
    return count if complete and 1 < count < len(columns) else 0  # 1 would fit any two rows


def _guess(sheet: Sheet, usable: list[int]) -> Split:
    """Splits at a divider, or else by headings and position. If those disagree, it asks."""
    _check_cells(sheet, usable)
    columns = [sheet.columns[n] for n in usable]
    if len(columns) < 2:
        return usable, []

    def split(outputs: list[int]) -> Split:
        return [n for n in usable if n not in outputs], outputs

    if {column.is_input for column in columns} == {True, False}:
        return split([n for n in usable if not sheet.columns[n].is_input])
    names = [column.name.lower() for column in columns]
    ins, outs = _headed(dict(zip(usable, names, strict=True)))
    count, rows, last = _complete_inputs(columns), _different_rows(columns), len(usable) - 1
    # A first column Y is the target in Y,A,B, but in Y,P,Q it may be just an input's letter.
    leads = outs == usable[: len(outs)] and (names[0][:1] != "y" or "a" in names)
    fits = not count or _different_rows([sheet.columns[n] for n in split(outs)[0]]) == rows
    trails = not count and outs == usable[-len(outs) :]
    if outs and fits and (leads or trails or len(ins + outs) == len(usable)):
        return split(outs)
    if not count and 2 < last <= MAX_COLUMNS and _two_valued(columns):
        # Inputs that would tell all the rows apart, or all but one mistyped row.
        enough = [n for n in range(1, last) if _different_rows(columns[:n]) >= rows - (n > 1)]
        if enough:
            doubt = "It is not a complete truth table, so fewer columns could be the inputs."
            raise _ambiguous(sheet, doubt, *(split(usable[n:]) for n in (*enough, last)))
    count = count or last
    misplaced = [n for n in usable[:count] if n in outs] + [n for n in usable[count:] if n in ins]
    if misplaced:
        headed, placed = ("input", "output") if misplaced[0] in ins else ("output", "input")
        column = _called(sheet.columns, misplaced[0])
        doubt = f"By its heading {column} is an {headed}, but by its place an {placed}."
        by_headings = split(outs or [n for n in usable if n not in ins])
        raise _ambiguous(sheet, doubt, by_headings, split(usable[count:]))
    return split(usable[count:])


def _headed(names: dict[int, str]) -> Split:
    """The columns headed as inputs, and as outputs. If all are of one kind, none counts."""
    ins = [n for n, name in names.items() if _INPUT.fullmatch(name)]
    outs = [n for n, name in names.items() if _OUTPUT.fullmatch(name)]
    if not names[max(names)].startswith("y"):  # in x,y,class and Y,Z,Q, y is not the output
        after_x = {f"y{names[n][1:]}" for n in names if names[n][:1] == "x" and n + 1 in outs}
        letters = after_x | ({"y"} if "z" in names.values() else set())
        outs = [n for n in outs if names[n] not in letters]
    return ([], []) if len(names) in (len(ins), len(outs)) else (ins, outs)


def _check_cells(sheet: Sheet, chosen: list[int]) -> None:
    """Refuses the first cell that is empty, is no value, or could be either of two."""
    every = {cell for n in chosen for cell in sheet.columns[n].cells}
    commas = {cell for cell in every if "," in cell}
    # A number such as 0,5 shows which mark is decimal. Failing that, the separator does.
    telling = "".join(c for c in every if cell_value(c) is not None and not _THOUSANDS.fullmatch(c))
    decimal = set(".,") & set(telling) or {"," if sheet.separator == ";" else "."}

    def fault(cell: str) -> str:
        if not cell:
            return "the cell is empty"
        if cell_value(cell) is None:
            return f"{quoted(cell)} is not a number, or a word such as T, false or yes"
        if re.fullmatch("0[01]+", cell):
            return f"{quoted(cell)} looks like several bits. Give each its own column"
        if (number := _THOUSANDS.fullmatch(cell)) and decimal != {number[1]}:
            whole, value = cell.replace(number[1], ""), cell_value(cell)
            return f"{quoted(cell)} could be {value:g} or {whole}. Write {whole} or {cell}0"
        if commas == {"0,0", "0,1", "1,0", "1,1"} and cell in commas:
            return f"{quoted(cell)} could be one number or two. Use one separator throughout"
        return ""

    if faults := {cell: cause for cell in every if (cause := fault(cell))}:
        for row, line in enumerate(sheet.lines):
            for n in sorted(chosen):
                if cause := faults.get(sheet.columns[n].cells[row], ""):
                    if holds_classes(sheet.columns[n]):
                        cause += ". Write the column as numbers, or leave it out with --inputs"
                        cause += f". If it is what should be learned, give --outputs {n + 1}"
                    raise InputError(f"Line {line}, {_called(sheet.columns, n)}: {cause}.")
