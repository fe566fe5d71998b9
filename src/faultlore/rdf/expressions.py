"""Terms and triples in words, with class expressions much as Protégé shows them."""

from collections.abc import Iterable

from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import name_of
from faultlore.rdf.terms import CORE, OWL, RDF, XSD, is_blank, is_literal, local_name, parse_literal
from faultlore.rdf.triples import Searchable, Triples, concat, rows, where

__all__ = ["describing", "term_words", "worded"]

_RESTRICTIONS = {
    OWL.someValuesFrom: "some",
    OWL.allValuesFrom: "only",
    OWL.hasValue: "value",
    OWL.hasSelf: "self",
    OWL.minCardinality: "min",
    OWL.minQualifiedCardinality: "min",
    OWL.maxCardinality: "max",
    OWL.maxQualifiedCardinality: "max",
    OWL.cardinality: "exactly",
    OWL.qualifiedCardinality: "exactly",
}
_JOINED = {
    OWL.intersectionOf: " and ",
    OWL.unionOf: " or ",
    OWL.oneOf: ", ",
    OWL.members: ", ",
    OWL.distinctMembers: ", ",
}
_PREFIXED = {OWL.complementOf: "not", OWL.inverseOf: "inverse", OWL.onDatatype: "restricted"}
_DEEPEST = 4
_MOST_HOPS = 40


def describing(triples: Triples | Searchable, terms: Iterable[str]) -> Graph:
    """The small part of a graph that it takes to word these terms and say where they are from."""
    parts, seen = [], set[str]()
    pending = set(terms)
    for _ in range(_MOST_HOPS):
        if not pending:
            break
        seen |= pending
        parts.append(where(triples, "s", *pending))
        pending = {
            o
            for s, p, o in rows(parts[-1])
            if is_blank(s) or p in (CORE.statedIn, CORE.source, RDF.type)
        } - seen
    return Graph(concat(parts))


def worded(graph: Graph, triple: tuple[str, str, str]) -> str:
    """A triple in labels."""
    subject, predicate, object_ = triple
    link = "is a" if predicate == RDF.type else graph.label(predicate)
    return f"{term_words(graph, subject)} — {link} — {term_words(graph, object_)}"


def term_words(graph: Graph, term: str, depth: int = 0) -> str:
    """A term in labels."""
    if is_literal(term):
        lexical, datatype, _ = parse_literal(term)
        return f"“{lexical}”" if datatype in (XSD.string, RDF.langString) else lexical
    if not is_blank(term):
        return name_of(graph, term)
    if depth == _DEEPEST:
        return "…"

    def inner(other: str) -> str:
        return term_words(graph, other, depth + 1)

    for link, word in _RESTRICTIONS.items():
        if filler := graph.value(term, link):
            on = graph.objects(term, OWL.onProperty)
            qualifier = graph.objects(term, OWL.onClass)
            return f"({' '.join([*map(inner, on), word, inner(filler), *map(inner, qualifier)])})"
    for link, joiner in _JOINED.items():
        if members := graph.value(term, link):
            return f"({joiner.join(map(inner, graph.items(members)))})"
    for link, word in _PREFIXED.items():
        if other := graph.value(term, link):
            return f"({word} {inner(other)})"
    if graph.value(term, RDF.first):
        return f"[{', '.join(map(inner, graph.items(term)))}]"
    kinds = [kind for kind in graph.objects(term, RDF.type) if not is_blank(kind)]
    return f"an unnamed {local_name(kinds[0]) if kinds else 'node'}"
