"""Keeps the few chronicles, with their context, that best tell failures from quiet periods."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from faultlore.events.history import SPAN, Keys
from faultlore.events.mining.chronicles import Chronicle, Condition, Context, Window
from faultlore.events.mining.growth import Candidate, Grower
from faultlore.events.vocabulary import MFPO

__all__ = ["telling_chronicles"]

_CANDIDATES, _CONDITIONS, _FEATURES = 30, 4, 12
_LEAST_FAILURES = 3
_RULE_COST, _CONDITION_COST = 1.5, 1.5  # in failures warned of
_SURPRISE = 9.0  # the log likelihood ratio over chance that a rule must have
_MOST_VALUES = 30  # an attribute with more texts than this only names the assets


class _Choice(NamedTuple):
    gain: float
    chronicle: Chronicle
    warnings: Keys
    outcomes: NDArray[np.int64]


def telling_chronicles(
    context: Context, window: Window, support: float, most: int, longest: int
) -> list[Chronicle]:
    """At most `most`, of up to `longest` events; each warns of `support` of its kind of failure."""
    history = context.history
    grower = Grower(history, window, longest)
    chosen: list[_Choice] = []
    for failure, starts in history.targets.items():
        least = max(_LEAST_FAILURES, int(np.ceil(support * len(starts))))
        if not (candidates := grower.candidates(failure, least)[:_CANDIDATES]):
            continue
        renewals = sorted(
            history.replacements,
            key=lambda kind: (history.labels[failure] not in history.labels[kind], kind),
        )
        features = [
            *[MFPO.Replacement] * (len(renewals) > 1),
            *renewals[:_FEATURES],
            failure,
            *context.attributes,
        ]
        chance = min(0.5, len(starts) * (window.horizon - window.lead + 1) / grower.watched)
        f1 = candidates[0].f1
        for _ in range(2):
            # For the best F1, a warning is worth giving if it is right half as often as that F1.
            own = list(
                _covering(candidates, context, features, len(starts), f1 / (2 - f1), least, chance)
            )
            f1 = max(f1, _f1(own, len(starts)))
        chosen += own
    return [choice.chronicle for choice in sorted(chosen, key=lambda choice: -choice.gain)[:most]]


def _covering(
    candidates: Sequence[Candidate],
    context: Context,
    features: Sequence[str],
    failures: int,
    penalty: float,
    least: int,
    chance: float,
) -> Iterator[_Choice]:
    """Each next rule is the best for the failures that are left, so none is redundant."""
    is_warned, raised = np.zeros(failures + 1, bool), np.zeros(0, np.int64)
    while True:
        choices = (
            _refined(one, context, features, is_warned, raised, penalty) for one in candidates
        )
        sound = [
            one
            for one in choices
            if one.gain > _RULE_COST and _is_telling(one, least, chance, context.history.gap)
        ]
        if not sound:
            return
        best = max(sound, key=lambda one: (round(one.gain, 6), len(one.chronicle.kinds)))
        yield best
        is_warned[best.outcomes] = True
        raised = np.union1d(raised, best.warnings)


def _refined(
    one: Candidate,
    context: Context,
    features: Sequence[str],
    is_warned: NDArray[np.bool_],
    raised: Keys,
    penalty: float,
) -> _Choice:
    """Adds conditions one by one, then keeps the subset of them that gains most."""
    shares = 1 / np.bincount(one.outcomes + 1)[one.outcomes + 1]
    worth = np.where(
        one.outcomes >= 0,
        shares * ~is_warned[one.outcomes],
        -penalty * ~np.isin(one.warnings, raised),
    )
    holds: dict[Condition, NDArray[np.bool_]] = {}
    kept = np.ones(len(worth), bool)
    for _ in range(_CONDITIONS):
        good, bad = worth[kept].clip(0), worth[kept].clip(max=0)
        if good.sum() <= _RULE_COST or -bad.sum() <= _CONDITION_COST:
            break
        # While most warnings are false, the best single test would be one that drops them all.
        even = good + bad * min(1, good.sum() / -bad.sum())
        tests = [test for f in features for test in _tests(f, context, one.warnings[kept], even)]
        if not tests:
            break
        _, condition = max(tests, key=lambda test: round(test[0], 6))
        holds[condition] = context.holds(condition, one.warnings)
        kept &= holds[condition]

    def choice(conditions: tuple[Condition, ...]) -> _Choice:
        own = np.all([np.ones(len(worth), bool), *(holds[c] for c in conditions)], axis=0)
        gain = float(worth[own].sum()) - _CONDITION_COST * len(conditions)
        return _Choice(
            gain,
            replace(one.chronicle, conditions=conditions),
            one.warnings[own],
            one.outcomes[own],
        )

    subsets = (subset for size in range(len(holds) + 1) for subset in combinations(holds, size))
    return max(map(choice, subsets), key=lambda each: each.gain)


def _tests(
    feature: str, context: Context, warnings: Keys, worth: NDArray[np.float64]
) -> Iterator[tuple[float, Condition]]:
    """The best conditions on a feature, each with the worth of the warnings that it keeps."""
    codes, values = pd.factorize(context.values(feature, warnings), sort=True)
    sums = np.bincount(codes + 1, worth, len(values) + 1)[1:]
    if values.dtype != float:
        for value, own in zip(values, sums, strict=True) if len(values) <= _MOST_VALUES else ():
            yield own, Condition(feature, "=", value)
            yield sums.sum() - own, Condition(feature, "!=", value)
    elif len(values) > 1:
        below = sums.cumsum()[:-1]
        unit = 1 if feature in context.attributes else 86_400 if np.median(values) > 172_800 else 60
        sides: dict[Literal["<=", ">="], Any] = {"<=": below, ">=": sums.sum() - below}
        for operator, kept in sides.items():
            best = np.flatnonzero(kept >= kept.max() - 1e-9)
            at = best[len(best) // 2]
            bound = _round_between(values[at] / unit, values[at + 1] / unit) * unit
            yield kept[at], Condition(feature, operator, round(bound, 9))


def _round_between(low: Any, high: Any) -> float:
    """The number with the fewest digits in the middle of the way from one value to the next."""
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    return next(
        (number for number in rounded if abs(number - middle) <= (high - low) / 4), float(middle)
    )


def _is_telling(choice: _Choice, least: int, chance: float, gap: int) -> bool:
    """Whether it is right far more often than warnings at random times; a burst counts once."""
    warned = len(np.unique(choice.outcomes[choice.outcomes >= 0]))
    wrong = choice.warnings[choice.outcomes < 0]
    tries = warned + int((np.diff(wrong, prepend=-SPAN) >= gap).sum())
    if warned < least or warned <= chance * tries:
        return False
    rate = min(warned / tries, 1 - 1e-9)
    return bool(
        warned * np.log(rate / chance) + (tries - warned) * np.log((1 - rate) / (1 - chance))
        > min(_SURPRISE, 2 * warned)
    )


def _f1(chosen: Sequence[_Choice], failures: int) -> float:
    warned = {failure for one in chosen for failure in one.outcomes[one.outcomes >= 0].tolist()}
    wrong = {key for one in chosen for key in one.warnings[one.outcomes < 0].tolist()}
    return 2 * len(warned) / (len(warned) + failures + len(wrong))
