"""A student's hand-in: answers as typed and networks as they stood. It holds no score."""

import json
from pathlib import Path

import msgspec
from msgspec.structs import replace

from xortui.engine.errors import InputError, quoted
from xortui.files.disk import read_text, write_file
from xortui.files.versioned import Format, Header
from xortui.tutor.course import Course
from xortui.tutor.evidence import Evidence
from xortui.tutor.marking import mark, marked_steps
from xortui.tutor.progress import Attempt, Progress
from xortui.tutor.students import file_stem, fingerprint, student_id

FORMAT = Format("xortui-handin", 1, "a hand-in")


class Handin(Header, frozen=True):
    lab: str
    tasks: str  # see `tasks_digest`
    student: str
    numbers: str  # see `numbers_digest`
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
            replace(step.goal, choice=("",) * len(step.goal.choice), replies=()),
        )
        for step in course.steps
    ]
    return _digest(tasks)


def numbers_digest(course: Course) -> str:
    """Tells whether two machines put a student's questions on the same numbers."""
    asked = (step.origin for step in course.steps if step.goal.is_question)
    drawn = (origin.run.setup for origin in dict.fromkeys(asked) if origin.draw.own)
    return _digest([(each.seed, each.rate, each.weights, each.biases) for each in drawn])


def _digest(value: object) -> str:
    return fingerprint(msgspec.json.encode(value))


def handin_path(course: Course, student: str, folder: Path) -> Path:
    return folder / f"{file_stem(course.id, student)}.json"


def load_handin(path: Path) -> Handin:
    """Anybody's hand-in, for any lab."""
    return FORMAT.decode(
        read_text(path), path, Handin, lambda each: replace(each, student=student_id(each.student))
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
    own = course.for_student(student)
    if (handin.tasks, handin.numbers) == (tasks_digest(own), numbers_digest(own)):
        return handin.progress
    # The tasks have changed under them, so ask again whatever would no longer earn its mark.
    right = mark(own, handin.progress).right
    lost = {step.key for step in marked_steps(own) if not right.get(step.key)}
    return replace(handin.progress, done=tuple(key for key in handin.done if key not in lost))


def write_handin(path: Path, course: Course, student: str, progress: Progress) -> None:
    """Never replaces a file that is damaged or somebody else's, nor drops work that it holds."""
    stored = read_handin(path, course, student)
    progress = stored.merged_with(progress)
    course = course.for_student(student)
    head = (
        FORMAT.name,
        FORMAT.version,
        course.id,
        tasks_digest(course),
        course.student,
        numbers_digest(course),
    )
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
