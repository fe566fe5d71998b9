"""The result of an audit, row by row."""

from dataclasses import dataclass
from pathlib import Path

from faultlore.fmea.worksheet import SheetRead
from faultlore.tables import ReadOptions
from faultlore.validate.findings import Finding

__all__ = ["Audit", "AuditCell", "AuditRow", "AuditSource", "Rating"]

Rating = int | float | str | None


@dataclass(frozen=True)
class AuditCell:
    """A cause, failure mode or effect, with its classes' local names in causal order."""

    text: str
    classes: tuple[str, ...]
    merged: bool
    confidence: float


@dataclass(frozen=True)
class AuditRow:
    """A row; its relations are consistent, reversed, missing, same-class or out-of-scheme."""

    source: str
    sheet: str | None
    row: int
    item: str | None
    severity: Rating
    occurrence: Rating
    detection: Rating
    cause: AuditCell | None
    failure_mode: AuditCell | None
    effect: AuditCell | None
    cause_to_mode: str | None
    mode_to_effect: str | None


@dataclass(frozen=True)
class AuditSource:
    """An audited file, with what is needed to read it again."""

    name: str
    path: Path
    options: ReadOptions
    scheme: str
    classes: tuple[str, ...]
    """The scheme's classes in causal order, then those outside the order."""
    sheets: list[SheetRead]


@dataclass(frozen=True)
class Audit:
    """Everything that a report shows; `findings` are worst first and include accepted ones."""

    sources: list[AuditSource]
    rows: list[AuditRow]
    findings: list[Finding]
