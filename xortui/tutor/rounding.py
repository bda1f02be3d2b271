"""What rounding can do to a number: to a typed answer, and to each step that led to it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from xortui.engine.terms import saturating
from xortui.explain.figures import read_number

_NUDGE = 1e-12  # 0.1275 is a tie on paper, but a hair to one side of it in binary


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


class Precision(Struct, frozen=True):
    """Rounds to `decimals`, but keeps from `fewest` to `most` significant figures."""

    decimals: int
    fewest: int = 1
    most: int = 17

    def places(self, value: float) -> int:
        size = abs(value)
        # 0.9997 is about to become 1 − O, so its figures are those of 0.0003.
        small = abs(1 - size) if 0.99 < size < 1.01 and size != 1 else size
        capped = min(self.decimals, self.most - 1 - _magnitude(size))
        return max(capped, self.fewest - 1 - _magnitude(small))

    def round(self, value: float) -> float:
        return round(value * (1 + _NUDGE), self.places(value))


def _highest(value: float, places: int) -> float:
    """The most that rounding to this many places, or to more, can make of a value."""
    above = value + abs(value) * _NUDGE
    finer = round(above, places + 1)
    finest = value if finer == value else value + 0.005 * 10.0**-places
    return max(finest, finer, round(above, places))


class Span:
    """Every value that a number can have if any step on the way was rounded, or was not."""

    __slots__ = ("high", "low", "precision")

    def __init__(self, low: float, high: float, precision: Precision) -> None:
        places = precision.places(low if abs(low) > abs(high) else high)
        self.low, self.high = -_highest(-low, places), _highest(high, places)
        self.precision = precision

    def __add__(self, other: Number) -> Span:
        low, high = ends(other)
        return Span(self.low + low, self.high + high, self.precision)

    def __sub__(self, other: Number) -> Span:
        low, high = ends(other)
        return Span(self.low - high, self.high - low, self.precision)

    def __rsub__(self, other: float) -> Span:
        return Span(other - self.high, other - self.low, self.precision)

    def __neg__(self) -> Span:
        return 0.0 - self

    def __mul__(self, other: Number) -> Span:
        low, high = ends(other)
        return self._around(self.low * low, self.low * high, self.high * low, self.high * high)

    def __rtruediv__(self, other: float) -> Span:
        return self._around(other / self.low, other / self.high)

    def __gt__(self, other: float) -> Span:
        return self._around(float(self.low > other), float(self.high > other))

    __radd__, __rmul__ = __add__, __mul__

    def through(self, function: Callable[[float], float]) -> Span:
        """The span after a function that turns, if anywhere, at zero."""
        nearest_zero = min(max(0.0, self.low), self.high)
        return self._around(function(self.low), function(nearest_zero), function(self.high))

    def _around(self, *values: float) -> Span:
        return Span(min(values), max(values), self.precision)


Number = float | Span


def ends(number: Number) -> tuple[float, float]:
    return (number.low, number.high) if isinstance(number, Span) else (number, number)


def _logarithm(value: float) -> float:
    return math.log(value) if value > 0 else math.nan  # NaN matches no answer


def on_numbers(name: str) -> Callable[[Number], Number]:
    """The `math` function of this name, for floats and spans alike."""
    function = _logarithm if name == "log" else saturating(name)
    return lambda number: number.through(function) if isinstance(number, Span) else function(number)


class Answer(Struct, frozen=True):
    """A typed number, with the engine's sign, and the decimal place it is taken to be good to."""

    value: float
    decimals: int
    typed_decimals: int
    nothing: float  # the answer that shows no work: 0, or for a new weight the old one

    @property
    def unit(self) -> float:
        return 10.0**-self.decimals

    @property
    def figures(self) -> int:
        return self.decimals + 1 + _magnitude(self.value) if self.value else 0

    def matches(self, number: Number) -> bool:
        """Whether the number, or one in the span, rounds to this answer."""
        low, high = ends(number)
        reach = self.unit / 2 + abs(self.value) * _NUDGE
        return low - reach <= self.value <= high + reach

    def cut_from(self, value: float) -> bool:
        """Whether this is the value with its tail dropped, as in 0.331 for 0.3318."""
        same_sign = value * self.value > 0
        return self.figures >= 3 and same_sign and 0 <= abs(value) - abs(self.value) < self.unit


@lru_cache(maxsize=1024)
def read_answer(typed: str, what: str, sign: float, nothing: float) -> Answer:
    value = sign * read_number(typed, what)
    mantissa, _, exponent = typed.strip().lower().replace("−", "-").partition("e")
    written = len(mantissa.replace(",", ".").partition(".")[2]) - float(exponent or 0)
    decimals = typed_decimals = int(min(max(written, -300), 300))
    # Trailing zeros get dropped, so 0.5 claims 0.50, and a bare 0 claims 0.0000.
    if value == nothing and decimals < 3:
        decimals = 4
    elif decimals < 2:
        decimals = max(decimals, min(2, 2 - _magnitude(value)))
    return Answer(value, decimals, typed_decimals, nothing)
