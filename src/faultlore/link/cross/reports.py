"""The failures that the field reports, in work orders and in fault logs, in one form."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from faultlore.faultlogs.vocabulary import CMP
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import item_term
from faultlore.rdf.terms import CORE
from faultlore.workorders.history import read_failures
from faultlore.workorders.populate import BETWEEN_PARTS
from faultlore.workorders.vocabulary import WO

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Report", "asset_of", "logged", "ordered"]

_FIXES = ("renewal", "repair")


@dataclass(frozen=True)
class Report:
    """One failure; `day` is an ordinal, and `code` is None for a log, which has only words."""

    term: str
    record: str
    asset: str | None
    day: int | None
    cost: float
    parts: tuple[str, ...]
    words: str
    code: str | None = None
    causes: tuple[str, ...] = ()
    fix: str | None = None


def ordered(orders: "pd.DataFrame", data: Graph) -> Iterator[Report]:
    """A report for each failure, however many orders it took."""
    failures = read_failures(orders)
    for row in failures.assign(cost=failures["cost"].fillna(0)).to_dict("index").items():
        order, own = str(row[0]), row[1]
        yield Report(
            own["failure"],
            order,
            own["asset"] and item_term(own["asset"]),
            own["date"].toordinal() if own["date"] == own["date"] else None,
            own["cost"],
            tuple(own["component"].split(BETWEEN_PARTS)) if own["component"] else (),
            own["observation"] or "",
            own["code"],
            fix=data.value(order, WO.description) if own["tells"] in _FIXES else None,
        )


def logged(data: Graph, faults: list[str]) -> Iterator[Report]:
    """A report for each fault in a log, and each cause that stands without one."""
    for fault in faults:
        entry = data.value(fault, CORE.statedIn) or fault
        day = data.text(entry, CMP.date)
        text = data.label(fault)
        shown = [
            data.label(part)
            for part in (*data.subjects(CMP.shows, fault), *data.objects(fault, CMP.concerns))
        ]
        yield Report(
            fault,
            entry,
            asset_of(entry, data),
            date.fromisoformat(day[:10]).toordinal() if day else None,
            0,
            tuple(sorted(shown, key=text.find)),
            text,
            causes=tuple(map(data.label, data.subjects(CMP.leadsTo, fault))),
        )


def asset_of(entry: str, data: Graph) -> str | None:
    """A log entry's asset, or else its model of machine."""
    return data.value(entry, CMP.asset) or data.value(entry, CMP.machineModel)
