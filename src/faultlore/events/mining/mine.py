"""Mines a history, and back-tests the mining on its latest part."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from faultlore.errors import InputError
from faultlore.events.backtest import Performance, alarm_on_any_event, performance
from faultlore.events.durations import iso
from faultlore.events.evidence.criticality import Scale
from faultlore.events.history import SPAN, History, State
from faultlore.events.mining.chronicles import Chronicle, Context, Window
from faultlore.events.mining.frequent import frequent_chronicles
from faultlore.events.mining.grading import Graded, grade
from faultlore.events.mining.selection import telling_chronicles
from faultlore.events.mining.states import choose_states

__all__ = ["BackTest", "Mined", "Mining", "mine"]

_TRAINING = 0.7  # of the episodes
_SUPPORT = {"telling": 0.01, "closed": 0.5}


@dataclass(frozen=True)
class Mining:
    """What to look for. Rules are mined from all of the history, or from that before `until`."""

    window: Window
    method: Literal["telling", "closed"] = "telling"
    support: float | None = None
    most_rules: int = 40
    most_events: int = 4
    until: int | None = None


@dataclass(frozen=True)
class BackTest:
    """Rules from before `start`, and the baseline, on what came after."""

    start: int
    rules: int
    chronicles: Performance
    any_event: Performance

    @property
    def beats_baseline(self) -> bool:
        """Whether the rules are clearly worth having."""
        return self.chronicles.f1 > 1.1 * self.any_event.f1 + 0.02


@dataclass(frozen=True)
class Mined:
    """The chronicles, what they are made of, and how such ones fare."""

    rules: list[Graded]
    states: list[State]
    scales: dict[str, Scale]
    history: History
    backtest: BackTest | None


def mine(context: Context, mining: Mining) -> Mined:
    """There is no back-test if no failure is left to test on, or none to learn from."""
    history, window = context.history, mining.window
    if not 0 < window.lead <= window.horizon:
        raise InputError("the lead time must be at least a second, and no more than the horizon")
    if history.failures.empty:
        raise InputError(
            "there are no failures to learn from; `add failures`, or `add events --failure-when`"
        )
    if history.events.empty and history.readings.empty:
        raise InputError("there are no events or readings to learn from; `add events` first")
    logged = {
        *np.unique(history.events["key"] // SPAN),
        *np.unique(history.readings["key"] // SPAN),
    }
    if logged.isdisjoint(failed := np.unique(history.failures["key"] // SPAN)):
        one, other = (history.labels[history.assets[n]] for n in (failed[0], min(logged)))
        raise InputError(
            f"no asset that failed, such as “{one}”, is among those with events, such as “{other}”"
        )
    # By episodes and not by the clock, since a log may go quiet for years.
    times = np.sort(np.unique(history.episode_starts) % SPAN)
    start = mining.until or int(times[int(_TRAINING * len(times))]) - window.horizon
    if mining.until and times[0] >= start:
        raise InputError(f"no failure comes before {iso(start)}; the first is at {iso(times[0])}")
    backtest, known = None, history.before(start)
    found = _found(replace(context, history=known), mining) if times[0] < start else None
    if found and times[-1] >= start:
        whole = replace(context, history=history.with_states(found[1]))
        by_failure = defaultdict(list)
        for chronicle in found[0]:
            by_failure[chronicle.failure].append(chronicle.completions(whole))
        warnings = {failure: np.concatenate(own) for failure, own in by_failure.items()}
        scored = performance(warnings, history.targets, whole.history, window, start)
        backtest = BackTest(
            start, len(found[0]), scored, alarm_on_any_event(whole.history, window, start)
        )
    chronicles, states, used = found if found and mining.until else _found(context, mining)
    rules, scales = grade(chronicles, used, window)
    return Mined(rules, states, scales, used.history, backtest)


def _found(context: Context, mining: Mining) -> tuple[list[Chronicle], list[State], Context]:
    states = choose_states(context.history, mining.window)
    used = replace(context, history=context.history.with_states(states))
    support = _SUPPORT[mining.method] if mining.support is None else mining.support
    if mining.method == "closed":
        return (
            frequent_chronicles(used.history, mining.window, support, mining.most_rules),
            states,
            used,
        )
    return (
        telling_chronicles(used, mining.window, support, mining.most_rules, mining.most_events),
        states,
        used,
    )
