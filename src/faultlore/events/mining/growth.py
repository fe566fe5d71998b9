"""Grows frequent chronicles backwards from their last event, learning each bound on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultlore.events.history import SPAN, History, Keys
from faultlore.events.mining.chronicles import Chronicle, Window, outcomes

__all__ = ["Candidate", "Grower", "densest", "widened"]

_SAMPLE, _MOST_PAIRS = 2500, 1_500_000
_FIRST_KINDS, _BEAM, _BRANCHES = 60, 12, 4
_CHANCE_COUNTS = 1.5  # times over, so that a bound ends where the excess over chance does
_WIDTH_COST = 0.1  # of the right warnings, for a bound as wide as the horizon
_LEAST_EXCESS = 0.1
_CLOSED = 0.98  # of a chronicle's failures, in a longer one that takes its place


@dataclass(frozen=True)
class Candidate:
    """A chronicle, when it warned, and the failure that followed each warning, or -1."""

    chronicle: Chronicle
    warnings: Keys
    outcomes: NDArray[np.int64]
    warned: int
    f1: float


class Grower:
    """Finds candidates for one history."""

    def __init__(self, history: History, window: Window, longest: int) -> None:
        self._history, self._window, self._longest = history, window, longest
        self._kinds = list(history.usable)
        keys = np.concatenate([np.zeros(0, np.int64), *history.usable.values()])
        counts = np.array([len(own) for own in history.usable.values()], int)
        order = np.argsort(keys, kind="stable")
        self._keys, self._kind_of = keys[order], np.repeat(np.arange(len(counts)), counts)[order]
        steps = np.diff(self._keys)
        self.watched = max(int(steps[steps < SPAN // 2].sum()), window.horizon)
        """The seconds for which assets were logged, all added up."""
        self._rates = counts / self.watched

    def candidates(self, failure: str, least: int) -> list[Candidate]:
        """Those that warn of at least `least` failures, the best first."""
        singles = (self._judged(Chronicle(failure, (kind,))) for kind in self._kinds)
        level = sorted((one for one in singles if one.warned >= least), key=lambda one: -one.f1)[
            :_FIRST_KINDS
        ]
        found: dict[bytes, Candidate] = {}
        while level:
            longer = []
            for one in level:
                grown = [
                    own for own in map(self._judged, self._extended(one)) if own.warned >= least
                ]
                gains = [
                    own for own in grown if own.f1 > one.f1 or own.warned >= _CLOSED * one.warned
                ]
                longer += gains
                if not any(own.warned == one.warned and own.f1 >= one.f1 for own in gains):
                    found[one.warnings.tobytes()] = one
            distinct = {
                one.warnings.tobytes(): one for one in sorted(longer, key=_slack, reverse=True)
            }
            level = sorted(distinct.values(), key=lambda one: (-one.f1, _slack(one)))[:_BEAM]
        return sorted(found.values(), key=lambda one: (-one.f1, -len(one.chronicle.kinds)))

    def _judged(self, chronicle: Chronicle) -> Candidate:
        failures, warnings = (
            self._history.targets[chronicle.failure],
            chronicle.stages(self._history)[-1],
        )
        followed = outcomes(warnings, failures, self._window)
        # Near the end of the log, a warning that nothing has followed may yet come true.
        is_settled = (followed >= 0) | (warnings % SPAN + self._window.horizon <= self._history.end)
        warnings, followed = warnings[is_settled], followed[is_settled]
        warned = len(np.unique(followed[followed >= 0]))
        return Candidate(
            chronicle,
            warnings,
            followed,
            warned,
            2 * warned / (warned + len(failures) + (followed < 0).sum()),
        )

    def _extended(self, one: Candidate) -> Iterator[Chronicle]:
        chronicle = one.chronicle
        if len(chronicle.kinds) >= self._longest:
            return
        stages = chronicle.stages(self._history)
        right, wrong = (
            self._before(one, stages, own) for own in (one.outcomes >= 0, one.outcomes < 0)
        )
        kinds, gaps, shares, owners = (
            np.concatenate(pair) for pair in zip(right, wrong, strict=True)
        )
        has_wrong = (one.outcomes < 0).any()
        shares[len(right[0]) :] *= -_CHANCE_COUNTS / 2
        # An event cannot stand beside itself.
        own_kinds = [self._kinds.index(kind) for kind in chronicle.kinds]
        order = np.argsort(kinds * SPAN + gaps)
        order = order[((gaps > 0) | ~np.isin(kinds, own_kinds))[order]]
        bounds = []
        for own in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(order) else ():
            chance = self._rates[kinds[own[0]]] * _CHANCE_COUNTS / (1 + has_wrong)
            chance += _WIDTH_COST / self._window.horizon
            excess, low, high = densest(gaps[own], shares[own], chance)
            inside = own[(shares[own] > 0) & (low <= gaps[own]) & (gaps[own] <= high)]
            if excess > _LEAST_EXCESS:
                bounds.append((excess, self._kinds[kinds[own[0]]], inside))
        for _, kind, inside in sorted(bounds, key=lambda bound: -bound[0])[:_BRANCHES]:
            low, high = widened(_needed(gaps[inside], owners[inside]))
            gap = max(low, int(kind in chronicle.kinds)), high
            yield Chronicle(chronicle.failure, (kind, *chronicle.kinds), (gap, *chronicle.gaps))

    def _before(
        self, one: Candidate, stages: list[Keys], chosen: NDArray[np.bool_]
    ) -> tuple[NDArray[Any], ...]:
        """The kind, gap, weight and failure of each event in the horizon before the first one."""
        sample = np.flatnonzero(chosen)[:: chosen.sum() // _SAMPLE + 1]
        firsts = one.warnings[sample]
        for stage, (low, _) in zip(stages[-2::-1], one.chronicle.gaps[::-1], strict=True):
            firsts = stage[np.searchsorted(stage, firsts - low, "right") - 1]
        ends = np.searchsorted(self._keys, firsts, "right")
        counts = ends - np.searchsorted(self._keys, firsts - self._window.horizon)
        counts = counts.clip(max=_MOST_PAIRS // max(1, len(firsts)))
        owners = np.repeat(np.arange(len(firsts)), counts)
        events = np.arange(len(owners)) + np.repeat(ends - counts.cumsum(), counts)
        return (
            self._kind_of[events],
            firsts[owners] - self._keys[events],
            np.full(len(owners), 1 / max(1, len(firsts))),
            one.outcomes[sample][owners],
        )


def densest(values: Keys, weights: NDArray[np.float64], chance: float) -> tuple[float, int, int]:
    """The most that the weights in a range of sorted values exceed `chance`; and the range."""
    distinct, starts = np.unique(values, return_index=True)
    own = np.add.reduceat(weights, starts)
    through = own.cumsum() - chance * distinct
    until = through - own
    last = int((through - np.minimum.accumulate(until)).argmax())
    first = int(until[: last + 1].argmin())
    return float(through[last] - until[first]), int(distinct[first]), int(distinct[last])


def widened(seen: Keys) -> tuple[int, int]:
    """Round bounds a little outside a sample's, as the true ones are."""
    low, high = int(seen.min()), int(seen.max())
    margin = (high - low) // max(4, len(seen) - 1)
    unit = next(unit for unit in (3600, 600, 60, 10, 1) if unit == 1 or high - low >= 30 * unit)
    return max(0, low - margin) // unit * unit, -(-(high + margin) // unit) * unit


def _needed(gaps: Keys, owners: Keys) -> Keys:
    """Of the gaps before each failure, the most usual; others would only widen the bounds."""
    order = np.argsort(np.abs(gaps - np.median(gaps)), kind="stable")
    return gaps[order][np.unique(owners[order], return_index=True)[1]]


def _slack(one: Candidate) -> int:
    return sum(high - low for low, high in one.chronicle.gaps)
