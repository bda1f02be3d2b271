"""From a folder of hand-ins to a gradebook."""

import csv
import io
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec import Struct

from xortui.engine.errors import InputError, quoted
from xortui.explain.spelling import printable
from xortui.files.handin import Handin, load_handin, numbers_digest, tasks_digest
from xortui.files.roster import Student
from xortui.tutor.course import Course
from xortui.tutor.marking import Marked, mark, marked_steps
from xortui.tutor.students import student_id


class Entry(Struct, frozen=True):
    student: Student
    marked: Marked | None  # None for a student on the roster with no hand-in
    file: str = ""
    notes: tuple[str, ...] = ()


class Gradebook(Struct, frozen=True):
    steps: tuple[str, ...]
    entries: tuple[Entry, ...]
    unmarked: tuple[str, ...]  # for each file that was not marked, why

    @property
    def marks(self) -> list[Marked]:
        return [entry.marked for entry in self.entries if entry.marked]

    def as_csv(self) -> bytes:
        text = io.StringIO()
        head = ["student", "name", "score", "out of", "questions right first time"]
        rows: list[list[object]] = [[*head, *self.steps, "file", "note"]]
        for entry in self.entries:
            marked, who = entry.marked, [_inert(entry.student.id), _inert(entry.student.name)]
            right = marked.right if marked else {}
            score, first = (marked.score, marked.right_first_time) if marked else ("", "")
            cells = [int(right[step]) if step in right else "" for step in self.steps]
            about = [_inert(entry.file), "; ".join(entry.notes)]
            rows.append([*who, score, len(self.steps), first, *cells, *about])
        csv.writer(text).writerows(rows)
        # Excel needs the mark to read anything but ASCII, and other programs trip over it.
        return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _inert(text: str) -> str:
    """A cell that no spreadsheet takes for a formula, even one that splits cells at `;`."""
    parts = printable(text).replace("\n", " ").split(";")
    signs = tuple("=+-@＝＋－＠")
    return ";".join(f"'{part}" if part.lstrip('" ').startswith(signs) else part for part in parts)


def mark_folder(
    lab: Course,
    folder: Path,
    roster: Sequence[Student] = (),
    ignore: Collection[Path] = (),
    report: Callable[[float], None] = lambda share: None,
) -> Gradebook:
    """Marks the hand-ins in the folder and the folders within it, apart from `ignore`."""
    found, unmarked = _collect(lab, folder, ignore)
    listed = {student_id(student.id): student for student in roster}
    digest, entries = tasks_digest(lab), []
    everyone = {**listed, **{each: listed.get(each, Student(each)) for each in sorted(found)}}
    for key, student in everyone.items():
        if key not in found:
            entries.append(Entry(student, None, notes=("no hand-in",)))
            continue
        # Work only accumulates, so the fullest file is the latest.
        (path, handin), *others = sorted(found[key], key=lambda pair: -_work(pair[1]))
        unmarked += [
            f"{other} is a duplicate: the hand-in of {quoted(key)} that was marked is {path}."
            for other, _ in others
        ]
        own = lab.for_student(key)
        marked = mark(own, handin.progress)
        notes = {
            "not on the roster": listed and key not in listed,
            "has another hand-in that differs": any(each != handin for _, each in others),
            "made when the lab had other tasks": handin.tasks != digest,
            "made on other numbers: by another student or another version of xortui": (
                handin.tasks == digest and handin.numbers != numbers_digest(own)
            ),
            f"evidence fails for {' '.join(marked.unproved)}": marked.unproved,
        }
        said = tuple(note for note, applies in notes.items() if applies)
        entries.append(Entry(student, marked, str(path.relative_to(folder)), said))
        report(len(entries) / len(everyone))
    steps = tuple(step.key for step in marked_steps(lab))
    return Gradebook(steps, tuple(entries), tuple(unmarked))


def _work(handin: Handin) -> int:
    return len(handin.attempts) + len(handin.evidence)


def _collect(
    lab: Course, folder: Path, ignore: Collection[Path]
) -> tuple[dict[str, list[tuple[Path, Handin]]], list[str]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of hand-ins.")
    found: dict[str, list[tuple[Path, Handin]]] = {}
    unmarked, ignored = [], {path.resolve() for path in ignore}
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        try:
            if hidden or path.is_dir() or (path.is_file() and path.resolve() in ignored):
                continue
            if not path.is_file():
                raise InputError(f"{path} is not an ordinary file.")
            handin = load_handin(path)
            if handin.lab != lab.id:
                raise InputError(f"{path} is for another lab, {quoted(handin.lab)}.")
            found.setdefault(handin.student, []).append((path, handin))
        except (InputError, OSError) as error:
            unmarked.append(str(error))
    return found, unmarked
