"""Judges one hand-worked number: is it right, and if not, which mistake gives it?

A calculation *fits* an answer if it gives it exactly or by one of the usual habits of rounding.
The right calculation is tried first. Haphazard rounding is accepted too, unless a known mistake
gives the very digits that were typed.
"""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType

from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.errors import InputError
from xortui.engine.quantities import MOMENTUM, RATE, Parameter, net, out
from xortui.engine.terms import Quantity
from xortui.engine.worked import Worked
from xortui.explain.equation import Explained, explain
from xortui.explain.figures import listed
from xortui.explain.notation import Notation
from xortui.tutor.mistakes import MISTAKES
from xortui.tutor.names import read_quantity
from xortui.tutor.retelling import retell, symbols
from xortui.tutor.rounding import Answer, Number, Precision, Span, ends, read_answer
from xortui.tutor.working import (
    ROWS_BY_HAND,
    Keep,
    Values,
    Working,
    right_working,
    upstream,
    wrong_workings,
)

__all__ = ["HAPHAZARD", "TOO_COARSE", "Attempt", "Judgement", "judge", "read_quantity"]

HAPHAZARD = Precision(3, fewest=2, most=4)
TOO_COARSE = "That is rounded too far to check. Give more figures."
_NO_ANSWERS: Mapping[Quantity, str] = MappingProxyType({})
_NO_COINCIDENCE = 5  # this many figures do not match a mistake by chance


def _habit(forward: Precision, backward: Precision) -> Keep:
    def keep(quantity: Quantity, value: Number) -> Number:
        if quantity.kind == "push" or isinstance(value, Span):  # a push is seldom written down
            return value
        return (forward if quantity.kind in ("net", "out") else backward).round(value)

    return keep


_HABITS = [
    *(_habit(Precision(a), Precision(b)) for a, b in ((4, 4), (3, 3), (3, 4), (3, 17))),
    *(_habit(each, each) for each in (Precision(0, 4, 4), Precision(0, 3, 3))),
]
_ROUGH_HABITS = [_habit(Precision(2), Precision(decimals)) for decimals in (2, 3, 4, 17)]


class Judgement(Struct, frozen=True, dict=True):
    right: bool
    mistake: str | None  # a key of MISTAKES, if exactly one fits
    message: str
    quantity: Quantity
    notation: Notation
    worked: Worked
    likely: "Attempt | None" = None
    follows_slip: bool = False  # right only as following from an earlier wrong answer

    @cached_property
    def correct(self) -> Explained:
        return explain(self.worked, self.quantity, self.notation)

    @cached_property
    def theirs(self) -> Explained | None:
        """The calculation that gives their answer, where that is not the correct one."""
        if self.likely is None:
            return None
        working = self.likely.working
        values = working.values(self.worked, self.likely.start)
        numbers = {each: ends(value)[0] for each, value in values.items()}
        return retell(self.worked, self.notation, working, numbers)

    @property
    def comparison(self) -> list[str]:
        """Their calculation above the correct one, as plain lines; none for a right answer."""
        if self.right and not self.follows_slip:
            return []
        return [
            f"{whose} {step.symbol} {step.assign} {step.symbols} "
            f"= {step.numbers} {step.relation} {step.result}"
            for whose, step in (("Yours:  ", self.theirs), ("Correct:", self.correct))
            if step
        ]


class Attempt(Struct, frozen=True, dict=True):
    """One way in which a learner may have worked, carrying on from their `earlier` answers."""

    worked: Worked
    working: Working
    earlier: dict[Quantity, Answer]

    @cached_property
    def start(self) -> Values:
        true, earlier = self.worked.values, self.earlier
        return {q: earlier[q].value if q in earlier else true[q] for q in self.working.given}

    @cached_property
    def exact(self) -> float:
        return ends(self.working.result(self.worked, self.start))[0]

    def span(self, precision: Precision) -> Number:
        """Everything it can come to if any of its numbers are rounded."""
        start: Values = {}
        for each in self.working.given:
            low = high = true = self.worked.values[each]
            if answer := self.earlier.get(each):
                # They may have carried more figures than they wrote down.
                low, high = answer.value - answer.unit / 2, answer.value + answer.unit / 2
                if _near(answer, true):
                    low, high = sorted((answer.value, true))
            start[each] = true if each in (RATE, MOMENTUM) else Span(low, high, precision)

        def spanned(quantity: Quantity, value: Number) -> Number:
            return value if isinstance(value, Span) else Span(value, value, precision)

        return self.working.result(self.worked, start, spanned)

    def fits(self, answer: Answer) -> bool:
        return (
            answer.matches(self.exact)
            or answer.matches(self.span(Precision(max(answer.decimals, 3))))
            or self._by_habit(answer, _HABITS)
        )

    def might_fit(self, answer: Answer) -> bool:
        """A quick test that spares `fits` the hopeless cases."""
        size = min(abs(self.exact), abs(self.exact - answer.nothing))
        return abs(self.exact - answer.value) <= 0.1 * size + 2 * answer.unit + 0.001

    def fits_loosely(self, answer: Answer) -> bool:
        return (
            answer.cut_from(self.exact)
            or answer.matches(self.span(HAPHAZARD))
            or self._by_habit(answer, _ROUGH_HABITS)
        )

    def _by_habit(self, answer: Answer, habits: list[Keep]) -> bool:
        results = (self.working.result(self.worked, self.start, keep) for keep in habits)
        return any(map(answer.matches, results))


def judge(
    worked: Worked,
    notation: Notation,
    quantity: Quantity,
    typed: str,
    earlier: Mapping[Quantity, str] = _NO_ANSWERS,
) -> Judgement:
    """`earlier` may hold all the learner's answers: only numbers that lead to this one count.

    Raises InputError if `typed` is not a number.
    """
    answer, true = _read(worked, notation, quantity, typed), worked.values[quantity]
    if not math.isfinite(true):
        raise InputError(f"{notation.name(quantity)} overflows, so there is nothing to check.")
    right = Judgement(True, None, "Right.", quantity, notation, worked)
    if answer.matches(true):
        return right

    network, theirs = worked.setup.network, _leading_to(worked, notation, quantity, earlier)
    slips = [each for each, given in theirs.items() if not _near(given, worked.values[each])]
    # After a slip they may carry on from it, or from the right number once they have seen it.
    mended = {each: replace(theirs[each], value=worked.values[each]) for each in slips}
    starts = [theirs | mended, theirs] if slips else [theirs]
    sound = [
        attempt
        for start in starts
        for attempt in _attempts(worked, right_working(network, quantity, frozenset(start)), start)
    ]

    def accepted(attempt: Attempt) -> Judgement:
        used = [each for each in slips if each in attempt.start]
        if not used or attempt.earlier is not theirs:
            return right
        message = f"Right, carrying on from your {listed([*map(notation.symbol, used)])}."
        return replace(right, message=message, likely=attempt, follows_slip=True)

    if attempt := next((each for each in sound if each.fits(answer)), None):
        return accepted(attempt)
    suspects = [
        attempt
        for start in reversed(starts)
        for attempt in _mistaken(worked, quantity, start, theirs.keys() - slips, start is theirs)
        if attempt.might_fit(answer) and attempt.fits(answer)
    ]
    suspects.sort(key=lambda attempt: not answer.matches(attempt.exact))
    telling = suspects and (answer.figures >= _NO_COINCIDENCE or answer.matches(suspects[0].exact))
    if not telling and (attempt := next((a for a in sound if a.fits_loosely(answer)), None)):
        return accepted(attempt)
    return _diagnosed(replace(right, right=False), answer, suspects)


def _read(worked: Worked, notation: Notation, quantity: Quantity, typed: str) -> Answer:
    moved = quantity.kind in ("weight", "bias")
    nothing = worked.values[Parameter(quantity.neuron, quantity.source).old] if moved else 0.0
    return read_answer(typed, notation.symbol(quantity), notation.signed(quantity, 1), nothing)


def _near(answer: Answer, true: float) -> bool:
    return answer.matches(true) or math.isclose(answer.value, true, rel_tol=0.01)


def _leading_to(
    worked: Worked, notation: Notation, quantity: Quantity, earlier: Mapping[Quantity, str]
) -> dict[Quantity, Answer]:
    answers, leading = {}, upstream(worked.setup.network, quantity)
    for each, typed in earlier.items():
        if each in leading:
            with suppress(InputError):
                answers[each] = _read(worked, notation, each, typed)
    return answers


def _attempts(
    worked: Worked, working: Working, earlier: dict[Quantity, Answer]
) -> Iterator[Attempt]:
    yield Attempt(worked, working, earlier)
    by_hand = worked.setup.network.batch and 1 < len(worked.setup.training_rows) <= ROWS_BY_HAND
    if by_hand and any(line.over_rows for line in working.lines):
        yield Attempt(worked, replace(working, every_row=True), earlier)


def _mistaken(
    worked: Worked,
    quantity: Quantity,
    earlier: dict[Quantity, Answer],
    sound: set[Quantity],
    anywhere: bool,
) -> Iterator[Attempt]:
    network = worked.setup.network
    # A right answer vouches for the steps behind it; a new weight moves too little to do so.
    vouching = [upstream(network, q) for q in sound if q.kind in ("net", "out", "delta")]
    for working in wrong_workings(network, quantity, frozenset(earlier)):
        here = all(at == quantity or at.kind == "push" for at in working.places)
        if here or (anywhere and all(each.isdisjoint(working.places) for each in vouching)):
            yield from _attempts(worked, working, earlier)


def _diagnosed(wrong: Judgement, answer: Answer, suspects: list[Attempt]) -> Judgement:
    notation, true = wrong.notation, wrong.worked.values[wrong.quantity]
    names = list(dict.fromkeys(str(attempt.working.mistake) for attempt in suspects))
    as_typed = replace(answer, decimals=answer.typed_decimals)
    if as_typed.matches(true) and not any(a.exact == answer.value for a in suspects):
        return replace(wrong, message=TOO_COARSE)
    if not names:
        return replace(
            wrong, message="Not right, and none of the usual mistakes gives that number."
        )
    if len(names) > 1:
        message = f"Not right. More than one mistake gives that number: {listed(names, 'or')}."
        return replace(wrong, message=message)
    mistake, places = MISTAKES[names[0]], suspects[0].working.places
    j = places[0].neuron
    slope = symbols(
        wrong.worked, notation, notation.setup.network.activation(j).slope(net(j), out(j))
    )
    before = [at for at in places if at != wrong.quantity and notation.shows(at)]
    where = ""
    if before:
        steps = listed([*map(notation.symbol, places[::-1])])
        where = f"in {steps if len(places) <= 3 else 'the steps that lead here'} "
    signs = "Check each minus sign, and that the miss is desired − actual"
    if places[0].kind != "delta" or j not in notation.setup.network.outputs:
        signs = "Check the sign of each number in it"
    if notation.is_gradient:
        signs = "In this notation δ = −delta: the miss is ŷ − y, and a gradient is subtracted"
    said = f"{mistake.did}. {mistake.advice}".format(slope=slope, signs=signs)
    message = f"It looks as if {where}you {said}"
    return replace(wrong, mistake=names[0], message=message, likely=suspects[0])
