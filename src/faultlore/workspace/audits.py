"""A snapshot's FMEAs, row by row, with the findings."""

from collections.abc import Sequence

from faultlore.fmea.audit import Audit, AuditSource
from faultlore.fmea.order import scheme_classes
from faultlore.fmea.rows import audit_rows
from faultlore.fmea.worksheet import SheetRead
from faultlore.rdf.terms import FMEA, local_name
from faultlore.store.manifest import Source
from faultlore.tables import Column
from faultlore.workspace.kinds.base import read_options, source_term
from faultlore.workspace.snapshot import Snapshot

__all__ = ["audit_of"]


def audit_of(snapshot: Snapshot, names: Sequence[str] = ()) -> Audit:
    """The audit of the FMEAs with these names, or of all; the findings are the workspace's."""
    sources = [
        _audited(snapshot, source)
        for source in snapshot.sources
        if source.kind == "fmea" and (not names or source.name in names)
    ]
    rows = [
        row
        for source in sources
        for row in audit_rows(
            snapshot.graph, source_term(source.name), [sheet.name for sheet in source.sheets]
        )
    ]
    return Audit(sources, rows, snapshot.findings)


def _audited(snapshot: Snapshot, source: Source) -> AuditSource:
    sheets = snapshot.reader.graph(source).notes()["sheets"]
    scheme = snapshot.graph.value(source_term(source.name), FMEA.scheme) or ""
    return AuditSource(
        name=source.name,
        path=snapshot.reader.manifest.path(source),
        options=read_options(source.options),
        scheme=source.options["scheme"],
        classes=tuple(map(local_name, scheme_classes(snapshot.knowledge.graph, scheme))),
        sheets=[
            SheetRead(
                sheet["name"],
                sheet["header_row"],
                {role: [Column(*at) for at in found] for role, found in sheet["columns"].items()},
            )
            for sheet in sheets
        ],
    )
