"""Findings, their proofs, and people's decisions about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field, StringConstraints

from faultlore.report import Corrections
from faultlore.report.orders import OrderEntry
from faultlore.server.live import Checked, Served
from faultlore.tables.records import record_key
from faultlore.validate.findings import Finding
from faultlore.workspace.explanation import Step
from faultlore.workspace.orders import linked_orders
from faultlore.workspace.proofs import SnapshotProofs
from faultlore.workspace.snapshot import Snapshot
from faultlore.workspace.subjects import OrderSubject, RowSubject, order_of, row_of

__all__ = ["router"]

router = APIRouter(tags=["findings"])

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


@dataclass(frozen=True)
class CheckCount:
    """How many findings a check has at a level."""

    check: str
    title: str
    level: str
    count: int


@dataclass(frozen=True)
class Findings:
    """One page of those that match, worst first; `checks` counts all, whatever the filters."""

    total: int
    findings: list[Finding]
    checks: list[CheckCount]


@dataclass(frozen=True)
class FindingDetail:
    """A finding, and the FMEA row or the work order that it is in."""

    finding: Finding
    row: RowSubject | None
    order: OrderSubject | None


@dataclass(frozen=True)
class ProofStep:
    """`premises` are positions in the proof's steps."""

    statement: str
    reason: str
    premises: list[int]


@dataclass(frozen=True)
class Proof:
    """Each step once; the first `conclusions` of them are what is proved."""

    conclusions: int
    steps: list[ProofStep]


class Acceptance(BaseModel):
    """Why a finding is no problem."""

    reason: _Text


class CellCorrection(BaseModel):
    """The right classes of an FMEA text, in causal order."""

    text: _Text
    scheme: _Text
    classes: tuple[_Text, ...] = Field(min_length=1)


class OrderCorrection(BaseModel):
    """The right kind of a work order, and a failure's code."""

    key: _Text
    kind: _Text
    code: str = ""


@router.get("/findings")
def findings(
    snapshot: Checked,
    level: Literal["error", "warning", "info", "accepted"] | None = None,
    check: str | None = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=0, le=1000)] = 100,
) -> Findings:
    """List the findings; accepted ones come only with that level."""
    levels = [(f, "accepted" if f.accepted else f.level) for f in snapshot.findings]
    chosen = [
        finding
        for finding, own in levels
        if (own == level if level else own != "accepted") and check in (None, finding.check)
    ]
    counts = Counter((f.check, f.title or f.check, own) for f, own in levels)
    checks = [CheckCount(*key, count) for key, count in counts.items()]
    return Findings(len(chosen), chosen[offset : offset + limit], checks)


@router.get("/findings/{id}")
def finding(id: str, snapshot: Checked) -> FindingDetail:
    """One finding, with what can be corrected."""
    found = _with_id(snapshot, id)
    return FindingDetail(found, row_of(snapshot, found), order_of(snapshot, found))


@router.get("/proofs/{id}")
def proof(id: str, snapshot: Checked) -> Proof:
    """Prove a finding or a prediction."""
    return _flattened(SnapshotProofs(snapshot).explain([id]))


@router.post("/findings/{id}/acceptance", status_code=204)
def accept(id: str, given: Acceptance, live: Served) -> None:
    """Accept a finding, in ontologies/corrections.ttl."""
    live.workspace.decide(
        Corrections([], [(_with_id(live.current("findings"), id).id, given.reason)])
    )


@router.post("/corrections/cells", status_code=204)
def correct_cell(given: CellCorrection, live: Served) -> None:
    """Correct the classes of an FMEA text, wherever it stands."""
    live.workspace.decide(Corrections([(given.text, given.scheme, given.classes)], []))


@router.post("/corrections/orders", status_code=204)
def correct_order(given: OrderCorrection, live: Served) -> None:
    """Correct a work order's kind and code."""
    keys = linked_orders(live.current("inferred"))["key"]
    if record_key(given.key) not in map(record_key, keys):
        raise HTTPException(404, f"no work order has the key {given.key}")
    live.workspace.decide(Corrections([], []), [OrderEntry("", given.key, given.kind, given.code)])


def _with_id(snapshot: Snapshot, identity: str) -> Finding:
    for each in snapshot.findings:
        if each.id == identity:
            return each
    raise HTTPException(404, f"no finding has the id {identity}")


def _flattened(conclusions: Sequence[Step]) -> Proof:
    """A proof may be too deep for nested JSON, and may use one step many times."""
    order = list(conclusions)
    places = {id(step): place for place, step in enumerate(order)}
    for step in order:
        for premise in step.premises:
            if places.setdefault(id(premise), len(order)) == len(order):
                order.append(premise)
    steps = [ProofStep(s.statement, s.reason, [places[id(p)] for p in s.premises]) for s in order]
    return Proof(len(conclusions), steps)
