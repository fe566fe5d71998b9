"""Results as tables whose columns and types do not depend on what is in them."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, is_dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from faultlore.errors import InputError
from faultlore.events.durations import read_time
from faultlore.events.evidence import LEVELS
from faultlore.rdf.terms import plain
from faultlore.workorders.vocabulary import KIND as ORDERS
from faultlore.workspace.snapshot import Snapshot

if TYPE_CHECKING:
    from faultlore.events.predictions import Prediction
    from faultlore.link.codes.summary import CodeSummary

__all__ = ["code_table", "frame_of", "table_of", "to_frame"]

_warn = logging.getLogger(__name__).warning
_TEXTS, _UTC = pa.list_(pa.string()), pa.timestamp("us", "UTC")


def _schema(names: str, **types: pa.DataType) -> pa.Schema:
    return pa.schema([(name, types.get(name, pa.string())) for name in names.split()])


_FINDINGS = _schema(
    "id check level message source sheet row columns confidence title fix proposals accepted"
    " focus weight",
    weight=pa.float64(),
    row=pa.int64(),
    columns=_TEXTS,
    confidence=pa.float64(),
    proposals=_TEXTS,
)
_CODES = _schema(
    "code name approved failures cost functions function_failures items observations examples",
    approved=pa.bool_(),
    failures=pa.int64(),
    cost=pa.float64(),
    function_failures=pa.list_(pa.int64()),
    **dict.fromkeys(("functions", "items", "observations", "examples"), _TEXTS),
)
_MASSES = [f"criticality_{level}" for level in LEVELS]
_PREDICTIONS = _schema(
    f"id asset failure rule issued earliest latest criticality {' '.join(_MASSES)} accuracy"
    " effects severity fixes procedures",
    **dict.fromkeys(("effects", "fixes", "procedures"), _TEXTS),
    **dict.fromkeys(("issued", "earliest", "latest"), _UTC),
    **dict.fromkeys((*_MASSES, "accuracy", "severity"), pa.float64()),
)
_ORDER_TYPES = {
    "row": pa.int64(),
    "date": pa.timestamp("us"),
    "cost": pa.float64(),
    "confidence": pa.float64(),
}


def table_of(
    snapshot: Snapshot, what: str, *, since: str | datetime | None = None, iso: bool = False
) -> pa.Table:
    """Findings, codes, predictions or orders as they stand; empty if there is no such source."""
    tables: dict[str, Callable[[], pa.Table]] = {
        "findings": lambda: _findings(snapshot),
        "codes": lambda: code_table(_codes(snapshot, iso)),
        "predictions": lambda: _prediction_table(_predictions(snapshot, since)),
        "orders": lambda: _orders(snapshot),
    }
    if what not in tables:
        raise InputError(f"there is no table {what!r}; use one of {', '.join(tables)}")
    return tables[what]()


def frame_of(table: pa.Table) -> pd.DataFrame:
    """Whole numbers stay whole beside a missing one, and lists are Python's."""
    frame: pd.DataFrame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    for column in table.schema:
        if pa.types.is_list(column.type):
            frame[column.name] = pd.Series(table[column.name].to_pylist(), dtype=object)
    return frame


def to_frame(records: Iterable[Any]) -> pd.DataFrame:
    """A row for each dataclass, named tuple or dictionary; nested fields are such as `a.b`."""
    return pd.json_normalize([_fields(record) for record in records])


def code_table(codes: "Iterable[CodeSummary]") -> pa.Table:
    """A row a code; `function_failures` counts the failures of each of its `functions`."""
    records = [
        vars(code)
        | {"functions": [*code.functions], "function_failures": [*code.functions.values()]}
        for code in codes
    ]
    return pa.Table.from_pylist(records, _CODES)


def _fields(record: Any) -> dict[str, Any]:
    if is_dataclass(record) and not isinstance(record, type):
        return asdict(record)
    return dict(record if isinstance(record, Mapping) else record._asdict())


def _findings(snapshot: Snapshot) -> pa.Table:
    records = [
        vars(each) | {"focus": each.focus and plain(each.focus)} for each in snapshot.findings
    ]
    return pa.Table.from_pylist(records, _FINDINGS)


def _codes(snapshot: Snapshot, iso: bool) -> "list[CodeSummary]":
    from faultlore.link.codes.summary import summarise
    from faultlore.workorders.history import read_failures
    from faultlore.workorders.listed import read_list
    from faultlore.workspace.orders import linked_orders

    if not _has_orders(snapshot):
        return []
    graph = snapshot.knowledge.graph
    column = "listed" if read_list(graph) and not iso else "code"
    return summarise(read_failures(linked_orders(snapshot)), column, graph)


def _predictions(snapshot: Snapshot, since: str | datetime | None) -> "list[Prediction]":
    from faultlore.workspace.predicting import can_predict, predict

    start = read_time(str(since)) if since else None
    if can_predict(snapshot):
        return predict(snapshot, start).predictions
    _warn("warning: there are no predictions without logs and rules; see `faultlore mine`")
    return []


def _prediction_table(predictions: "list[Prediction]") -> pa.Table:
    records = [
        vars(each)
        | {
            name: datetime.fromisoformat(vars(each)[name])
            for name in ("issued", "earliest", "latest")
        }
        | {f"criticality_{level}": mass for level, mass in each.criticality.items()}
        | {"criticality": max(each.criticality, key=each.criticality.__getitem__)}
        for each in predictions
    ]
    return pa.Table.from_pylist(records, _PREDICTIONS)


def _orders(snapshot: Snapshot) -> pa.Table:
    from faultlore.workspace.orders import COLUMNS, order_table

    schema = _schema(COLUMNS, **_ORDER_TYPES)
    if not _has_orders(snapshot):
        return schema.empty_table()
    orders = order_table(snapshot)
    columns = [pa.array(orders[name], from_pandas=True) for name in schema.names]
    return pa.table(columns, names=schema.names).cast(schema)


def _has_orders(snapshot: Snapshot) -> bool:
    if not (has_orders := any(source.kind == ORDERS for source in snapshot.sources)):
        _warn("warning: there are no work orders yet; see `faultlore add work-orders`")
    return has_orders
