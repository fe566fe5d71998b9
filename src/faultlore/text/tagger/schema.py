"""Reads from the ontology what an extractor looks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import EXTRACTION, RDFS, SKOS, is_blank, literal, local_name
from faultlore.text.tagger.labels import Labels

__all__ = ["EntityType", "Schema", "read_schema"]


@dataclass(frozen=True)
class EntityType:
    """A class that words can name."""

    term: str
    label: str
    lineage: tuple[str, ...]
    """Local names, from the root down to this class."""
    examples: tuple[str, ...]
    """Names to learn from."""
    names: tuple[str, ...]
    """Names that always mean this class, whatever the model says."""

    @property
    def name(self) -> str:
        """The local name, by which corpora and models know the class."""
        return self.lineage[-1]


@dataclass(frozen=True)
class Schema:
    """The entity types and relations of one kind of source."""

    types: tuple[EntityType, ...]
    relations: tuple[tuple[str, tuple[tuple[str, str], ...]], ...]
    """Each property's term, with the pairs of roots that it may join."""
    inner: tuple[str, ...]

    @property
    def labels(self) -> Labels:
        """What a tagger trained on this schema can say."""
        return Labels(
            {kind.name: kind.lineage for kind in self.types},
            {local_name(term): pairs for term, pairs in self.relations},
            self.inner,
        )


def read_schema(graph: Graph, source_kind: str) -> Schema:
    """The classes and properties marked as extracted from this kind of source, with subclasses."""

    def roots(term: str, end: str) -> list[str]:
        return [local_name(root) for root in graph.objects(term, end)]

    marked = graph.subjects(EXTRACTION.extractedFrom, literal(source_kind))
    relations = {
        term: tuple(product(roots(term, EXTRACTION.headClass), roots(term, EXTRACTION.tailClass)))
        for term in marked
    }
    types: dict[str, EntityType] = {}
    for kind in (kind for term in marked if not relations[term] for kind in _tree(graph, term, ())):
        if (first := types.setdefault(kind.name, kind)).term != kind.term:
            raise InputError(f"{first.term} and {kind.term} have one local name; rename either")
    if not types:
        raise InputError(f"no class is extracted from {source_kind}; run `faultlore init` again")
    return Schema(
        tuple(types[name] for name in sorted(types)),
        tuple((term, pairs) for term, pairs in relations.items() if pairs),
        tuple(local_name(t) for t in marked if graph.text(t, EXTRACTION.nestsInside) == "true"),
    )


def _tree(graph: Graph, term: str, above: tuple[str, ...]) -> Iterator[EntityType]:
    lineage = (*above, local_name(term))
    examples, names = (tuple(graph.texts(term, key)) for key in (SKOS.example, SKOS.altLabel))
    yield EntityType(term, graph.label(term), lineage, examples, names)
    for below in graph.subjects(RDFS.subClassOf, term):
        if not is_blank(below) and local_name(below) not in lineage:
            yield from _tree(graph, below, lineage)
