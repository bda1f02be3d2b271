"""A column of words, such as the species of Fisher's iris, as a table's classes."""

import re

from msgspec.structs import replace

from xortui.engine.errors import InputError, quoted
from xortui.engine.table import MAX_COLUMNS, Table, table_of
from xortui.explain.spelling import one_line
from xortui.files.tables.cells import WORDS, cell_value
from xortui.files.tables.sheet import LONGEST_NAME, Column, Sheet

CLASS_HEADING = re.compile(r"(class|label|target|species|category|variety|diagnosis)(es|s)?")
_MISSING = re.compile(r"|[?.-]+|#.*[!?]|#?n/?a|nan|null")
_AMOUNT = re.compile(r"[-+$€£]?\d*[.,]\d+ ?\w{0,4}")  # such as "1.5 kg"


def holds_classes(column: Column) -> bool:
    """Whether it is words, not numbers or TRUE and FALSE with a slip or two among them."""
    cells = [cell.lower() for cell in column.cells if not _MISSING.fullmatch(cell.lower())]
    if any(cell_value(cell) is not None and cell not in WORDS for cell in cells):
        return False
    words = [cell for cell in cells if cell not in WORDS and any(map(str.isalpha, cell))]
    return len(words) >= max(2, len(cells) / 10) and not any(map(_AMOUNT.fullmatch, words))


def with_classes(sheet: Sheet, place: str, column: Column, inputs: Table) -> Table:
    """`inputs` with this column as its outputs. `place` names the column in a message."""
    tidy = [one_line(cell) for cell in column.cells]
    spellings: dict[str, str] = {}
    for line, word in zip(sheet.lines, tidy, strict=True):
        if _MISSING.fullmatch(word.lower()):
            cause = f"{quoted(word)} marks a missing class" if word else "the cell is empty"
            raise InputError(f"Line {line}, {place}: {cause}.")
        spellings.setdefault(word.lower(), word[:LONGEST_NAME])
    keys = sorted(spellings)
    if not 2 <= len(keys) <= MAX_COLUMNS:
        found = f"{len(keys):,} classes" if keys[1:] else "only one class"
        raise InputError(f"There can be 2 to {MAX_COLUMNS} classes, but {place} has {found}.")
    on = keys if len(keys) > 2 else keys[1:]  # two classes share one output
    targets = [[word.lower() == key for key in on] for word in tidy]
    names = [spellings[key] for key in on]
    table = table_of(inputs.inputs, targets, inputs.name, inputs.input_names, names)
    return replace(table, class_words=tuple(map(spellings.__getitem__, keys)))
