"""A graph sorted by subject and property, so that a writer spells each term once."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.rdf.arrays import integers, strings, to_bytes, to_numpy
from faultlore.rdf.triples import SCHEMA, Triples

__all__ = ["Outline", "distinct"]

_BATCH = 1 << 16

_Fragment: TypeAlias = tuple[pa.Array | Sequence[str], NDArray[Any] | None, NDArray[Any] | None]
"""Spellings; which one each triple takes (None: the first); which triples have it (None: all)."""


class Outline:
    """The distinct triples in sorted order, as numbers into sorted arrays of terms."""

    def __init__(self, triples: Triples) -> None:
        (self.subjects, s), (self.predicates, p), (self.objects, o) = (
            _encode(triples[name]) for name in "spo"
        )
        sizes = [max(len(terms), 1) for terms in (self.subjects, self.predicates, self.objects)]
        keys = np.sort(np.ravel_multi_index((s, p, o), sizes))
        keys = keys[_differs_from_previous(keys)]
        self.s, self.p, self.o = (part.astype(np.int32) for part in np.unravel_index(keys, sizes))
        self.opens_subject = _differs_from_previous(self.s)
        self.opens_predicate = self.opens_subject | _differs_from_previous(self.p)
        self.closes_subject = np.roll(self.opens_subject, -1)
        self.closes_predicate = np.roll(self.opens_predicate, -1)

    def render(self, *fragments: _Fragment) -> Iterator[memoryview]:
        """The text made of these fragments for each triple in turn."""
        arrays = [s if isinstance(s, pa.Array) else strings(s) for s, _, _ in fragments]
        spellings = pa.concat_arrays(arrays)
        firsts = np.cumsum([0, *map(len, arrays)])
        for start in range(0, len(self.s), _BATCH):
            part = slice(start, start + _BATCH)
            choices = np.empty((len(self.s[part]), len(fragments)), np.int32)
            for at, (_, choice, is_present) in enumerate(fragments):
                choices[:, at] = firsts[at] + (0 if choice is None else choice[part])
                if is_present is not None:
                    choices[~is_present[part], at] = -1
            yield to_bytes(spellings.take(integers(choices[choices >= 0])))


def distinct(triples: Triples) -> Triples:
    """The triples sorted, each once."""
    outline = Outline(triples)
    columns = [
        pa.chunked_array(
            [terms.take(integers(ids[at : at + _BATCH])) for at in range(0, len(ids), _BATCH)],
            pa.string(),
        )
        for terms, ids in (
            (outline.subjects, outline.s),
            (outline.predicates, outline.p),
            (outline.objects, outline.o),
        )
    ]
    return pa.table(columns, schema=SCHEMA)


def _encode(column: pa.ChunkedArray) -> tuple[pa.Array, NDArray[np.int32]]:
    if not len(column):
        return strings([]), np.zeros(0, np.int32)
    chunks = pc.dictionary_encode(column).chunks
    terms = chunks[-1].dictionary
    order = pc.sort_indices(terms)
    rank = np.empty(len(terms), np.int32)
    rank[to_numpy(order)] = np.arange(len(terms))
    return terms.take(order), rank[np.concatenate([to_numpy(chunk.indices) for chunk in chunks])]


def _differs_from_previous(values: NDArray[Any]) -> NDArray[np.bool_]:
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs
