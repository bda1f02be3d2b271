"""A student's lab as a page to print, and its answer key."""

import re
import shlex
from collections.abc import Iterable, Iterator
from html import escape
from itertools import count
from pathlib import Path
from string import ascii_lowercase

from xortui.classroom.roster import Student
from xortui.classroom.worksheet_figure import MOST_ROWS, network_figure
from xortui.explain.equation import explain
from xortui.explain.notation import Notation
from xortui.explain.spelling import printable
from xortui.tutor.course import questions
from xortui.tutor.course.placeholders import fill
from xortui.tutor.course.steps import Course, Lesson, LessonStep

_STYLE = """
@page { margin: 16mm }
body { font: 11pt/1.35 sans-serif; max-width: 180mm; margin: auto; color: black; background: white }
article + article { break-before: page }
h1 { font-size: 16pt; margin-bottom: 0 }
h2 { font-size: 13pt; border-bottom: 1px solid }
code { white-space: pre-wrap }
figure { margin: 8pt 0; font-size: 9pt }
figure svg, figure table { display: inline-table; vertical-align: middle; margin: 2pt 8pt 2pt 0 }
svg { max-width: 70%; max-height: 65mm; height: auto }
table { border-collapse: collapse }
td, th { border: 1px solid; padding: 1pt 4pt; text-align: center }
section { break-inside: avoid }
ol { margin: 0 }
.blank { margin: 30pt 0 0 16pt; break-before: avoid }
.key { margin-left: 16pt; border-left: 3px solid; padding-left: 6pt }
"""


def document(title: str, sheets: Iterable[bytes]) -> bytes:
    """A self-contained HTML file, in which each sheet starts a new page."""
    head = f'<meta charset="utf-8"><title>{as_html(title)}</title><style>{_STYLE}</style>'
    opening = f"<!DOCTYPE html>\n<html><head>{head}</head><body>".encode()
    return b"\n".join([opening, *sheets, b"</body></html>\n"])


def sheets(lab: Course, student: Student, lab_file: Path) -> tuple[str, str]:
    """The worksheet and the answer key, with this student's numbers."""
    course, figures = lab.for_student(student.id), count(1)
    parts = [part for lesson in course.lessons for part in _lesson(lesson, figures)]
    # Students get the file, not the instructor's folders.
    name = f"./{lab_file.name}" if lab_file.name.startswith("-") else lab_file.name
    command = shlex.join(["xortui", "open", name, "--student", student.id])
    who = f"<p>{as_html(student.id)} &nbsp; {as_html(student.name)}</p>"
    who += f"<p>At the computer: <code>{as_html(command)}</code></p>"

    def sheet(title: str, side: int) -> str:
        body = "\n".join(part[side] for part in parts)
        return f"<article><h1>{as_html(title)}</h1>{who}\n{body}</article>"

    return sheet(course.title, 0), sheet(f"Answer key: {course.title}", 1)


def as_html(text: str) -> str:
    return escape(printable(text))


def prose(text: str) -> str:
    return re.sub(r"`([^`\s]+)`", r"<kbd>\1</kbd>", as_html(text))


def wording(step: LessonStep) -> str:
    # The numbers of a step that carries on depend on what the student has done by then.
    known = step.restarts or "{" not in step.text
    return prose(fill(step.text, step.origin.run)) if known else "Follow the screen."


def _lesson(lesson: Lesson, figures: Iterator[int]) -> Iterator[tuple[str, str]]:
    """Each step, as on the worksheet and as on the key. No page breaks within one."""
    above = f"<h2>{as_html(lesson.title)} ({lesson.minutes} min)</h2>"
    drawn, figure = None, 0
    for number, step in enumerate(lesson.steps, 1):
        where = "<i>At the computer.</i> " if _needs_computer(step) else ""
        if step.goal.is_question and not where:
            if step.origin != drawn:
                drawn, figure = step.origin, next(figures)
                above += network_figure(step.origin, figure)
            where = f"<i>Figure {figure}.</i> "
        worth = f" <i>[{step.marks:g} marks]</i>" * (step.marks != 1)
        asked = f"<section>{above}<p><b>{number}.</b> {where}{wording(step)}{worth}</p>"
        if step.options:
            options = "".join(f"<li>{as_html(each)}</li>" for each in step.options)
            asked += f'<ol type="a">{options}</ol>'
        blank, answer = blank_and_answer(step)
        yield f"{asked}{blank}</section>", f"{asked}{answer}</section>"
        above = ""


def _needs_computer(step: LessonStep) -> bool:
    """Whether it is done on the screen, or sums over more rows than a figure has room for."""
    goal, setup = step.goal, step.origin.task_setup
    rows = len(setup.table.rows) if goal.direction == "error" else setup.rows_per_update
    too_long = rows > MOST_ROWS and goal.tolerance is None and (goal.answer or goal.direction)
    asks_about_picture = goal.choice and {step.view, *step.staging.panels} - {"", "equations"}
    return bool(goal.checks_network or goal.looking or too_long or asks_about_picture)


def blank_and_answer(step: LessonStep) -> tuple[str, str]:
    goal = step.goal
    if not goal.is_question:
        hint = step.texts(step.origin.run).hints[-1:] if step.restarts else ()
        return "", "".join(f'<p class="key">Hint: {prose(each)}</p>' for each in hint)
    run, blank = step.origin.run, ""
    if goal.answer and not goal.asks_quantity:
        right = as_html(fill(goal.answer, run)) + f" ± {goal.tolerance}" * bool(goal.tolerance)
        blank, answer = f'<p class="blank">{"_" * 16}</p>', f"<b>{right}</b>"
    elif goal.answer:
        shown = explain(run.worked(), questions.asked(goal, run), Notation.of(run.setup))
        blank = f'<p class="blank">{as_html(shown.symbol)} {shown.assign} {"_" * 16}</p>'
        working = as_html(f"{shown.symbol} {shown.assign} {shown.symbols} = {shown.numbers}")
        answer = f"{working} {shown.relation} <b>{shown.result}</b>"
    else:
        number = questions.right_option(goal, run)
        answer = f"<b>{ascii_lowercase[number - 1]}. {as_html(step.options[number - 1])}</b>"
    return blank, f'<p class="key">{answer}<br>{prose(step.point_for(run))}</p>'
