"""The SPARQL index of one snapshot."""

import re
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from textwrap import shorten
from typing import IO, Any

import pyoxigraph as ox

from faultlore.errors import InputError
from faultlore.rdf.terms import BASE, PREFIXES
from faultlore.rdf.triples import Triples, to_ntriples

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
_TEXT_AND_IRIS = re.compile(r"""<[^<>\s]*>|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*""")
_UPDATE = re.compile(r"(?i)(?<![\w:?$])(insert|delete|load|clear|drop|create|copy|move|add)\s")
_PREFIXED = re.compile(r"(?<![\w:.-])([\w.-]*):")
_PARSER_LOCK = threading.Lock()


def build_index(folder: Path, asserted: Triples, inferred: Triples) -> None:
    """Write an index with the two named graphs, which must share no triple."""
    store = ox.Store(folder)
    for name, triples in ((ASSERTED, asserted), (INFERRED, inferred)):
        # Parsed apart from the load, which would rename blank nodes in each graph on its own.
        parsed = ox.parse(to_ntriples(triples), ox.RdfFormat.N_TRIPLES, lenient=True)
        graph = ox.NamedNode(name)
        store.bulk_extend(ox.Quad(t.subject, t.predicate, t.object, graph) for t in parsed)
    store.flush()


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
        has_own_dataset = self._vet(query)
        _refuse_other_graphs([*default, *named])
        dataset: dict[str, Any] = {}
        try:
            if default or named:
                dataset["default_graph"] = [ox.NamedNode(graph) for graph in default]
                dataset["named_graphs"] = [ox.NamedNode(graph) for graph in named]
            elif not has_own_dataset:
                dataset["use_default_graph_as_union"] = True
            bound: Any = {ox.Variable(k): ox.Literal(text) for k, text in (values or {}).items()}
            return self._store.query(query, prefixes=self.prefixes, substitutions=bound, **dataset)
        except (SyntaxError, ValueError) as error:
            raise self._refusal(query, error) from error
        except RuntimeError as error:
            raise InputError(f"the query cannot run: {error}") from error

    def _refusal(self, query: str, error: Exception) -> InputError:
        """The parser lists the characters that it expected, which seldom names the cause."""
        code = _TEXT_AND_IRIS.sub(" ", query)
        if _UPDATE.search(code):
            return InputError("updates are not allowed: add or remove a source instead")
        declared = {"_", *self.prefixes, *re.findall(r"(?i)\bprefix\s+([\w.-]*):", code)}
        if unknown := [name for name in _PREFIXED.findall(code) if name not in declared]:
            known = ", ".join(sorted(f"{name}:" for name in self.prefixes))
            return InputError(f"the prefix {unknown[0]}: is not declared; known are {known}")
        return InputError(f"this is not a valid SPARQL query: {shorten(str(error), 120)}")

    def _vet(self, query: str) -> bool:
        """Refuse a query that would reach another host, and say whether it has a FROM clause."""
        # Without these letters neither keyword can be there, and rdflib need not be loaded.
        if not re.search(r"service|from|\\u", query, re.IGNORECASE):
            return False
        from pyparsing import ParseBaseException
        from rdflib.plugins.sparql.algebra import translatePrologue, traverse
        from rdflib.plugins.sparql.parser import parseQuery

        try:
            with _PARSER_LOCK:
                declarations, tree = parseQuery(query)
        except (ParseBaseException, RecursionError, ValueError) as error:
            raise self._refusal(query, error) from error

        def refuse_service(node: object) -> None:
            if getattr(node, "name", None) == "ServiceGraphPattern":
                raise InputError("SERVICE is not allowed: queries read this workspace alone")

        traverse(tree, refuse_service)
        prologue = translatePrologue(declarations, None, self.prefixes)
        graphs = [graph for clause in tree.datasetClause or () for graph in clause.values()]
        try:
            iris = [str(prologue.absolutize(graph)) for graph in graphs]
        except Exception as error:  # rdflib raises nothing narrower for an unknown prefix
            raise self._refusal(query, error) from error
        _refuse_other_graphs(iris)
        return bool(iris)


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
