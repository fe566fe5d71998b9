"""Belief functions. Masses lie along the last axis, where bit k of an index stands for class k."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Masses", "combine", "discount", "members", "pignistic"]

Masses = NDArray[np.float64]


def members(classes: int) -> NDArray[np.int64]:
    """For each subset, from the empty to the whole, which classes it holds."""
    return (np.arange(2**classes)[:, None] >> np.arange(classes)) & 1


def discount(masses: Masses, reliability: ArrayLike) -> Masses:
    """Shafer's discounting: what is not relied on goes to the whole frame."""
    rate = np.asarray(reliability, float)
    discounted = masses * rate[..., None]
    discounted[..., -1] += 1 - rate
    return np.asarray(discounted)


def combine(one: Masses, other: Masses) -> Masses:
    """Dempster's rule; it is undefined, and raises ValueError, for total conflict."""
    subsets = np.arange(one.shape[-1])
    meets = (subsets[:, None] & subsets)[..., None] == subsets
    return _normalised(np.einsum("...i,...j,ijk->...k", one, other, meets))


def pignistic(masses: Masses) -> Masses:
    """BetP: each subset's mass, shared evenly among its classes."""
    holds = members(masses.shape[-1].bit_length() - 1)[1:]
    return np.asarray(_normalised(masses)[..., 1:] @ (holds / holds.sum(axis=1, keepdims=True)))


def _normalised(masses: Masses) -> Masses:
    kept = masses.copy()
    kept[..., 0] = 0
    if not (total := kept.sum(axis=-1, keepdims=True)).all():
        raise ValueError("all of the mass is on the empty set")
    normalised: Masses = kept / total
    return normalised
