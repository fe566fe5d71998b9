"""The three clusterers, the choice of k, and what makes a cluster good."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score, pairwise_distances, silhouette_score

from faultlore.text.encoder import Vectors

__all__ = [
    "GOOD_SIZE",
    "MOST_SHARED",
    "Method",
    "Quality",
    "SilhouetteClusterer",
    "is_good",
    "nmi",
    "quality",
]

Method = Literal["kmeans", "average", "ward"]

GOOD_SIZE = 20
MOST_SHARED = 0.8
_FUNCTIONS = 3
_FEWEST, _MOST = 5, 50


class SilhouetteClusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Clusters with each k from 5 to 50 and keeps the best silhouette, unless k is given.

    After `fit` it has `labels_`, `k_`, `silhouettes_` by k, and `tree_`, a linkage matrix.
    """

    def __init__(
        self, method: Method = "ward", k: int | None = None, random_state: int = 0
    ) -> None:
        self.method = method
        self.k = k
        self.random_state = random_state

    def fit(self, vectors: Vectors, y: None = None) -> Self:
        """Time and memory are quadratic in the rows."""
        most = max(1, min(self.k or _MOST, len(np.unique(vectors, axis=0)), len(vectors) - 1))
        self.tree_ = None if self.method == "kmeans" or most < 2 else linkage(vectors, self.method)
        distances = pairwise_distances(vectors)
        cuts = {
            k: self._cut(vectors, k)
            for k in range(most if self.k else min(_FEWEST, most), most + 1)
        }
        self.silhouettes_ = {
            k: float(silhouette_score(distances, cut, metric="precomputed")) if cut.any() else 0.0
            for k, cut in cuts.items()
        }
        self.k_ = max(self.silhouettes_, key=self.silhouettes_.__getitem__)
        self.labels_ = cuts[self.k_]
        return self

    def _cut(self, vectors: Vectors, k: int) -> NDArray[Any]:
        if self.tree_ is None:
            return np.asarray(
                KMeans(k, n_init=2, random_state=self.random_state).fit_predict(vectors)
            )
        return np.asarray(fcluster(self.tree_, k, "maxclust") - 1)


@dataclass(frozen=True)
class Quality:
    """How clusters stand to the functions and the modes of their members."""

    clusters: int
    median_size: float
    largest: int
    good_clusters: float
    in_good_clusters: float
    function_nmi: float
    mode_nmi: float
    mode_purity: float
    """The share of members that fail in their cluster's commonest way."""


def is_good(functions: Sequence[str], size: int = GOOD_SIZE) -> bool:
    """Whether a cluster has over `size` members, of which 80 % have one to three functions."""
    shared = sum(count for _, count in Counter(functions).most_common(_FUNCTIONS))
    return len(functions) > size and shared >= MOST_SHARED * len(functions)


def nmi(labels: NDArray[Any], truth: Sequence[str]) -> float:
    """Mutual information over the geometric mean of the two entropies."""
    return float(normalized_mutual_info_score(truth, labels, average_method="geometric"))


def quality(labels: NDArray[Any], functions: Sequence[str], modes: Sequence[str]) -> Quality:
    """The paper's figures, and two more for the modes."""
    members = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    sizes = [len(rows) for rows in members]
    good = [len(rows) for rows in members if is_good([functions[n] for n in rows])]
    alike = sum(max(Counter(modes[n] for n in rows).values()) for rows in members)
    return Quality(
        len(members),
        float(np.median(sizes)),
        max(sizes),
        len(good) / len(members),
        sum(good) / len(labels),
        nmi(labels, functions),
        nmi(labels, modes),
        alike / len(labels),
    )
