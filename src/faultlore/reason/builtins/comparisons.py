"""Comparing values. Values of unlike kinds are neither equal nor unequal, as in XPath."""

import math
from typing import Any

from faultlore.reason.builtins.base import Builtin, predicate
from faultlore.reason.builtins.numbers import is_number, promoted
from faultlore.reason.times import Duration, Moment
from faultlore.reason.values import Opaque, Tagged, Value

__all__ = ["COMPARISONS", "compare"]

_UNORDERED = 2


def compare(a: Value, b: Value) -> int | None:
    """-1, 0 or 1; 2 if they differ but have no order; None if they cannot be compared."""
    if is_number(a) and is_number(b):
        x, y = promoted(a, b)
        is_nan = isinstance(x, float) and (math.isnan(x) or math.isnan(y))
        return _UNORDERED if is_nan else _order(x, y)
    match a, b:
        case (bool(), bool()) | (str(), str()):
            return _order(a, b)
        case Tagged(), Tagged() if a.language == b.language:
            return _order(a.text, b.text)
        case (Tagged(), Tagged() | str()) | (str(), Tagged()):
            return _UNORDERED
        case Moment(), Moment() if a.kind == b.kind:
            return _order(a.instant, b.instant)
        case Duration(), Duration():
            orders = {_order(a.months, b.months), _order(a.seconds, b.seconds)} - {0}
            is_mixed = (a.months or b.months) and (a.seconds or b.seconds)
            return 0 if not orders else _UNORDERED if is_mixed else orders.pop()
        case Opaque(), Opaque() if a.datatype == b.datatype:
            return 0 if a == b else _UNORDERED
    return None


def _order(a: Any, b: Any) -> int:
    return int(a > b) - int(a < b)


def _holding_for(*orders: int) -> Builtin:
    return predicate(lambda a, b: compare(a, b) in orders)


COMPARISONS = {
    "equal": Builtin(2, 2, results=lambda value: [value], parts=lambda value: [value]),
    "notEqual": _holding_for(-1, 1, _UNORDERED),
    "lessThan": _holding_for(-1),
    "lessThanOrEqual": _holding_for(-1, 0),
    "greaterThan": _holding_for(1),
    "greaterThanOrEqual": _holding_for(0, 1),
}
