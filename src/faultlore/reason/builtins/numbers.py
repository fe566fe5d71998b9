"""Arithmetic as XPath defines it: integers become decimals, floats, then doubles, as needed."""

import decimal
import math
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from faultlore.reason.builtins.base import MANY, Builtin, expect, function
from faultlore.reason.values import Single, Value

__all__ = ["EXTRA_MATH", "MATH", "exact", "is_number", "promoted", "whole"]

_RANKS: list[Any] = [int, Decimal, Single, float]
_LOSSLESS = decimal.Context(prec=decimal.MAX_PREC)
_LARGEST_POWER_BITS = 1 << 13


def is_number(value: Value) -> bool:
    """Whether the value is a number; a boolean is not."""
    return type(value) in _RANKS


def promoted(*values: Value) -> list[Any]:
    """The numbers, all in the widest of their types."""
    widest = _RANKS[max(_RANKS.index(type(value)) for value in values)]
    return [widest(value) for value in values]


def exact(value: Value) -> Decimal:
    """A number as a decimal."""
    return Decimal(str(promoted(value)[0]))


def whole(value: Value) -> int:
    """A number with no fraction as an integer."""
    if exact(value) % 1:
        raise ValueError(value)
    return int(exact(value))


def _keeping_type(operation: Callable[..., Any]) -> Callable[..., Value]:
    def apply(*values: Value) -> Value:
        numbers = promoted(*values)
        with decimal.localcontext(_LOSSLESS):
            result: Value = type(numbers[0])(operation(*numbers))
        return result

    return apply


def _folding(operation: Callable[[Any, Any], Any]) -> Builtin:
    step = _keeping_type(operation)
    return function(lambda first, *rest: reduce(step, rest, promoted(first)[0]), 2, MANY)


def _divide(dividend: Value, divisor: Value) -> Value:
    a, b = promoted(dividend, divisor)
    if not isinstance(a, float):
        return Decimal(a) / Decimal(b)
    with np.errstate(all="ignore"):
        return type(a)(np.float64(a) / b)


def _integer_divide(dividend: Value, divisor: Value) -> int:
    a, b = promoted(dividend, divisor)
    return int(a / b if isinstance(a, float) else Fraction(a) / Fraction(b))


def _mod(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return math.fmod(a, b) if b and math.isfinite(a) else math.nan
    return Decimal(a) % Decimal(b)


def _power(base: Value, exponent: Value) -> Value:
    a, b = promoted(base, exponent)
    if isinstance(a, float) or b % 1:
        with np.errstate(all="ignore"):
            return (Single if isinstance(a, Single) else float)(np.power(float(a), float(b)))
    if abs(b) * max(abs(part).bit_length() for part in a.as_integer_ratio()) > _LARGEST_POWER_BITS:
        raise OverflowError
    power = _keeping_type(lambda x: x ** abs(int(b)) if b else 1)(a)
    return power if b >= 0 else _divide(1, power)


def _rounding(to_whole: Callable[[Fraction], int]) -> Callable[..., Value]:
    def apply(value: Value, places: Value = 0) -> Value:
        [number] = promoted(value)
        if isinstance(number, float) and not math.isfinite(number):
            return number
        shift = max(-400, min(whole(places), 400))
        rounded = Decimal(to_whole(Fraction(number) * Fraction(10) ** shift))
        result: Value = type(number)(rounded.scaleb(-shift, _LOSSLESS))
        return result

    return apply


def _real(operation: Callable[[float], float]) -> Builtin:
    return function(lambda value: operation(promoted(value, 0.0)[0]), 2)


def _negation(value: Value) -> bool:
    return not expect(bool, value)


MATH = {
    "add": _folding(operator.add),
    "multiply": _folding(operator.mul),
    "subtract": function(_keeping_type(operator.sub), 3),
    "divide": function(_divide, 3),
    "integerDivide": function(_integer_divide, 3),
    "mod": function(_keeping_type(_mod), 3),
    "pow": function(_power, 3),
    "unaryPlus": function(_keeping_type(operator.pos), 2),
    "unaryMinus": function(_keeping_type(operator.neg), 2),
    "abs": function(_keeping_type(abs), 2),
    "ceiling": function(_rounding(math.ceil), 2),
    "floor": function(_rounding(math.floor), 2),
    "round": function(_rounding(lambda x: math.floor(x + Fraction(1, 2))), 2),
    "roundHalfToEven": function(_rounding(round), 2, 3),
    "sin": _real(math.sin),
    "cos": _real(math.cos),
    "tan": _real(math.tan),
    "booleanNot": function(_negation, 2, parts=lambda value: [_negation(value)]),
}
EXTRA_MATH = {"sqrt": _real(math.sqrt), "log": _real(math.log)}
