"""SWRL's built-ins: one definition of each, for reasoning and for proofs."""

from collections.abc import Iterator, Sequence

from faultlore.rdf.terms import SWRLB
from faultlore.reason.builtins.base import Builtin
from faultlore.reason.builtins.comparisons import COMPARISONS, compare
from faultlore.reason.builtins.dates import DATES
from faultlore.reason.builtins.numbers import EXTRA_MATH, MATH
from faultlore.reason.builtins.strings import STRINGS
from faultlore.reason.values import Value, term_of, value_of
from faultlore.reason.vocabulary import SWRLM

__all__ = ["BUILTINS", "Builtin", "solve"]

BUILTINS = {
    **{SWRLB[name]: builtin for name, builtin in (COMPARISONS | MATH | STRINGS | DATES).items()},
    **{SWRLM[name]: builtin for name, builtin in EXTRA_MATH.items()},
}


def solve(name: str, arguments: Sequence[str | None]) -> list[tuple[str, ...]]:
    """Each way to fill in the arguments that are None so that the built-in holds."""
    values = [None if term is None else value_of(term) for term in arguments]
    if sum(value is None for value in values) > arguments.count(None):
        return []
    try:
        return [
            tuple(term or term_of(value) for term, value in zip(arguments, found, strict=False))
            for found in _candidates(BUILTINS[name], values)
            if all(
                given is None or given is value or compare(given, value) == 0
                for given, value in zip(values, found, strict=False)
            )
        ]
    except (TypeError, ValueError, ArithmeticError):
        return []


def _candidates(builtin: Builtin, values: list[Value | None]) -> Iterator[Sequence[Value]]:
    first, rest = values[0], [value for value in values[1:] if value is not None]
    if first is not None and builtin.parts and len(rest) < len(values) - 1:
        yield [first, *builtin.parts(first)]
    elif builtin.results:
        yield from ([result, *rest] for result in builtin.results(*rest))
    elif first is not None and builtin.test and builtin.test(first, *rest):
        yield [first, *rest]
