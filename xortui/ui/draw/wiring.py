"""Where each neuron, weight and wire of a network goes. No numbers, only places.

Every weight has its own stretch of wire. A layer is laid out as a fan, with a row for each
weight, or, where that is too tall, as its matrix: a weight sits where its two wires cross.
"""

from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from xortui.engine.network import Network
from xortui.engine.quantities import Parameter
from xortui.ui.state import Subject

Cell = tuple[int, int]
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
THIN = " ───│╯╰┴│╮╭┬│┤├┼"  # indexed by the directions a cell's wire leaves in
_LIT = "━━━━─━━━━┃┘┙└┴┵┕┶┷┃┚┛┖┸┹┗┺┻┃┐┑┌┬┭┍┮┯│┤┥├┼┽┝┾┿┃┦┩┞╀╃┡╄╇┃┒┓┎┰┱┏┲┳┃┧┪┟╁╅┢╆╈┃┨┫┠╂╉┣╊╋"
BOX_WIDTH = 11


def lit(directions: int, thin: str) -> str:
    """The cell `thin`, with its wire heavy in these directions."""
    present = THIN.rindex(thin) if thin not in "─│" else 0  # a lit wire hides one it crosses
    weights = (2 if directions >> n & 1 else present >> n & 1 for n in range(4))
    return _LIT[sum(weight * 3**n for n, weight in enumerate(weights))]


class Spot(Struct, frozen=True):
    x: int
    y: int
    width: int
    in_matrix: bool = False


class Diagram(Struct, frozen=True):
    roomy: bool  # neurons are boxes, three rows high, with their delta below
    width: int
    height: int
    wires: tuple[str, ...]
    paths: dict[Parameter, dict[Cell, int]]
    spots: dict[Subject, Spot]

    def right_edge(self, rows: int) -> int:
        """How far right the first `rows` rows reach."""
        labels = [spot.x + spot.width for spot in self.spots.values() if spot.y < rows]
        return max([0, *labels, *(len(row.rstrip()) for row in self.wires[:rows])])


class _Clash(Exception):
    """Two wires or labels would lie on top of each other."""


@lru_cache(maxsize=16)
def lay_out(network: Network, pills: tuple[int, ...], width: int, height: int) -> Diagram:
    """The clearest diagram that fits, or else the smallest. `pills` are each layer's widths."""
    for roomy in (True, False):
        try:
            tight = _Builder(network, pills, roomy, slack=0).fans()
        except _Clash:
            continue
        if tight.width <= width and tight.height <= height:
            spare = (width - tight.width) // (2 * len(pills) - 2) if roomy else 0
            return _Builder(network, pills, roomy, slack=min(spare, 5)).fans()
    return _Builder(network, pills, roomy=False, slack=0).matrices()


class _Builder:
    def __init__(self, network: Network, pills: tuple[int, ...], roomy: bool, slack: int) -> None:
        self.network, self.roomy, self.slack = network, roomy, slack
        self.pills = [max(BOX_WIDTH, pill) if roomy else pill for pill in pills]
        self.pills[0] = max(7, pills[0]) if roomy else pills[0]
        self.number = 6 if roomy else 5
        self.spots: dict[Subject, Spot] = {}
        self.routes: dict[Parameter, tuple[list[Cell], list[Cell]]] = {}  # out of, then into

    def fans(self) -> Diagram:
        for depth in range(1, len(self.network.layers)):
            if depth > 1 and len(self.network.layers[depth]) == 1:
                self._collect(depth)
            else:
                self._fan(depth)
        return self._finish()

    def matrices(self) -> Diagram:
        layers = self.network.layers
        # Layers take turns above and below row 0, so depth costs width but no height.
        for rank, neuron in enumerate(layers[0]):
            self.spots[neuron] = Spot(0, rank + 1, self.pills[0])
        for depth in range(1, len(layers)):
            if depth > 1 and len(layers[depth]) == 1:
                self._collect(depth)
            else:
                self._matrix(depth)
        return self._finish()

    def _exit(self, neuron: str) -> Cell:
        spot = self.spots[neuron]
        return spot.x + spot.width - 1, spot.y

    def _fan(self, depth: int) -> None:
        sources, targets = self.network.layers[depth - 1 : depth + 1]
        fan_in = len(sources) + self.network.has_bias
        pitch = 1 if not self.roomy else 4 if len(targets) == 1 else 2 if fan_in <= 2 else 1
        span = (fan_in - 1) * pitch + 1
        block = max(span + 1, 5) if self.roomy else span + (len(targets) * (span + 1) <= 9)
        if self.roomy and len(targets) == 2:
            block += 2
        top = -((len(targets) - 1) * block // 2) - span // 2
        if depth == 1:
            for rank, source in enumerate(sources):
                beside = (rank + 1) * len(targets) // (len(sources) + 1)
                self.spots[source] = Spot(0, top + beside * block + rank * pitch, self.pills[0])
        else:
            top += self._shift(sources, [top + n * block for n in range(len(targets))], pitch)

        first_bus = self._exit(sources[0])[0] + 2 + self.slack
        label = first_bus + 2 * len(sources) + self.slack + (5 if self.network.has_bias else 1)
        merge = label + self.number + 2
        for rank, target in enumerate(targets):
            y = top + rank * block + span // 2
            self.spots[target] = Spot(merge + 2, y, self.pills[depth])
            for index, parameter in enumerate(self.network.parameters_of(target)):
                row, bus = top + rank * block + index * pitch, first_bus + 2 * index
                lead = []
                if parameter.source:
                    start = self._exit(parameter.source)
                    lead = [start, (bus, start[1]), (bus, row), (label, row)]
                self.spots[parameter] = Spot(label, row, self.number)
                self.routes[parameter] = (
                    lead,
                    [(label, row), (merge, row), (merge, y), (merge + 2, y)],
                )

    def _shift(self, sources: tuple[str, ...], tops: list[int], pitch: int) -> int:
        """How far to move a fan so that no source's wire runs along an earlier one's branch."""
        for shift in (0, 1, -1, 2, -2):
            if not any(
                self.spots[source].y == top + shift + earlier * pitch
                for rank, source in enumerate(sources)
                for earlier in range(rank)
                for top in tops
            ):
                return shift
        raise _Clash

    def _collect(self, depth: int) -> None:
        """A layer of one neuron: each weight sits on its source's own row."""
        sources, (target,) = self.network.layers[depth - 1 : depth + 1]
        rows = [self.spots[source].y for source in sources]
        edge = self._exit(sources[0])[0]
        snug = len(self.network.layers) > 3 and not self.roomy
        label = edge + (2 if snug else 4) + self.slack + self.roomy
        merge, y = label + self.number + (1 if snug else 2 + self.slack), (rows[0] + rows[-1]) // 2
        self.spots[target] = Spot(merge + 2, y, self.pills[depth])
        for parameter, row in zip(
            self.network.parameters_of(target), [*rows, rows[-1] + 1 + 2 * self.roomy], strict=False
        ):
            self.spots[parameter] = Spot(label, row, self.number)
            lead = [(edge, row), (label, row)] if parameter.source else []
            self.routes[parameter] = lead, [(label, row), (merge, row), (merge, y), (merge + 2, y)]

    def _matrix(self, depth: int) -> None:
        sources, targets = self.network.layers[depth - 1 : depth + 1]
        rows = [self.spots[source].y for source in sources]
        top = rows[-1] + 1 + self.network.has_bias if rows[0] < 0 else -len(targets)
        first = self._exit(sources[0])[0] + 2
        end = first + 6 * (len(sources) + self.network.has_bias) - 2 + 2 * self.network.has_bias
        for row, target in enumerate(targets, top):
            self.spots[target] = Spot(end, row, self.pills[depth])
            for index, parameter in enumerate(self.network.parameters_of(target)):
                column = first + 6 * index + (0 if parameter.source else 2)
                lead = []
                if parameter.source:
                    start = self._exit(parameter.source)
                    lead = [start, (column, start[1]), (column, row)]
                self.spots[parameter] = Spot(column - 2, row, 5, in_matrix=True)
                self.routes[parameter] = lead, [(column, row), (end, row)]

    def _finish(self) -> Diagram:
        neurons = [self.spots[neuron] for neuron in self.network.depth]
        inputs = [self.spots[neuron].y for neuron in self.network.inputs]
        if self.roomy and any(below - above < 3 for above, below in pairwise(inputs)):
            raise _Clash
        rows = [spot.y for spot in self.spots.values()]
        rows += [spot.y + reach for spot in neurons for reach in (-1, 2) if self.roomy]
        top = min(rows)
        width = max(spot.x + spot.width for spot in neurons) + self.roomy

        paths: dict[Parameter, dict[Cell, int]] = {}
        owners: dict[Cell, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for parameter, (lead, tail) in self.routes.items():
            paths[parameter] = _traced([*lead, *tail], top)
            for owner, corners in ((parameter.source, lead), (f"to {parameter.neuron}", tail)):
                for cell, directions in _traced(corners, top).items():
                    owners[cell][owner] |= directions
        grid = [[" "] * width for _ in range(max(rows) - top + 1)]
        for (x, y), wires in owners.items():
            grid[y][x] = THIN[max(wires.values())]  # where two cross, the upright one is in front
        spots = {key: replace(spot, y=spot.y - top) for key, spot in self.spots.items()}
        return Diagram(self.roomy, width, len(grid), tuple(map("".join, grid)), paths, spots)


def _traced(corners: list[Cell], top: int) -> dict[Cell, int]:
    """Each cell along a route, with the directions the wire leaves it in."""
    directions: dict[Cell, int] = defaultdict(int)
    for (x, y), end in pairwise(corners):
        while (x, y) != end:
            dx, dy = (end[0] > x) - (end[0] < x), (end[1] > y) - (end[1] < y)
            directions[x, y - top] |= RIGHT if dx > 0 else LEFT if dx else DOWN if dy > 0 else UP
            x, y = x + dx, y + dy
            directions[x, y - top] |= LEFT if dx > 0 else RIGHT if dx else UP if dy > 0 else DOWN
    return dict(directions)


def neighbour(diagram: Diagram, subject: Subject, dx: int, dy: int) -> Subject:
    """The next neuron or weight in a direction: along a column, or across to the nearest row."""
    spots, here = diagram.spots, diagram.spots[subject]
    if dy:
        ahead = [s for s, spot in spots.items() if spot.x == here.x and (spot.y - here.y) * dy > 0]
    else:
        ahead = [s for s, spot in spots.items() if (spot.x - here.x) * dx > 0]

    def distance(other: Subject) -> tuple[int, bool, float]:
        # Of two rows equally near, the lower: the same keys then work at every size.
        joined = _neurons(subject) & _neurons(other)
        return (
            abs(spots[other].x - here.x),
            bool(dx and not joined),
            abs(spots[other].y - here.y - 0.1),
        )

    return min(ahead, key=distance, default=subject)


def _neurons(subject: Subject) -> set[str]:
    return (
        {subject.neuron, subject.source or subject.neuron}
        if isinstance(subject, Parameter)
        else {subject}
    )
