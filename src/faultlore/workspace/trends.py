"""The latest readings of each sensor."""

from dataclasses import dataclass
from math import isfinite

from faultlore.events.history import SPAN
from faultlore.events.settings import EventSettings
from faultlore.rdf.identity import normal_form
from faultlore.workspace.predicting import history_of
from faultlore.workspace.snapshot import Snapshot

__all__ = ["Trend", "latest_trends"]


@dataclass(frozen=True)
class Trend:
    """Times are seconds since 1970; `bounds` are those of the sensor's states."""

    asset: str
    sensor: str
    times: list[int]
    values: list[float]
    bounds: list[float]
    state: str | None
    """The state that the last reading is in."""


def latest_trends(snapshot: Snapshot, points: int) -> list[Trend]:
    """For each asset and sensor, its last readings."""
    if not snapshot.logs:
        return []
    settings = EventSettings.of(snapshot.knowledge.graph)
    history, trends = history_of(snapshot, settings), []
    readings = history.readings.assign(asset=history.readings["key"] // SPAN)
    for _, own in readings.groupby(["asset", "kind"], observed=True):
        asset, sensor, last = own[["asset", "kind", "value"]].iloc[-1]
        states = [state for state in settings.states if normal_form(state.sensor) == sensor]
        trends.append(
            Trend(
                history.labels[history.assets[asset]],
                history.labels[sensor],
                (own["key"][-points:] % SPAN).tolist(),
                own["value"][-points:].tolist(),
                [bound for s in states for bound in (s.low, s.high) if isfinite(bound)],
                next((s.label for s in states if s.low <= last <= s.high), None),
            )
        )
    return sorted(trends, key=lambda trend: (trend.asset, trend.sensor))
