"""What plans need to know about literals: their numbers, and which have the same value."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from faultlore.rdf.terms import XSD
from faultlore.reason.calls import Solver
from faultlore.reason.rules import Call, is_variable
from faultlore.reason.sql.facts import Facts
from faultlore.reason.sql.quantities import DATE_TIME, NUMBER, Measure, Quantity, measure
from faultlore.reason.sql.relations import Relation, join, listed
from faultlore.reason.sql.terms import TERM, Job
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
        "{seconds}",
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
        self.watch: Callable[[int, int], None] | None = None
        """Told of the number of calls about to be made, and then of the longest term they made."""
        self._facts = facts
        self._solver = solver
        self._numbers: dict[frozenset[int], tuple[int, Numbers]] = {}
        self._twins: dict[Hashable, str | None] = {}

    def numbers(self, keys: Collection[int]) -> Numbers:
        """The literal objects of the keys."""
        version, database = self._version(keys), self._facts.database
        cached = self._numbers.get(frozenset(keys))
        if cached and cached[0] == version:
            return cached[1]
        if cached:
            database.drop(cached[1].table)
        numbers = self._measure(keys)
        self._numbers[frozenset(keys)] = version, numbers
        return numbers

    def twins(self, keys: Collection[int], more: Iterable[int]) -> str | None:
        """The table `(id, twin)`, unless no two of the keys' literals and `more` share a value.

        One literal is the twin of all that have its value.
        """
        more = frozenset(number for number in more if number < 0)
        memo = frozenset(keys), more, self._version(keys)
        if memo not in self._twins:
            database, terms = self._facts.database, self._facts.terms
            with database.scratch():
                values, _ = terms.applied(self._suspects(keys, more), _IDENTITIES)
                table, rows = database.store(
                    "SELECT id, twin FROM (SELECT id, max(id) OVER same AS twin, "
                    "count(*) OVER same AS size "
                    f"FROM (SELECT DISTINCT id, value FROM {values} AS v) AS d "
                    "WINDOW same AS (PARTITION BY value)) AS r WHERE size > 1",
                    keep=True,
                )
            self._twins[memo] = table if rows else None
        return self._twins[memo]

    def same_as(self, literal: int, keys: Collection[int]) -> set[int]:
        """A literal, and those of the keys that have its value."""
        if not (twins := self.twins(keys, [literal])):
            return {literal}
        its = f"SELECT twin FROM {twins} WHERE id = {literal}"
        found = self._facts.database.run(f"SELECT id FROM {twins} WHERE twin IN ({its})")
        return {literal, *(number for (number,) in found)}

    def solve(self, relation: Relation, call: Call) -> Relation:
        """Run a call in Python, once for each distinct set of arguments."""
        database, terms = self._facts.database, self._facts.terms
        names = [name[1:] for name in dict.fromkeys(filter(is_variable, call.terms))]
        inputs = [name for name in names if name in relation.distinct]
        outputs = [name for name in names if name not in inputs]
        table, rows = database.store(f"SELECT * FROM {relation.sql} AS r")
        if not rows:
            columns = listed([*relation.distinct, *(f"0 AS {name}" for name in outputs)])
            sizes = {**relation.distinct, **dict.fromkeys(outputs, 0)}
            return Relation(f"(SELECT {columns} FROM {table})", 0, sizes, relation.is_guarded)
        given, calls = database.store(f"SELECT DISTINCT {listed(inputs)} FROM {table}")
        if self.watch:
            self.watch(calls, 0)
        function = partial(_solutions, self._solver, call, inputs, outputs)
        results = dict.fromkeys(outputs, TERM) | {"size": pa.float64()}
        solved, count = terms.applied(f"SELECT * FROM {given}", Job(inputs, function, results))
        if self.watch and count:
            self.watch(0, database.run(f"SELECT max(size) FROM {solved} AS r")[0][0])
        stored = Relation(table, rows, relation.distinct, relation.is_guarded)
        joined = join(stored, Relation(solved, count, dict.fromkeys(names, count)))
        return Relation(joined.sql, rows * count / calls, joined.distinct, joined.is_guarded)

    def _version(self, keys: Collection[int]) -> int:
        return sum(map(self._facts.count, keys))

    def _objects(self, keys: Collection[int]) -> str:
        return f"SELECT DISTINCT o FROM {self._facts.select(keys)} AS f WHERE o < 0"

    def _measure(self, keys: Collection[int]) -> Numbers:
        database, terms = self._facts.database, self._facts.terms
        matches, seconds = database.dialect.matches, database.dialect.seconds
        with database.scratch():
            given = terms.spelt(self._objects(keys), "o")
            parts = "split_part(term, '\"', 2) AS text, split_part(term, '\"', 3) AS suffix"
            form = " ".join(
                f"WHEN suffix = '^^{datatype}' AND {matches.format('text', form[0])} THEN {at}"
                for at, (datatype, form) in enumerate(_COMMON_FORMS.items())
            )
            form += f" WHEN term NOT LIKE '%>' THEN {_PLAIN_TEXT}"
            space, number, scale = (
                " ".join(
                    f"WHEN {at} THEN {form[n]}" for at, form in enumerate(_COMMON_FORMS.values())
                ).format(seconds=seconds.format("substring(text, 1, 19)"))
                for n in (1, 2, 3)
            )
            table, rows = database.store(
                f"SELECT id, CASE form {space} ELSE {_PLAIN_TEXT} END AS space, "
                f"CASE form {number} WHEN {_PLAIN_TEXT} THEN 0 END AS number, "
                f"CAST(CASE form {scale} ELSE 0 END AS INT) AS scale "
                f"FROM (SELECT id, text, CASE {form} END AS form "
                f"FROM (SELECT id, term, {parts} FROM {given} AS g) AS a) AS b",
                keep=True,
            )
            summarise = (
                "SELECT space, min(number), max(number), min(scale), max(scale), "
                f"count(*) - count(number) FROM {table} GROUP BY 1"
            )
            summary = database.run(summarise)
            if any(row[-1] for row in summary):
                others = f"SELECT id FROM {table} WHERE number IS NULL"
                measures, _ = terms.applied(others, _MEASURES)
                database.delete(table, "number IS NULL")
                columns = "id, CAST(space AS INT), number, CAST(scale AS INT)"
                database.insert(table, f"SELECT {columns} FROM {measures} AS m")
                summary = database.run(summarise)
        return Numbers(table, rows, tuple(row[:-1] for row in summary))

    def _suspects(self, keys: Collection[int], more: Collection[int]) -> str:
        """The literals that may have a twin, as the column `o`: Python looks only at these."""
        database, terms = self._facts.database, self._facts.terms
        ids = np.fromiter(more, terms.encode([]).dtype)
        given = f" UNION SELECT o FROM {database.table({'o': ids})} AS m" if more else ""
        if self._version(keys) < 2000:
            return self._objects(keys) + given
        table = self.numbers(keys).table
        values = [measure(value_of(term)).number for term in terms.decode(ids)]
        numbers = database.table({"number": np.array(values, float)})
        return (
            f"SELECT id AS o FROM {table} WHERE space = 0 OR space > 0 AND number IN ("
            f"SELECT number FROM {table} WHERE space > 0 GROUP BY 1 HAVING count(*) > 1 "
            f"UNION ALL SELECT number FROM {numbers}){given}"
        )


def _solutions(
    solver: Solver, call: Call, inputs: Sequence[str], outputs: Sequence[str], *terms: str
) -> Iterator[tuple[str | int, ...]]:
    binding = {f"?{name}": term for name, term in zip(inputs, terms, strict=True)}
    for solution in solver.solve(call, binding):
        made = [solution[f"?{name}"] for name in outputs]
        yield *made, max(map(len, made), default=0)


def _identities(term: str) -> Iterator[tuple[str, str]]:
    yield term, identity(term)
    # Plain texts are too many to look at, so a typed one brings its plain twin along.
    if isinstance(text := value_of(term), str | Tagged) and term_of(text) != term:
        yield term_of(text), identity(term)


def _measures(term: str) -> list[Measure]:
    return [measure(value_of(term))]


_IDENTITIES = Job(["o"], _identities, {"id": TERM, "value": pa.string()})
_MEASURES = Job(["id"], _measures, dict.fromkeys(Measure._fields, pa.float64()))
