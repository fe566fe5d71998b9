"""Where an individual was read from."""

from typing import NamedTuple

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CORE, RDF, RDFS

__all__ = ["Place", "locate", "name_of"]


class Place(NamedTuple):
    """A source, and a row of one of its sheets or a page."""

    source: str | None = None
    sheet: str | None = None
    row: int | None = None
    page: int | None = None

    def __str__(self) -> str:
        parts = (
            self.source,
            self.sheet and f"sheet {self.sheet}",
            self.row and f"row {self.row}",
            self.page and f"page {self.page}",
        )
        return " ".join(str(part) for part in parts if part)


def locate(graph: Graph, individual: str) -> Place:
    """The place of a source, of a record, or of the record that states the individual."""
    record = graph.value(individual, CORE.statedIn) or individual
    source = graph.value(record, CORE.source)
    if source is None:
        is_source = record in graph.subjects(RDF.type, CORE.Source)
        return Place(graph.label(record) if is_source else None)
    numbers = (graph.text(record, predicate) or "" for predicate in (CORE.row, CORE.page))
    row, page = (int(number) if number.isdecimal() else None for number in numbers)
    return Place(graph.label(source), graph.text(record, CORE.sheet), row, page)


def name_of(graph: Graph, term: str) -> str:
    """A term's label, or its place if it was read from a source and has none."""
    if not graph.objects(term, RDFS.label) and (place := locate(graph, term)).row:
        if graph.objects(term, CORE.row):
            return str(place)
        kinds = graph.objects(term, RDF.type)
        return f"the {max(map(graph.label, kinds), key=len, default='entry')} in {place}"
    return graph.label(term)
