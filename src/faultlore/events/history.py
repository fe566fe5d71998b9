"""All of a workspace's logs as one history, in arrays."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from faultlore.events.vocabulary import EVENT, FAILURE, MFPO, term_for
from faultlore.rdf.identity import item_term, normal_form

__all__ = ["SPAN", "History", "Keys", "State", "merge_logs"]

SPAN = 1 << 36
"""A key is an asset's number times this, plus a time; so one search never crosses two assets."""

_AHEAD = 86_400  # local times that are read as UTC can be nearly this far ahead

Keys = NDArray[np.int64]


@dataclass(frozen=True)
class State:
    """A class of event that stands for a sensor's readings within bounds."""

    term: str
    label: str
    sensor: str
    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True)
class History:
    """Each frame is in the order of `key`, and has `kind`, `source`, `sheet` and `row`."""

    assets: list[str]
    """Their terms, by number."""
    labels: dict[str, str]
    """Of assets and kinds, as first written."""
    events: pd.DataFrame
    failures: pd.DataFrame
    readings: pd.DataFrame
    replacements: frozenset[str]
    gap: int

    def with_states(self, states: Sequence[State]) -> Self:
        """With an event for each reading that is in a state."""
        by_sensor = dict(list(self.readings.groupby("kind", observed=True)))
        found = [
            own[own["value"].between(state.low, state.high)].assign(kind=state.term)
            for state in states
            if (own := by_sensor.get(normal_form(state.sensor))) is not None
        ]
        if not found:
            return self
        events = (
            pd.concat([self.events, *found])
            .astype({"kind": "category"})
            .sort_values("key", kind="stable")
        )
        return replace(self, events=events, labels=self.labels | {s.term: s.label for s in states})

    def before(self, time: int) -> Self:
        """As it was known just before a time."""
        events, failures, readings = (
            own[own["key"] % SPAN < time] for own in (self.events, self.failures, self.readings)
        )
        return replace(self, events=events, failures=failures, readings=readings)

    def now(self) -> int:
        """When the logs end; a row that is dated in the future must not close every window."""
        return self.before(int(time.time()) + _AHEAD).end or self.end

    def last_failures(self) -> dict[tuple[str, str], int]:
        """When each asset last had each kind of failure."""
        keys, kinds = self.failures["key"].tolist(), self.failures["kind"]
        return {
            (self.assets[k // SPAN], kind): k % SPAN for k, kind in zip(keys, kinds, strict=True)
        }

    @cached_property
    def end(self) -> int:
        """The latest time in any log."""
        frames = (self.events, self.failures, self.readings)
        return max((int((own["key"] % SPAN).max()) for own in frames if len(own)), default=0)

    @cached_property
    def episode_starts(self) -> Keys:
        """For each failure, the key of the first in its episode."""
        keys = self.failures["key"].to_numpy()
        return np.maximum.accumulate(np.where(np.diff(keys, prepend=-SPAN) > self.gap, keys, 0))

    def is_down(self, keys: Keys) -> NDArray[np.bool_]:
        """Whether each moment lies in an episode, judged by failures no later than it."""
        starts = self.failures["key"].to_numpy()
        ends = np.maximum.accumulate(starts + self.failures["lasts"].to_numpy(np.int64) + self.gap)
        return np.asarray(
            keys <= np.concatenate([[-1], ends])[np.searchsorted(starts, keys, "right")]
        )

    @cached_property
    def usable(self) -> dict[str, Keys]:
        """By kind, the events that may predict."""
        return _by_kind(self.events[~self.is_down(self.events["key"].to_numpy())])

    @cached_property
    def episodes(self) -> pd.DataFrame:
        """A row for each kind of failure in each episode, with the episode's key and their cost."""
        grouped = self.failures.assign(key=self.episode_starts).groupby(
            ["key", "kind"], observed=True
        )
        return grouped["cost"].sum(min_count=1).reset_index()

    @cached_property
    def targets(self) -> dict[str, Keys]:
        """By kind of failure, the starts of its episodes."""
        return _by_kind(self.episodes)

    def since(self, kind: str, keys: Keys) -> NDArray[np.float64]:
        """The seconds since the last event or failure of a kind; NaN if there was none."""
        return elapsed(keys, self._everything.get(kind, keys[:0]))

    @cached_property
    def _everything(self) -> dict[str, Keys]:
        renewals = self.events["key"][self.events["kind"].isin(self.replacements)].to_numpy()
        return _by_kind(self.events) | _by_kind(self.failures) | {MFPO.Replacement: renewals}


def elapsed(keys: Keys, marks: Keys) -> NDArray[np.float64]:
    """From the last mark on the same asset that is no later; NaN if there is none."""
    last = np.concatenate([[-SPAN], marks])[np.searchsorted(marks, keys, "right")]
    return np.where(last // SPAN == keys // SPAN, keys - last, np.nan)


def merge_logs(
    logs: Mapping[str, pd.DataFrame], gap: int, replacement_words: Sequence[str]
) -> History:
    """Each source's rows, oldest source first; a row that several have counts once."""
    blank = pd.DataFrame(
        {"is_failure": [False], "is_replacement": False, "cost": np.nan, "value": np.nan}
    )[:0]
    rows = pd.concat(
        [blank, *(log.assign(source=source) for source, log in logs.items())], ignore_index=True
    )
    labels = {MFPO.Replacement: "any replacement"}

    def terms(names: "pd.Series[str]", term: Callable[[str], str]) -> "pd.Categorical[str]":
        codes, distinct = pd.factorize(names)
        own = [term(name) for name in distinct]
        labels.update(
            {t: name for t, name in zip(own[::-1], distinct[::-1], strict=True) if t not in labels}
        )
        ordered = sorted(set(own))
        return pd.Categorical.from_codes(
            np.searchsorted(ordered, own).astype(int)[codes], pd.Index(ordered, dtype=str)
        )

    assets = terms(rows["asset"], item_term)
    rows["key"] = assets.codes.astype(np.int64) * SPAN + rows["time"].astype(np.int64)
    is_reading, is_failure = rows["value"].notna(), rows["is_failure"].eq(True)

    def part(chosen: "pd.Series[bool]", term: Callable[[str], str], *more: str) -> pd.DataFrame:
        own = rows.loc[chosen, ["key", "source", "sheet", "row", *more]].assign(
            kind=terms(rows["name"][chosen], term)
        )
        return (
            own.drop_duplicates(["key", "kind"], keep="last")
            .sort_values("key", kind="stable")
            .astype({"row": np.int64})
        )

    events = part(~is_reading & ~is_failure, lambda name: term_for(EVENT, name), "is_replacement")
    failures = part(is_failure, lambda name: term_for(FAILURE, name), "cost", "lasts")
    readings = part(is_reading, normal_form, "value")
    failed = {normal_form(labels[kind]) for kind in failures["kind"].unique()}
    replacements = set(events["kind"][events["is_replacement"].eq(True)].unique()) | {
        kind
        for kind in events["kind"].unique()
        if (name := normal_form(labels[kind])) in failed
        or any(word in name for word in replacement_words)
    }
    return History(
        [*assets.categories], labels, events, failures, readings, frozenset(replacements), gap
    )


def _by_kind(frame: pd.DataFrame) -> dict[str, Keys]:
    return {str(kind): own.to_numpy() for kind, own in frame.groupby("kind", observed=True)["key"]}
