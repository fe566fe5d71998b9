"""The paper's chronicles: the closed sequences before failures, with the bounds that they show."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

import numpy as np

from faultlore.events.history import History
from faultlore.events.mining.chronicles import Chronicle, Window
from faultlore.events.mining.closed import closed_sequences

__all__ = ["frequent_chronicles"]

_Timed = list[tuple[int, frozenset[str]]]


def frequent_chronicles(
    history: History, window: Window, support: float, most: int
) -> list[Chronicle]:
    """The `most` best supported, from the events within the horizon before each failure."""
    events = history.events[~history.is_down(history.events["key"].to_numpy())]
    keys, kinds = events["key"].to_numpy(), events["kind"].tolist()
    found = []
    for failure, starts in history.targets.items():
        firsts, lasts = (
            np.searchsorted(keys, starts - window.horizon),
            np.searchsorted(keys, starts - window.lead, "right"),
        )
        sequences: list[_Timed] = [
            [
                (int(key), frozenset(kinds[n] for n in own))
                for key, own in groupby(range(*span), keys.__getitem__)
            ]
            for span in zip(firsts, lasts, strict=True)
        ]
        closed = closed_sequences(
            [[items for _, items in one] for one in sequences], ceil(support * len(starts))
        )
        found += [
            (-count, -sum(map(len, p)), failure, [sorted(i) for i in p], sequences)
            for p, count in closed.items()
        ]
    found.sort(key=lambda each: each[:4])
    return [
        _bounded(failure, pattern, sequences) for _, _, failure, pattern, sequences in found[:most]
    ]


def _bounded(failure: str, pattern: list[list[str]], sequences: Sequence[_Timed]) -> Chronicle:
    times = [
        own for sequence in sequences if len(own := [*_latest(pattern, sequence)]) == len(pattern)
    ]
    steps = np.diff(np.array(times)[:, ::-1], axis=1)
    between = zip(steps.min(axis=0).tolist(), steps.max(axis=0).tolist(), strict=True)
    gaps = [
        gap for items in pattern for gap in (*[(0, 0)] * (len(items) - 1), next(between, (0, 0)))
    ]
    return Chronicle(failure, tuple(kind for items in pattern for kind in items), tuple(gaps[:-1]))


def _latest(pattern: list[list[str]], sequence: _Timed) -> Iterator[int]:
    """Backwards, the times of the occurrence that is nearest the failure."""
    rest = reversed(sequence)
    for items in reversed(pattern):
        if (time := next((time for time, own in rest if own.issuperset(items)), None)) is None:
            return
        yield time
