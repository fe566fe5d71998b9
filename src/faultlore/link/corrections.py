"""People's decisions: recording them, and letting them outrank the models."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow.compute as pc

from faultlore.fmea.order import scheme_classes
from faultlore.rdf.arrays import strings
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import concept_of, digest, normal_form
from faultlore.rdf.terms import BASE, CORE, FMEA, OWL, RDF, RDFS, XSD, Namespace, literal
from faultlore.rdf.triples import Triples, concat, from_rows, rows
from faultlore.validate.findings import Finding, finding_id

__all__ = [
    "accept",
    "acceptance",
    "apply_corrections",
    "class_correction",
    "class_corrections",
    "recorded",
]

_CORRECTIONS = Namespace(f"{BASE}corrections#")
_MODEL_OUTPUT = (FMEA.hasClass, FMEA.position, CORE.confidence, CORE.model)
_Statements = list[tuple[str, str, str]]


def class_correction(text: str, scheme: str, classes: Sequence[str]) -> _Statements:
    """The statements that give a text its classes in a scheme."""
    term = _CORRECTIONS[f"class-{digest(scheme, normal_form(text))}"]
    return [
        (term, RDF.type, OWL.NamedIndividual),
        (term, RDF.type, FMEA.ClassCorrection),
        (term, RDFS.label, literal(f"classes of “{text}”")),
        (term, CORE.forText, literal(text)),
        (term, FMEA.scheme, scheme),
        *((term, FMEA.correctClass, concept_class) for concept_class in classes),
    ]


def acceptance(finding: str, reason: str) -> _Statements:
    """The statements that accept the finding with this id."""
    term = _CORRECTIONS[f"accept-{digest(finding)}"]
    return [
        (term, RDF.type, OWL.NamedIndividual),
        (term, RDF.type, CORE.Acceptance),
        (term, RDFS.label, literal(f"acceptance of {finding}")),
        (term, CORE.findingId, literal(finding)),
        (term, CORE.reason, literal(reason)),
    ]


def recorded(earlier: Triples, statements: _Statements) -> Triples:
    """The corrections with new ones added; a new one replaces its earlier self."""
    renewed = {subject for subject, _, _ in statements}
    return from_rows([*(t for t in rows(earlier) if t[0] not in renewed), *statements])


class ClassCorrection(NamedTuple):
    """A person's classes for a text, and the schemes that have them all."""

    term: str
    text: str
    classes: tuple[str, ...]
    schemes: tuple[str, ...]


def class_corrections(knowledge: Graph) -> list[ClassCorrection]:
    """All that `apply_corrections` needs from the ontologies."""
    return [
        ClassCorrection(
            term,
            text,
            tuple(classes),
            tuple(
                scheme
                for scheme in sorted(
                    knowledge.objects(term, FMEA.scheme) or knowledge.by_subject(FMEA.schemeName)
                )
                if set(classes) <= set(scheme_classes(knowledge, scheme))
            ),
        )
        for term, classes in sorted(knowledge.by_subject(FMEA.correctClass).items())
        for text in knowledge.texts(term, CORE.forText)
    ]


def apply_corrections(data: Triples, corrections: Sequence[ClassCorrection]) -> Triples:
    """The sources' triples, with corrected cells' classes in place of the classifier's."""
    graph = Graph(data)
    added: _Statements = []
    for correction in corrections:
        for cell in _cells(graph, correction.text, correction.schemes):
            added += [(cell, FMEA.hasClass, concept_class) for concept_class in correction.classes]
            added.append((cell, FMEA.correctedBy, correction.term))
            added.append((cell, CORE.confidence, literal("1.00", XSD.decimal)))
    if not added:
        return data
    guessed = pc.and_(
        pc.is_in(data["s"], strings(cell for cell, _, _ in added)),
        pc.is_in(data["p"], strings(_MODEL_OUTPUT)),
    )
    return concat([data.filter(pc.invert(guessed)), from_rows(added)])


def _cells(graph: Graph, text: str, schemes: Sequence[str]) -> Iterable[str]:
    for cell in graph.subjects(CORE.concept, concept_of(text)):
        source = graph.value(graph.value(cell, CORE.statedIn) or "", CORE.source) or ""
        if (
            FMEA.Cell in graph.objects(cell, RDF.type)
            and graph.value(source, FMEA.scheme) in schemes
        ):
            yield cell


def accept(findings: Sequence[Finding], knowledge: Graph) -> list[Finding]:
    """The findings with their acceptances, and a note for each acceptance that matches none."""
    reasons = {
        accepted: knowledge.text(term, CORE.reason) or "no reason given"
        for term in knowledge.subjects(RDF.type, CORE.Acceptance)
        for accepted in knowledge.texts(term, CORE.findingId)
    }
    unused = [
        Finding(
            id=finding_id("unused-correction", accepted),
            check="unused-correction",
            level="info",
            message=f"No finding has the id {accepted}, accepted because: {reasons[accepted]}",
            title="A correction no longer matches",
            fix="Update it or delete it in ontologies/corrections.ttl.",
        )
        for accepted in sorted(reasons.keys() - {finding.id for finding in findings})
    ]
    return [replace(f, accepted=reasons[f.id]) if f.id in reasons else f for f in findings] + unused
