"""What a check reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from faultlore.rdf.identity import digest
from faultlore.rdf.terms import SH

__all__ = ["LEVELS", "SEVERITIES", "Finding", "finding_id", "worst_first"]

SEVERITIES = {"error": SH.Violation, "warning": SH.Warning, "info": SH.Info}
LEVELS = tuple(SEVERITIES)


@dataclass(frozen=True)
class Finding:
    """One problem, where it is, and what to do about it."""

    id: str
    check: str
    level: str
    message: str
    title: str = ""
    """What the check looks for; the same for all its findings."""
    fix: str = ""
    proposals: tuple[str, ...] = ()
    """Repairs worked out for this finding; never applied unasked."""
    source: str | None = None
    sheet: str | None = None
    row: int | None = None
    columns: tuple[str, ...] = ()
    """The roles of the row's cells that are at fault, such as `cause`."""
    confidence: float = 1.0
    weight: float = 0
    """How much it matters, for a check that ranks its findings."""
    focus: str | None = None
    """The individual that was checked, as a term."""
    shape: str | None = None
    component: str | None = None
    """The SHACL constraint component that reported it, as a term."""
    accepted: str | None = None
    """Why a person accepted it; an accepted finding fails no check."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """A finding from its fields as JSON gives them back."""
        tuples: dict[str, Any] = {name: tuple(fields[name]) for name in ("proposals", "columns")}
        return cls(**fields | tuples)


def finding_id(check: str, *about: str | None) -> str:
    """An id that depends only on what the finding is about, so that it survives a rerun."""
    return f"f{digest(check, *about)[:11]}"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """By level, then confidence, then weight, then place."""
    return sorted(
        findings,
        key=lambda f: (
            LEVELS.index(f.level),
            -f.confidence,
            -f.weight,
            f.source or "",
            f.row or 0,
            f.id,
        ),
    )
