"""A learner's working: the equations that lead to one quantity, perhaps with a mistake in them."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from xortui.engine.backprop import equations
from xortui.engine.compile import row_quantities
from xortui.engine.network import Network
from xortui.engine.terms import (
    Call,
    Named,
    OverRows,
    Quantity,
    Term,
    evaluate,
    nodes,
    operands,
    python,
    rewrite,
)
from xortui.engine.worked import Worked
from xortui.tutor.mistakes import MISTAKES
from xortui.tutor.rounding import Number, on_numbers

ROWS_BY_HAND = 16  # in a longer batch, the other rows' sum can only have been copied
_SINGLE_SLIPS = 8  # with more places to slip than this, some slip would fit by chance

Values = dict[Quantity, Number]
Keep = Callable[[Quantity, Number], Number]  # what is written down of a step's result


class Line(Struct, frozen=True):
    quantity: Quantity
    term: Term
    operands: tuple[Quantity, ...]
    compute: Callable[..., Number]
    over_rows: bool


class Working(Struct, frozen=True):
    lines: tuple[Line, ...]  # the last is the quantity asked
    given: tuple[Quantity, ...]  # what the lines use but do not work out
    mistake: str | None = None
    places: tuple[Quantity, ...] = ()  # the equations that the mistake is made in
    every_row: bool = False  # in batch: the other rows are worked the same way, not copied

    def values(self, worked: Worked, start: Values, keep: Keep | None = None) -> Values:
        """Works through the lines, from `start`, which holds the given numbers."""
        values = dict(start)
        for line in self.lines:
            value = line.compute(*[values[each] for each in line.operands])
            if line.over_rows:
                value = value + self._other_rows(line, worked, keep)
            values[line.quantity] = keep(line.quantity, value) if keep else value
        return values

    def result(self, worked: Worked, start: Values, keep: Keep | None = None) -> Number:
        """The last line's value, before it is rounded to be written down."""
        last = self.lines[-1].quantity
        kept = keep and (lambda each, value: value if each == last else keep(each, value))
        return self.values(worked, start, kept)[last]

    def _other_rows(self, total: Line, worked: Worked, keep: Keep | None) -> Number:
        setup, true = worked.setup, worked.values
        if not self.every_row:
            copied = true[total.quantity] - evaluate(worked.equations[total.quantity], true)
            return -copied if self.mistake == "sign" and total.quantity in self.places else copied
        wrong = {line.quantity: line.term for line in self.lines if line.quantity in self.places}
        lines = _working(setup.network, total.quantity, frozenset(), wrong).lines
        others: Number = 0.0
        for row in setup.training_rows:
            if row != worked.row:
                cells = zip(row_quantities(setup.network), setup.table.rows[row], strict=True)
                values: Values = {**true, **dict(cells)}
                for line in lines:
                    if line is lines[-1] or not line.over_rows:
                        value = line.compute(*[values[each] for each in line.operands])
                        values[line.quantity] = keep(line.quantity, value) if keep else value
                others = others + values[total.quantity]
        return others


def _plain_logarithm(node: Term) -> Term:
    """The engine takes ln(ŷ) from the net input; a learner takes it from their own ŷ."""
    return Call("log", node.inner) if isinstance(node, Named) and node.name == "ln" else node


@lru_cache(maxsize=8192)
def _line(quantity: Quantity, term: Term) -> Line:
    by_hand = rewrite(term, _plain_logarithm)
    used = tuple(operands(by_hand))
    names = {each: f"v{n}" for n, each in enumerate(used)}
    calls = {node.function for node in nodes(by_hand) if isinstance(node, Call)}
    source = f"lambda {', '.join(names.values())}: {python(by_hand, names.__getitem__)}"
    compute = eval(source, {name: on_numbers(name) for name in calls})  # generated names only
    over_rows = isinstance(term, OverRows)
    return Line(quantity, term, used, compute, over_rows)


def _working(
    network: Network, quantity: Quantity, known: frozenset[Quantity], wrong: Mapping[Quantity, Term]
) -> Working:
    formulas = equations(network)
    lines: dict[Quantity, Line] = {}
    given: dict[Quantity, None] = {}

    def visit(each: Quantity) -> None:
        if each in known or each not in formulas:
            given[each] = None
        elif each not in lines:
            line = _line(each, wrong.get(each, formulas[each]))
            for operand in line.operands:
                visit(operand)
            lines[each] = line

    visit(quantity)
    return Working(tuple(lines.values()), tuple(given))


@lru_cache(maxsize=2048)
def right_working(
    network: Network, quantity: Quantity, known: frozenset[Quantity] = frozenset()
) -> Working:
    """How `quantity` is worked out, going back only as far as the `known` results."""
    return _working(network, quantity, known, {})


@lru_cache(maxsize=2048)
def upstream(network: Network, quantity: Quantity) -> frozenset[Quantity]:
    """The results that `quantity` depends on."""
    return frozenset(line.quantity for line in right_working(network, quantity).lines[:-1])


@lru_cache(maxsize=512)
def wrong_workings(
    network: Network, quantity: Quantity, known: frozenset[Quantity]
) -> tuple[Working, ...]:
    """The working with each mistake in it, those made nearest to `quantity` first."""
    lines, found = right_working(network, quantity, known).lines[::-1], []
    for name, mistake in MISTAKES.items():
        habits: dict[str, dict[Quantity, Term]] = {}
        for line in lines if mistake.upstream else lines[:1]:
            if line.quantity.kind in mistake.kinds:
                for way, term in mistake.ways(network, line.quantity, line.term).items():
                    if term != line.term:
                        habits.setdefault(way, {})[line.quantity] = term
        for habit in habits.values():
            # A sign is wrong once: two wrong signs would cancel.
            for places in dict.fromkeys(_extents(network, list(habit), name != "sign")):
                each = _working(network, quantity, known, {at: habit[at] for at in places})
                found.append(Working(each.lines, each.given, name, places))
    return tuple(found)


def _extents(
    network: Network, places: list[Quantity], habitual: bool
) -> Iterator[tuple[Quantity, ...]]:
    """Where a mistake may have been made: in one place, across a layer, or all the way."""
    yield from ((at,) for at in (places if len(places) <= _SINGLE_SLIPS else places[:1]))
    layers: dict[tuple[str, int], list[Quantity]] = {}
    for at in places:
        layers.setdefault((at.kind, network.depth[at.neuron]), []).append(at)
    yield from map(tuple, layers.values())
    if habitual:
        yield tuple(places)
        if hidden := tuple(at for at in places if at.neuron not in network.outputs):
            yield hidden
