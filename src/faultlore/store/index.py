"""The SPARQL index of one snapshot."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyoxigraph as ox

from faultlore.errors import InputError
from faultlore.rdf.terms import BASE, NOT_IN_XML, PREFIXES
from faultlore.rdf.triples import Triples, to_ntriples
from faultlore.store.stages import Artifact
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
    "running",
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
        with Artifact(folder.parent).reading():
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
            with running((RuntimeError,)):
                return self._store.query(
                    query, prefixes=self.prefixes, substitutions=bound, **options
                )
        except (SyntaxError, ValueError) as error:
            raise refusal(query, self.prefixes, error) from error


@contextmanager
def running(faults: tuple[type[Exception], ...] = (RuntimeError, ValueError)) -> Iterator[None]:
    """Answers are computed as they are read, so that is when a query or its index may fail."""
    try:
        yield
    except faults as error:
        if damaged := re.match(r"Corruption: .*? in (.+)[/\\]oxigraph[/\\]\d+\.sst", str(error)):
            with Artifact(Path(damaged[1])).reading():
                raise
        raise InputError(f"the query cannot run: {error}") from error


def _refuse_other_graphs(graphs: Iterable[str]) -> None:
    for graph in graphs:
        if graph not in (ASSERTED, INFERRED):
            cause = f"there is no graph <{graph}>, and none is fetched"
            raise InputError(f"{cause}; the graphs are <{ASSERTED}> and <{INFERRED}>")


def write_answer(answer: Answer, media_type: str, output: IO[bytes]) -> None:
    """Write an answer in one of `media_types(answer)`."""
    if media_type.endswith("+xml"):
        output = _ExactXml(output)
    with running():
        if isinstance(answer, ox.QueryTriples):
            answer.serialize(output, ox.RdfFormat.from_media_type(media_type))
        else:
            answer.serialize(output, ox.QueryResultsFormat.from_media_type(media_type))


class _ExactXml(io.BytesIO):
    """pyoxigraph writes control characters into XML as they are, and no parser reads that."""

    def __init__(self, output: IO[bytes]) -> None:
        super().__init__()
        self._output = output
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def write(self, content: Any) -> int:
        text = self._decoder.decode(content)
        if found := NOT_IN_XML.search(text):
            raise InputError(
                f"XML cannot hold the character U+{ord(found[0]):04X}, which is in the answer; "
                "ask for JSON instead"
            )
        # A parser would read a bare carriage return as a line feed.
        self._output.write(text.replace("\r", "&#13;").encode())
        return len(content)


def media_types(answer: Answer) -> dict[str, str]:
    """The formats that an answer can take, by short name, the default first."""
    return GRAPH_TYPES if isinstance(answer, ox.QueryTriples) else TABLE_TYPES
