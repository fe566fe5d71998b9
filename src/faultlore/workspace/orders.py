"""A workspace's work orders as tables that people read."""

from collections.abc import Callable

import pandas as pd

from faultlore.errors import InputError
from faultlore.rdf.terms import local_name
from faultlore.workorders.history import read_orders
from faultlore.workorders.modes import code_of
from faultlore.workorders.vocabulary import KIND
from faultlore.workspace.snapshot import Snapshot

__all__ = ["COLUMNS", "linked_orders", "order_table"]

COLUMNS = (
    "key source sheet row asset date type cost text kind component position function "
    "failure_mode mode_name confidence listed_code listed_name failure"
)


def linked_orders(snapshot: Snapshot) -> pd.DataFrame:
    """The orders with their kinds, codes and failures, as terms."""
    if not any(source.kind == KIND for source in snapshot.sources):
        raise InputError(
            "there are no work orders yet; add some with `faultlore add work-orders FILE`"
        )
    return read_orders(snapshot.data)


def order_table(snapshot: Snapshot) -> pd.DataFrame:
    """A row an order, oldest first; `failure` is the key of the order that leads its failure."""
    orders, graph = linked_orders(snapshot), snapshot.knowledge.graph

    def named(column: str, name: Callable[[str], str]) -> "pd.Series[str]":
        return orders[column].map({term: name(term) for term in orders[column].dropna().unique()})

    leaders = orders[orders["leads"].notna()]
    table = orders.assign(
        function=named("function", local_name),
        failure_mode=named("code", lambda term: code_of(graph, term)),
        mode_name=named("code", graph.label),
        listed_code=named("listed", lambda term: code_of(graph, term)),
        listed_name=named("listed", graph.label),
        failure=orders["failure"].map(dict(zip(leaders["failure"], leaders["key"], strict=True))),
    )
    return table[COLUMNS.split()].reset_index(drop=True)
