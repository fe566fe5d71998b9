"""Terms numbered inside the engine, for graphs that one process cannot hold.

A term's number is a hash of it, so that workers agree on numbers without a look-up.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from faultlore.compute.graphs import StoredGraph
from faultlore.rdf.arrays import integers, strings
from faultlore.rdf.terms import is_literal
from faultlore.reason.sql.relations import listed
from faultlore.reason.sql.terms import TERM, Ids, Job

__all__ = ["StoredTerms"]

_HASHED = 1 << 20
"""Set in each hash, which keeps it above the numbers of the first terms."""


class StoredTerms:
    """See `Terms`; the table `(id, term)` has every term that has been given a number."""

    kind = "BIGINT"

    def __init__(self, graph: StoredGraph, seed: int, first: Sequence[str]) -> None:
        """The terms of `first` get the lowest numbers, in their order."""
        self.database, self._graph, self._seed = graph.database, graph.table, seed
        self._known = {
            term: -at if is_literal(term) else at for at, term in enumerate(dict.fromkeys(first), 1)
        }
        self._named = {number: term for term, number in self._known.items()}
        columns = {"id": np.array(list(self._named), np.int64), "term": strings(self._known)}
        self._first = self.database.table(columns, keep=True)
        everywhere = f"{_each_term(self._graph, 'spo')} UNION ALL SELECT term FROM {self._first}"
        passes = self.database.passes(graph.text_bytes)
        shares = [f"abs(hash(term) % {passes}) = {at}" for at in range(passes)]
        first_share, *others = (
            self._entries(f"SELECT term FROM ({everywhere}) AS e WHERE {share}")
            for share in (shares if passes > 1 else ["TRUE"])
        )
        self._table, self._length = self.database.store(first_share, keep=True)
        self._length += sum(self.database.insert(self._table, share) for share in others)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, term: str) -> int:
        return self._known[term] if term in self._known else int(self.encode([term])[0])

    @contextmanager
    def given(self) -> Iterator[str]:
        yield f"({self._numbered(self._graph, [], 'spo')})"

    def encode(self, terms: Iterable[str]) -> Ids:
        terms = list(terms)
        if unseen := [term for term in dict.fromkeys(terms) if term not in self._known]:
            with self.database.scratch():
                query = f"SELECT term FROM {self.database.table({'term': strings(unseen)})}"
                self._remember(self._entries(query))
                self._enter(query)
        return np.array([self._known[term] for term in terms], np.int64)

    def decode(self, ids: Ids) -> list[str]:
        if unseen := set(ids.tolist()) - self._named.keys():
            with self.database.scratch():
                wanted = self.database.table({"id": np.fromiter(unseen, np.int64)})
                self._remember(
                    f"SELECT id, term FROM {self._table} AS d SEMI JOIN {wanted} AS w USING (id)"
                )
        return [self._named[number] for number in ids.tolist()]

    def spelt(self, query: str, column: str) -> str:
        columns = f"{column} AS id, {_term(column)} AS term"
        return f"(SELECT {columns} FROM {self._spelt(query, [column])} AS r)"

    def applied(self, query: str, job: Job) -> tuple[str, int]:
        given = job.inputs or ["one"]
        made = [name for name, kind in job.results.items() if kind == TERM]
        schema = pa.schema(
            dict.fromkeys(given, pa.int64()) | dict(job.results) | dict.fromkeys(made, pa.string())
        )
        function = partial(_results, job, given, schema)
        table, rows = self.database.mapped(
            f"SELECT * FROM {self._spelt(query, job.inputs)} AS r", function, schema
        )
        if made and rows:
            self._enter(_each_term(table, made))
        others = [name for name in schema.names if name not in made]
        return f"({self._numbered(table, others, made)})", rows

    def write(self, query: str) -> list[Path]:
        """Parquet files of the graph that a query's columns s, p and o stand for."""
        terms = listed(f"{_term(name)} AS {name}" for name in "spo")
        # The numbers are the same in every run, and cheaper to sort than the terms.
        order = "ORDER BY r.s, r.p, r.o"
        return self.database.write(f"SELECT {terms} FROM {self._spelt(query, 'spo')} AS r {order}")

    def collide(self) -> bool:
        shared = f"SELECT id FROM {self._table} GROUP BY id HAVING count(*) > 1 LIMIT 1"
        return bool(self.database.run(shared))

    def _remember(self, query: str) -> None:
        for number, term in self.database.run(query):
            self._known[term], self._named[number] = number, term

    def _enter(self, query: str) -> None:
        entries, _ = self.database.store(self._entries(query))
        known = f"(SELECT id, term FROM {self._table} AS d SEMI JOIN {entries} AS e USING (id))"
        new = f"SELECT id, term FROM {entries} AS e ANTI JOIN {known} AS k USING (id, term)"
        self._length += self.database.insert(self._table, new)

    def _entries(self, query: str) -> str:
        twice = f"(SELECT term AS id, term FROM (SELECT DISTINCT term FROM ({query}) AS q) AS u)"
        return f"SELECT id, term FROM ({self._numbered(twice, ['term'], ['id'])}) AS n"

    def _numbered(self, table: str, others: Sequence[str], columns: Iterable[str]) -> str:
        selected, joins = [f"g.{name}" for name in others], []
        for name in columns:
            hashed = f"({self.database.dialect.hash.format(f'g.{name}', self._seed)} | {_HASHED})"
            sign = f"CASE WHEN g.{name} LIKE '\"%' THEN -1 ELSE 1 END"
            selected.append(f"coalesce(f_{name}.id, {sign} * {hashed}) AS {name}")
            joins.append(f"LEFT JOIN {self._first} AS f_{name} ON g.{name} = f_{name}.term")
        return f"SELECT {listed(selected)} FROM {table} AS g {' '.join(joins)}"

    def _spelt(self, query: str, columns: Sequence[str]) -> str:
        terms = "".join(f", d_{name}.term AS {_term(name)}" for name in columns)
        source = f"({query}) AS q"
        for name in columns:
            # The right side is held in memory: numbers, if they are fewer than the terms.
            sides = [source, f"{self._table} AS d_{name}"][:: -1 if len(columns) == 1 else 1]
            source = f"{' JOIN '.join(sides)} ON q.{name} = d_{name}.id"
        return f"(SELECT q.*{terms} FROM {source})"


def _term(column: str) -> str:
    return f"term_{column}"


def _each_term(table: str, columns: Iterable[str]) -> str:
    return " UNION ALL ".join(f"SELECT {name} AS term FROM {table} AS g" for name in columns)


def _results(job: Job, given: Sequence[str], schema: pa.Schema, rows: pa.Table) -> pa.Table:
    places, results = job.run([rows[_term(name)].to_pylist() for name in job.inputs], len(rows))
    kept = rows.select(list(given)).take(integers(places)).columns
    return pa.table([*(column.cast(pa.int64()) for column in kept), *results], schema=schema)
