"""What a manager wants to know of a workspace."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import pandas as pd

from faultlore.events.history import SPAN
from faultlore.events.predictions import Prediction
from faultlore.events.settings import EventSettings
from faultlore.events.vocabulary import MFPO
from faultlore.validate.findings import LEVELS, Finding
from faultlore.workorders.history import read_failures
from faultlore.workorders.lifetimes import time_between_failures
from faultlore.workorders.populate import component_name
from faultlore.workorders.vocabulary import KIND
from faultlore.workspace.orders import linked_orders
from faultlore.workspace.predicting import can_predict, history_of, predict
from faultlore.workspace.snapshot import Snapshot

__all__ = ["Failures", "Summary", "summarise"]

_ROWS, _FINDINGS, _OF_ONE_CHECK = 10, 12, 3
_DAY = 86_400


@dataclass(frozen=True)
class Failures:
    """Those of one kind of source; two kinds may report the same, and are never added up."""

    origin: str
    count: int
    cost: float | None
    uncosted: int
    start: str | None
    end: str | None
    modes: list[dict[str, Any]]
    components: list[dict[str, Any]]
    assets: list[dict[str, Any]]
    """Each list has the costliest, and then one row for all the others."""


@dataclass(frozen=True)
class Summary:
    """`as_of` is None if nothing can be predicted."""

    name: str
    failures: list[Failures]
    predictions: list[Prediction]
    as_of: str | None
    findings: list[Finding]
    levels: dict[str, int]
    sources: list[dict[str, Any]]


def summarise(snapshot: Snapshot) -> Summary:
    """The predictions come with the most severe first."""
    found = [finding for finding in snapshot.findings if not finding.accepted]
    seen, top = Counter[str](), []
    for finding in found:
        seen[finding.check] += 1
        if seen[finding.check] <= _OF_ONE_CHECK and finding.check != "predicted-failure":
            top.append(finding)
    has_rules = snapshot.knowledge.graph.by_subject(MFPO.predicts)
    predicted = predict(snapshot, None) if has_rules and can_predict(snapshot) else None
    levels = Counter(finding.level for finding in found)
    return Summary(
        snapshot.knowledge.root.name,
        [each for each in (_ordered(snapshot), _logged(snapshot)) if each],
        sorted(
            predicted.predictions if predicted else [],
            key=lambda one: (-(one.severity or 0), -one.criticality["high"], one.latest),
        ),
        predicted.as_of if predicted else None,
        top[:_FINDINGS],
        {level: levels[level] for level in LEVELS},
        [
            {"name": source.name, "kind": source.kind, "unit": notes["unit"], "read": notes["read"]}
            | {"set_aside": len(notes["set_aside"])}
            | {"reasons": [*dict.fromkeys(row["reason"] for row in notes["set_aside"])][:2]}
            for source, notes in zip(snapshot.sources, snapshot.source_notes, strict=True)
        ],
    )


def _ordered(snapshot: Snapshot) -> Failures | None:
    if not any(source.kind == KIND for source in snapshot.sources):
        return None
    orders, label = linked_orders(snapshot), snapshot.knowledge.graph.label
    if (failures := read_failures(orders)).empty:
        return None
    between = time_between_failures(orders, ["asset"], label).set_index("asset")
    frame = failures.assign(
        mode=failures["code"].map(label),
        component=failures["component"].map(component_name, na_action="ignore"),
    )
    return _failures("work orders", frame, between["mean_days_between"])


def _logged(snapshot: Snapshot) -> Failures | None:
    if not snapshot.logs:
        return None
    history = history_of(snapshot, EventSettings.of(snapshot.knowledge.graph))
    if (failures := history.failures).empty:
        return None
    keys = failures["key"].to_numpy()
    frame = pd.DataFrame(
        {
            "asset": [history.labels[history.assets[number]] for number in keys // SPAN],
            "mode": [history.labels[kind] for kind in failures["kind"]],
            "date": pd.to_datetime(keys % SPAN, unit="s"),
            "cost": failures["cost"].to_numpy(),
            "episode": history.episode_starts,
        }
    )
    starts = frame.drop_duplicates("episode")
    gaps = starts.groupby("asset")["episode"].diff().groupby(starts["asset"]).mean() / _DAY
    return _failures("failure logs", frame, gaps)


def _failures(origin: str, frame: pd.DataFrame, gaps: "pd.Series[float]") -> Failures:
    dates, costs = frame["date"].dropna(), frame["cost"].dropna()
    start, end = (f"{day:%Y-%m-%d}" if len(dates) else None for day in (dates.min(), dates.max()))
    assets = _costliest(frame, "asset")
    for row in assets[:_ROWS]:
        days = gaps.get(row["name"])
        row["days_between"] = None if pd.isna(days) else round(float(days), 1)
    return Failures(
        origin,
        len(frame),
        round(float(costs.sum()), 2) if len(costs) else None,
        len(frame) - len(costs),
        start,
        end,
        _costliest(frame, "mode"),
        _costliest(frame, "component") if "component" in frame else [],
        assets,
    )


def _costliest(frame: pd.DataFrame, column: str) -> list[dict[str, Any]]:
    groups = frame.groupby(frame[column].fillna("not stated").rename("name"))["cost"]
    table = pd.DataFrame({"failures": groups.size(), "cost": groups.sum(min_count=1)})
    table = table.sort_values(["cost", "failures"], ascending=False)
    if len(rest := table[_ROWS:]):
        table = pd.concat([table[:_ROWS], rest.sum(min_count=1).to_frame(f"{len(rest):,} more").T])
    return [
        {
            "name": name,
            "failures": int(count),
            "cost": None if pd.isna(cost) else round(float(cost), 2),
        }
        for name, count, cost in table.itertuples()
    ]
