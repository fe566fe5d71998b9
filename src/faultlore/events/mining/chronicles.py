"""A chronicle, where it occurs in a history, and how its warnings fare."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from faultlore.events.history import SPAN, History, Keys

__all__ = ["Chronicle", "Condition", "Context", "Window", "any_between", "outcomes"]


class Window(NamedTuple):
    """A warning is right if its failure comes from `lead` to `horizon` seconds later."""

    lead: int
    horizon: int


class Condition(NamedTuple):
    """A test of an asset's attribute, or of the time since a kind of event or failure."""

    feature: str
    operator: Literal[">=", "<=", "=", "!="]
    value: float | str


@dataclass(frozen=True)
class Context:
    """What is known of an asset when a chronicle completes."""

    history: History
    attributes: Mapping[str, "pd.Series[Any]"] = field(default_factory=dict)

    def values(self, feature: str, keys: Keys) -> NDArray[Any]:
        """Numbers with NaN, or texts with None, where nothing is known."""
        if feature in self.attributes:
            return self.attributes[feature].to_numpy()[keys // SPAN]
        return self.history.since(feature, keys)

    def holds(self, condition: Condition, keys: Keys) -> NDArray[np.bool_]:
        """As in a rule, no test of an unknown value holds."""
        values = self.values(condition.feature, keys)
        compare = {">=": np.greater_equal, "<=": np.less_equal, "=": np.equal, "!=": np.not_equal}
        return np.asarray(
            compare[condition.operator](values, condition.value) & pd.notna(values), bool
        )


@dataclass(frozen=True)
class Chronicle:
    """Kinds of event in order, with the least and most seconds from each to the next."""

    failure: str
    kinds: tuple[str, ...]
    gaps: tuple[tuple[int, int], ...] = ()
    conditions: tuple[Condition, ...] = ()

    def stages(self, history: History) -> list[Keys]:
        """For each of its kinds, the events up to which it has been followed."""
        none = np.zeros(0, np.int64)
        reached = [history.usable.get(self.kinds[0], none)]
        for kind, (low, high) in zip(self.kinds[1:], self.gaps, strict=True):
            own = history.usable.get(kind, none)
            reached.append(own[any_between(reached[-1], own - high, own - low)])
        return reached

    def completions(self, context: Context) -> Keys:
        """The moments at which it is complete and its conditions hold."""
        keys = self.stages(context.history)[-1]
        for condition in self.conditions:
            keys = keys[context.holds(condition, keys)]
        return keys


def any_between(keys: Keys, lows: Keys, highs: Keys) -> NDArray[np.bool_]:
    """Whether some of the sorted keys lie in each closed range."""
    return np.searchsorted(keys, highs, "right") > np.searchsorted(keys, lows)


def outcomes(warnings: Keys, failures: Keys, window: Window) -> NDArray[np.int64]:
    """For each warning, the position of the first failure in its window, or -1."""
    first = np.searchsorted(failures, warnings + window.lead)
    return np.where(
        first < np.searchsorted(failures, warnings + window.horizon, "right"), first, -1
    )
