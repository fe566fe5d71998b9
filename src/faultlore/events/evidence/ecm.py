"""Evidential c-means (Masson and Denœux, 2008)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from faultlore.events.evidence.belief import Masses, members, pignistic

__all__ = ["ECM", "credal_masses"]

_TOUCHING = 1e-12  # the squared distance of a point that lies on a centre


def credal_masses(
    points: NDArray[Any], centres: NDArray[Any], alpha: float, beta: float, delta: float
) -> tuple[Masses, float]:
    """A row of masses for each subset, with a column a point; and the criterion's value."""
    holds = members(len(centres))[1:]
    sizes = holds.sum(axis=1, keepdims=True)
    middles = holds @ centres / sizes
    costs = np.empty((len(holds) + 1, len(points)))
    costs[0] = delta**2
    costs[1:] = _TOUCHING
    for column, middle in zip(points.T, middles.T, strict=True):
        costs[1:] += np.square(column - middle[:, None])
    costs[1:] *= sizes**alpha
    masses = costs ** (-1 / (beta - 1))
    totals = masses.sum(axis=0)
    masses /= totals
    return masses, float((totals ** (1 - beta)).sum())


class ECM(ClusterMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Gives each point a mass on every subset of the clusters; the empty set takes outliers.

    `alpha` penalises large subsets, `beta` softens the masses, and `delta` is the distance from
    which a point is an outlier. After `fit` it has `cluster_centers_`, `masses_`, `labels_`,
    `outliers_` and `criterion_`, from the best of `n_init` starts.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        alpha: float = 1.0,
        beta: float = 2.0,
        delta: float = 10.0,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-3,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.alpha = alpha
        self.beta = beta
        self.delta = delta
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Stops each start when the criterion falls by less than `tol`."""
        points = validate_data(self, X, dtype=float, order="F", ensure_min_samples=self.n_clusters)
        chooser = check_random_state(self.random_state)
        starts = (
            kmeans_plusplus(points, self.n_clusters, random_state=chooser)[0]
            for _ in range(self.n_init)
        )
        runs = [self._descend(points, centres) for centres in starts]
        self.criterion_, centres, self.n_iter_ = min(runs, key=lambda run: run[0])
        self.cluster_centers_ = centres[np.lexsort(centres.T[::-1])]
        self.masses_ = self._masses(points)[0].T
        self.labels_ = pignistic(self.masses_).argmax(axis=1)
        self.outliers_ = self.masses_.argmax(axis=1) == 0
        return self

    def transform(self, X: ArrayLike) -> Masses:
        """The credal partition: column j holds the clusters whose bits are set in j."""
        check_is_fitted(self)
        return self._masses(validate_data(self, X, dtype=float, reset=False))[0].T

    def predict_proba(self, X: ArrayLike) -> Masses:
        """Each cluster's pignistic probability."""
        return pignistic(self.transform(X))

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """The cluster with the highest pignistic probability."""
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def _masses(
        self, points: NDArray[Any], centres: NDArray[Any] | None = None
    ) -> tuple[Masses, float]:
        own = self.cluster_centers_ if centres is None else centres
        return credal_masses(points, own, self.alpha, self.beta, self.delta)

    def _descend(
        self, points: NDArray[Any], centres: NDArray[Any]
    ) -> tuple[float, NDArray[Any], int]:
        holds = members(self.n_clusters)[1:]
        sizes = holds.sum(axis=1, keepdims=True).astype(float)
        before, steps = np.inf, 0
        while True:
            masses, criterion = self._masses(points, centres)
            if before - criterion <= self.tol or steps == self.max_iter:
                return criterion, centres, steps
            weights = masses[1:] ** self.beta
            pulls = (holds * sizes ** (self.alpha - 1)).T @ (weights @ points)
            ties = (
                holds * sizes ** (self.alpha - 2) * weights.sum(axis=1, keepdims=True)
            ).T @ holds
            centres, before, steps = np.linalg.lstsq(ties, pulls)[0], criterion, steps + 1
