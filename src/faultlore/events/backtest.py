"""How warnings fare against the episodes that followed them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from faultlore.events.history import SPAN, History, Keys
from faultlore.events.mining.chronicles import Window, any_between, outcomes

__all__ = ["Performance", "alarm_on_any_event", "performance"]

_WEEK = 604_800


@dataclass(frozen=True)
class Performance:
    """A burst of like warnings on an asset counts as one, as an episode of failures does."""

    warnings: int
    failures: int
    precision: float
    recall: float
    f1: float
    median_lead: float | None
    """Seconds from a failure's first warning to the failure."""
    false_per_asset_week: float


def performance(
    warnings: Mapping[str, Keys],
    failures: Mapping[str, Keys],
    history: History,
    window: Window,
    start: int,
) -> Performance:
    """Of the warnings and failures from `start` on; a warning that is still open is left out."""
    right = wrong = total = 0
    leads: list[int] = []
    for kind in warnings.keys() | failures.keys():
        own, starts = (
            np.unique(keys.get(kind, np.zeros(0, np.int64))) for keys in (warnings, failures)
        )
        own, starts = own[own % SPAN >= start], starts[starts % SPAN >= start]
        bursts = np.flatnonzero(np.diff(own, prepend=-SPAN) >= history.gap)
        is_right = np.add.reduceat(outcomes(own, starts, window) >= 0, bursts) > 0
        right += int(is_right.sum())
        wrong += int((~is_right & (own[bursts] % SPAN + window.horizon <= history.end)).sum())
        warned = starts[any_between(own, starts - window.horizon, starts - window.lead)]
        leads += (warned - own[np.searchsorted(own, warned - window.horizon)]).tolist()
        total += len(starts)
    precision, recall = right / max(1, right + wrong), len(leads) / max(1, total)
    keys = pd.concat([history.events["key"], history.failures["key"]])
    spans = (keys % SPAN).groupby(keys // SPAN).agg(["min", "max"])
    weeks = (spans["max"] - spans["min"].clip(lower=start)).clip(lower=0).sum() / _WEEK
    return Performance(
        right + wrong,
        total,
        precision,
        recall,
        2 * precision * recall / (precision + recall) if right else 0,
        float(np.median(leads)) if leads else None,
        float(wrong / weeks) if weeks else 0,
    )


def alarm_on_any_event(history: History, window: Window, start: int) -> Performance:
    """Every event warns of a failure, and is right whatever kind follows."""
    events = np.concatenate([np.zeros(0, np.int64), *history.usable.values()])
    return performance({"": events}, {"": history.episode_starts}, history, window, start)
