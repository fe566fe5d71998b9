"""The ways in which one rule concludes a given triple."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from faultlore.reason.calls import Solver, can_run
from faultlore.reason.proofs.known import Known
from faultlore.reason.rules import Call, Pattern, Rule, Triple, is_variable, variables

__all__ = ["Matcher", "unify"]

# How much sooner a pattern is tried if it leads to a test that can rule its matches out.
_TESTED_BONUS = 50


def unify(pattern: Pattern, triple: Triple) -> dict[str, str] | None:
    """The binding that makes the pattern the triple."""
    binding: dict[str, str] = {}
    for term, value in zip(pattern, triple, strict=True):
        if (binding.setdefault(term, value) if is_variable(term) else term) != value:
            return None
    return binding


class Matcher:
    """Solves rule bodies one triple at a time, always going on with the rarest pattern."""

    def __init__(self, known: Known, solver: Solver) -> None:
        self._known = known
        self._solver = solver

    def premises(self, rule: Rule, goal: Triple) -> Iterator[tuple[Triple, ...]]:
        """Each match of the body that concludes the goal, in the order that the body is written."""
        written = [atom for atom in rule.body if isinstance(atom, Pattern)]
        for conclusion in rule.conclusions:
            if (binding := unify(conclusion, goal)) is not None:
                for found in self._solve(rule.patterns, rule.calls, binding):
                    yield tuple(dict.fromkeys(found[pattern] for pattern in written))

    def _solve(
        self, patterns: Sequence[Pattern], calls: Sequence[Call], binding: Mapping[str, str]
    ) -> Iterator[dict[Pattern, Triple]]:
        call, tested = _next_step(tuple(patterns), tuple(calls), frozenset(binding))
        if call:
            left = [other for other in calls if other != call]
            for solution in self._solver.solve(call, binding):
                yield from self._solve(patterns, left, {**binding, **solution})
            return
        if not patterns:
            yield {}
            return
        best: tuple[float, Pattern, Pattern] | None = None
        for pattern in sorted(
            patterns, key=lambda p: sum(is_variable(t) and t not in binding for t in p)
        ):
            filled = Pattern(*map(binding.get, pattern, pattern))
            count = self._known.count(filled)
            cost = count / _TESTED_BONUS + 1 if count > 1 and pattern in tested else count
            if best is None or cost < best[0]:
                best = cost, pattern, filled
            if count <= 1:
                break
        assert best
        _, pattern, filled = best
        rest = [other for other in patterns if other != pattern]
        for triple in self._known.match(filled):
            # The object may be another way to write the same literal.
            more = unify(filled, triple if is_variable(filled.o) else (*triple[:2], filled.o))
            if more is not None:
                for found in self._solve(rest, calls, {**binding, **more}):
                    yield {pattern: triple, **found}


@cache
def _next_step(
    patterns: tuple[Pattern, ...], calls: tuple[Call, ...], bound: frozenset[str]
) -> tuple[Call | None, frozenset[Pattern]]:
    """A call that can run now, or else the patterns whose subject leads to a test."""
    unbound = variables(patterns) - bound
    for call in calls:
        if unbound.isdisjoint(call.terms) and can_run(call, bound):
            return call, frozenset()

    def leads_to_test(pattern: Pattern) -> bool:
        known = bound | variables(other for other in patterns if other.s == pattern.s)
        waiting = list(calls)
        while ready := [call for call in waiting if can_run(call, known)]:
            if any(variables([call]) <= known for call in ready):
                return True
            known, waiting = known | variables(ready), [c for c in waiting if c not in ready]
        return False

    return None, frozenset(filter(leads_to_test, patterns))
