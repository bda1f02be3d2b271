"""A session is a saved run with what surrounds it: the lab, lesson step, practice and old curve."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.compile import state_quantities
from xortui.engine.errors import InputError
from xortui.engine.history import History, Moment, packed
from xortui.engine.quantities import RATE
from xortui.engine.run import Run
from xortui.engine.worked import Worked
from xortui.explain.summary import headline
from xortui.files import saved
from xortui.files.disk import read_bytes
from xortui.files.saved import Saved
from xortui.files.state_folder import Seen, kept_runs, read_profile, runs_folder
from xortui.tutor.progress import Progress
from xortui.ui.actions.lessons import course_of, resume_step
from xortui.ui.place import place_of, placed
from xortui.ui.state import State, Visit, first_state


class _Lab(Struct):
    file: str
    student: str | None
    folder: str  # of the hand-in


class _Step(Struct):
    key: str
    point: str | None  # set once it is passed


class _Practice(Struct):
    run: Any
    row: int
    answers: tuple[str, ...]


class Session(Struct, omit_defaults=True):
    """Stored in a saved run's `view`, under "session". See docs/lab-machine.md."""

    about: str
    began: float
    untouched: bool = False  # it holds no work, so the next start may take its place
    lab: _Lab | None = None
    step: _Step | None = None
    choice: int = 0
    practice: _Practice | None = None
    earlier: Any = None
    undo: Any = None  # one step, in case the last key before a hang-up was a slip


def session_in(view: dict[str, Any] | None) -> Session | None:
    try:
        return msgspec.convert((view or {}).get("session"), Session)
    except msgspec.ValidationError:
        return None


# Storing


def essentials(state: State) -> tuple[object, ...]:
    """Changes whenever `encoded` would, and is far quicker."""
    step = state.lesson and (state.lesson.step.key, state.lesson.point)
    return state.run, place_of(state), step, state.choice, state.practice, state.earlier


def is_untouched(state: State) -> bool:
    return state.run is state.visit.untouched and not (state.practice and state.practice.answers)


def encoded(state: State) -> bytes:
    about = f"{headline(state.run.setup)}, iteration {state.run.iteration:,}"
    session = Session(about, state.visit.began, is_untouched(state), choice=state.choice)
    if state.lab and state.visit.lab_file:
        student, folder = (state.lab.student, state.handin.parent) if state.handin else (None, "")
        session.lab = _Lab(str(state.visit.lab_file), student, str(folder))
        session.about = f"lab {state.lab.id}: {about}"
    if state.lesson:
        session.step = _Step(state.lesson.step.key, state.lesson.point)
    if practice := state.practice:
        session.practice = _Practice(_raw(_run_of(practice.worked)), practice.row, practice.answers)
    session.earlier = state.earlier and _raw(state.earlier)
    session.undo = _raw(state.undo[-1]) if state.undo else None
    return saved.encode(Saved(state.run, {**place_of(state), "session": session}))


def _raw(run: Run) -> msgspec.Raw:
    return msgspec.Raw(saved.encode(Saved(run)))


def _run_of(worked: Worked) -> Run:
    """A run whose next iteration is this one."""
    numbers = [worked.values[each] for each in state_quantities(worked.setup.network)]
    moment = Moment(0, packed(numbers), worked.values[RATE], edited=True)
    return Run(worked.setup, History((moment,), moment), moment)


# Restoring


def latest(state: State) -> tuple[State, Seen | None, list[str]]:
    """The last session that can be read, the file it replaces, and the faults in newer ones."""
    faults = []
    for seen in kept_runs():
        try:
            found = saved.decode(read_bytes(seen.path, saved.MAX_SAVED_BYTES), seen.path)
        except InputError as error:
            if Seen.now(seen.path).stamp is None:  # another copy has just carried on from it
                return latest(state)
            faults.append(f"{error} It was left as it is.")
            continue
        state, session = opened(state, found), session_in(found.view)
        if not (session and session.untouched):
            state = state.but(visit=replace(state.visit, untouched=None))
        is_whole = not (state.notice and state.notice.tone == "bad")
        return state, seen if is_whole else None, faults
    return state, None, faults


def opened(state: State, found: Saved) -> State:
    """A new visit to whatever was opened. Of `state`, what belongs to the old run is dropped."""
    run, visit = found.run, Visit(found.run, state.visit.lab_file)
    screen = "inspect" if run.setup.weights else "train" if run.iteration else "tables"
    lasting = ("size", "ascii_only", "theme", "problems", "progress", "lab", "handin")
    state = first_state(run, screen=screen, visit=visit, **{k: getattr(state, k) for k in lasting})
    state = placed(state, found.view)
    # A file from anywhere else must not decide which lab is read, or where a hand-in is written.
    is_ours = found.path and found.path.resolve().parent == runs_folder().resolve()
    if found.path and is_ours and (session := session_in(found.view)):
        return _surrounded(state, session, found.path)
    notes = " ".join(filter(None, [*found.notes, run.setup.credit, run.setup.remark]))
    return state.saying(notes) if notes else state


def _surrounded(state: State, session: Session, path: Path) -> State:
    def run_in(stored: Any) -> Run:
        return saved.decode(msgspec.json.encode(stored), path).run

    state = out_of_lab(state)
    try:
        if session.earlier:
            state = state.but(earlier=run_in(session.earlier))
        if session.undo:
            state = state.but(undo=(run_in(session.undo),))
        if stored := session.practice:
            from xortui.tutor.practice import Practice

            state = state.but(
                practice=Practice.start(run_in(stored.run), stored.row, stored.answers)
            )
        if lab := session.lab:
            entered = in_lab(state, Path(lab.file), lab.student, Path(lab.folder))
            if entered.handin and not entered.handin.exists():
                raise InputError(f"The hand-in {entered.handin} is no longer there.")
            state = entered
        if session.choice or session.step:
            lessons = course_of(state).lessons
            state = state.but(choice=max(0, min(session.choice, len(lessons) + 1)))
        return _at_step(state, session.step) if session.step else state
    except InputError as error:
        return state.saying(f"Your run is back, but not its lab or practice. {error}", "bad")


def _at_step(state: State, stored: _Step) -> State:
    for number, lesson in enumerate(course_of(state).lessons):
        for index, step in enumerate(lesson.steps):
            if step.key == stored.key:
                state = resume_step(state, number, index)
    if state.lesson and stored.point is not None and state.progress.is_done(state.lesson.step):
        return state.but(lesson=replace(state.lesson, point=stored.point, hidden=None))
    return state


# Labs


def in_lab(state: State, path: Path, student: str | None, folder: Path) -> State:
    """The state with this lab for its course, and the progress in the student's hand-in."""
    from xortui.files.handin import handin_path, read_handin
    from xortui.files.lessons import load_lab

    lab = load_lab(path, student)
    handin = None if student is None else handin_path(lab, student, folder)
    progress = read_handin(handin, lab, lab.student) if handin else Progress()
    unfinished = [n for n, each in enumerate(lab.lessons) if progress.next_step(each) is not None]
    visit = replace(state.visit, lab_file=path.absolute())
    return state.but(
        lab=lab, handin=handin, progress=progress, visit=visit, choice=min(unfinished, default=0)
    )


def lab_begun(state: State, path: Path, student: str | None) -> State:
    state = in_lab(state, path, student, Path.cwd())
    start = Saved(course_of(state).steps[0].origin.run)
    return opened(state, start).but(screen="learn", choice=state.choice, notice=None)


def check_handin(state: State) -> None:
    """Better to find out at the start that it cannot be saved."""
    if state.lab and state.handin:
        from xortui.files.handin import write_handin

        write_handin(state.handin, state.lab, state.lab.student, state.progress)


def out_of_lab(state: State) -> State:
    if not state.lab:
        return state
    visit, progress = replace(state.visit, lab_file=None), read_profile()[0].progress
    return state.but(lab=None, handin=None, lesson=None, choice=0, progress=progress, visit=visit)
