"""Gives each chronicle its window, its record and its criticality."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultlore.events.evidence import LEVELS
from faultlore.events.evidence.criticality import Scale, cost_scale, criticality, time_scale
from faultlore.events.history import SPAN
from faultlore.events.mining.chronicles import Chronicle, Context, Window, any_between, outcomes
from faultlore.events.mining.growth import densest, widened

__all__ = ["Graded", "grade"]

_KEPT = 0.9  # of a chronicle's failures, in a window that is narrower than all that were seen


@dataclass(frozen=True)
class Graded:
    """A chronicle as it fared in the history that it was mined from. Times are in seconds."""

    chronicle: Chronicle
    earliest: int
    latest: int
    delay: float
    cost: float | None
    failures: int
    support: float
    accuracy: float
    coverage: float
    criticality: dict[str, float]


def grade(
    chronicles: Sequence[Chronicle], context: Context, window: Window
) -> tuple[list[Graded], dict[str, Scale]]:
    """The chronicles, and the scales of time and cost that they were judged on."""
    history, episodes = context.history, context.history.episodes
    records = []
    for chronicle in chronicles:
        failures, warnings = history.targets[chronicle.failure], chronicle.completions(context)
        followed = outcomes(warnings, failures, window)
        settled = (followed >= 0) | (warnings % SPAN + window.horizon <= history.end)
        delays = np.sort((failures[followed] - warnings)[followed >= 0])
        is_warned = any_between(warnings, failures - window.horizon, failures - window.lead)
        costs = episodes["cost"].to_numpy()[episodes["kind"] == chronicle.failure][is_warned]
        records.append((delays, len(delays) / settled.sum(), is_warned, costs[~np.isnan(costs)]))
    scales = {
        "time": time_scale(np.concatenate([[], *(delays for delays, *_ in records)]), *window)
    }
    if by_cost := cost_scale(episodes["cost"].to_numpy()):
        scales["cost"] = by_cost
    graded = []
    for chronicle, (delays, accuracy, is_warned, costs) in zip(chronicles, records, strict=True):
        delay, cost = float(np.median(delays)), float(costs.mean()) if len(costs) else None
        sources = [(scales["time"], delay)]
        if by_cost and cost is not None:
            sources.append((by_cost, max(cost, by_cost.points.min())))
        # In ten-thousandths, so that the three sum to 1 as they are written.
        parts = np.diff(
            np.round(10_000 * criticality(sources, is_warned.mean()).cumsum()), prepend=0
        )
        graded.append(
            Graded(
                chronicle,
                *_window(delays, window),
                delay,
                cost,
                int(is_warned.sum()),
                round(float(is_warned.sum() / len(episodes)), 4),
                round(float(accuracy), 4),
                round(float(is_warned.mean()), 4),
                dict(zip(LEVELS, (parts / 10_000).tolist(), strict=True)),
            )
        )
    return graded, scales


def _window(delays: np.ndarray, window: Window) -> tuple[int, int]:
    """Where the failures crowd, if nearly all do; a few others follow a warning by chance."""
    _, low, high = densest(delays, np.full(len(delays), 1 / len(delays)), 0.5 / window.horizon)
    crowd = delays[(low <= delays) & (delays <= high)]
    low, high = widened(crowd if len(crowd) >= _KEPT * len(delays) else delays)
    return max(low, window.lead), min(high, window.horizon)
