"""Look-ups in a large graph that index only what is asked for again and again."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.rdf.arrays import integers, text, to_numpy
from faultlore.rdf.triples import Triples

__all__ = ["Index"]

_SCANS_BEFORE_INDEXING = 12


class _Column:
    """Finds the rows that hold a term."""

    def __init__(self, terms: pa.Array) -> None:
        self.terms = terms
        self._scans = 0

    def rows(self, term: str) -> np.ndarray:
        self._scans += 1
        if self._scans <= _SCANS_BEFORE_INDEXING:
            return np.flatnonzero(to_numpy(pc.equal(self.terms, text(term))))
        codes, order, starts = self._index
        code = codes.get(term)
        return order[:0] if code is None else order[starts[code] : starts[code + 1]]

    @cached_property
    def _index(self) -> tuple[dict[str, int], np.ndarray, np.ndarray]:
        encoded = pc.dictionary_encode(self.terms)
        codes = to_numpy(encoded.indices)
        starts = np.concatenate([[0], np.cumsum(np.bincount(codes))])
        terms = encoded.dictionary.to_pylist()
        return dict(zip(terms, range(len(terms)), strict=True)), np.argsort(codes), starts


class Index:
    """The triples of one graph by predicate, and within it by subject or object."""

    def __init__(self, triples: Triples) -> None:
        self._triples = triples
        chunks = [chunk for chunk in pc.dictionary_encode(triples["p"]).chunks if len(chunk)]
        names = chunks[-1].dictionary.to_pylist() if chunks else []
        self._codes = np.concatenate(
            [np.empty(0, np.int32), *(to_numpy(c.indices) for c in chunks)]
        )
        self._predicates = {name: code for code, name in enumerate(names)}
        self._sizes = dict(zip(names, np.bincount(self._codes).tolist(), strict=True))
        self._columns: dict[tuple[str, str], _Column] = {}
        self._rows: dict[tuple[str, str, str], np.ndarray] = {}
        self._others: dict[tuple[str, str, str], dict[str, None]] = {}

    @property
    def predicates(self) -> list[str]:
        """The graph's predicates."""
        return list(self._predicates)

    def count(self, predicate: str, place: str | None = None, term: str = "") -> int:
        """How many triples have the predicate, and the term as their `s` or `o` if one is given."""
        if place is None or predicate not in self._sizes:
            return int(self._sizes.get(predicate, 0))
        return len(self._find(predicate, place, term))

    def others(self, predicate: str, place: str, term: str) -> dict[str, None]:
        """What is at the other end of the triples that have the term as their `s` or `o`."""
        key = predicate, place, term
        if key not in self._others:
            found = []
            if self.count(*key):
                column = self._column(predicate, "o" if place == "s" else "s").terms
                found = sorted(column.take(integers(self._find(*key))).to_pylist())
            self._others[key] = dict.fromkeys(found)
        return self._others[key]

    def pairs(self, predicate: str) -> Iterator[tuple[str, str]]:
        """Each subject and object of the predicate."""
        for at in range(0, self.count(predicate), 1000):
            s, o = (self._column(predicate, n).terms[at : at + 1000].to_pylist() for n in "so")
            yield from zip(s, o, strict=True)

    def _find(self, predicate: str, place: str, term: str) -> np.ndarray:
        key = predicate, place, term
        if key not in self._rows:
            self._rows[key] = self._column(predicate, place).rows(term)
        return self._rows[key]

    def _column(self, predicate: str, place: str) -> _Column:
        if (predicate, place) not in self._columns:
            bits = np.packbits(self._codes == self._predicates[predicate], bitorder="little")
            mask = pa.Array.from_buffers(pa.bool_(), len(self._codes), [None, pa.py_buffer(bits)])
            terms = self._triples[place].filter(mask).combine_chunks()
            self._columns[predicate, place] = _Column(terms)
        return self._columns[predicate, place]
