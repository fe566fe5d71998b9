"""Terms numbered in this process's memory, which is the fast way while they fit."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.compute.database import Database
from faultlore.rdf.arrays import integers, strings, to_numpy
from faultlore.rdf.terms import is_literal
from faultlore.rdf.triples import SCHEMA, Triples
from faultlore.reason.sql.terms import TERM, Ids, Job

__all__ = ["HeldTerms"]


class HeldTerms:
    """See `Terms`; a new term gets the next number."""

    kind = "INT"

    def __init__(self, database: Database, triples: Triples, first: Sequence[str]) -> None:
        """Number the terms; those of `first` get the lowest numbers, in their order."""
        self.database = database
        start = strings(["", *first])
        chunks = [start, *(chunk for name in "spo" for chunk in triples[name].chunks if len(chunk))]
        encoded = pc.dictionary_encode(pa.chunked_array(chunks)).chunks
        self._given = encoded[-1].dictionary
        self._made: list[str] = []
        ids = np.arange(len(self._given), dtype=np.int32)
        ids[to_numpy(pc.starts_with(self._given, '"'))] *= -1
        self._ids = ids
        numbered = np.concatenate([ids.take(to_numpy(chunk.indices)) for chunk in encoded])
        self._known = dict(zip(first, numbered[1 : len(start)].tolist(), strict=True))
        self._triples = dict(zip("spo", np.split(numbered[len(start) :], 3), strict=True))

    def __len__(self) -> int:
        return len(self._given) + len(self._made)

    def __getitem__(self, term: str) -> int:
        return self._known[term] if term in self._known else int(self.encode([term])[0])

    @contextmanager
    def given(self) -> Iterator[str]:
        # Arrow would keep what reading and numbering have freed, and DuckDB cannot use it.
        pa.default_memory_pool().release_unused()
        with self.database.scratch():
            yield self.database.table(self._triples)
        self._triples = {}

    def encode(self, terms: Iterable[str]) -> Ids:
        terms = list(terms)
        if unseen := [term for term in dict.fromkeys(terms) if term not in self._known]:
            found = to_numpy(pc.is_in(self._given, value_set=strings(unseen)))
            self._known.update(
                zip(self.decode(self._ids[found]), self._ids[found].tolist(), strict=True)
            )
            for term in unseen:
                if term not in self._known:
                    self._known[term] = -len(self) if is_literal(term) else len(self)
                    self._made.append(term)
        return np.fromiter(map(self._known.__getitem__, terms), np.int32, len(terms))

    def decode(self, ids: Ids) -> list[str]:
        terms: list[str] = self._column(ids).to_pylist()
        return terms

    def spelt(self, query: str, column: str) -> str:
        ids = self.database.fetch(query)[column]
        return self.database.table({"id": ids, "term": self._column(ids)})

    def applied(self, query: str, job: Job) -> tuple[str, int]:
        given = self.database.fetch(query)
        rows = len(next(iter(given.values())))
        places, results = job.run([self.decode(given[name]) for name in job.inputs], rows)
        columns = {name: column[places] for name, column in given.items()}
        for (name, kind), values in zip(job.results.items(), results, strict=True):
            if kind == TERM:
                columns[name] = self.encode(values)
            else:
                is_text = kind == pa.string()
                columns[name] = strings(values) if is_text else np.array(values, np.float64)
        return self.database.table(columns), len(places)

    def collide(self) -> bool:
        return False

    def triples(self, query: str) -> Triples:
        """The graph that a query's columns s, p and o stand for."""
        columns = self.database.fetch(query)
        self.database.close()
        # One Arrow string array holds at most 2 GB.
        starts = range(0, max(len(columns["s"]), 1), 1 << 20)
        chunks = [[self._column(columns[n][at : at + (1 << 20)]) for at in starts] for n in "spo"]
        return pa.table(list(map(pa.chunked_array, chunks)), schema=SCHEMA)

    def _column(self, ids: Ids) -> pa.Array:
        places = np.abs(ids)
        is_made = places >= len(self._given)
        if not is_made.any():
            return self._given.take(integers(places))
        made, order = np.unique(places[is_made] - len(self._given), return_inverse=True)
        given = self._given.take(integers(places[~is_made]))
        places[~is_made], places[is_made] = np.arange(len(given)), order + len(given)
        both = pa.concat_arrays([given, strings(self._made[at] for at in made.tolist())])
        return both.take(integers(places))
