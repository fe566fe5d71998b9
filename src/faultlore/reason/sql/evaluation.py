"""Semi-naive evaluation of one rule: each run joins only what is new to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from faultlore.rdf.terms import OWL, RDF, is_literal
from faultlore.reason.owl_rl import OwlRule
from faultlore.reason.rules import (
    INTERNAL,
    Atom,
    Call,
    Pattern,
    Rule,
    is_transitive,
    is_variable,
    substitute,
    variables,
)
from faultlore.reason.sql.facts import CLASS, Facts, Span
from faultlore.reason.sql.literals import Literals
from faultlore.reason.sql.planning import SAME_VALUE, Plan, Scan
from faultlore.reason.sql.relations import Relation, listed
from faultlore.reason.sql.terms import Columns
from faultlore.reason.sql.transitive import close_paths
from faultlore.reason.vocabulary import is_axiom_pattern

__all__ = ["Evaluation"]

_ON_LITERALS = {INTERNAL.within: 1, INTERNAL.outside: 1, INTERNAL.differ: 2}


class Evaluation:
    """A rule and how far it has read.

    The patterns of an OWL rule that match axioms are its guard. They are solved first, into a table
    that says which properties and classes the rule reads, so one statement serves all its axioms.
    """

    def __init__(self, rule: Rule, facts: Facts, literals: Literals) -> None:
        self.rule = rule = _normalised(rule)
        self._facts, self._literals = facts, literals
        self._ignores = rule.ignores if isinstance(rule, OwlRule) else ()
        self._patterns, self._calls = rule.patterns, rule.calls
        # Statements of sameAs can be as many as the data, and a guard is held in memory.
        self._axioms = [
            pattern
            for pattern in self._patterns
            if isinstance(rule, OwlRule) and is_axiom_pattern(pattern) and pattern.p != OWL.sameAs
        ]
        if self._axioms == self._patterns:
            self._axioms = []
        self._patterns = [pattern for pattern in self._patterns if pattern not in self._axioms]
        self._axiom_calls = [
            c for c in self._calls if variables([c]) <= variables(self._axioms) and self._axioms
        ]
        self._calls = [call for call in self._calls if call not in self._axiom_calls]
        self._wanted = variables(rule.head or rule.patterns)
        self._signs = {
            name: -1
            for call in self._calls
            for name in call.terms[: _ON_LITERALS.get(call.builtin, 0)]
        }
        for name in variables(rule.head):
            if all(name in conclusion[:2] for conclusion in rule.conclusions):
                self._signs[name] = 1
        self._signs = {name: sign for name, sign in self._signs.items() if is_variable(name)}
        self._guard: Columns | None = None
        self._keys: list[tuple[list[int], NDArray[np.intp]]] = []
        self._reads: set[int] = set()
        self._renamed: list[int] = []
        self._is_due = self._restarted = True
        self._seen = -1

    def run(self) -> int:
        """Add what follows from the facts that are new to the rule; gives how many."""
        facts = self._facts
        with facts.database.scratch():
            seen, variants = self._seen, list(self._variants())
            if not variants:
                return 0
            if is_transitive(self.rule):
                keys = {key for scans, _ in variants for key in scans[0].keys}
                added = close_paths(facts, self.rule.name, keys, -1 if self._restarted else seen)
                self._seen = facts.stamp
                return added
            bodies = [self._plan(scans, guard) for scans, guard in variants]
            head = self.rule.conclusions
            keys = {
                key
                for _, guard in variants
                for conclusion in head
                for key in self._keys_of(conclusion, guard)[0]
            }
            rows = sum(body.rows for body in bodies) * len(head)
            return facts.add(self._conclude(bodies), self.rule.name, keys, rows)

    def matches(self, limit: int) -> list[dict[str, str]]:
        """Some of the ways in which the body holds, for a rule that has not run."""
        with self._facts.database.scratch():
            for scans, guard in self._variants():
                query = f"SELECT DISTINCT * FROM {self._plan(scans, guard).sql} AS r"
                found = self._facts.database.fetch(f"{query} ORDER BY ALL LIMIT {limit}")
                names = [f"?{name}" for name in found]
                rows = zip(*map(self._facts.terms.decode, found.values()), strict=True)
                return [dict(zip(names, row, strict=True)) for row in rows]
        return []

    def _variants(self) -> Iterator[tuple[list[Scan], Columns | None]]:
        """For each pattern with new facts: it reads those, and the patterns before it the old."""
        facts = self._facts
        if not all(facts.count(facts.key(pattern)) for pattern in self.rule.patterns):
            return
        changed = facts.changed_since(self._seen)
        renamed = [facts.id(term) for term in self.rule.constants] if facts.renamed else []
        is_renamed = renamed != self._renamed and renamed != [
            facts.terms[t] for t in self.rule.constants
        ]
        self._restarted = (
            self._is_due or is_renamed or any(facts.key(p) in changed for p in self._axioms)
        )
        if self._restarted:
            self._renamed, self._is_due = renamed, False
            self._start()
        elif changed.isdisjoint(self._reads):
            self._seen = facts.stamp
            return
        seen, self._seen = self._seen, facts.stamp
        if not self._keys and (self._axioms or self._patterns):
            return
        whole = Span(-1, facts.stamp, facts.stamps_of(self._ignores))
        old, new = replace(whole, until=seen), replace(whole, after=seen)
        size = len(self._patterns)
        choices = [[old] * at + [new] + [whole] * (size - at - 1) for at in range(size)]
        for spans in [[whole] * size] if seen < 0 else choices:
            if variant := self._live(spans):
                yield variant

    def _start(self) -> None:
        facts = self._facts
        self._seen, self._keys, self._reads = -1, [], set()
        if self._axioms:
            span = Span(-1, facts.stamp, facts.stamps_of(self._ignores))
            keys = list(map(facts.key, self._axioms))
            scans = [
                Scan(p, [k], span, facts.count(k, span))
                for p, k in zip(self._axioms, keys, strict=True)
            ]
            if not all(scan.rows for scan in scans):
                return
            wanted = variables(self._axioms) & (
                self._wanted | variables([*self._patterns, *self._calls])
            )
            guard = Plan(facts, self._literals, scans, self._axiom_calls, wanted).relation({})
            self._guard = facts.database.fetch(f"SELECT DISTINCT * FROM {guard.sql} AS r")
        self._keys = [self._keys_of(pattern, self._guard) for pattern in self._patterns]
        self._reads = {key for keys, _ in self._keys for key in keys}

    def _keys_of(
        self, pattern: Pattern, guard: Columns | None
    ) -> tuple[list[int], NDArray[np.intp]]:
        """The keys that a pattern can match, and which of them goes with each row of the guard."""
        term, offset = (pattern.o, CLASS) if pattern.p == RDF.type else (pattern.p, 0)
        if guard and is_variable(term) and term[1:] in guard:
            keys, places = np.unique(guard[term[1:]], return_inverse=True)
            return [key + offset for key in keys.tolist()], places
        rows = len(next(iter(guard.values()))) if guard else 1
        return [self._facts.key(pattern)], np.zeros(rows, np.intp)

    def _live(self, spans: Sequence[Span]) -> tuple[list[Scan], Columns | None] | None:
        """Only the guard's rows for which each pattern has facts; None if there are none."""
        facts = self._facts
        counts = []
        is_live = np.ones(1, bool)
        for pattern, (keys, places), span in zip(self._patterns, self._keys, spans, strict=True):
            possible = {1: facts.with_nodes, -1: facts.with_literals}.get(
                self._signs.get(pattern.o, 0)
            )
            counts.append(
                np.array(
                    [
                        facts.count(key, span) if possible is None or key in possible else 0
                        for key in keys
                    ],
                    int,
                )
            )
            is_live = is_live & (counts[-1][places] > 0)
            if not is_live.any():
                return None
        scans = []
        for pattern, (keys, places), span, rows in zip(
            self._patterns, self._keys, spans, counts, strict=True
        ):
            used = np.flatnonzero(np.bincount(places[is_live]))
            scans.append(Scan(pattern, [keys[at] for at in used], span, int(rows[used].sum())))
        return scans, self._guard and {
            name: column[is_live] for name, column in self._guard.items()
        }

    def _plan(self, scans: list[Scan], guard: Columns | None) -> Relation:
        plan = Plan(self._facts, self._literals, scans, self._calls, self._wanted, guard)
        return plan.relation(self._signs)

    def _conclude(self, bodies: list[Relation]) -> str:
        body = " UNION ALL ".join(f"SELECT * FROM {body.sql} AS r" for body in bodies)
        selects = []
        for conclusion in self.rule.conclusions:
            s, p, o = (t[1:] if is_variable(t) else self._facts.id(t) for t in conclusion)
            columns = listed([f"{s} AS s", f"{p} AS p", f"{o} AS o"])
            selects.append(f"SELECT {columns} FROM body WHERE {s} > 0 AND {p} > 0")
        return f"WITH body AS ({body}) {' UNION ALL '.join(selects)}"


def _normalised(rule: Rule) -> Rule:
    """Variables that SQL can use as names, and literals in patterns matched by value."""
    names = sorted(variables((*rule.body, *rule.head)))
    renaming = {name: f"?v{at}" for at, name in enumerate(names)}
    atoms: list[Atom] = [*rule.patterns, *rule.calls]
    body = [substitute(atom, renaming) for atom in atoms]
    for at, atom in enumerate(list(body)):
        if isinstance(atom, Pattern) and is_literal(atom.o):
            body[at] = atom._replace(o=f"?c{at}")
            body.append(Call(SAME_VALUE, (f"?c{at}", atom.o)))
    head = tuple(substitute(atom, renaming) for atom in rule.head)
    return replace(rule, body=tuple(body), head=head)
