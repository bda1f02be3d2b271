"""A student's lab as a page to print, and its answer key."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from xortui.engine.run import Run
from xortui.explain.equation import explain
from xortui.explain.figures import figure, typed_figure
from xortui.explain.notation import Notation
from xortui.explain.spelling import printable
from xortui.explain.summary import row_in_words
from xortui.files.drawing import network_svg
from xortui.files.roster import Student
from xortui.tutor import questions
from xortui.tutor.course import Course, Lesson, Step

_ROWS_SHOWN = 16
_STYLE = """
@page { margin: 16mm }
body { font: 11pt/1.35 sans-serif; max-width: 180mm; margin: auto; color: black; background: white }
article + article { break-before: page }
h1 { font-size: 16pt; margin-bottom: 0 }
h2 { font-size: 13pt; border-bottom: 1px solid; break-after: avoid }
figure { margin: 8pt 0; break-inside: avoid; break-after: avoid }
figure svg, figure table { display: inline-table; vertical-align: middle; margin-right: 12pt }
svg { max-width: 100%; height: auto }
figcaption { font-size: 10pt }
table { border-collapse: collapse }
td, th { border: 1px solid; padding: 1pt 6pt; text-align: center }
section { break-inside: avoid }
ol { margin: 0 }
.blank { margin: 30pt 0 0 16pt }
.key { margin-left: 16pt; border-left: 3px solid; padding-left: 6pt }
"""


def document(title: str, sheets: Iterable[str]) -> bytes:
    """A self-contained HTML file, in which each sheet starts a new page."""
    head = f'<meta charset="utf-8"><title>{_text(title)}</title><style>{_STYLE}</style>'
    body = "\n".join(sheets)
    return f"<!DOCTYPE html>\n<html><head>{head}</head><body>\n{body}\n</body></html>\n".encode()


def sheets(course: Course, student: Student) -> tuple[str, str]:
    """The worksheet and the answer key. `course` has this student's numbers."""
    parts = [part for lesson in course.lessons for part in _lesson(lesson)]
    who = f"<p>{_text(student.id)} &nbsp; {_text(student.name)}</p>"
    who += (
        f"<p>At the computer: <code>xortui open LAB-FILE --student {_text(student.id)}</code></p>"
    )

    def sheet(title: str, side: int) -> str:
        body = "\n".join(part[side] for part in parts)
        return f"<article><h1>{_text(title)}</h1>{who}\n{body}</article>"

    return sheet(course.title, 0), sheet(f"Answer key: {course.title}", 1)


def _text(text: str) -> str:
    return escape(printable(text))


def _prose(text: str) -> str:
    return re.sub(r"`([^`\s]+)`", r"<kbd>\1</kbd>", _text(text))


def _lesson(lesson: Lesson) -> Iterator[tuple[str, str]]:
    """Each part of a lesson, as on the worksheet and as on the key."""
    heading = f"<h2>{_text(lesson.title)} ({lesson.minutes} min)</h2>"
    yield heading, heading
    drawn = None
    for number, step in enumerate(lesson.steps, 1):
        if step.goal.is_question and step.origin != drawn:
            drawn, picture = step.origin, _figure(step.origin.run)
            yield picture, picture
        # The numbers of a step that carries on depend on what the student has done by then.
        known = step.restarts or "{" not in step.text
        text = _prose(step.texts(step.origin.run).text) if known else "Follow the screen."
        where = "<i>At the computer.</i> " if step.goal.checks_network or step.goal.looking else ""
        asked = f"<section><p><b>{number}.</b> {where}{text}</p>"
        if step.options:
            asked += f"<ol>{''.join(f'<li>{_text(each)}</li>' for each in step.options)}</ol>"
        blank, answer = _blank_and_answer(step)
        yield f"{asked}{blank}</section>", f"{asked}{answer}</section>"


def _blank_and_answer(step: Step) -> tuple[str, str]:
    goal = step.goal
    if not goal.is_question:
        hint = step.texts(step.origin.run).hints[-1:] if step.restarts else ()
        return "", "".join(f'<p class="key">Hint: {_prose(each)}</p>' for each in hint)
    run, blank = step.origin.run, ""
    if goal.answer:
        shown = explain(run.worked(), questions.asked(goal, run), Notation.of(run.setup))
        blank = f'<p class="blank">{_text(shown.symbol)} {shown.assign} {"_" * 16}</p>'
        working = _text(f"{shown.symbol} {shown.assign} {shown.symbols} = {shown.numbers}")
        answer = f"{working} {shown.relation} <b>{shown.result}</b>"
    else:
        number = questions.right_option(goal, run)
        answer = f"<b>{number}. {_text(step.options[number - 1])}</b>"
    return blank, f'<p class="key">{answer}<br>{_prose(step.point_for(run))}</p>'


def _figure(run: Run) -> str:
    """The network with all that a calculation on it needs."""
    setup, table, notation = run.setup, run.setup.table, Notation.of(run.setup)
    rows = "".join(
        f"<tr>{''.join(f'<td>{typed_figure(cell)}</td>' for cell in row)}</tr>"
        for row in table.rows[:_ROWS_SHOWN]
    )
    if len(table.rows) > _ROWS_SHOWN:
        rows += f'<tr><td colspan="{len(table.rows[0])}">{len(table.rows):,} rows in all</td></tr>'
    names = "".join(f"<th>{_text(name)}</th>" for name in table.input_names + table.output_names)
    facts = [
        "All rows at once" if run.network.batch else f"Row {row_in_words(setup, run.next_row)}",
        f"learning rate {typed_figure(run.rate)}",
        *([f"momentum {typed_figure(setup.momentum)}"] if setup.momentum else []),
        *([f"{setup.activation} hidden neurons"] if run.network.hidden else []),
        f"{setup.output} output",
        f"{setup.loss} error",
        *([f"after {run.iteration:,} iterations"] if run.iteration else []),
    ]
    values = (f"{notation.symbol(each.old)}\xa0=\xa0{figure(v)}" for each, v in run.values.items())
    listed = escape(", ".join(values))
    return (
        f"<figure>{network_svg(run)}<table><tr>{names}</tr>{rows}</table>"
        f"<figcaption>{_text('; '.join(facts))}.<br>{listed}</figcaption></figure>"
    )
