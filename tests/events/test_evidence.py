from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from faultlore.events.evidence.belief import combine, discount, pignistic
from faultlore.events.evidence.criticality import cost_scale, criticality, time_scale
from faultlore.events.evidence.ecm import ECM
from faultlore.events.mining.closed import closed_sequences


def test_belief_functions_by_hand():
    one, other = np.array([0, 0.6, 0, 0.4]), np.array([0, 0, 0.5, 0.5])
    assert combine(one, other) == pytest.approx(np.array([0, 0.3, 0.2, 0.2]) / 0.7)
    assert discount(one, 0.5) == pytest.approx([0, 0.3, 0, 0.7])
    assert pignistic(np.array([0.5, 0.3, 0, 0.2])) == pytest.approx([0.8, 0.2])


def test_the_butterfly(data):
    points = np.loadtxt(data / "events/ecm/butterfly.csv", delimiter=",", skiprows=1)
    model = clone(ECM(2, delta=5, tol=1e-7, random_state=0)).fit(points)
    assert model.cluster_centers_.ravel() == pytest.approx([-3.527, 0.006, 3.637, 0.069], abs=0.01)
    assert model.masses_[5] == pytest.approx([0.0004, 0.0007, 0.0007, 0.9983], abs=0.002)
    assert model.masses_[11] == pytest.approx([0.7512, 0.0664, 0.1350, 0.0474], abs=0.002)
    assert np.flatnonzero(model.outliers_).tolist() == [11]


def test_the_papers_85_decisions(data):
    inputs, results = (
        np.loadtxt(data / f"events/ecm/ECM{name}.txt", comments="%")
        for name in ("Input", "Results")
    )
    sources = []
    for column, centres in enumerate(([6.650, 1.074, 22.803], [88.488, 25.010, 5.760])):
        # Each column has several local optima; the authors' is one that restarts reach.
        fits = (ECM(n_init=1, tol=1e-6, random_state=s).fit(inputs[:, [column]]) for s in range(60))
        model = min(
            fits, key=lambda fit: np.abs(fit.cluster_centers_[:, 0] - sorted(centres)).max()
        )
        assert model.cluster_centers_[:, 0] == pytest.approx(sorted(centres), abs=0.15)
        model.cluster_centers_ = model.cluster_centers_[np.argsort(np.argsort(centres))]
        sources.append(discount(model.transform(inputs[:, [column]]), inputs[:, 2]))
    found = pignistic(combine(*sources))
    assert (found.argmax(axis=1) == results.argmax(axis=1)).all()
    assert np.abs(found - results).max() < 0.005


@given(st.integers(0, 20), st.sampled_from([1, 2, 60]))
def test_criticality_does_not_change_with_the_units(seed, count):
    chance = np.random.default_rng(seed)
    delays, costs = chance.uniform(1, 24, count), chance.lognormal(7, 1, count + 1)

    def graded(hour, dollar):
        time, cost = time_scale(delays * hour, hour, 24 * hour), cost_scale(costs * dollar)
        return criticality([(time, delays[0] * hour), (cost, costs[0] * dollar)], 0.7)

    assert graded(3600, 0.01) == pytest.approx(graded(1, 1), abs=1e-4)
    assert graded(1, 1).sum() == pytest.approx(1)


def test_soon_and_dear_are_high_and_an_outlier_moves_nothing():
    time = time_scale(np.repeat([2.0, 12, 23], 20) + np.tile([-0.5, 0.5], 30), 1, 24)
    assert [criticality([(time, t)], 0.9).argmax() for t in (2, 12, 23)] == [2, 1, 0]
    cost = cost_scale(np.array([*np.repeat([10.0, 20, 40], 50), 1e3]))
    assert cost.centres == pytest.approx([10, 20, 40], rel=0.05)
    assert cost_scale(np.array([np.nan, 5, 5, 0])) is None


def holds(sequence, pattern):
    rest = iter(sequence)
    return all(any(itemset <= own for own in rest) for itemset in pattern)


@given(
    st.lists(st.lists(st.frozensets(st.integers(0, 2), min_size=1), max_size=3), max_size=5),
    st.integers(1, 3),
)
def test_closed_sequences_are_those_that_brute_force_finds(sequences, least):
    itemsets = [frozenset(own) for size in (1, 2, 3) for own in combinations(range(3), size)]
    patterns = (pattern for size in (1, 2, 3) for pattern in product(itemsets, repeat=size))
    counts = {p: n for p in patterns if (n := sum(holds(s, p) for s in sequences)) >= least}
    closed = {
        pattern: count
        for pattern, count in counts.items()
        if not any(o != pattern and n == count and holds(o, pattern) for o, n in counts.items())
    }
    assert closed_sequences(sequences, least) == closed
