"""What plans need to know about literals: their numbers, and which have the same value."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass

import numpy as np

from faultlore.rdf.terms import XSD
from faultlore.reason.calls import Solver
from faultlore.reason.rules import Call, is_variable
from faultlore.reason.sql.facts import Facts
from faultlore.reason.sql.quantities import DATE_TIME, NUMBER, Quantity, measure
from faultlore.reason.sql.relations import Relation, join, listed
from faultlore.reason.sql.terms import Ids
from faultlore.reason.values import Tagged, identity, term_of, value_of

__all__ = ["Literals", "Numbers"]

# The forms that come by the million are read in SQL: the pattern, space, number and scale of each.
_AS_NUMBER = "CAST(text AS DOUBLE)"
_INTEGER = ("-?[0-9]{1,15}", NUMBER, _AS_NUMBER, "0")
_COMMON_FORMS = {
    XSD.integer: _INTEGER,
    XSD.long: _INTEGER,
    XSD.int: ("-?1?[0-9]{1,9}", *_INTEGER[1:]),
    XSD.decimal: ("-?[0-9]+[.][0-9]+", NUMBER, _AS_NUMBER, "length(split_part(text, '.', 2))"),
    XSD.double: ("-?[0-9]{1,20}([.][0-9]+)?([eE][+-]?[0-9]{1,2})?", NUMBER, _AS_NUMBER, "-1"),
    XSD.dateTime: (
        "[12][0-9]{3}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]Z?",
        DATE_TIME,
        "epoch(TRY_CAST(substring(text, 1, 19) AS TIMESTAMP))",
        "0",
    ),
}
_PLAIN_TEXT = -1


@dataclass(frozen=True)
class Numbers:
    """The table `(id, space, number, scale)` of some literals, and a summary of it."""

    table: str
    rows: int
    summary: tuple[tuple[int, float, float, int, int], ...]
    """For each space: the least and greatest number, and the least and greatest scale."""

    def quantity(self, column: str, has_nodes: bool) -> Quantity | None:
        """The literals as the values of a column, if they lie on one line."""
        lines = [row for row in self.summary if row[0] > 0]
        if len(lines) != 1:
            return None
        [(space, low, high, least, scale)] = lines
        if not math.isfinite(high - low):
            return None
        strays = has_nodes or len(self.summary) > 1
        needs, linear = frozenset({column}), {column: 1.0}
        return Quantity(
            space, column, low, high, scale, least < 0, least > -2, strays, needs, linear
        ).checked()


class Literals:
    """Looks into the literals of the keys that rules ask about, and no others."""

    def __init__(self, facts: Facts, solver: Solver) -> None:
        self.watch: Callable[[int, list[str]], None] = lambda calls, made: None
        """Told of the number of calls about to be made, and then of the terms that they made."""
        self._facts = facts
        self._solver = solver
        self._numbers: dict[frozenset[int], tuple[int, Numbers]] = {}
        self._twins: dict[Hashable, dict[int, int]] = {}

    def numbers(self, keys: Collection[int]) -> Numbers:
        """The literal objects of the keys."""
        version, database = self._version(keys), self._facts.database
        cached = self._numbers.get(frozenset(keys))
        if cached and cached[0] == version:
            return cached[1]
        if cached:
            database.drop(cached[1].table)
        numbers = self._measure(self._objects(keys))
        self._numbers[frozenset(keys)] = version, numbers
        return numbers

    def twins(self, keys: Collection[int], more: Iterable[int]) -> dict[int, int]:
        """One literal to stand for each that shares its value, among the keys' and `more`."""
        more = frozenset(number for number in more if number < 0)
        memo = frozenset(keys), more, self._version(keys)
        if memo not in self._twins:
            ids = np.fromiter(more, np.int32)
            is_few = sum(map(self._facts.count, keys)) < 2000
            ids = np.union1d(ids, self._objects(keys) if is_few else self._suspects(keys, ids))
            groups = defaultdict(list)
            for number, term in zip(ids.tolist(), self._facts.terms.decode(ids), strict=True):
                groups[identity(term)].append(number)
            shared = (group for group in groups.values() if len(group) > 1)
            self._twins[memo] = {number: group[-1] for group in shared for number in group}
        return self._twins[memo]

    def solve(self, relation: Relation, call: Call) -> Relation:
        """Run a call in Python, once for each distinct set of arguments."""
        database, terms = self._facts.database, self._facts.terms
        names = list(dict.fromkeys(filter(is_variable, call.terms)))
        inputs = [name for name in names if name[1:] in relation.distinct]
        outputs = [name for name in names if name not in inputs]
        table, rows = database.store(f"SELECT * FROM {relation.sql} AS r")
        given = database.fetch(
            f"SELECT DISTINCT {listed(name[1:] for name in inputs)} FROM {table}"
        )
        calls = len(next(iter(given.values())))
        self.watch(calls, [])
        columns = [terms.decode(given[name[1:]]) for name in inputs]
        solved = [
            (row, solution)
            for row, arguments in enumerate(zip(*columns, strict=True) if inputs else [()] * calls)
            for solution in self._solver.solve(call, dict(zip(inputs, arguments, strict=True)))
        ]
        rows_solved = np.array([row for row, _ in solved], np.intp)
        results = {name: column[rows_solved] for name, column in given.items()}
        for name in outputs:
            made = [solution[name] for _, solution in solved]
            self.watch(0, made)
            results[name[1:]] = terms.encode(made)
        sizes = dict.fromkeys((name[1:] for name in names), len(solved))
        stored = Relation(table, rows, relation.distinct, relation.is_guarded)
        joined = join(stored, Relation(database.table(results), len(solved), sizes))
        return Relation(
            joined.sql, rows * len(solved) / (calls or 1), joined.distinct, joined.is_guarded
        )

    def _version(self, keys: Collection[int]) -> int:
        return sum(map(self._facts.count, keys))

    def _objects(self, keys: Collection[int]) -> Ids:
        query = f"SELECT DISTINCT o FROM {self._facts.select(keys)} AS f WHERE o < 0"
        return self._facts.database.fetch(query)["o"]

    def _measure(self, ids: Ids) -> Numbers:
        database, terms = self._facts.database, self._facts.terms
        with database.scratch():
            given = database.table({"id": ids, "term": terms.column(ids)})
            parts = "split_part(term, '\"', 2) AS text, split_part(term, '\"', 3) AS suffix"
            form = " ".join(
                f"WHEN suffix = '^^{datatype}' AND regexp_full_match(text, '{form[0]}') THEN {at}"
                for at, (datatype, form) in enumerate(_COMMON_FORMS.items())
            )
            form += f" WHEN NOT ends_with(term, '>') THEN {_PLAIN_TEXT}"
            space, number, scale = (
                " ".join(
                    f"WHEN {at} THEN {form[n]}" for at, form in enumerate(_COMMON_FORMS.values())
                )
                for n in (1, 2, 3)
            )
            table, rows = database.store(
                f"SELECT id, CASE form {space} ELSE {_PLAIN_TEXT} END AS space, "
                f"CASE form {number} WHEN {_PLAIN_TEXT} THEN 0 END AS number, "
                f"CAST(CASE form {scale} ELSE 0 END AS INT) AS scale "
                f"FROM (SELECT id, text, CASE {form} END AS form "
                f"FROM (SELECT id, term, {parts} FROM {given}) AS a) AS b",
                keep=True,
            )
            others = database.fetch(f"SELECT id FROM {table} WHERE number IS NULL")["id"]
            if len(others):
                measures = np.array([measure(value_of(term)) for term in terms.decode(others)])
                columns = dict(zip(("space", "number", "scale"), measures.T, strict=True))
                database.run(f"DELETE FROM {table} WHERE number IS NULL")
                database.insert(table, f"SELECT * FROM {database.table({'id': others} | columns)}")
        summary = database.run(
            f"SELECT space, min(number), max(number), min(scale), max(scale) "
            f"FROM {table} GROUP BY 1"
        )
        return Numbers(table, rows, tuple(summary))

    def _suspects(self, keys: Collection[int], more: Ids) -> Ids:
        """The literals that may have a twin: Python looks only at these."""
        database, terms = self._facts.database, self._facts.terms
        table = self.numbers(keys).table
        values = [measure(value_of(term)).number for term in terms.decode(more)]
        given = database.table({"number": np.array(values, float)})
        found: Ids = database.fetch(
            f"SELECT id FROM {table} WHERE space = 0 OR space > 0 AND number IN ("
            f"SELECT number FROM {table} WHERE space > 0 GROUP BY 1 HAVING count(*) > 1 "
            f"UNION ALL SELECT number FROM {given})"
        )["id"]
        suspects = np.concatenate([found, more])
        texts = (value_of(term) for term in terms.decode(suspects))
        return np.concatenate(
            [found, terms.encode(term_of(t) for t in texts if isinstance(t, str | Tagged))]
        )
