"""Writes a learner's likely calculation the way the right one is written."""

from msgspec.structs import replace

from xortui.engine.quantities import ROW_ERROR
from xortui.engine.terms import Minus, Quantity, Term, operands, rewrite, substitute
from xortui.engine.worked import Worked
from xortui.explain.equation import Explained, explain
from xortui.explain.notation import Notation, flattened, flipped
from xortui.tutor.working import Working


class _Retold(Notation, frozen=True):
    """The same notation, with another right-hand side."""

    written: Term

    def term(self, quantity: Quantity) -> Term:
        return self.written


def retell(
    worked: Worked, notation: Notation, working: Working, values: dict[Quantity, float]
) -> Explained:
    """The working's last line, with the learner's numbers in it."""
    *before, last = working.lines
    term = last.term
    for line in reversed(before):
        folded = not notation.shows(line.quantity)
        in_sight = line.quantity.kind == "update" and line.quantity in working.places
        if (folded or in_sight) and line.quantity in operands(term):
            term = rewrite(substitute(term, {line.quantity: line.term}), flattened)
    if notation.is_gradient:
        term = rewrite(term, lambda node: flipped(_two_signs_cancel(node)))
        term = -term if notation.signed(last.quantity, 1) < 0 else term
    theirs = replace(worked, values={**worked.values, **values})
    told = explain(theirs, last.quantity, _Retold(notation.setup, notation.style, term))
    return replace(told, sentence="")


def _two_signs_cancel(node: Term) -> Term:
    return -node.inner if isinstance(node, Minus) else node


def symbols(worked: Worked, notation: Notation, term: Term) -> str:
    """Part of a formula, such as a slope, in the notation's symbols."""
    return explain(worked, ROW_ERROR, _Retold(notation.setup, notation.style, term)).symbols
