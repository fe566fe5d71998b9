"""What every built-in is: a relation between values, some of which it can work out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from faultlore.reason.values import Value

__all__ = ["MANY", "Builtin", "expect", "function", "predicate"]

MANY = 1 << 30
_T = TypeVar("_T")


@dataclass(frozen=True)
class Builtin:
    """A built-in; a TypeError, ValueError or ArithmeticError in it means that it does not hold."""

    least: int
    most: int
    test: Callable[..., bool] | None = None
    """Whether it holds for all the arguments."""
    results: Callable[..., Iterable[Value]] | None = None
    """The first arguments that go with the others."""
    parts: Callable[[Any], Sequence[Value]] | None = None
    """The other arguments that go with the first."""

    def can_run(self, known: Sequence[bool]) -> bool:
        """Whether the arguments that are known are enough to find the rest."""
        return all(known) or bool((self.results and all(known[1:])) or (self.parts and known[0]))


def predicate(test: Callable[..., bool], least: int = 2, most: int = 0) -> Builtin:
    """A built-in that only checks its arguments."""
    return Builtin(least, most or least, test=test)


def function(
    compute: Callable[..., Value],
    least: int,
    most: int = 0,
    parts: Callable[[Any], Sequence[Value]] | None = None,
) -> Builtin:
    """A built-in whose first argument is computed from the others."""
    return Builtin(least, most or least, results=lambda *rest: [compute(*rest)], parts=parts)


def expect(kind: type[_T], value: Value) -> _T:
    """The value, if it is of the kind."""
    if not isinstance(value, kind):
        raise TypeError(value)
    return value
