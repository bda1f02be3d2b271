"""Finds the table that a name stands for."""

from pathlib import Path

from xortui.engine.table import Table, named_table


def load_table(source: str, folder: Path = Path()) -> Table:
    return named_table(source)
