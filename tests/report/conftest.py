import pytest

from faultlore.fmea.audit import Audit, AuditCell, AuditRow, AuditSource
from faultlore.fmea.worksheet import read_worksheet
from faultlore.ontology import load
from faultlore.rdf.graph import Graph
from faultlore.shipped import SHIPPED
from faultlore.tables import ReadOptions, column_roles
from faultlore.validate.findings import Finding

CLASSES = ("RootCause", "Mechanism", "Defect", "Malfunction", "Consequence", "OutOfScheme")


@pytest.fixture(scope="session")
def read():
    roles = column_roles(Graph(load([SHIPPED / "ontologies/fmea-columns.ttl"]).triples), "fmea")
    return lambda path: read_worksheet(path, roles)


@pytest.fixture(scope="session")
def audit_of(read):
    """An audit without models: each row's effect has an error or, on odd rows, a warning."""

    def cell(text, name):
        return text and AuditCell(text, (name,), merged=False, confidence=0.9)

    def audited(name, row):
        place = name, row.sheet, row.row
        ratings = row.severity, row.occurrence, row.detection
        effect = next(iter(row.effects), None)
        cells = cell(row.cause, "RootCause"), cell(row.failure_mode, "Malfunction")
        verdicts = "consistent", "missing" if row.row % 2 else "reversed"
        return AuditRow(*place, row.item, *ratings, *cells, cell(effect, "Defect"), *verdicts)

    def finding(name, at, check, level, message, columns=()):
        place = {"source": name, "sheet": at.sheet, "row": at.row, "columns": columns}
        key = f"f-{name}-{at.sheet}-{at.row}"
        return Finding(key, check, level, message, check.title(), f"Mend {check}.", **place)

    def build(*paths):
        audit = Audit([], [], [])
        for path in paths:
            name, sheet = path.name, read(path)
            audit.sources.append(
                AuditSource(name, path, ReadOptions(), "general", CLASSES, sheet.sheets)
            )
            audit.rows.extend(audited(name, row) for row in sheet.rows)
            for row in sheet.rows:
                kind = ("missing", "warning") if row.row % 2 else ("reversed", "error")
                message = f"{row.cause} ends in “{row.effects[-1]}”"
                audit.findings.append(finding(name, row, *kind, message, ("effect",)))
            for unread in (at for at in sheet.set_aside if at.is_record):
                audit.findings.append(finding(name, unread, "unread", "warning", unread.reason))
        return audit

    return build
