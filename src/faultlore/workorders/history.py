"""Orders and failures, read back from a graph as tables."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from faultlore.rdf.terms import CORE, RDF, RDFS, is_literal, plain
from faultlore.rdf.triples import Triples
from faultlore.workorders.vocabulary import MODES, WO

__all__ = ["KINDS", "read_failures", "read_orders"]

KINDS = {"failure": WO.FailureOrder, "suspension": WO.Suspension, "routine": WO.RoutineWork}

_OF_A_TEXT = {
    "text": RDFS.label,
    "item_class": WO.itemClass,
    "function": WO.function,
    "component": WO.componentName,
    "position": WO.position,
    "tells": WO.tells,
    "says_planned": WO.saysPlanned,
    "observation": WO.observation,
    "suggested": WO.suggestedCode,
    "confidence": CORE.confidence,
}
_ORDER_COLUMNS = {
    **{name: (WO.description, predicate) for name, predicate in _OF_A_TEXT.items()},
    "key": (WO.key,),
    "id": (WO.orderId,),
    "source": (CORE.source, RDFS.label),
    "sheet": (CORE.sheet,),
    "row": (CORE.row,),
    "asset": (WO.asset, RDFS.label),
    "date": (WO.date,),
    "cost": (WO.cost,),
    "type": (WO.orderType,),
    "status": (WO.status,),
    "written": (WO.writtenCode,),
    "code": (MODES.hasCode,),
    "failure": (WO.reports,),
    "leads": (WO.leads,),
    "listed": (WO.reports, MODES.hasListedCode),
}


def read_orders(triples: Triples) -> pd.DataFrame:
    """A row an order, oldest first, indexed by its term. Resources are terms; unknown is None.

    `kind`, `code`, `failure` and `listed` are None until the orders have been linked.
    """
    types = _property(triples, RDF.type, objects=[WO.WorkOrder])
    orders = _followed(triples, types.index, _ORDER_COLUMNS)
    kinds = _property(triples, RDF.type, objects=list(KINDS.values()))
    names = {term: name for name, term in KINDS.items()}
    orders["kind"] = _known(kinds.map(names).reindex(orders.index))
    orders["date"] = pd.to_datetime(orders["date"])
    orders["cost"] = orders["cost"].astype(float)
    orders["confidence"] = orders["confidence"].astype(float)
    orders["row"] = orders["row"].astype(int)
    return orders.sort_values(["date", "key"])


def read_failures(orders: pd.DataFrame) -> pd.DataFrame:
    """A row a failure: its leading order, with the date, count and cost of all its orders."""
    own = orders[orders["failure"].notna()]
    together = own.groupby("failure", sort=False)
    failures = own.assign(
        date=together["date"].transform("min"),
        orders=together["key"].transform("size"),
        cost=together["cost"].transform("sum").where(together["cost"].transform("count") > 0),
    )
    return failures[failures["leads"].notna()]


def _followed(
    triples: Triples, subjects: "pd.Index[Any]", paths: Mapping[str, tuple[str, ...]]
) -> pd.DataFrame:
    properties = {step: _property(triples, step) for path in paths.values() for step in path}
    columns = {}
    for name, path in paths.items():
        reached = pd.Series(subjects, index=subjects)
        for step in path:
            reached = properties[step].reindex(reached).set_axis(subjects)
        values = {t: plain(t) if is_literal(t) else t for t in reached.dropna().unique().tolist()}
        columns[name] = pd.Series([values.get(t) for t in reached.tolist()], subjects, dtype=object)
    return pd.DataFrame(columns)


def _property(
    triples: Triples, predicate: str, objects: list[str] | None = None
) -> "pd.Series[Any]":
    wanted = pc.field("p") == predicate
    part = triples.filter(wanted & pc.field("o").isin(objects) if objects else wanted)
    values: pd.Series[Any] = part["o"].to_pandas().set_axis(part["s"].to_pandas())
    return values[~values.index.duplicated()]


def _known(values: "pd.Series[Any]") -> "pd.Series[Any]":
    return values.astype(object).where(values.notna(), None)
