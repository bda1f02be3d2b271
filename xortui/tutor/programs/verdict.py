"""Judges a program's answers, and finds the mistakes that give them in the engine's equations."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from msgspec import Struct, json, structs

from xortui.engine.quantities import Parameter, delta
from xortui.engine.run import Run
from xortui.engine.symbolic.terms import Quantity, evaluate
from xortui.engine.worked_iteration import Worked
from xortui.explain.equation import explain
from xortui.explain.notation import Notation
from xortui.explain.numbers import figure, listed
from xortui.tutor.judging.mistakes import (
    CATALOGUE,
    LAST_CALL,
    about_the_half,
    ways,
    wrong_equations,
)
from xortui.tutor.programs.problems import arguments

Numbers = dict[Parameter, float]  # the weights and biases that a program gave for one problem
Habits = tuple["Habit", ...]
Misfit = tuple[int, Parameter, float]  # a problem, a parameter, and what the equations give for it
_SIGNS = "Take away rate × the gradient; or, if your miss is target − output, add it"


class Habit(Struct, frozen=True):
    mistake: str
    way: str  # which of the mistake's wrong forms
    places: frozenset[Quantity]  # the equations that it is made in
    where: str  # such as "in layer 0 ", or nothing if it is made wherever it can be


class Verdict(Struct, frozen=True):
    right: bool
    mistakes: list[str]  # keys of CATALOGUE: those that every explanation has
    message: str


def judge_answers(runs: list[Run], given: list[dict[str, Any]]) -> Verdict:
    problems, network, places = [each.worked() for each in runs], runs[0].network, {}
    for n in reversed(range(network.last)):  # the order in which backpropagation reaches them
        for to, neuron in enumerate(network.layers[n + 1]):
            for i, source in enumerate(network.layers[n]):
                places[Parameter(neuron, source)] = ("weights", n, [to, i])
            places[Parameter(neuron)] = ("biases", n, [to])
    numbers = [{p: np.array(a[k][n]).item(*at) for p, (k, n, at) in places.items()} for a in given]
    if not (wrong := [*_misfits(problems, numbers, ())]):
        return Verdict(True, [], f"Right: every weight and bias, in all {len(problems)} problems.")
    if given == [{"weights": each.weights, "biases": each.biases} for each in runs]:
        return Verdict(False, [], "Not right: nothing changed. Return the new weights and biases.")
    arrays = {p: f"{key}[{n}]" for p, (key, n, _) in places.items()}
    bad = [*dict.fromkeys(arrays[p] for _, p, _ in wrong)]
    good = [each for each in dict.fromkeys(arrays.values()) if each not in bad]
    found = {frozenset(h.mistake for h in each): each for each in _explanations(problems, numbers)}
    plainly = [(n, p, value) for n, p, value in wrong if abs(numbers[n][p] - value) > 0.002]
    n, first, correct = (plainly or wrong)[0]
    lines = [
        f"Not right. Wrong: {listed(bad)}. Right: {listed(good or ['none'])}.\n",
        f"The first plainly wrong number is in problem {n + 1}:",
        *(f"  {key} = {json.encode(v).decode()}" for key, v in arguments(runs[n]).items()),
        f"Your {arrays[first]}{places[first][2]} becomes {figure(numbers[n][first], 7)}, "
        f"and should be {figure(correct, 7)}:",
        *_working(runs[n], first),
        "",
        _diagnosis([*found.values()]).format(signs=_SIGNS, half=about_the_half(network.loss)),
    ]
    return Verdict(False, sorted(frozenset.intersection(*found)) if found else [], "\n".join(lines))


def _working(problem: Run, parameter: Parameter) -> list[str]:
    if parameter not in problem.network.trained:
        return ["  This network does not train its biases."]
    notation = Notation.of(problem.setup).with_thresholds(False)
    quantities = [delta(parameter.neuron), *notation.about(parameter)]
    return [
        f"  {s.symbol} {s.assign} {s.symbols}\n      = {s.numbers} {s.relation} {s.result}"
        for s in (explain(problem.worked(), each, notation) for each in quantities)
    ]


def _diagnosis(found: list[Habits]) -> str:
    def did(habit: Habit) -> str:
        return f"{habit.where}you {CATALOGUE[habit.mistake].in_brief} ({habit.mistake})"

    if not found:
        return "No usual mistake, or pair of them, was found that gives your numbers."
    if len(found) > 1:
        readings = "; or ".join(" and ".join(map(did, each)) for each in found)
        return f"Your numbers can be explained in more than one way: {readings}."
    return "\n".join(f"It looks as if {did(h)}.\n{CATALOGUE[h.mistake].advice}" for h in found[0])


class _Values(dict[Quantity, float]):
    """A problem's numbers with these habits, worked out on demand: most fail at the first."""

    def __init__(self, problem: Worked, habits: Habits, last: "_Values | None") -> None:
        self.problem, self.habits, self.last = problem, habits, last

    def __missing__(self, quantity: Quantity) -> float:
        if kind := LAST_CALL.get(quantity.kind):
            return self.last[structs.replace(quantity, kind=kind)] if self.last else 0.0
        if (term := self.problem.equations.get(quantity)) is None:
            return self.problem.values.get(quantity, 0.0)
        for habit in self.habits:
            if quantity in habit.places:
                forms = ways(habit.mistake, self.problem.setup.network, quantity, term)
                term = forms.get(habit.way, term)
        return self.setdefault(quantity, evaluate(term, self))


def _misfits(problems: list[Worked], answers: list[Numbers], habits: Habits) -> Iterator[Misfit]:
    values = None
    for n, (problem, answer) in enumerate(zip(problems, answers, strict=True)):
        values = _Values(problem, habits, values)
        for parameter, given in answer.items():
            old = values[parameter.old]
            new = values[parameter.new] if parameter.new in problem.equations else old
            # Room for single precision, six printed figures, and slopes measured by nudging.
            if not abs(given - new) <= 1e-5 + 0.002 * min(abs(new - old), abs(given - old)):
                yield n, parameter, new


def _explanations(problems: list[Worked], answers: list[Numbers]) -> list[Habits]:
    """Each habit that gives every answer or, failing that, each pair of habits."""
    # Doubling comes last, or a mistake that rebuilds the delta would drop the 2.
    habits = sorted(_habits(problems[0]), key=lambda h: h.mistake == "no-half")
    to_pair = [h for h in habits if not h.where or len(problems[0].equations) < 100]  # for speed
    for count, pool in ((1, habits), (2, to_pair)):
        tried = [c for c in combinations(pool, count) if len({h.mistake for h in c}) == count]
        if found := [each for each in tried if not any(_misfits(problems, answers, each))]:
            return found
    return []


def _habits(problem: Worked) -> Iterator[Habit]:
    network = problem.setup.network
    equations = {at: term for at, term in problem.equations.items() if at.neuron}
    updates = {at: term for at, term in equations.items() if at.kind == "update"}
    for name in CATALOGUE:
        suspected = updates if name == "sign" else equations  # two wrong signs would cancel
        for way, places in wrong_equations(name, network, suspected).items():
            parts = {
                "": list(places),
                "in the hidden layers ": [at for at in places if at.neuron in network.hidden],
                "for the weights ": [at for at in places if at.source],
                "for the biases ": [at for at in places if not at.source],
            }
            for n, layer in enumerate(network.layers[1:]):
                parts[f"in layer {n} "] = [at for at in places if at.neuron in layer]
            distinct = {frozenset(part): where for where, part in reversed(parts.items()) if part}
            yield from (Habit(name, way, *each) for each in reversed(distinct.items()))
