"""Findings as triples: in our vocabulary for queries, and as a SHACL validation report."""

from collections.abc import Sequence

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, CORE, RDF, RDFS, SH, XSD, is_blank, is_literal, literal
from faultlore.rdf.triples import TripleColumns, Triples
from faultlore.validate.findings import SEVERITIES, Finding

__all__ = ["finding_triples", "shacl_report"]


def finding_triples(findings: Sequence[Finding]) -> Triples:
    """Each finding as a core:Finding."""
    return _described(findings).build()


def shacl_report(findings: Sequence[Finding], shapes: Graph) -> Triples:
    """A sh:ValidationReport whose results are the findings that shapes gave."""
    findings = [finding for finding in findings if finding.shape]
    out = _described(findings)
    report, results = "_:report", [_term(finding) for finding in findings]
    out.add([report], RDF.type, SH.ValidationReport)
    out.add([report], SH.conforms, literal(not findings))
    out.add([report] * len(results), SH.result, results)
    out.add(results, RDF.type, SH.ValidationResult)
    out.add(results, SH.focusNode, [f.focus for f in findings])
    out.add(results, SH.sourceShape, [f.shape for f in findings])
    out.add(results, SH.sourceConstraintComponent, [f.component for f in findings])
    out.add(results, SH.resultSeverity, [SEVERITIES[f.level] for f in findings])
    out.add(results, SH.resultMessage, [literal(f.message) for f in findings])
    paths = [shapes.value(f.shape or "", SH.path) for f in findings]
    out.add(results, SH.resultPath, [None if not p or is_blank(p) else p for p in paths])
    return out.build()


def _term(finding: Finding) -> str:
    return f"<{BASE}data/finding/{finding.id}>"


def _described(findings: Sequence[Finding]) -> TripleColumns:
    out = TripleColumns()
    terms = [_term(finding) for finding in findings]
    out.add(terms, RDF.type, CORE.Finding)
    out.add(terms, RDFS.label, [literal(f.message) for f in findings])
    out.add(terms, CORE.findingId, [literal(f.id) for f in findings])
    out.add(terms, CORE.checkName, [literal(f.check) for f in findings])
    out.add(terms, CORE.level, [literal(f.level) for f in findings])
    out.add(terms, CORE.confidence, [literal(float(f.confidence), XSD.decimal) for f in findings])
    out.add(terms, CORE.reason, [literal(f.accepted) if f.accepted else None for f in findings])
    focuses = [None if not f.focus or is_literal(f.focus) else f.focus for f in findings]
    out.add(terms, CORE.about, focuses)
    return out
