"""A graph is an Arrow table with the string columns s, p and o, each holding terms."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

__all__ = [
    "SCHEMA",
    "TripleColumns",
    "Triples",
    "concat",
    "from_rows",
    "matching",
    "rows",
    "to_ntriples",
]

Triples: TypeAlias = pa.Table
SCHEMA = pa.schema([("s", pa.string()), ("p", pa.string()), ("o", pa.string())])


def from_rows(triples: Iterable[tuple[str, str, str]]) -> Triples:
    """A table from Python tuples; for small graphs."""
    columns = list(zip(*triples, strict=True)) or [(), (), ()]
    return pa.table([pa.array(column, pa.string()) for column in columns], schema=SCHEMA)


def rows(triples: Triples) -> Iterator[tuple[str, str, str]]:
    """Python tuples from a table; for small graphs."""
    return zip(*(triples[name].to_pylist() for name in "spo"), strict=True)


def matching(triples: Triples, *terms: str) -> Triples:
    """The triples that start with these terms: a subject, or a subject and property, or all."""
    for column, term in zip("spo", terms, strict=False):
        triples = triples.filter(pc.equal(triples[column], term))
    return triples


def concat(graphs: Iterable[Triples]) -> Triples:
    """The graphs one after another; duplicates stay."""
    return pa.concat_tables([SCHEMA.empty_table(), *graphs])


def to_ntriples(triples: Triples) -> bytes:
    """The graph as an N-Triples document."""
    parts = []
    for batch in triples.to_batches(1 << 17):
        if batch.num_rows:
            lines = pc.binary_join_element_wise(batch["s"], batch["p"], batch["o"], ".\n", " ")
            parts.append(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])
    return b"".join(parts)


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
