"""Predictions and readings, and the posting of live ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, FiniteFloat, StringConstraints

from faultlore.errors import InputError
from faultlore.events.durations import iso, read_time
from faultlore.events.predictions import Prediction
from faultlore.server.live import Live, Reasoned, Served
from faultlore.workspace.predicting import Predictions, can_predict, predict
from faultlore.workspace.snapshot import Snapshot
from faultlore.workspace.trends import Trend, latest_trends

__all__ = ["router"]

router = APIRouter(tags=["monitor"])

_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=200, pattern=r"^[^\x00-\x1f]+$")
]


class _Logged(BaseModel):
    model_config = ConfigDict(extra="forbid")

    asset: _Name
    time: AwareDatetime = Field(
        default_factory=partial(datetime.now, UTC),
        gt=datetime(1971, 1, 1, tzinfo=UTC),
        lt=datetime(2099, 1, 1, tzinfo=UTC),
        description="With its zone; by default now.",
    )


class Event(_Logged):
    """An alarm or any other event."""

    event: _Name


class Failure(_Logged):
    """A failure, which closes the predictions of it."""

    failure: _Name


class Reading(_Logged):
    """One sensor's value."""

    sensor: _Name
    value: FiniteFloat = Field(strict=True)


@dataclass(frozen=True)
class Stored:
    """The rows are on disk. `problem` says why the rules did not run, if they did not."""

    source: str
    predictions: list[Prediction]
    """Those that these rows gave rise to."""
    problem: str | None


@router.get("/predictions")
def predictions(snapshot: Reasoned, since: str | None = None) -> Predictions:
    """The open predictions, or all issued since an ISO 8601 time."""
    return _predicted(snapshot, read_time(since) if since else None)


@router.get("/readings")
def readings(snapshot: Reasoned, points: Annotated[int, Query(ge=1, le=5000)] = 90) -> list[Trend]:
    """Each sensor's latest readings."""
    return latest_trends(snapshot, points)


@router.post("/events")
def post_events(rows: Annotated[list[Event], Body(min_length=1)], live: Served) -> Stored:
    """Store events, and answer with the new predictions."""
    return _store(live, "events", rows)


@router.post("/failures")
def post_failures(rows: Annotated[list[Failure], Body(min_length=1)], live: Served) -> Stored:
    """Store failures."""
    return _store(live, "failures", rows)


@router.post("/readings")
def post_readings(rows: Annotated[list[Reading], Body(min_length=1)], live: Served) -> Stored:
    """Store readings, and answer with the new predictions."""
    return _store(live, "readings", rows)


def _predicted(snapshot: Snapshot, since: int | None) -> Predictions:
    return predict(snapshot, since) if can_predict(snapshot) else Predictions([], "")


def _store(live: Live, kind: str, rows: Sequence[_Logged]) -> Stored:
    records = [row.model_dump() | {"time": iso(int(row.time.timestamp()))} for row in rows]
    since = int(min(row.time for row in rows).timestamp())
    with live.lock:  # so that each new prediction goes to the one post that caused it
        before = live.current("inferred")
        if live.problem:
            raise HTTPException(503, f"nothing was stored; {live.problem}")
        values = [list(record.values()) for record in records]
        receipt = live.workspace.inbox.append(kind, list(records[0]), values)
        after = live.current("inferred")
        problem = live.problem
    try:
        issued = _predicted(after, since).predictions
        known = {one.id for one in _predicted(before, since).predictions} if issued else set()
    except InputError as error:
        return Stored(receipt.source, [], str(error))
    return Stored(receipt.source, [one for one in issued if one.id not in known], problem)
