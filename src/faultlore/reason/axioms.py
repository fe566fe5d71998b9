"""The part of a graph that is axioms and rules, which is small enough to read in Python."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import RDF, RDFS, SWRL
from faultlore.rdf.triples import Searchable, Triples, concat, rows, where
from faultlore.reason.rules import Triple
from faultlore.reason.vocabulary import AXIOM_CLASSES, AXIOM_PREDICATES

__all__ = ["Axioms"]


class Axioms(Graph):
    """A graph's axioms and rules, all indexed at once."""

    def __init__(self, triples: Triples | Searchable) -> None:
        parts = [where(triples, "p", *AXIOM_PREDICATES)]
        parts.append(where(where(triples, "o", *AXIOM_CLASSES), "p", RDF.type))
        if rules := where(concat(parts), "p", SWRL.body, SWRL.head)["s"].to_pylist():
            parts.append(where(where(triples, "s", *rules), "p", RDFS.label, RDFS.comment))
        super().__init__(concat(parts))
        self._pairs: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for s, p, o in sorted(set(rows(self.triples))):
            self._pairs[p].append((s, o))

    def with_predicate(self, *predicates: str) -> Iterable[Triple]:
        """The triples that have one of the predicates."""
        return [(s, p, o) for p in predicates for s, o in self._pairs.get(p, ())]

    def _index(self, predicate: str, key: str, value: str) -> Mapping[str, Sequence[str]]:
        if (predicate, key) not in self._indexes:
            index = defaultdict(list)
            for s, o in self._pairs.get(predicate, ()):
                index[s if key == "s" else o].append(o if key == "s" else s)
            self._indexes[predicate, key] = dict(index)
        return self._indexes[predicate, key]
