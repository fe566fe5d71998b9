"""Selects the sensors that bear on failures, and cuts each into states."""

import numpy as np
from scipy.special import rel_entr

from faultlore.events.history import History, State
from faultlore.events.mining.chronicles import Window, any_between
from faultlore.events.vocabulary import EVENT, term_for

__all__ = ["choose_states"]

_SHARES = np.array(
    [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5]
)
_MOST_STATES = 10
_SURPRISE = 10.0  # a log likelihood ratio that noise seldom reaches among so few cuts


def choose_states(history: History, window: Window) -> list[State]:
    """For each sensor, the high or the low readings that come most surely before failures."""
    starts = np.unique(history.episode_starts)
    found = []
    for sensor, own in history.readings.groupby("kind", observed=True):
        own = own[~history.is_down(own["key"].to_numpy())]
        keys, name = own["key"].to_numpy(), history.labels[str(sensor)]
        is_before = any_between(starts, keys + window.lead, keys + window.horizon)
        for sign, side in ((1, "high"), (-1, "low")) if is_before.any() else ():
            values = sign * own["value"].to_numpy()
            cuts = np.unique([float(f"{cut:.4g}") for cut in np.quantile(values, 1 - _SHARES)])
            count, hits = (
                len(v) - np.searchsorted(np.sort(v), cuts) for v in (values, values[is_before])
            )
            rate, usual = hits / count.clip(1), is_before.mean()
            surprise = (
                count * (rel_entr(rate, usual) + rel_entr(1 - rate, 1 - usual)) * (rate > usual)
            )
            if surprise.max() > _SURPRISE:
                cut = sign * float(cuts[surprise.argmax()])
                bounds = (cut, np.inf) if sign > 0 else (-np.inf, cut)
                label = f"{name} {'≥' if sign > 0 else '≤'} {cut:g}"
                found.append(
                    (surprise.max(), State(term_for(EVENT, f"{name}_{side}"), label, name, *bounds))
                )
    return [state for _, state in sorted(found, key=lambda pair: -pair[0])[:_MOST_STATES]]
