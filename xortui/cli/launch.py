"""Starts the app."""

from pathlib import Path
from typing import Any

from xortui.cli.output import ascii_only
from xortui.engine.errors import InputError
from xortui.files.opening import open_run
from xortui.ui.place import placed
from xortui.ui.state import State, first_state


def launch(
    file: str | None,
    options: dict[str, Any],
    screen: str | None,
    new: bool,
    student: str | None = None,
) -> int:
    state = _opened(file, options, student).but(ascii_only=ascii_only())

    from xortui.ui.app import Tutor

    app = Tutor(state.but(screen=screen or state.screen))
    app.run()
    return app.return_code or 0


def _opened(file: str | None, options: dict[str, Any], student: str | None) -> State:
    if file:
        from xortui.files.lessons import is_lab

        if is_lab(Path(file)):
            if options:
                raise InputError(
                    f"{file} is a lab, which brings its own setups: leave the options out."
                )
            return _lab(Path(file), student)
    if student is not None:
        raise InputError(f"--student goes with a lab, and {file} is not one.")
    opened = open_run(file, **options)
    setup = opened.run.setup
    screen = "inspect" if setup.weights else "train" if opened.run.iteration else "tables"
    state = placed(first_state(opened.run, screen=screen), opened.view)
    notes = " ".join(filter(None, [*opened.notes, setup.credit, setup.remark]))
    return state.saying(notes) if notes else state


def _lab(path: Path, student: str | None) -> State:
    from xortui.files.handin import handin_path, read_handin, write_handin
    from xortui.files.lessons import load_lab

    lab = load_lab(path, student)
    state = first_state(lab.steps[0].origin.run, screen="learn", lab=lab)
    if student is None:
        return state
    handin = handin_path(lab, student, Path.cwd())
    progress = read_handin(handin, lab, student)
    write_handin(handin, lab, student, progress)  # better to find out now that it cannot be saved
    unfinished = [
        n for n, lesson in enumerate(lab.lessons) if progress.next_step(lesson) is not None
    ]
    return state.but(handin=handin, progress=progress, choice=min(unfinished, default=0))
