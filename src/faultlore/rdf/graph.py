"""Look-ups in a graph."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from faultlore.rdf.terms import RDF, RDFS, is_literal, local_name, parse_literal, plain
from faultlore.rdf.triples import Triples, concat, where

__all__ = ["Graph"]

_Index = Mapping[str, Sequence[str]]


class Graph:
    """Answers simple patterns in sorted order, indexing only the properties that are asked for."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self._indexes: dict[tuple[str, str], _Index] = {}

    def extended(self, more: Triples) -> "Graph":
        """This graph and more triples, keeping the indexes that still hold."""
        graph = Graph(concat([self.triples, more]))
        changed = set(pc.unique(more["p"]).to_pylist())
        graph._indexes = {
            key: index for key, index in self._indexes.items() if key[0] not in changed
        }
        return graph

    def _index(self, predicate: str, key: str, value: str) -> _Index:
        if (index := self._indexes.get((predicate, key))) is None:
            part = where(self.triples, "p", predicate)
            index = self._indexes[predicate, key] = _grouped(part[key], part[value])
        return index

    def by_subject(self, predicate: str) -> _Index:
        """Each subject of the property, with its objects."""
        return self._index(predicate, "s", "o")

    def objects(self, subject: str, predicate: str) -> Sequence[str]:
        """The objects of a subject and property."""
        return self._index(predicate, "s", "o").get(subject, ())

    def subjects(self, predicate: str, object_: str) -> Sequence[str]:
        """The subjects of a property and object."""
        return self._index(predicate, "o", "s").get(object_, ())

    def value(self, subject: str, predicate: str) -> str | None:
        """The first object, if there is one."""
        return next(iter(self.objects(subject, predicate)), None)

    def texts(self, subject: str, predicate: str) -> list[str]:
        """The objects' lexical forms."""
        return [plain(term) for term in self.objects(subject, predicate)]

    def all_texts(self, predicate: str) -> list[str]:
        """The lexical forms of a property's objects, whatever the subject."""
        return sorted(
            {plain(term) for terms in self.by_subject(predicate).values() for term in terms}
        )

    def text(self, subject: str, predicate: str) -> str | None:
        """One object's lexical form, English or untagged where there is a choice."""
        terms = self.objects(subject, predicate)
        if not terms:
            return None
        return plain(terms[0] if len(terms) == 1 else min(terms, key=_is_foreign))

    def label(self, term: str) -> str:
        """What to call a term in front of a person."""
        if is_literal(term):
            return plain(term)
        return self.text(term, RDFS.label) or local_name(term)

    def items(self, head: str | None) -> Iterator[str]:
        """The members of an RDF list; a circular list ends where it would repeat."""
        seen = set()
        while head and head not in seen:
            seen.add(head)
            yield from self.objects(head, RDF.first)
            head = self.value(head, RDF.rest)


def _grouped(keys: pa.ChunkedArray, values: pa.ChunkedArray) -> _Index:
    pairs = keys.to_pylist(), values.to_pylist()
    # Most properties have one value a subject, and that case needs no loop in Python.
    if len(single := dict(zip(pairs[0], zip(pairs[1], strict=True), strict=True))) == len(keys):
        return single
    several: dict[str, set[str]] = defaultdict(set)
    for key, value in zip(*pairs, strict=True):
        several[key].add(value)
    return {key: sorted(found) for key, found in several.items()}


def _is_foreign(term: str) -> bool:
    return is_literal(term) and not (parse_literal(term).language or "en").startswith("en")
