"""Comparisons and sums in SQL, wherever doubles are sure to give what the built-ins give."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from faultlore.rdf.terms import SWRLB
from faultlore.reason.builtins.numbers import is_number
from faultlore.reason.rules import Call, is_variable, variables
from faultlore.reason.sql.relations import Band
from faultlore.reason.times import Duration, Moment
from faultlore.reason.values import Single, Value, value_of

__all__ = ["DATE_TIME", "NUMBER", "Arithmetic", "Measure", "Quantity", "measure"]

NUMBER, DATE_TIME, DATE, SECONDS = 1, 2, 3, 4
_CONSTANT = ""


class Measure(NamedTuple):
    """A value as a double. `scale` is its digits after the point; -1 a double, -2 a float."""

    space: int
    number: float
    scale: int


def measure(value: Value | None) -> Measure:
    """Where a value lies on a line; the space is 0 if it lies on none."""
    if isinstance(value, float):
        return Measure(NUMBER, value, -2 if isinstance(value, Single) else -1)
    if isinstance(value, int | Decimal) and is_number(value):
        space, amount = NUMBER, Decimal(value)
    elif isinstance(value, Moment) and value.kind != "time":
        space, amount = DATE if value.kind == "date" else DATE_TIME, value.instant
    elif isinstance(value, Duration) and not value.months:
        space, amount = SECONDS, value.seconds
    else:
        return Measure(0, 0.0, 0)
    return Measure(space, float(amount), len(f"{amount:f}".partition(".")[2].rstrip("0")))


@dataclass(frozen=True)
class Quantity:
    """What is known of all the values that a variable or constant can have."""

    space: int
    sql: str
    low: float
    high: float
    scale: int
    """The most digits after the point among integers and decimals; negative if there are none."""
    has_doubles: bool
    is_exact: bool
    has_strays: bool = False
    """Whether there are also values that lie on no line, such as text."""
    needs: frozenset[str] = frozenset()
    linear: Mapping[str, float] | None = None
    """As a sum of columns times factors, if it is one."""

    @property
    def size(self) -> float:
        """The greatest magnitude."""
        return max(abs(self.low), abs(self.high))

    def checked(self) -> "Quantity":
        """The same, marked as inexact if a double cannot hold each value."""
        limit = 1e300 if self.scale < 0 else 10.0 ** (14 - self.scale) if self.scale else 2.0**53
        return self if self.size < limit else replace(self, is_exact=False)


def _constant(term: str) -> Quantity | None:
    space, number, scale = measure(value_of(term))
    if not space or not math.isfinite(number):
        return None
    sql, linear = f"({number:.17e})", {_CONSTANT: number}
    return Quantity(
        space, sql, number, number, scale, scale < 0, scale > -2, linear=linear
    ).checked()


def _combined(a: Quantity, sign: str, b: Quantity) -> Quantity:
    size, scale, linear = a.size + b.size, max(a.scale, b.scale), None
    if sign in "+-" and a.linear is not None and b.linear is not None:
        factor = 1 if sign == "+" else -1
        linear = {
            n: a.linear.get(n, 0) + factor * b.linear.get(n, 0) for n in {*a.linear, *b.linear}
        }
    elif sign == "*":
        size, scale = a.size * b.size, a.scale + b.scale
        linear = _scaled(a, b.low) if not b.needs else _scaled(b, a.low) if not a.needs else None
    elif sign == "/":
        is_scaling = not b.needs and b.low != 0
        size, linear = (a.size / b.size, _scaled(a, 1 / b.low)) if is_scaling else (math.inf, None)
    scale = -1 if min(a.scale, b.scale) < 0 else scale
    has_doubles = a.has_doubles or b.has_doubles
    is_exact = a.is_exact and b.is_exact and not (scale > 0 and has_doubles)
    is_exact = is_exact and not (sign == "/" and scale >= 0)
    sql = f"round({a.sql} {sign} {b.sql}, {scale})" if scale > 0 else f"({a.sql} {sign} {b.sql})"
    needs = a.needs | b.needs
    result = Quantity(a.space, sql, -size, size, scale, has_doubles, is_exact, False, needs, linear)
    return (result if needs else replace(result, needs=frozenset({_CONSTANT}))).checked()


def _scaled(quantity: Quantity, factor: float) -> dict[str, float] | None:
    linear = quantity.linear
    return None if linear is None else {name: part * factor for name, part in linear.items()}


def _operator(sign: str, *spaces: int) -> Callable[[Sequence[Quantity]], Quantity | None]:
    def apply(operands: Sequence[Quantity]) -> Quantity | None:
        result, first, others = spaces or (NUMBER,) * 3
        if operands[0].space != first or any(other.space != others for other in operands[1:]):
            return None
        total = reduce(lambda a, b: _combined(a, sign, b), operands)
        return replace(total, space=result, has_strays=False)

    return apply


def _unary(name: str, factor: int | None) -> Callable[[Sequence[Quantity]], Quantity | None]:
    def apply(operands: Sequence[Quantity]) -> Quantity | None:
        [a] = operands
        linear = _scaled(a, factor) if factor else None
        result = replace(a, sql=f"{name}({a.sql})", low=-a.size, high=a.size, linear=linear)
        needs = a.needs or frozenset({_CONSTANT})
        return replace(result, has_strays=False, needs=needs) if a.space == NUMBER else None

    return apply


_OPERATORS = {
    SWRLB.add: _operator("+"),
    SWRLB.subtract: _operator("-"),
    SWRLB.multiply: _operator("*"),
    SWRLB.divide: _operator("/"),
    SWRLB.unaryMinus: _unary("-", -1),
    SWRLB.abs: _unary("abs", None),
    SWRLB.subtractDates: _operator("-", SECONDS, DATE, DATE),
    SWRLB.subtractDateTimesYieldingDayTimeDuration: _operator("-", SECONDS, DATE_TIME, DATE_TIME),
    SWRLB.addDayTimeDurationToDateTime: _operator("+", DATE_TIME, DATE_TIME, SECONDS),
    SWRLB.subtractDayTimeDurationFromDateTime: _operator("-", DATE_TIME, DATE_TIME, SECONDS),
}
_COMPARISONS = {
    SWRLB.equal: "=",
    SWRLB.notEqual: "<>",
    SWRLB.lessThan: "<",
    SWRLB.lessThanOrEqual: "<=",
    SWRLB.greaterThan: ">",
    SWRLB.greaterThanOrEqual: ">=",
}


@dataclass
class Arithmetic:
    """Splits a rule's calls into SQL conditions, bands for joins, and what is left for Python."""

    known: dict[str, Quantity]
    conditions: list[tuple[str, frozenset[str]]] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    left: list[Call] = field(default_factory=list)
    _limits: dict[tuple[str, str], float] = field(default_factory=dict)
    _magnitudes: dict[str, Quantity] = field(default_factory=dict)

    @classmethod
    def of(
        cls, calls: Sequence[Call], known: dict[str, Quantity], bound: set[str], wanted: set[str]
    ) -> "Arithmetic":
        """`bound` variables come from patterns, and the `wanted` ones must end up as terms."""
        self = cls(dict(known))
        defining: dict[str, Call] = {}
        waiting = list(calls)
        while call := next((c for c in waiting if self._defines(c, bound)), None):
            defining[call.terms[0]] = call
            waiting.remove(call)
        self.left = [call for call in waiting if not self._tests(call)]
        self.left += [call for name, call in defining.items() if not self.known[name].is_exact]
        while more := [
            call
            for name, call in defining.items()
            if call not in self.left and name in wanted | variables(self.left)
        ]:
            self.left += more
        self.conditions += [("TRUE", self.known[name].needs - {_CONSTANT}) for name in defining]
        self.bands = list(self._bands())
        return self

    def _quantity(self, term: str) -> Quantity | None:
        return self.known.get(term) if is_variable(term) else _constant(term)

    def _result(self, call: Call) -> Quantity | None:
        operands = [found for term in call.terms[1:] if (found := self._quantity(term))]
        is_ready = call.builtin in _OPERATORS and len(operands) == len(call.terms) - 1
        return _OPERATORS[call.builtin](operands) if is_ready else None

    def _defines(self, call: Call, bound: set[str]) -> bool:
        name = call.terms[0]
        if not is_variable(name) or name in bound or name in self.known:
            return False
        if result := self._result(call):
            self.known[name] = result
            if call.builtin == SWRLB.abs and (operand := self._quantity(call.terms[1])):
                self._magnitudes[name] = operand
        return result is not None

    def _tests(self, call: Call) -> bool:
        sign = _COMPARISONS.get(call.builtin, "=")
        a = self._quantity(call.terms[0])
        b = self._quantity(call.terms[1]) if call.builtin in _COMPARISONS else self._result(call)
        if not a or not b or a.space != b.space or (a.has_strays and b.has_strays):
            return False
        if sign in ("<", "<=", "="):
            self._at_most(a, b, call.terms[0])
        if sign in (">", ">=", "="):
            self._at_most(b, a, call.terms[1] if call.builtin in _COMPARISONS else "")
        if a.is_exact and b.is_exact:
            self.conditions.append((f"{a.sql} {sign} {b.sql}", (a.needs | b.needs) - {_CONSTANT}))
        return a.is_exact and b.is_exact

    def _at_most(self, a: Quantity, b: Quantity, name: str = "") -> None:
        if inside := self._magnitudes.get(name):
            self._at_most(inside, b)
            self._at_most(replace(inside, linear=_scaled(inside, -1)), b)
        linear = {n: part for n, part in (_combined(a, "-", b).linear or {}).items() if part}
        constant = linear.pop(_CONSTANT, 0)
        if len(linear) == 2 and sum(linear.values()) == 0:
            earlier, later = sorted(linear, key=linear.__getitem__)
            # Leaves room for rounding, which is coarse if there are floats.
            slack = (a.size + b.size) * (2**-48 if a.is_exact and b.is_exact else 2**-20)
            limit = (slack - constant) / linear[later] + 1e-9
            self._limits[later, earlier] = min(limit, self._limits.get((later, earlier), limit))

    def _bands(self) -> Iterator[Band]:
        limits = {pair: limit for pair, limit in self._limits.items() if math.isfinite(limit)}
        columns = {quantity.sql: quantity for quantity in self.known.values()}
        for middle in {name for pair in limits for name in pair}:
            for (later, a), first in list(limits.items()):
                for (b, earlier), second in list(limits.items()):
                    if a == middle == b and later != earlier:
                        total = first + second
                        limits[later, earlier] = min(total, limits.get((later, earlier), total))
        for (later, earlier), high in sorted(limits.items()):
            if later < earlier and (earlier, later) in limits:
                low = min(-limits[earlier, later], high - 1e-9)
                extent = max(columns[name].high - columns[name].low for name in (later, earlier))
                yield Band(later, earlier, low, high, min(1.0, (high - low) / (extent or 1)))
