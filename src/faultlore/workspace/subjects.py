"""The record that a finding is about, with what a person may correct it to."""

from dataclasses import dataclass

from faultlore.fmea.audit import AuditRow
from faultlore.validate.findings import Finding
from faultlore.workorders.history import KINDS
from faultlore.workorders.modes import read_modes
from faultlore.workspace.audits import audit_of
from faultlore.workspace.orders import order_table
from faultlore.workspace.snapshot import Snapshot

__all__ = ["OrderSubject", "RowSubject", "order_of", "row_of"]


@dataclass(frozen=True)
class RowSubject:
    """An FMEA row, and its scheme's classes."""

    row: AuditRow
    scheme: str
    classes: tuple[str, ...]


@dataclass(frozen=True)
class OrderSubject:
    """A work order, the kinds of order, and the label of each code."""

    key: str
    text: str
    kind: str
    code: str
    kinds: list[str]
    codes: dict[str, str]


def row_of(snapshot: Snapshot, finding: Finding) -> RowSubject | None:
    """If the finding is in an FMEA."""
    audit = audit_of(snapshot, [finding.source or ""])
    for row in audit.rows:
        if (row.sheet, row.row) == (finding.sheet, finding.row):
            return RowSubject(row, audit.sources[0].scheme, audit.sources[0].classes)
    return None


def order_of(snapshot: Snapshot, finding: Finding) -> OrderSubject | None:
    """If the finding is in a work order."""
    if not any(s.name == finding.source and s.kind == "work-orders" for s in snapshot.sources):
        return None
    orders = order_table(snapshot)
    texts = orders[["source", "sheet", "key", "text", "kind", "failure_mode"]].astype(object)
    codes = {mode.code: mode.label for mode in read_modes(snapshot.knowledge.graph)}
    for source, sheet, *own in texts[orders["row"] == finding.row].fillna("").to_numpy().tolist():
        if (source, sheet) == (finding.source, finding.sheet or ""):
            key, text, kind, code = own
            return OrderSubject(key, text, kind, code, list(KINDS), codes)
    return None
