"""Saving under a name, opening and exporting."""

from collections.abc import Callable
from pathlib import Path

from xortui.files import saved
from xortui.files.disk import FileInTheWay, write_file
from xortui.files.export import FORMATS, PAGES, export
from xortui.files.opening import open_run
from xortui.ui.actions.menus import drop_down, opened
from xortui.ui.actions.runs import changed
from xortui.ui.place import place_of, placed
from xortui.ui.state import Menu, Option, State

_EXPORTS = {
    "numpy": "a script that repeats this run",
    "torch": "the same in PyTorch, with autograd",
    "csv": "the history, for a spreadsheet",
    "markdown": "the next iteration, worked in full",
    "latex": "the same, for LaTeX",
}


def _path(text: str) -> Path:
    name = text.strip()
    return Path.home() / name[2:] if name.startswith("~/") else Path(name)


def _ask_to_write(state: State, title: str, name: str, content: Callable[[State], bytes]) -> State:
    def write(state: State, text: str, overwrite: bool = False) -> State:
        path = _path(text)
        try:
            write_file(path, content(state), overwrite)
        except FileInTheWay:
            options = (
                Option("Keep it", lambda state: _ask_to_write(state, title, name, content)),
                Option("Replace it", lambda state: write(state, text, overwrite=True)),
            )
            return opened(state, Menu("That file exists", options, text=str(path)))
        return state.saying(f"Wrote {path.absolute()}", "good")

    return drop_down(state, title, {name: "in the current folder"}, name, write)


def save_as(state: State) -> State:
    def content(state: State) -> bytes:
        return saved.encode(saved.Saved(state.run, place_of(state)))

    return _ask_to_write(state, "Save this run as", "run.json", content)


def open_file(state: State, source: str) -> State:
    found = open_run(source)
    state = placed(changed(state, found.run), found.view)
    said = [f"Opened {source}.", *found.notes, found.run.setup.credit, found.run.setup.remark]
    return state.saying(" ".join(filter(None, said)))


def ask_file(state: State) -> State:
    text = "Type the path of a saved run, a setup or a table."
    menu = Menu("Open", accept=lambda state, text: open_file(state, str(_path(text))), text=text)
    return opened(state, menu)


def ask_export(state: State) -> State:
    def accept(state: State, format: str) -> State:
        def content(state: State) -> bytes:
            row = state.but(screen="inspect").shown_row if format in PAGES else None
            return export(state.run, format, row=row).encode()

        stem = {"numpy": "train_numpy", "torch": "train_torch", "csv": "history"}.get(
            format, "iteration"
        )
        return _ask_to_write(state, f"Export {format} to", stem + FORMATS[format], content)

    return drop_down(state, "Export", _EXPORTS, "numpy", accept, typing=False)
