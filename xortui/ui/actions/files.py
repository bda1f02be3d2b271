"""Saving under a name, opening and exporting."""

import time
from collections.abc import Callable
from pathlib import Path

from xortui.files import saved
from xortui.files.disk import FileInTheWay, write_file
from xortui.files.export import FORMATS, PAGES, export
from xortui.files.opening import open_run
from xortui.files.state_folder import kept_runs, runs_folder, views
from xortui.ui import sessions
from xortui.ui.actions.menus import drop_down, opened
from xortui.ui.place import place_of
from xortui.ui.state import Action, Menu, Option, State, Visit

_RUNS_LISTED = 40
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
    """What was open stays in the state folder as an earlier run."""
    from xortui.files.lessons import is_lab

    if is_lab(Path(source)):
        return _ask_student(state, Path(source))
    state = sessions.opened(state, open_run(source))
    if state.notice and state.notice.tone == "bad":
        return state
    notes = state.notice.text if state.notice else "`O` lists the run you had."
    return state.saying(f"Opened {Path(source).name}. {notes}")


def _ask_student(state: State, lab: Path) -> State:
    def begin(state: State, student: str | None) -> State:
        state = sessions.lab_begun(state, lab, student)
        sessions.check_handin(state)
        return state

    look = Option("Just look", lambda state: begin(state, None), "with no id and no hand-in")
    text = "This is a lab. Type your id, for your own numbers and a hand-in in the current folder."
    return opened(state, Menu("Your id", (look,), begin, text))


def _leave_lab(state: State) -> State:
    left = sessions.out_of_lab(state).but(visit=Visit(state.run))
    return left.saying("You have left the lab. `5` lists the built-in course.")


def ask_file(state: State) -> State:
    def opening(path: Path) -> Action:
        return lambda state: open_file(state, str(path))

    options = [Option("Leave this lab", _leave_lab, "its hand-in stays")] if state.lab else []
    for seen, view in views(kept_runs()[:_RUNS_LISTED]):
        session = sessions.session_in(view)
        is_this = session and session.began == state.visit.began
        is_empty = session and session.untouched and not session.lab
        if seen.stamp and not (is_this or is_empty):
            when = time.strftime("%d %b %H:%M", time.localtime(seen.stamp[0] / 1e9))
            about = session.about if session else seen.path.name
            options.append(Option(when, opening(seen.path), about))
    text = "Type the path of a saved run, a setup, a table or a lab."
    if options:
        text += f" Or choose an earlier run; all are in {runs_folder()}"
    return opened(
        state, Menu("Open", tuple(options), lambda s, text: open_file(s, str(_path(text))), text)
    )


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
