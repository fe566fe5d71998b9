"""The SPARQL index of one snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from faultlore.errors import InputError
from faultlore.rdf.terms import BASE, PREFIXES
from faultlore.rdf.triples import Triples, to_ntriples
from faultlore.store.vetting import own_dataset, refusal, refuse_oversized, refuse_service

__all__ = [
    "ASSERTED",
    "GRAPH_TYPES",
    "INFERRED",
    "TABLE_TYPES",
    "Answer",
    "Index",
    "build_index",
    "media_types",
    "write_answer",
]

ASSERTED = f"{BASE}graph/asserted"
INFERRED = f"{BASE}graph/inferred"

Answer = ox.QuerySolutions | ox.QueryBoolean | ox.QueryTriples

TABLE_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
GRAPH_TYPES = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "xml": "application/rdf+xml",
    "json": "application/ld+json",
}


def build_index(folder: Path, asserted: Triples, inferred: Triples) -> None:
    """Write an index with the two named graphs, which must share no triple."""
    store = ox.Store(folder)
    for name, triples in ((ASSERTED, asserted), (INFERRED, inferred)):
        # Parsed apart from the load, which would rename blank nodes in each graph on its own.
        parsed = ox.parse(to_ntriples(triples), ox.RdfFormat.N_TRIPLES, lenient=True)
        graph = ox.NamedNode(name)
        store.bulk_extend(ox.Quad(t.subject, t.predicate, t.object, graph) for t in parsed)
    store.flush()
    store.optimize()


class Index:
    """Answers queries; the default graph is the union of the asserted and the inferred one."""

    def __init__(self, folder: Path, prefixes: dict[str, str]) -> None:
        self._store = ox.Store.read_only(str(folder))
        self.folder = folder
        self.prefixes = prefixes | PREFIXES

    def query(
        self,
        query: str,
        default: Sequence[str] = (),
        named: Sequence[str] = (),
        values: Mapping[str, str] | None = None,
    ) -> Answer:
        """Run a query; `default` and `named` choose its dataset, and `values` bind variables."""
        refuse_oversized(query)
        refuse_service(query, self.prefixes)
        try:
            own = own_dataset(query, self.prefixes)
            _refuse_other_graphs([*default, *named, *own[0], *own[1]])
            if not (default or named):
                default, named = own
            options: dict[str, Any] = {"use_default_graph_as_union": True}
            if default or named:
                options = {
                    "default_graph": [*map(ox.NamedNode, set(default))],
                    "named_graphs": [*map(ox.NamedNode, set(named))],
                }
            bound: Any = {ox.Variable(k): ox.Literal(text) for k, text in (values or {}).items()}
            return self._store.query(query, prefixes=self.prefixes, substitutions=bound, **options)
        except (SyntaxError, ValueError) as error:
            raise refusal(query, self.prefixes, error) from error
        except RuntimeError as error:
            raise InputError(f"the query cannot run: {error}") from error


def _refuse_other_graphs(graphs: Iterable[str]) -> None:
    for graph in graphs:
        if graph not in (ASSERTED, INFERRED):
            cause = f"there is no graph <{graph}>, and none is fetched"
            raise InputError(f"{cause}; the graphs are <{ASSERTED}> and <{INFERRED}>")


def write_answer(answer: Answer, media_type: str, output: IO[bytes]) -> None:
    """Write an answer in one of `media_types(answer)`."""
    try:
        if isinstance(answer, ox.QueryTriples):
            answer.serialize(output, ox.RdfFormat.from_media_type(media_type))
        else:
            answer.serialize(output, ox.QueryResultsFormat.from_media_type(media_type))
    except (RuntimeError, ValueError) as error:
        raise InputError(f"the query cannot run: {error}") from error


def media_types(answer: Answer) -> dict[str, str]:
    """The formats that an answer can take, by short name, the default first."""
    return GRAPH_TYPES if isinstance(answer, ox.QueryTriples) else TABLE_TYPES
