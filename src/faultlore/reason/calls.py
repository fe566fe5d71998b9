"""Running a rule's calls: SWRL's built-ins, and the few tests that OWL 2 RL's rules need."""

from collections.abc import Callable, Collection, Mapping

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import is_literal
from faultlore.reason.builtins import BUILTINS, solve
from faultlore.reason.data_ranges import DataRanges
from faultlore.reason.rules import INTERNAL, Call, is_variable
from faultlore.reason.values import DATATYPES, Opaque, identity, value_of

__all__ = ["Solver", "can_run"]


def can_run(call: Call, bound: Collection[str]) -> bool:
    """Whether the variables that are bound are enough for the call."""
    known = [term in bound or not is_variable(term) for term in call.terms]
    return BUILTINS[call.builtin].can_run(known) if call.builtin in BUILTINS else all(known)


class Solver:
    """Runs calls, with the data ranges of one graph."""

    def __init__(self, graph: Graph) -> None:
        ranges = DataRanges(graph)
        self._tests: dict[str, Callable[..., bool]] = {
            INTERNAL.distinct: lambda a, b: a != b,
            # It only keeps the engine from finding each pair twice.
            INTERNAL.before: lambda a, b: a != b,
            INTERNAL.differ: _differ,
            INTERNAL.within: lambda term, range_: ranges.contains(range_, term) is True,
            INTERNAL.outside: lambda term, range_: ranges.contains(range_, term) is False,
        }

    def solve(self, call: Call, binding: Mapping[str, str]) -> list[dict[str, str]]:
        """For each way in which the call holds, the variables that it binds."""
        known = [binding.get(term) if is_variable(term) else term for term in call.terms]
        if call.builtin in self._tests:
            return [{}] if self._tests[call.builtin](*known) else []
        solutions = []
        for terms in solve(call.builtin, known):
            found = {(v, t) for v, t, k in zip(call.terms, terms, known, strict=True) if k is None}
            if len(dict(found)) == len(found):
                solutions.append(dict(found))
        return solutions


def _differ(a: str, b: str) -> bool:
    def is_understood(term: str) -> bool:
        value = value_of(term)
        return is_literal(term) and not (
            isinstance(value, Opaque) and value.datatype not in DATATYPES
        )

    return is_understood(a) and is_understood(b) and identity(a) != identity(b)
