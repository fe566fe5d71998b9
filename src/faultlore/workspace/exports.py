"""Files written from a snapshot: reports, and one ontology for Protégé."""

from pathlib import Path

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.ontology import Document, as_one_ontology, check_writable, write
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, RDF, SWRL, is_blank
from faultlore.rdf.triples import Triples, concat, rows, where, without
from faultlore.validate.graphs import finding_triples, shacl_report
from faultlore.workspace.audits import audit_of
from faultlore.workspace.snapshot import Snapshot

__all__ = ["check_report_name", "write_ontology", "write_report"]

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


def write_ontology(snapshot: Snapshot, path: Path, *, inferred: bool, rules: bool) -> int:
    """Write the modules and individuals as one ontology; returns its size."""
    check_writable(path)
    documents = snapshot.knowledge.loaded.documents
    parts = [d.triples if rules else _without_rules(d) for d in documents] + [snapshot.data]
    if inferred:
        derived = concat(
            [snapshot.inferred, snapshot.concluded, finding_triples(snapshot.findings)]
        )
        # Protégé reads a class expression that is used twice as a broken axiom.
        unnamed = pc.or_(pc.starts_with(derived["s"], "_:"), pc.starts_with(derived["o"], "_:"))
        parts.append(derived.filter(pc.invert(unnamed)))
    ontology = as_one_ontology(concat(parts), f"{BASE}export")
    write(ontology, path, snapshot.knowledge.prefixes)
    return int(ontology.num_rows)


def _without_rules(document: Document) -> Triples:
    """HermiT refuses an ontology that has a rule with a built-in."""
    triples, graph = document.triples, Graph(document.triples)
    parts = {*graph.subjects(RDF.type, SWRL.Imp), *graph.subjects(RDF.type, SWRL.Variable)}
    found = parts
    while found := {o for _, _, o in rows(where(triples, "s", *found)) if is_blank(o)} - parts:
        parts = parts | found
    return without(triples, "s", *parts)
