"""What leaves a snapshot: reports, one ontology for Protégé, and the named graphs."""

from pathlib import Path

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.ontology import Document, as_one_ontology, distinct, write
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, RDF, SWRL, is_blank
from faultlore.rdf.triples import Triples, concat, rows, where, without
from faultlore.store.index import ASSERTED, INFERRED
from faultlore.validate.graphs import shacl_report
from faultlore.workspace.audits import audit_of
from faultlore.workspace.snapshot import Snapshot

__all__ = [
    "ONTOLOGY",
    "check_report_name",
    "named_graphs",
    "one_ontology",
    "write_report",
]

ONTOLOGY = f"{BASE}export"
_REPORTS = (".html", ".xlsx", ".ttl")


def check_report_name(path: Path) -> None:
    """Refuse a report that could not be written, before any work is done."""
    if path.suffix.lower() not in _REPORTS:
        raise InputError(f"a report's extension must be one of {' '.join(_REPORTS)}", path)


def write_report(snapshot: Snapshot, path: Path) -> None:
    """Write the findings as a page, a marked-up workbook or a SHACL report."""
    check_report_name(path)
    if path.suffix.lower() == ".ttl":
        open_findings = [finding for finding in snapshot.findings if not finding.accepted]
        write(shacl_report(open_findings, snapshot.shapes.graph), path)
        return
    from faultlore.report import write_page, write_workbook

    (write_page if path.suffix.lower() == ".html" else write_workbook)(audit_of(snapshot), path)


def named_graphs(snapshot: Snapshot, *, inferred: bool = True) -> dict[str, Triples]:
    """The graphs of the SPARQL index, with their literals as they were stated."""
    asserted = {ASSERTED: distinct(snapshot.asserted)}
    return asserted | {INFERRED: distinct(snapshot.derived)} if inferred else asserted


def one_ontology(snapshot: Snapshot, *, inferred: bool, rules: bool) -> Triples:
    """The modules and individuals under one header."""
    documents = snapshot.knowledge.loaded.documents
    parts = [d.triples if rules else _without_rules(d) for d in documents] + [snapshot.data]
    if inferred:
        found = snapshot.derived
        # Protégé reads a class expression that is used twice as a broken axiom.
        unnamed = pc.or_(pc.starts_with(found["s"], "_:"), pc.starts_with(found["o"], "_:"))
        parts.append(found.filter(pc.invert(unnamed)))
    return as_one_ontology(concat(parts), ONTOLOGY)


def _without_rules(document: Document) -> Triples:
    """HermiT refuses an ontology that has a rule with a built-in."""
    triples, graph = document.triples, Graph(document.triples)
    parts = {*graph.subjects(RDF.type, SWRL.Imp), *graph.subjects(RDF.type, SWRL.Variable)}
    found = parts
    while found := {o for _, _, o in rows(where(triples, "s", *found)) if is_blank(o)} - parts:
        parts = parts | found
    return without(triples, "s", *parts)
