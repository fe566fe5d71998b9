"""How critical a chronicle's failure is, from how soon it comes and what it costs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from faultlore.events.evidence import LEVELS
from faultlore.events.evidence.belief import Masses, combine, discount, pignistic
from faultlore.events.evidence.ecm import ECM, credal_masses

__all__ = ["Scale", "cost_scale", "criticality", "time_scale"]

_DELTA = 2.0  # standard deviations, so that no unit of time or money matters
_QUARTILES = 1.349  # standard deviations apart, in a normal distribution
_NARROW = 0.2  # of the horizon; delays that spread less are all alike
_MOST_POINTS = 5000

_Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Scale:
    """The values of low, medium and high, and the points that they were found from."""

    centres: _Numbers
    spread: float
    points: _Numbers
    is_logarithmic: bool = False

    def masses(self, values: ArrayLike) -> Masses:
        """A row of masses for each value."""
        own, centres = (
            np.log(v) if self.is_logarithmic else np.asarray(v) for v in (values, self.centres)
        )
        return credal_masses(
            own[:, None] / self.spread, centres[:, None] / self.spread, 1, 2, _DELTA
        )[0].T


def time_scale(delays: _Numbers, lead: float, horizon: float) -> Scale:
    """The soonest failures are high. Delays too alike to cluster are judged against the horizon."""
    if (
        len(delays)
        and np.ptp(np.quantile(delays, [0.05, 0.95])) > _NARROW * horizon
        and (found := _clustered(delays))
    ):
        return Scale(found[0][::-1], found[1], delays)
    width = max(horizon - lead, horizon / 24)
    return Scale(horizon - width * np.array([1, 3, 5]) / 6, width / 12**0.5, delays)


def cost_scale(costs: _Numbers) -> Scale | None:
    """The dearest failures are high, by ratio; None unless the known costs differ."""
    known = costs[costs > 0]
    if len(np.unique(known)) < 2:
        return None
    logarithms = np.log(known)
    centres, spread = _clustered(logarithms) or (
        np.linspace(logarithms.min(), logarithms.max(), 3),
        float(logarithms.std()),
    )
    return Scale(np.exp(centres), spread, known, is_logarithmic=True)


def criticality(sources: Sequence[tuple[Scale, float]], reliability: float) -> Masses:
    """BetP of low, medium and high: each source is discounted, then all are combined."""
    combined = np.eye(2 ** len(LEVELS))[-1]
    for scale, value in sources:
        combined = combine(combined, discount(scale.masses([value])[0], min(reliability, 1 - 1e-9)))
    return pignistic(combined)


def _clustered(values: _Numbers) -> tuple[_Numbers, float] | None:
    """Three centres from low to high, found again without the outliers; and the spread."""
    values = np.sort(values)[:: len(values) // _MOST_POINTS + 1]
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
    spread = float(high - low) / _QUARTILES or float(values.std())
    if not spread:
        return None
    standard = ((values - middle) / spread).round(9)
    # A start on a far point would stay there, so those are left out from the first.
    standard, found = standard[np.abs(standard) < 1.5 * _DELTA], None
    while len(np.unique(standard)) >= len(LEVELS):
        model = ECM(len(LEVELS), delta=_DELTA, random_state=0).fit(standard[:, None])
        found = middle + spread * model.cluster_centers_[:, 0], spread
        if not model.outliers_.any():
            break
        standard = standard[~model.outliers_]
    return found
