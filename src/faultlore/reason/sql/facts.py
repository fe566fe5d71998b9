"""The table of facts, and counts that tell which rules have anything new to read."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from faultlore.compute.database import among
from faultlore.rdf.terms import RDF
from faultlore.reason.rules import Pattern, is_variable
from faultlore.reason.sql.terms import Terms

__all__ = ["ANYTHING", "CLASS", "Facts", "Span"]

# Facts are counted by key: their predicate's number, and for types also CLASS plus the class's.
ANYTHING = 0
CLASS = 1 << 65
_MOST_LISTED_KEYS = 48


@dataclass(frozen=True)
class Span:
    """The facts stamped later than `after` and up to `until`, but for the stamps in `without`."""

    after: int
    until: int
    without: frozenset[int] = frozenset()


@dataclass
class _History:
    stamps: list[int] = field(default_factory=lambda: [-1])
    totals: list[int] = field(default_factory=lambda: [0])

    def up_to(self, stamp: int) -> int:
        return self.totals[bisect_right(self.stamps, stamp) - 1]


class Facts:
    """The table `facts(s, p, o, stamp)`: each batch added has the next stamp, and input has 0."""

    def __init__(self, terms: Terms) -> None:
        self.database = database = terms.database
        self.terms = terms
        self.stamp = -1
        self.renamed: dict[int, int] = {}
        """What the constants of rules have been merged into."""
        self.with_literals: set[int] = set()
        self.with_nodes: set[int] = set()
        self._type = terms[RDF.type]
        self._history: dict[int, _History] = defaultdict(_History)
        self._stamps: dict[str, list[int]] = defaultdict(list)
        self._keys: list[set[int]] = []
        self._spreads: dict[int, tuple[int, int, int]] = {}
        database.create("facts", dict.fromkeys("spo", terms.kind), "stamp")
        with terms.given() as given:
            # Like facts lie together, so that a scan can skip most of the table.
            order = database.dialect.clustered.format("p")
            self.asserted = database.insert(
                "facts", f"SELECT DISTINCT s, p, o, 0 FROM {given} AS g {order}"
            )
        self._record("")

    def id(self, term: str) -> int:
        """The number that stands for a term in the table."""
        number = self.terms[term]
        return self.renamed.get(number, number)

    def key(self, pattern: Pattern) -> int:
        """The key under which the facts that can match a pattern are counted."""
        if pattern.p == RDF.type and not is_variable(pattern.o):
            return CLASS + self.id(pattern.o)
        return ANYTHING if is_variable(pattern.p) else self.id(pattern.p)

    def count(self, key: int, span: Span | None = None) -> int:
        """How many facts a key has; too many, once equal terms have been merged."""
        history = self._history.get(key)
        if history is None or span is None:
            return history.totals[-1] if history else 0
        left_out = (stamp for stamp in span.without if span.after < stamp <= span.until)
        skipped = sum(history.up_to(stamp) - history.up_to(stamp - 1) for stamp in left_out)
        return history.up_to(span.until) - history.up_to(span.after) - skipped

    def changed_since(self, stamp: int) -> set[int]:
        """The keys that have later facts."""
        return set().union(*self._keys[stamp + 1 :])

    def stamps_of(self, rules: Iterable[str]) -> frozenset[int]:
        """The stamps of what the rules concluded."""
        return frozenset(stamp for name in rules for stamp in self._stamps[name])

    def spread(self, key: int) -> tuple[int, int]:
        """About how many distinct subjects and objects a key has."""
        rows = self.count(key)
        if rows < 200 or key >= CLASS // 2:
            return rows, rows
        if rows > 2 * self._spreads.get(key, (0,))[0]:
            counts = "approx_count_distinct(s), approx_count_distinct(o)"
            [(s, o)] = self.database.run(f"SELECT {counts} FROM {self.select([key])} AS f")
            self._spreads[key] = rows, s, o
        return self._spreads[key][1:]

    def conditions(self, keys: Collection[int], span: Span | None = None) -> list[str]:
        """SQL conditions that pick out the facts of the keys."""
        found = []
        classes = [key - CLASS for key in keys if key >= CLASS // 2]
        if classes and len(classes) == len(keys):
            found += [f"p = {self._type}", self._one_of("o", classes)]
        elif ANYTHING not in keys:
            predicates = {self._type if key >= CLASS // 2 else key for key in keys}
            found.append(self._one_of("p", predicates))
        if self.database.skips_batches and ANYTHING not in keys:
            histories = (self._history[key] for key in keys if key in self._history)
            found.append(among("stamp", {at for each in histories for at in each.stamps[1:]}))
        if span:
            found += [f"stamp > {span.after}"] * (span.after >= 0)
            found += [f"stamp <= {span.until}"] * (span.until < self.stamp)
            if left_out := [stamp for stamp in span.without if span.after < stamp <= span.until]:
                found.append(f"NOT {among('stamp', left_out)}")
        return found or ["TRUE"]

    def select(self, keys: Collection[int], span: Span | None = None) -> str:
        """A subquery for the facts of the keys."""
        return f"(SELECT s, p, o FROM facts WHERE {' AND '.join(self.conditions(keys, span))})"

    def add(self, query: str, rule: str, keys: Collection[int], rows: float) -> int:
        """Add what is new among a query's triples, which have the keys and are about so many."""
        keys = [key for key in keys if self.count(key)]
        known = self.select(keys)
        if sum(map(self.count, keys)) > 4 * rows + 10_000:
            known = f"(SELECT s, p, o FROM {known} AS f SEMI JOIN found USING (s, p, o))"
        new = f"found ANTI JOIN {known} AS known USING (s, p, o)" if keys else "found"
        added = self.database.insert(
            "facts",
            f"WITH found AS (SELECT DISTINCT s, p, o FROM ({query}) AS q) "
            f"SELECT s, p, o, {self.stamp + 1} FROM {new}",
        )
        if added:
            self._record(rule)
        return added

    def _one_of(self, column: str, ids: Collection[int]) -> str:
        if len(ids) <= 1:
            return among(column, ids)
        bounds = f"{column} BETWEEN {min(ids)} AND {max(ids)}"
        if len(ids) <= _MOST_LISTED_KEYS:
            return f"{bounds} AND {among(column, ids)}"
        table = self.database.table({"id": np.fromiter(ids, self.terms.encode([]).dtype)})
        return f"{bounds} AND {column} IN (SELECT id FROM {table})"

    def _record(self, rule: str) -> None:
        self.stamp += 1
        self._stamps[rule].append(self.stamp)
        counts: dict[int, int] = defaultdict(int)
        for p, class_, rows, lowest, highest in self.database.run(
            f"SELECT p, CASE WHEN p = {self._type} THEN o ELSE 0 END, count(*), min(o), max(o) "
            f"FROM facts WHERE stamp = {self.stamp} GROUP BY 1, 2"
        ):
            keys = (ANYTHING, p, CLASS + class_) if class_ else (ANYTHING, p)
            for key in keys:
                counts[key] += rows
            self.with_literals.update(keys if lowest < 0 else ())
            self.with_nodes.update(keys if highest > 0 else ())
        for key, rows in counts.items():
            history = self._history[key]
            history.stamps.append(self.stamp)
            history.totals.append(history.totals[-1] + rows)
        self._keys.append(set(counts))
