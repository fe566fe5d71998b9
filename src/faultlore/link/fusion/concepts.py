"""Links the concepts of all sources whose names mean the same."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from faultlore.link.fusion.merging import fuse
from faultlore.link.fusion.terms import NAMES, Terms
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import concept_of, normal_form
from faultlore.rdf.terms import CORE, RDF, RDFS, SKOS, literal, plain
from faultlore.rdf.triples import TripleColumns, Triples, where

__all__ = ["Fusion"]


@dataclass(frozen=True)
class Fusion:
    """The words that fusion goes by, and the texts of each merge and separation."""

    terms: Terms
    merges: dict[str, list[str]]
    separations: dict[str, list[str]]

    @classmethod
    def of(cls, graph: Graph, root: Path) -> Self:
        """As the ontologies have them."""
        merges, separations = (
            {term: graph.texts(term, CORE.forText) for term in graph.subjects(RDF.type, kind)}
            for kind in (NAMES.Merge, NAMES.Separation)
        )
        return cls(Terms.of(graph, root), merges, separations)

    def links(self, data: Triples, cache: Path) -> Triples:
        """A concept for every name, items' too, and the links between those that agree."""
        items = where(where(data, "p", RDF.type), "o", CORE.Item)["s"].to_pylist()
        named = where(data, "p", CORE.concept)
        labels = Graph(where(where(data, "p", RDFS.label), "s", *items, *named["s"].to_pylist()))
        items = [item for item in dict.fromkeys(items) if labels.objects(item, RDFS.label)]
        spellings = Counter(
            normal_form(plain(label))
            for own in labels.by_subject(RDFS.label).values()
            for label in own[:1]
        )
        names = sorted(
            filter(None, spellings), key=lambda name: (-spellings[name], len(name), name)
        )
        concepts = list(map(concept_of, names))
        numbers = {name: number for number, name in enumerate(names)}
        merges, separations = (
            {
                term: {numbers[t] for t in map(normal_form, texts) if t in numbers}
                for term, texts in own.items()
            }
            for own in (self.merges, self.separations)
        )
        firsts = fuse(names, self.terms, [*merges.values()], [*separations.values()], cache)
        fused = [number for number, first in enumerate(firsts) if first != number]
        decided = [(concepts[n], term) for term, own in (merges | separations).items() for n in own]
        out = TripleColumns()
        out.add(items, CORE.concept, [concept_of(labels.label(item)) for item in items])
        out.add(concepts, RDF.type, CORE.Concept)
        out.add(concepts, RDFS.label, list(map(literal, names)))
        out.add([concepts[n] for n in fused], NAMES.fusedInto, [concepts[firsts[n]] for n in fused])
        out.add(
            [concepts[firsts[n]] for n in fused], SKOS.altLabel, [literal(names[n]) for n in fused]
        )
        out.add([concept for concept, _ in decided], NAMES.decidedBy, [term for _, term in decided])
        return out.build()
