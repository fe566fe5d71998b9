"""Turns a rule's body into one query, choosing the order of its joins by their estimated size."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from faultlore.compute.database import among
from faultlore.reason.calls import can_run
from faultlore.reason.rules import INTERNAL, Call, Pattern, is_variable, variables
from faultlore.reason.sql.facts import Facts, Span
from faultlore.reason.sql.literals import Literals, Numbers
from faultlore.reason.sql.quantities import Arithmetic, Quantity
from faultlore.reason.sql.relations import UNIT, Band, Relation, join, joined_rows, listed
from faultlore.reason.sql.terms import Columns

__all__ = ["SAME_VALUE", "Plan", "Scan"]

SAME_VALUE = INTERNAL.sameValue
_ON_NUMBERS = {INTERNAL.distinct: "<>", INTERNAL.before: "<"}
# A join of two patterns that skips the axioms also pairs facts that no axiom puts together.
_UNGUARDED_PENALTY = 4


@dataclass(frozen=True)
class Scan:
    """A pattern, and the facts to match it against."""

    pattern: Pattern
    keys: Collection[int]
    span: Span
    rows: int


class Plan:
    """A query for the values of some variables. `?x` is the column `x`; its number, `nx`."""

    def __init__(
        self,
        facts: Facts,
        literals: Literals,
        scans: Sequence[Scan],
        calls: Sequence[Call],
        wanted: set[str],
        guard: Columns | None = None,
    ) -> None:
        self._facts, self._literals, self._scans = facts, literals, scans
        self._guard = guard
        self._wanted = {name[1:] for name in wanted}
        self._conditions: list[tuple[str, frozenset[str]]] = []
        self._numbers: dict[str, tuple[Numbers, int]] = {}
        self._as_written: dict[str, str] = {}
        calls = [call for call in calls if not self._as_condition(call)]
        bound = variables(scan.pattern for scan in scans) | {f"?{name}" for name in guard or ()}
        arithmetic = Arithmetic.of(calls, self._quantities(calls), bound, wanted)
        self._conditions += arithmetic.conditions
        self._bands, self._calls = arithmetic.bands, arithmetic.left
        self._bound = {name[1:] for name in bound}
        self._parts = self._leaves() or [UNIT]

    def relation(self, signs: dict[str, int]) -> Relation:
        """The query; `signs` has 1 for a variable that cannot be a literal, -1 if it must be."""
        for name, sign in signs.items():
            for at, part in enumerate(self._parts):
                if name[1:] in part.distinct:
                    self._parts[at] = part.where([f"{name[1:]} {'>' if sign > 0 else '<'} 0"])
        self._conditions += [
            (f"{name[1:]} > 0", frozenset({name[1:]}))
            for name in signs
            if name[1:] not in self._bound
        ]
        for part in list(self._parts):
            self._replace([part], part)
        while len(self._parts) > 1:
            a, b = min(combinations(self._parts, 2), key=self._cost)
            band = self._band(a, b)
            grows = band or joined_rows(a, b) > 1.5 * max(a.rows, b.rows)
            if not (grows and (self._settle(a) or self._settle(b))):
                self._bands = [other for other in self._bands if not _spans(other, a, b)]
                self._replace([a, b], join(a, b, band), unique=bool(grows))
        while self._settle(self._parts[0]):
            pass
        [result] = self._parts
        columns = listed(
            f"{self._as_written.get(name, name)} AS {name}" for name in sorted(self._wanted)
        )
        return replace(result, sql=f"(SELECT {columns} FROM {result.sql} AS r)")

    def _as_condition(self, call: Call) -> bool:
        needs = frozenset(name[1:] for name in variables([call]))
        if call.builtin in _ON_NUMBERS:
            a, b = (term[1:] if is_variable(term) else self._facts.id(term) for term in call.terms)
            self._conditions.append((f"{a} {_ON_NUMBERS[call.builtin]} {b}", needs))
        elif call.builtin == SAME_VALUE:
            name, number = call.terms[0], self._facts.id(call.terms[1])
            same = self._literals.same_as(number, self._keys_with(name))
            self._conditions.append((among(name[1:], same), needs))
        return call.builtin in (*_ON_NUMBERS, SAME_VALUE)

    def _keys_with(self, name: str) -> set[int]:
        return {key for scan in self._scans if scan.pattern.o == name for key in scan.keys}

    def _quantities(self, calls: Sequence[Call]) -> dict[str, Quantity]:
        found = {}
        for name in sorted(
            variables(c for c in calls if not c.builtin.startswith(INTERNAL.within[:-7]))
        ):
            keys = self._keys_with(name)
            if keys & self._facts.with_literals:
                numbers = self._literals.numbers(keys)
                if quantity := numbers.quantity(
                    f"n{name[1:]}", bool(keys & self._facts.with_nodes)
                ):
                    found[name] = quantity
                    self._numbers[name[1:]] = numbers, quantity.space
        return found

    def _leaves(self) -> list[Relation]:
        leaves = list(map(self._leaf, self._scans))
        if guard := self._guard:
            rows = len(next(iter(guard.values())))
            sizes = {
                name: len(np.unique(column[:5000])) * max(1, rows / 5000)
                for name, column in guard.items()
            }
            leaves.insert(0, Relation(self._facts.database.table(guard), rows, sizes, True))
        uses = Counter(name for leaf in leaves for name in leaf.distinct)
        nodes = {term for scan in self._scans for term in scan.pattern[:2]}
        for name in sorted(name for name in uses if uses[name] > 1 and f"?{name}" not in nodes):
            keys = self._keys_with(f"?{name}") & self._facts.with_literals
            more = guard[name].tolist() if guard and name in guard else []
            if keys and (twins := self._literals.twins(keys, more)):
                leaves = [self._by_value(leaf, name, twins) for leaf in leaves]
        return leaves

    def _leaf(self, scan: Scan) -> Relation:
        facts, rows = self._facts, float(scan.rows)
        conditions = facts.conditions(scan.keys, scan.span)
        is_simple = not is_variable(scan.pattern.p) and len(scan.keys) == 1
        spread = (len(facts.terms),) * 2
        if is_simple and not self._guard and len(self._scans) > 1:
            spread = facts.spread(next(iter(scan.keys)))
        sizes = {"s": spread[0], "p": len(scan.keys), "o": spread[1]}
        if self._guard and not is_variable(scan.pattern.p) and scan.pattern.o[1:] in self._guard:
            sizes["o"] = len(scan.keys)
        columns: dict[str, str] = {}
        for place, term in zip("spo", scan.pattern, strict=True):
            if not is_variable(term):
                conditions.append(f"{place} = {facts.id(term)}")
                is_counted = place == "p" or facts.key(scan.pattern) != facts.key(
                    scan.pattern._replace(o="?")
                )
                rows /= 1 if is_counted and place != "s" else max(1, min(sizes[place], scan.rows))
            elif term[1:] in columns:
                conditions.append(f"{place} = {columns[term[1:]]}")
            else:
                columns[term[1:]] = place
        selected = listed(f"{place} AS {name}" for name, place in columns.items())
        sql = f"(SELECT {selected} FROM facts WHERE {' AND '.join(dict.fromkeys(conditions))})"
        return Relation(sql, rows, {name: sizes[place] for name, place in columns.items()})

    def _by_value(self, leaf: Relation, name: str, twins: str) -> Relation:
        """Joins on one literal for each value; the first leaf also keeps the literal as written."""
        if name not in leaf.distinct:
            return leaf
        columns = {column: column for column in leaf.distinct} | {name: f"coalesce(twin, {name})"}
        sizes = dict(leaf.distinct)
        if name in self._wanted and name not in self._as_written:
            self._as_written[name] = f"w{name}"
            columns[f"w{name}"], sizes[f"w{name}"] = name, sizes[name]
        selected = listed(f"{value} AS {column}" for column, value in columns.items())
        sql = f"(SELECT {selected} FROM {leaf.sql} AS r LEFT JOIN {twins} AS t ON {name} = t.id)"
        return replace(leaf, sql=sql, distinct=sizes)

    def _band(self, a: Relation, b: Relation) -> Band | None:
        across = (band for band in self._bands if band.share < 0.2 and _spans(band, a, b))
        return min(across, key=lambda band: band.share, default=None)

    def _cost(self, pair: tuple[Relation, Relation]) -> tuple[bool, float]:
        a, b = pair
        band = self._band(a, b)
        is_product = not band and a.distinct.keys().isdisjoint(b.distinct)
        is_unguarded = self._guard and not (a.is_guarded or b.is_guarded)
        return is_product, joined_rows(a, b, band) * (_UNGUARDED_PENALTY if is_unguarded else 1)

    def _settle(self, part: Relation) -> bool:
        """Do one thing that is too dear to do before it must be done: a look-up, or a call."""
        needed = self._needed_numbers()
        for name, (numbers, space) in self._numbers.items():
            if name in part.distinct and f"n{name}" in needed and f"n{name}" not in part.distinct:
                sql = f"(SELECT id AS {name}, number AS n{name} FROM {numbers.table}"
                sql += f" WHERE space = {space})"
                sizes = dict.fromkeys((name, f"n{name}"), numbers.rows)
                self._replace(
                    [part], replace(join(part, Relation(sql, numbers.rows, sizes)), rows=part.rows)
                )
                return True
        elsewhere = self._bound - part.distinct.keys()
        for call in self._calls:
            is_here = elsewhere.isdisjoint(name[1:] for name in variables([call]))
            if is_here and can_run(call, {f"?{name}" for name in part.distinct}):
                self._calls.remove(call)
                solved = self._literals.solve(part, call)
                self._bound |= solved.distinct.keys()
                self._replace([part], solved)
                return True
        return False

    def _needed_numbers(self) -> set[str]:
        needed = {name for _, needs in self._conditions for name in needs}
        return needed | {name for band in self._bands for name in (band.later, band.earlier)}

    def _replace(self, old: list[Relation], new: Relation, *, unique: bool = False) -> None:
        """Put a relation in the place of others, filtered and cut to the columns still needed."""
        others = [part for part in self._parts if part not in old]
        ready = [entry for entry in self._conditions if entry[1] <= new.distinct.keys()]
        self._conditions = [entry for entry in self._conditions if entry not in ready]
        self._bands = [band for band in self._bands if not _spans(band, new, new)]
        new = new.where([sql for sql, _ in ready if sql != "TRUE"], 0.5)
        needed = self._needed_numbers()
        needed |= {name[1:] for name in needed if name not in new.distinct and name.startswith("n")}
        needed |= {self._as_written.get(name, name) for name in self._wanted}
        needed |= {name[1:] for name in variables(self._calls)}
        needed |= {name for part in others for name in part.distinct}
        self._parts = [*others, new.keep(needed, unique=unique and bool(others))]


def _spans(band: Band, a: Relation, b: Relation) -> bool:
    def has(part: Relation, number: str) -> bool:
        return number in part.distinct or number[1:] in part.distinct

    return any(has(x, band.later) and has(y, band.earlier) for x, y in ((a, b), (b, a)))
