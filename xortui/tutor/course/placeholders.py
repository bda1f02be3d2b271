"""Fills the `{error}` and `{delta:y1}` of a lesson's text with the engine's numbers."""

import re
from collections.abc import Callable

from xortui.engine.errors import InputError, unknown
from xortui.engine.quantities import ROW_ERROR
from xortui.engine.run import Run
from xortui.explain.equation import explain
from xortui.explain.notation import Notation
from xortui.explain.nudge import follow, nudged, ratio_of, slope_of
from xortui.explain.numbers import figure, read_count, read_number, typed_figure
from xortui.explain.quantity_names import read_quantity
from xortui.explain.spelling import printable
from xortui.explain.summary import results, row_in_words
from xortui.tutor.course.goals import MAX_TRAINING, on_test_rows, read_parameter

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


def _solved_at(run: Run) -> str:
    first = run.go_to(0)
    if not first.solved:
        first = first.advance(max(run.iteration, MAX_TRAINING), until_solved=True)
    if not first.solved:
        raise InputError(f"this run is not solved within {MAX_TRAINING:,} iterations.")
    return f"{first.iteration:,}"


_PLAIN: dict[str, Callable[[Run], str]] = {
    "error": lambda run: figure(run.error),
    "next-error": lambda run: figure(run.advance().error),
    "row-error": lambda run: figure(run.worked().values[ROW_ERROR]),
    "next-row-error": lambda run: figure(run.advance().worked(run.next_row).values[ROW_ERROR]),
    "loss": lambda run: figure(run.loss),
    "training-error": lambda run: figure(run.mean_error, 3),
    "test-error": lambda run: figure(on_test_rows(run), 3),
    "results": results,
    "iteration": lambda run: f"{run.iteration:,}",
    "rate": lambda run: typed_figure(run.rate),
    "row": lambda run: row_in_words(run.setup, run.next_row),
    "solved-at": _solved_at,
}


def _of_a_nudge(kind: str, subject: str, run: Run) -> float:
    """A number of the nudge picture: a link's ratio, a path's, or their product, the gain."""
    weight, _, place = subject.partition(":")
    journey = follow(run.worked(), read_parameter(weight, run.network), Notation.of(run.setup))
    if kind == "gain":
        return journey.slope
    if (kind, place) == ("path", "all"):
        return sum(map(ratio_of, journey.paths or [journey.trunk]))
    links = [[link] for path in (journey.trunk, *journey.paths) for link in path]
    parts = links if kind == "link" else journey.paths or [journey.trunk]
    return ratio_of(parts[read_count(place, f"the {kind}", 1, len(parts)) - 1])


def _value(name: str, run: Run) -> str:
    if name.startswith("-"):
        return figure(-number(f"{{{name[1:].lstrip('-')}}}", run))
    if asked := re.fullmatch(r"(\S+) (after|moved by) (\S+)", name):
        weight, notation = read_parameter(asked[3], run.network), Notation.of(run.setup)
        moved = nudged(run, weight, notation)
        if asked[2] == "after":
            return _value(asked[1], moved)
        quantity = ROW_ERROR if asked[1] == "row-error" else read_quantity(asked[1], notation)
        change = moved.worked(run.next_row).values[quantity] - run.worked().values[quantity]
        return figure(notation.signed(quantity, change), 3)
    kind, colon, subject = name.partition(":")
    if not colon:
        if name not in _PLAIN:
            raise unknown("placeholder", name, _PLAIN)
        return _PLAIN[name](run)
    if kind == "output":
        row = read_count(subject, "the row", 1, len(run.outputs))
        return ", ".join(map(figure, run.outputs[row - 1]))
    notation = Notation.of(run.setup)
    if kind in ("link", "path", "gain"):
        return figure(_of_a_nudge(kind, subject, run), 3)
    if kind == "slope":
        return figure(slope_of(run.worked(), read_quantity(f"out:{subject}", notation).neuron), 3)
    if kind == "formula":
        shown = explain(run.worked(), read_quantity(subject, notation), notation)
        gradients = [explain(run.worked(), q, notation) for q in shown.operands if q.kind == "push"]
        return shown.symbols + "".join(f", where {g.symbol} = {g.symbols}" for g in gradients)
    if kind == "value":
        parameter = read_parameter(subject, run.network)
        return figure(notation.signed(parameter.old, run.values[parameter]))
    quantity = read_quantity(name, notation)
    return figure(notation.signed(quantity, run.worked().values[quantity]))


def number(text: str, run: Run) -> float:
    """The one number that a text such as "{slope:y1}" stands for."""
    return read_number(fill(text, run, strict=True).replace(",", ""), text[:40])


def fill(text: str, run: Run, strict: bool = False) -> str:
    """The text as one safe paragraph, with its numbers put in.

    The learner may have removed the neuron that a placeholder names: that reads "?", or is an
    error if `strict`.
    """

    def filled(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0][0]
        try:
            return _value(match[1].strip(), run)
        except InputError as error:
            if strict:
                raise InputError(f"{match[0][:40]}: {error}") from None
            return "?"

    return printable(" ".join(_PLACEHOLDER.sub(filled, text).split()))
