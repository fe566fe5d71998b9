"""The workspace's sources, and uploads."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from faultlore.server.live import Reasoned, Served
from faultlore.tables.costs import DecimalMark
from faultlore.tables.dates import DateOrder
from faultlore.workspace.kinds import KINDS, source_kind
from faultlore.workspace.sources import Receipt, source_options

__all__ = ["router"]

router = APIRouter(tags=["sources"])

_FILE = {
    "content": {"application/octet-stream": {"schema": {"format": "binary"}}},
    "required": True,
}


@dataclass(frozen=True)
class SourceSummary:
    """A source, how much of it was read, and how many rows were set aside."""

    name: str
    kind: str
    added: str
    read: int
    unit: str
    set_aside: int


@dataclass(frozen=True)
class Holdings:
    """The workspace's name, its size in triples, and its sources."""

    name: str
    asserted: int
    inferred: int
    sources: list[SourceSummary]


class Upload(BaseModel):
    """The file's name, and the options of `faultlore add`."""

    model_config = ConfigDict(extra="forbid")

    name: str
    replace: bool = False
    column: list[str] | None = None
    where: list[str] | None = None
    failure_when: list[str] | None = None
    sheet: str | None = None
    scheme: str | None = None
    applies_to: list[str] | None = None
    encoding: str | None = Field(None, pattern=r"^[\w -]+$")
    timezone: str | None = None
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None


@router.get("/sources")
def sources(snapshot: Reasoned) -> Holdings:
    """What the workspace holds."""
    listed = [
        SourceSummary(s.name, s.kind, s.added, n["read"], n["unit"], len(n["set_aside"]))
        for s, n in zip(snapshot.sources, snapshot.source_notes, strict=True)
    ]
    name = snapshot.knowledge.root.name
    return Holdings(name, len(snapshot.asserted), len(snapshot.inferred), listed)


@router.get("/kinds")
def kinds() -> dict[str, tuple[str, ...]]:
    """The kinds of source, each with its options."""
    return {kind: source_kind(kind).options for kind in KINDS}


@router.post("/sources/{kind}", openapi_extra={"requestBody": _FILE})
async def upload(
    kind: str, given: Annotated[Upload, Query()], request: Request, live: Served
) -> Receipt:
    """Add the request's body as a source."""
    options = source_options(given.column, **given.model_dump(exclude={"column"}))
    content = await request.body()
    return await run_in_threadpool(
        lambda: live.workspace.inbox.upload(kind, content=content, **options)
    )
