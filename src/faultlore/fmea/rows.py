"""Reads audited rows back from a checked graph."""

from functools import cache

from faultlore.fmea.audit import AuditCell, AuditRow, Rating
from faultlore.fmea.order import rank_of
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.rdf.terms import CORE, FMEA, RDF, XSD, local_name, parse_literal, plain

__all__ = ["audit_rows"]


def audit_rows(graph: Graph, source: str, sheets: list[str | None]) -> list[AuditRow]:
    """A worksheet's rows, in the order of its sheets."""

    @cache
    def cell(term: str | None) -> AuditCell | None:
        if term is None:
            return None
        classes = sorted(graph.objects(term, FMEA.hasClass), key=lambda c: rank_of(graph, c))
        return AuditCell(
            text=graph.label(term),
            classes=tuple(map(local_name, classes)),
            merged=bool(graph.objects(term, FMEA.mergedAs)),
            confidence=float(graph.text(term, CORE.confidence) or 0),
        )

    verdicts = {
        (graph.value(claim, CORE.statedIn), kind, graph.value(claim, CORE.effect)): graph.label(
            verdict
        )
        for kind in (FMEA.CauseToMode, FMEA.ModeToEffect)
        for claim in graph.subjects(RDF.type, kind)
        for verdict in graph.objects(claim, FMEA.verdict)
    }

    def audited(row: str) -> AuditRow:
        place, item = locate(graph, row), graph.value(row, CORE.item)
        mode, effect = graph.value(row, FMEA.failureMode), graph.value(row, FMEA.effect)
        return AuditRow(
            source=place.source or "",
            sheet=place.sheet,
            row=place.row or 0,
            item=item and graph.label(item),
            severity=_rating(graph.value(row, FMEA.severity)),
            occurrence=_rating(graph.value(row, FMEA.occurrence)),
            detection=_rating(graph.value(row, FMEA.detection)),
            cause=cell(graph.value(row, FMEA.cause)),
            failure_mode=cell(mode),
            effect=cell(effect),
            cause_to_mode=verdicts.get((row, FMEA.CauseToMode, mode)),
            mode_to_effect=verdicts.get((row, FMEA.ModeToEffect, effect)),
        )

    rows = set(graph.subjects(RDF.type, FMEA.Row)).intersection(graph.subjects(CORE.source, source))
    return sorted(map(audited, rows), key=lambda row: (sheets.index(row.sheet), row.row))


@cache
def _rating(term: str | None) -> Rating:
    if term is None:
        return None
    read = {XSD.integer: int, XSD.decimal: float}.get(parse_literal(term).datatype)
    return read(plain(term)) if read else plain(term)
