"""Finds the slips in edited ontologies, rules and shapes that no other step would report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from faultlore.ontology import Document
from faultlore.ontology.vocabulary import Role, Vocabulary
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, PREFIXES, RDF, RDFS, SH, is_blank, is_literal, plain
from faultlore.rdf.triples import concat, rows

__all__ = ["Problem", "lint"]

_TARGETS: dict[str, Role] = {
    SH.targetClass: "class",
    SH.targetSubjectsOf: "property",
    SH.targetObjectsOf: "property",
    SH.targetNode: "term",
    SH.target: "term",
}
_QUERIES = (SH.select, SH.ask, SH.construct)
_NOT_NAMES = re.compile(r"""<[^\s<>]*>|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*""")
_PREFIXED_NAME = re.compile(r"(?<![\w:?$-])([A-Za-z][\w-]*)?:(\w+(?:-\w+)*)")


@dataclass(frozen=True)
class Problem:
    """One slip; `title` and `fix` are the same for all of a check."""

    check: str
    level: Literal["error", "warning", "info"]
    message: str
    file: Path | None
    title: str
    fix: str


def lint(documents: Sequence[Document], shapes: Sequence[Document] = ()) -> list[Problem]:
    """The undeclared terms in all these files, and the shapes that can match nothing."""
    graph = Graph(concat([document.triples for document in shapes]))
    vocabulary = Vocabulary(concat([document.triples for document in (*documents, *shapes)]))
    problems = [p for document in documents for p in _undeclared(document, vocabulary)]
    for document in shapes:
        problems += _undeclared(document, vocabulary, _in_queries(document))
        problems += _idle_shapes(document, graph, vocabulary)
    return problems


def _undeclared(
    document: Document, vocabulary: Vocabulary, more: Iterable[tuple[str, Role]] = ()
) -> Iterator[Problem]:
    seen = set()
    for term, role in sorted({*vocabulary.uses(document.triples), *more}):
        if term not in seen and (fault := _fault(term, role, vocabulary, document)):
            seen.add(term)
            yield Problem(
                check="undeclared-term",
                level="warning",
                message=fault,
                file=document.path,
                title="A term is used but not declared",
                fix="Correct its spelling, declare it, or import the ontology that does.",
            )


def _in_queries(document: Document) -> Iterator[tuple[str, Role]]:
    graph = Graph(document.triples)
    prefixes = {**PREFIXES, **document.prefixes}
    for node in graph.by_subject(SH.prefix):
        prefixes[graph.text(node, SH.prefix) or ""] = graph.text(node, SH.namespace) or ""
    for _, predicate, query in rows(document.triples):
        if predicate in _QUERIES and is_literal(query):
            for prefix, name in _PREFIXED_NAME.findall(_NOT_NAMES.sub(" ", plain(query))):
                if prefix in prefixes:
                    yield f"<{prefixes[prefix]}{name}>", "term"


def _idle_shapes(document: Document, shapes: Graph, vocabulary: Vocabulary) -> Iterator[Problem]:
    referenced = {o for s, _, o in rows(shapes.triples) if s != o}
    candidates = {
        s
        for s, p, o in rows(document.triples)
        if p in (*_TARGETS, SH.property, SH.path)
        or (p == RDF.type and o in (SH.NodeShape, SH.PropertyShape))
    }
    for shape in sorted(candidates):
        if shapes.text(shape, SH.deactivated) in ("true", "1"):
            continue
        targets = [(t, role) for p, role in _TARGETS.items() for t in shapes.objects(shape, p)]
        faults = [
            f"can match nothing by one of its targets: {fault}"
            for term, role in targets
            if (fault := _fault(term, role, vocabulary, document))
        ]
        is_own_target = {RDFS.Class, OWL.Class} & set(shapes.objects(shape, RDF.type))
        if not (targets or is_own_target or shape in referenced):
            faults.append("has no target, and no other shape refers to it.")
        for fault in faults:
            yield Problem(
                check="shape-matches-nothing",
                level="warning",
                message=f"{_shape_name(shape, shapes, document)} {fault}",
                file=document.path,
                title="A shape can match nothing",
                fix="Give it a target that the ontologies declare, as with sh:targetClass.",
            )


def _fault(term: str, role: Role, vocabulary: Vocabulary, document: Document) -> str | None:
    if vocabulary.allows(term, role):
        return None
    name = _spell(term, document)
    if role != "term" and vocabulary.declares(term):
        fault = f"{name} is used as a {role} but is not declared as one."
    else:
        fault = f"{name} is declared nowhere."
    nearest = vocabulary.nearest(term, role)
    return f"{fault} Did you mean {_spell(nearest, document)}?" if nearest else fault


def _shape_name(shape: str, shapes: Graph, document: Document) -> str:
    if not is_blank(shape):
        return f"The shape {_spell(shape, document)}"
    label = shapes.text(shape, RDFS.label) or shapes.text(shape, SH.name)
    return f"The shape “{label}”" if label else "A shape without a name"


def _spell(term: str, document: Document) -> str:
    """The term as its file would write it."""
    iri = plain(term)
    for prefix, namespace in (PREFIXES | dict(document.prefixes)).items():
        if re.fullmatch(rf"{re.escape(namespace)}[\w-]+", iri):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return term
