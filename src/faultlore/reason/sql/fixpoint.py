"""Runs the rules until nothing more follows, and stops a rule that would never end."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.errors import InputError
from faultlore.rdf.terms import SWRLB
from faultlore.reason.rules import Rule, variables
from faultlore.reason.sql.equality import Equality
from faultlore.reason.sql.evaluation import Evaluation
from faultlore.reason.sql.facts import Facts
from faultlore.reason.sql.literals import Literals

__all__ = ["saturate"]

_BOUNDS = {SWRLB.lessThan, SWRLB.lessThanOrEqual, SWRLB.greaterThan, SWRLB.greaterThanOrEqual}
_MOST_ROUNDS, _MOST_ROUNDS_IF_BOUNDED = 100, 1000
_MOST_CALLS = 200_000
_LONGEST_VALUE = 4000


def saturate(
    stages: Sequence[Sequence[Rule]], facts: Facts, literals: Literals, equality: Equality | None
) -> None:
    """Take each stage to its own fixpoint in turn, until none adds anything."""
    runs = [
        [_Watched(Evaluation(rule, facts, literals), facts, literals) for rule in stage]
        for stage in stages
    ]
    last = -2
    while last != facts.stamp:
        last = facts.stamp
        for stage in runs:
            while equality and equality.run():
                last = -2
            while sum(rule.run() for rule in stage):
                pass
    literals.watch = None


@dataclass
class _Watched:
    """A rule that computes values can feed itself; on no new subject, it is let go only so far."""

    evaluation: Evaluation
    facts: Facts
    literals: Literals
    idle_rounds: int = 0
    calls: int = 0

    def __post_init__(self) -> None:
        rule = self.evaluation.rule
        self._makes_values = bool(variables(rule.head) - variables(rule.patterns))
        is_bounded = any(call.builtin in _BOUNDS for call in rule.calls)
        self._most_rounds = _MOST_ROUNDS_IF_BOUNDED if is_bounded else _MOST_ROUNDS
        self._subjects = ""

    def run(self) -> int:
        self.literals.watch = self._watch if self.idle_rounds >= 3 else None
        added = self.evaluation.run()
        if added and self._makes_values:
            if self._new_subjects():
                self.idle_rounds = self.calls = 0
            else:
                self.idle_rounds += 1
            if self.idle_rounds > self._most_rounds:
                self._stop(f"after {self._most_rounds} rounds")
        return added

    def _new_subjects(self) -> int:
        database = self.facts.database
        latest = f"SELECT DISTINCT s FROM facts WHERE stamp = {self.facts.stamp}"
        if not self._subjects:
            self._subjects, count = database.store(latest, keep=True)
            return count
        new = f"SELECT s FROM ({latest}) AS l ANTI JOIN {self._subjects} AS k USING (s)"
        return database.insert(self._subjects, new)

    def _watch(self, calls: int, longest: int) -> None:
        self.calls += calls
        if self.calls > _MOST_CALLS + self.facts.asserted:
            self._stop(f"at {self.calls:,} computations")
        if longest > _LONGEST_VALUE:
            self._stop(f"at a value of over {_LONGEST_VALUE} characters")

    def _stop(self, when: str) -> None:
        raise InputError(
            f'rule "{self.evaluation.rule.name}" keeps making new values from its own conclusions, '
            f"and was stopped {when}; give the result a property of its own, "
            "or bound it with a comparison"
        )
