"""A student's hand-in: answers as typed and networks as they stood. It holds no score."""

import json
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from xortui.engine.errors import InputError, quoted
from xortui.files.disk import read_text, write_file
from xortui.tutor.course import Course
from xortui.tutor.evidence import Evidence
from xortui.tutor.progress import Attempt, Progress
from xortui.tutor.students import file_stem, student_id

FORMAT, VERSION = "xortui-handin", 1


class _Header(Struct, frozen=True):
    format: str
    version: int


class Handin(_Header, frozen=True):
    lab: str
    tasks: str  # see `tasks_digest`
    student: str
    done: tuple[str, ...]
    attempts: tuple[Attempt, ...]
    evidence: dict[str, Evidence]

    @property
    def progress(self) -> Progress:
        return Progress(self.done, self.attempts, self.evidence)


def tasks_digest(course: Course) -> str:
    """Changes with a lab's networks, goals or order of steps, and not with its wording."""
    tasks = [
        (
            step.key,
            (step.origin.draw.setup, step.origin.draw.own, step.origin.after, step.origin.row),
            msgspec.structs.replace(step.goal, choice=("",) * len(step.goal.choice), replies=()),
        )
        for step in course.steps
    ]
    return sha256(msgspec.json.encode(tasks)).hexdigest()[:12]


def handin_path(course: Course, student: str, folder: Path) -> Path:
    return folder / f"{file_stem(course.id, student)}.json"


def load_handin(path: Path) -> Handin:
    """Anybody's hand-in, for any lab."""
    text = read_text(path)
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise InputError(f"its format is not {FORMAT}")
        if header.version <= VERSION:
            handin = msgspec.json.decode(text, type=Handin)
            return msgspec.structs.replace(handin, student=student_id(handin.student))
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise InputError(f"{path} is damaged or not a hand-in: {cause}.") from None
    raise InputError(
        f"{path} was written by a newer xortui (format version {header.version}). Upgrade."
    )


def read_handin(path: Path, course: Course, student: str) -> Progress:
    """Where this student left off; nothing done if there is no file yet."""
    if not path.exists():
        return Progress()
    handin = load_handin(path)
    if (handin.lab, handin.student) != (course.id, student_id(student)):
        raise InputError(
            f"{path} is the hand-in of {quoted(handin.student)} for lab {quoted(handin.lab)}, "
            "and was left as it is."
        )
    return handin.progress


def write_handin(path: Path, course: Course, student: str, progress: Progress) -> None:
    """Never replaces a file that is damaged or somebody else's, nor drops work that it holds."""
    stored = read_handin(path, course, student)
    progress = stored.merged_with(progress)
    head = (FORMAT, VERSION, course.id, tasks_digest(course), student_id(student))
    handin = Handin(*head, progress.done, progress.attempts, progress.evidence)
    write_file(path, _laid_out(handin).encode(), overwrite=True)


def _laid_out(handin: Handin) -> str:
    """JSON with one line for each attempt and each piece of evidence."""

    def line(value: object) -> str:
        return json.dumps(msgspec.to_builtins(value))  # ASCII, which survives any mail or editor

    def block(brackets: str, lines: list[str], indent: str) -> str:
        inside = ",".join(f"\n{indent}  {each}" for each in lines)
        return f"{brackets[0]}{inside}\n{indent}{brackets[1]}"

    parts = {key: line(value) for key, value in msgspec.structs.asdict(handin).items()}
    parts["attempts"] = block("[]", [line(each) for each in handin.attempts], "  ")
    evidence = [f"{line(key)}: {line(each)}" for key, each in handin.evidence.items()]
    parts["evidence"] = block("{}", evidence, "  ")
    return block("{}", [f'"{key}": {text}' for key, text in parts.items()], "") + "\n"
