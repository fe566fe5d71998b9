"""Looking around in the graph: search, a node's neighbours, and the ontologies' terms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.rdf.expressions import describing, term_words
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.rdf.terms import CORE, OWL, RDF, RDFS, SKOS, is_blank, is_literal, plain, prefixed
from faultlore.rdf.triples import concat, rows, where, without
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.snapshot import Snapshot

__all__ = ["Neighbourhood", "Node", "Term", "neighbourhood", "search", "terms"]

_MOST_OF_A_PROPERTY = 8
_TERM_KINDS = {
    OWL.Class: "class",
    OWL.ObjectProperty: "object property",
    OWL.DatatypeProperty: "data property",
    OWL.AnnotationProperty: "annotation",
}


@dataclass(frozen=True)
class Node:
    """`term` is in N-Triples syntax, and `place` is where it was read."""

    term: str
    label: str
    kind: str
    place: str


@dataclass(frozen=True)
class Link:
    """One statement about a node; `other` is null for a value."""

    property: str
    is_outward: bool
    is_inferred: bool
    other: Node | None
    value: str


@dataclass(frozen=True)
class Neighbourhood:
    """A few links of each property; `left_out` counts the rest."""

    node: Node
    definition: str | None
    links: list[Link]
    left_out: int


@dataclass(frozen=True)
class Term:
    """A class or a property."""

    term: str
    name: str
    label: str
    kind: str
    definition: str | None
    parents: list[str]
    file: str


def search(snapshot: Snapshot, text: str, most: int) -> list[Node]:
    """What has all the words in a label; individuals, short labels and concepts come first."""
    found: list[str] = []
    for triples in (snapshot.data, snapshot.knowledge.loaded.triples):
        labels = where(triples, "p", RDFS.label, SKOS.altLabel)
        for word in text.split():
            escaped = word.replace("\\", "\\\\").replace('"', '\\"')
            labels = labels.filter(pc.match_substring(labels["o"], escaped, ignore_case=True))
        labels = labels.filter(pc.starts_with(labels["s"], "<"))
        ranks = labels.append_column("length", pc.utf8_length(labels["o"])).append_column(
            "is_concept", pc.is_in(labels["s"], where(triples, "o", CORE.Concept)["s"])
        )
        order = [("length", "ascending"), ("is_concept", "descending")]
        found += ranks.sort_by(order)["s"][: 4 * most].to_pylist()
    chosen = list(dict.fromkeys(found))[:most]
    return list(_nodes(snapshot, chosen).values())


def neighbourhood(snapshot: Snapshot, term: str) -> Neighbourhood:
    """What is stated or inferred about a term, and what names it."""
    chosen: dict[tuple[str, bool, str], bool] = {}
    totals = Counter[tuple[str, bool]]()
    derived = concat([snapshot.inferred, snapshot.concluded])
    for is_inferred, triples in enumerate((snapshot.asserted, derived)):
        for is_outward, (own, other) in ((True, "so"), (False, "os")):
            near = where(triples, own, term)
            if is_outward:
                near = without(near, "p", RDF.type, RDFS.label, SKOS.definition)
            for group in near.group_by("p").aggregate([(other, "distinct")]).to_pylist():
                key, others = (group["p"], is_outward), sorted(group[f"{other}_distinct"])
                room = max(0, _MOST_OF_A_PROPERTY - totals[key])
                chosen |= {(*key, each): bool(is_inferred) for each in others[:room]}
                totals[key] += len(others)
    if not (chosen or where(snapshot.asserted, "s", term).num_rows):
        raise InputError(f"the graph has no {term}")
    named = {other for _, _, other in chosen if not is_literal(other)}
    nodes, known = _nodes(snapshot, [term, *named]), snapshot.knowledge.graph
    links = [
        Link(
            "is a" if predicate == RDF.type else known.label(predicate),
            is_outward,
            is_inferred,
            None if is_literal(other) else nodes[other],
            plain(other) if is_literal(other) else nodes[other].label,
        )
        for (predicate, is_outward, other), is_inferred in chosen.items()
    ]
    links.sort(key=lambda link: (not link.is_outward, link.property, link.value))
    definition = known.text(term, SKOS.definition)
    return Neighbourhood(nodes[term], definition, links, totals.total() - len(links))


def terms(knowledge: Knowledge) -> list[Term]:
    """Each class and property, with the first file that declares it."""
    graph, found = knowledge.graph, dict[str, Term]()
    for document in knowledge.loaded.documents:
        file = knowledge.name(document.path)
        for term, _, kind in rows(where(where(document.triples, "p", RDF.type), "o", *_TERM_KINDS)):
            if is_blank(term) or term in found:
                continue
            name = prefixed(term, knowledge.prefixes)
            above = (
                *graph.objects(term, RDFS.subClassOf),
                *graph.objects(term, RDFS.subPropertyOf),
            )
            parents = [graph.label(parent) for parent in above if not is_blank(parent)]
            definition = graph.text(term, SKOS.definition) or graph.text(term, RDFS.comment)
            found[term] = Term(
                term, name, graph.label(term), _TERM_KINDS[kind], definition, parents, file
            )
    kinds = list(_TERM_KINDS.values())
    return sorted(found.values(), key=lambda term: (term.file, kinds.index(term.kind), term.name))


def _nodes(snapshot: Snapshot, wanted: Iterable[str]) -> dict[str, Node]:
    wanted = list(wanted)
    graph = describing(snapshot.asserted, wanted)
    return {
        term: Node(term, term_words(graph, term), _kind(graph, term), str(locate(graph, term)))
        for term in wanted
    }


def _kind(graph: Graph, term: str) -> str:
    kinds = [k for k in graph.objects(term, RDF.type) if k != OWL.NamedIndividual]
    named = [_TERM_KINDS.get(kind) or graph.label(kind) for kind in kinds if not is_blank(kind)]
    return ", ".join(sorted(named))
