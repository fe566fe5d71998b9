"""Numbers for terms. A literal's is negative, so that SQL can tell one without a look-up."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.rdf.arrays import integers, strings, to_numpy
from faultlore.rdf.terms import is_literal
from faultlore.rdf.triples import SCHEMA, Triples

__all__ = ["Columns", "Ids", "Terms"]

Ids: TypeAlias = NDArray[np.int32]
Columns: TypeAlias = dict[str, Ids]


class Terms:
    """The terms of one graph, and those that rules go on to make."""

    def __init__(self, triples: Triples, first: Sequence[str]) -> None:
        """Number the terms; those of `first` get the lowest numbers, in their order."""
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
        self.triples: Columns = dict(zip("spo", np.split(numbered[len(start) :], 3), strict=True))

    def __len__(self) -> int:
        return len(self._given) + len(self._made)

    def __getitem__(self, term: str) -> int:
        return self._known[term] if term in self._known else int(self.encode([term])[0])

    def encode(self, terms: Iterable[str]) -> Ids:
        """The terms' numbers; a new term gets the next one."""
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

    def column(self, ids: Ids) -> pa.Array:
        """The terms that have the numbers."""
        places = np.abs(ids)
        is_made = places >= len(self._given)
        if not is_made.any():
            return self._given.take(integers(places))
        made, order = np.unique(places[is_made] - len(self._given), return_inverse=True)
        given = self._given.take(integers(places[~is_made]))
        places[~is_made], places[is_made] = np.arange(len(given)), order + len(given)
        both = pa.concat_arrays([given, strings(self._made[at] for at in made.tolist())])
        return both.take(integers(places))

    def decode(self, ids: Ids) -> list[str]:
        """The terms that have the numbers, as Python strings."""
        terms: list[str] = self.column(ids).to_pylist()
        return terms

    def table(self, columns: Columns) -> Triples:
        """The graph that the columns s, p and o stand for."""
        # One Arrow string array holds at most 2 GB.
        starts = range(0, max(len(columns["s"]), 1), 1 << 20)
        chunks = [[self.column(columns[n][at : at + (1 << 20)]) for at in starts] for n in "spo"]
        return pa.table(list(map(pa.chunked_array, chunks)), schema=SCHEMA)
