"""Time between failures."""

from collections.abc import Callable, Sequence

import pandas as pd

from faultlore.errors import InputError
from faultlore.workorders.history import read_failures

__all__ = ["GROUPINGS", "time_between_failures"]

GROUPINGS = ("asset", "component", "function", "mode", "listed")


def time_between_failures(
    orders: pd.DataFrame, by: Sequence[str], name: Callable[[str], str]
) -> pd.DataFrame:
    """A row for each group that has failed, the most failures first; `name` names the terms.

    An asset is watched from its first order to its last. Gaps are measured on one asset at a time.
    A failure with no date is counted, and left out of the times.
    """

    if unknown := [column for column in by if column not in GROUPINGS]:
        raise InputError(
            f"failures cannot be grouped by {unknown[0]!r}; use {', '.join(GROUPINGS)}"
        )
    by = list(dict.fromkeys(by))
    terms = {term for column in ("function", "code", "listed") for term in orders[column].dropna()}
    names = {term: name(term) for term in terms}

    def keyed(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.assign(
            asset=frame["asset"].fillna(""),
            component=frame["component"].fillna("").str.replace(" > ", " "),
            function=frame["function"].map(names).fillna(""),
            mode=frame["code"].map(names).fillna(""),
            listed=frame["listed"].map(names).fillna(""),
        )

    windows = orders.groupby(orders["asset"].fillna(""))["date"].agg(["min", "max"])
    windows["days"] = (windows["max"] - windows["min"]).dt.days
    failures = keyed(read_failures(orders)).sort_values("date")
    failures["gap"] = failures.groupby(list({*by, "asset"}))["date"].diff().dt.days
    groups = failures.groupby(list(by))
    table = groups.agg(
        failures=("key", "size"),
        orders=("orders", "sum"),
        dated=("date", "count"),
        mean_days_between=("gap", "mean"),
        median_days_between=("gap", "median"),
    )
    table["cost"] = groups["cost"].sum(min_count=1)
    table = table.reset_index()
    # A suspension has no mode, and ends the component's life for every mode.
    shared = [column for column in by if column not in ("mode", "listed")]
    suspended = keyed(orders[orders["kind"] == "suspension"])
    if shared:
        counts = suspended.groupby(shared).size().rename("suspensions").reset_index()
        table = table.merge(counts, how="left", on=shared)
    table["suspensions"] = table["suspensions"].fillna(0).astype(int) if shared else len(suspended)
    if "asset" in by:
        watched = windows.reindex(table["asset"]).reset_index()
        table = table.assign(start=watched["min"], end=watched["max"], days=watched["days"])
    else:
        whole = {"start": windows["min"].min(), "end": windows["max"].max()}
        table = table.assign(**whole, days=windows["days"].sum())
    table["days_per_failure"] = (table["days"] / table["dated"]).where(
        table["dated"] * table["days"] > 0
    )
    table = table.sort_values(["failures", *by], ascending=[False, *(True for _ in by)])
    return table.drop(columns="dated").round(dict.fromkeys(table.select_dtypes(float), 2))
