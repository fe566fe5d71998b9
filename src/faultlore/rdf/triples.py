"""A graph is an Arrow table with the string columns s, p and o, each holding terms."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from faultlore.rdf.arrays import strings, text, to_bytes

__all__ = [
    "SCHEMA",
    "Searchable",
    "TripleColumns",
    "Triples",
    "concat",
    "from_rows",
    "matching",
    "ntriples_blocks",
    "rows",
    "to_ntriples",
    "where",
    "without",
]

Triples: TypeAlias = pa.Table
SCHEMA = pa.schema([("s", pa.string()), ("p", pa.string()), ("o", pa.string())])


def from_rows(triples: Iterable[tuple[str, str, str]]) -> Triples:
    """A table from Python tuples; for small graphs."""
    columns = list(zip(*triples, strict=True)) or [(), (), ()]
    return pa.table(list(map(strings, columns)), schema=SCHEMA)


def rows(triples: Triples) -> Iterator[tuple[str, str, str]]:
    """Python tuples from a table; for small graphs."""
    return zip(*(triples[name].to_pylist() for name in "spo"), strict=True)


class Searchable(Protocol):
    """A graph that is not in memory."""

    def where(self, column: str, terms: Sequence[str]) -> Triples:
        """The triples that hold one of the terms in the column."""


def where(triples: Triples | Searchable, column: str, *terms: str) -> Triples:
    """The triples that hold one of the terms in the column."""
    if not isinstance(triples, pa.Table):
        return triples.where(column, terms)
    if len(terms) == 1:
        return triples.filter(pc.equal(triples[column], text(terms[0])))
    return triples.filter(pc.is_in(triples[column], value_set=strings(terms)))


def without(triples: Triples, column: str, *terms: str) -> Triples:
    """The triples that hold none of the terms in the column."""
    return triples.filter(pc.invert(pc.is_in(triples[column], value_set=strings(terms))))


def matching(triples: Triples, *terms: str) -> Triples:
    """The triples that start with these terms: a subject, or a subject and property, or all."""
    for column, term in zip("spo", terms, strict=False):
        triples = where(triples, column, term)
    return triples


def concat(graphs: Iterable[Triples]) -> Triples:
    """The graphs one after another; duplicates stay."""
    return pa.concat_tables(list(graphs) or [from_rows([])])


def to_ntriples(triples: Triples) -> bytes:
    """The graph as an N-Triples document."""
    return b"".join(ntriples_blocks(triples))


def ntriples_blocks(triples: Triples) -> Iterator[memoryview]:
    """The graph as N-Triples, many lines at a time."""
    for batch in triples.to_batches(1 << 14):
        if batch.num_rows:
            yield to_bytes(pc.binary_join_element_wise(*batch.columns, text(".\n"), text(" ")))


class TripleColumns:
    """Builds a graph one property at a time."""

    def __init__(self) -> None:
        self._parts: list[Triples] = []

    def add(
        self, subjects: Sequence[str | None], predicate: str, objects: Sequence[str | None] | str
    ) -> None:
        """Pair subjects with objects, or with one object; a pair that holds None is left out."""
        count = len(subjects)
        column = [objects] * count if isinstance(objects, str) else objects
        arrays = [
            pa.array(subjects, pa.string()),
            pa.repeat(predicate, count),
            pa.array(column, pa.string()),
        ]
        self._parts.append(pa.table(arrays, schema=SCHEMA).drop_null())

    def build(self) -> Triples:
        """The distinct triples added so far, in the order they came."""
        return concat(self._parts).group_by(["s", "p", "o"], use_threads=False).aggregate([])
