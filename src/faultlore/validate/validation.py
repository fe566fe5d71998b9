"""Runs shapes over a graph and words their results."""

import math
import re
from dataclasses import dataclass
from textwrap import shorten

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import individual
from faultlore.rdf.provenance import locate, name_of
from faultlore.rdf.terms import CORE, RDF, SH, local_name, plain
from faultlore.rdf.triples import Triples, concat, from_rows
from faultlore.validate.engines import DEFAULT_VALIDATOR, Result, run_shacl
from faultlore.validate.findings import LEVELS, SEVERITIES, Finding, finding_id
from faultlore.validate.shapes import Check, Shapes
from faultlore.validate.templates import Template

__all__ = ["Validation", "validate"]

_LEVEL_OF = {severity: level for level, severity in SEVERITIES.items()}


@dataclass(frozen=True)
class Validation:
    """The findings, and the triples that the shapes' rules concluded."""

    findings: list[Finding]
    conclusions: Triples


def validate(graph: Graph, shapes: Shapes, validator: str = DEFAULT_VALIDATOR) -> Validation:
    """Check a graph that already holds what the reasoner inferred."""
    # Neither processor returns what rules concluded, so a shape that no value meets reports it.
    probes = {individual("probe", concluded): concluded for concluded in shapes.concluded()}
    probing = from_rows(
        triple
        for probe, concluded in probes.items()
        for triple in (
            (probe, RDF.type, SH.PropertyShape),
            (probe, SH.targetSubjectsOf, concluded),
            (probe, SH.path, concluded),
            (probe, SH["in"], RDF.nil),
        )
    )
    data = shapes.visible(graph.triples)
    try:
        results = run_shacl(data, concat([shapes.graph.triples, probing]), validator)
    except InputError as error:
        # A processor does not say which shape it rejects, so each file is tried alone.
        for document in shapes.documents:
            try:
                run_shacl(data, document.triples, validator)
            except InputError as own:
                raise InputError(shorten(own.cause, 240), document.path) from error
        raise
    conclusions = {
        (result.focus, probes[result.shape], result.value)
        for result in results
        if result.shape in probes
        and result.value
        and result.value not in graph.objects(result.focus, probes[result.shape])
    }
    findings = (
        _finding(graph, shapes, r) for r in sorted(results, key=str) if r.shape not in probes
    )
    return Validation(list({f.id: f for f in findings}.values()), from_rows(sorted(conclusions)))


def _finding(graph: Graph, shapes: Shapes, result: Result) -> Finding:
    check = shapes.check(result.shape)
    about = (graph, result.focus, result.value)

    def firsts(template: Template | None) -> list[str]:
        return [term for terms in template.terms(*about) for term in terms[:1]] if template else []

    try:
        confidence = math.prod(float(plain(term)) for term in firsts(check.confidence))
        weight = sum(float(plain(term)) for term in firsts(check.weight))
    except ValueError as error:
        cause = f"core:confidenceFrom and core:rankedBy must lead to numbers: {error}"
        raise InputError(cause, shapes.file(result.shape)) from error
    level = LEVELS.index(_LEVEL_OF.get(result.severity, LEVELS[0]))
    if confidence < check.doubtful_below:
        level = min(level + 1, len(LEVELS) - 1)
    columns = check.columns or tuple(
        column
        for kind in graph.objects(result.focus, RDF.type)
        for column in graph.texts(kind, CORE.aboutColumn)
    )
    place = locate(graph, [*firsts(check.place), result.focus][0])
    message = _message(graph, shapes, check, result)
    # A SPARQL constraint can report one node many times, and only its message tells which.
    detail = message if result.component == SH.SPARQLConstraintComponent else result.component
    if check.identity:
        detail = check.identity.fill(*about)
    return Finding(
        id=finding_id(check.name, result.focus, result.value, check.path, *columns, detail),
        check=check.name,
        level=LEVELS[level],
        message=message,
        title=check.title,
        fix=check.fix,
        proposals=tuple(t.fill(*about) for t in check.proposals if all(t.terms(*about))),
        source=place.source,
        sheet=place.sheet,
        row=place.row,
        columns=columns,
        confidence=round(confidence, 3),
        weight=weight,
        focus=result.focus,
        shape=result.shape,
        component=result.component,
    )


def _message(graph: Graph, shapes: Shapes, check: Check, result: Result) -> str:
    if result.component == SH.SPARQLConstraintComponent and result.message and not check.message:
        return result.message
    if check.message:
        return check.message.fill(graph, result.focus, result.value).strip()
    constraint = re.sub("ConstraintComponent$", "", local_name(result.component))
    constraint = constraint[:1].lower() + constraint[1:]
    limit = shapes.graph.value(result.shape, SH[constraint])
    subject = f"“{name_of(graph, result.focus)}”"
    if check.path:
        subject = f"The {graph.label(check.path)} of {subject}"
    if result.value and result.value != result.focus:
        subject += f", “{name_of(graph, result.value)}”,"
    demand = f" {graph.label(limit)}" if limit and not limit.startswith("_:") else ""
    return f"{subject} does not meet sh:{constraint}{demand}."
