"""What the rest of a sheet says about a doubtful cell: its class, and its position."""

import numpy as np
from numpy.typing import NDArray

from faultlore.text.encoder import Vectors

__all__ = ["in_context", "in_house_style"]

_ROUNDS = 5
_PRIOR_ROWS = 1.5  # for each pair of classes, so that a short sheet changes little

# Chosen on the development sheets; the last two are in log-odds.
_TRUST, _RIDGE, _GAIN, _GREATEST_SHIFT = 0.7, 2.0, 6.0, 4.0


def in_context(shares: Vectors, rows: NDArray[np.intp]) -> Vectors:
    """Each text's class distribution, given its own and its rows.

    A row holds three indexes into `shares`, with -1 for a blank. Rows are a hidden Markov chain
    whose transitions are learnt from the other rows by expectation maximisation. No causal order
    enters, so a sheet's habit of skipping or reversing classes is kept, and not explained away.
    """
    count, kinds = shares.shape
    padded = np.vstack([shares, np.full(kinds, 1 / kinds)])
    rows = np.unique(rows, axis=0)
    first, middle, last = (padded[column] for column in rows.T)
    filled = (rows >= 0)[:, :, None, None]
    alone = first[:, :, None] * middle[:, None, :], middle[:, :, None] * last[:, None, :]
    before, after = alone
    for _ in range(_ROUNDS):
        opening = _others(before * filled[:, 0] * filled[:, 1])
        onward = _others(after * filled[:, 1] * filled[:, 2])
        onward /= onward.sum(axis=2, keepdims=True)
        before = alone[0] * opening * (onward * last[:, None, :]).sum(axis=2)[:, None, :]
        after = alone[1] * onward * (opening * first[:, :, None]).sum(axis=1)[:, :, None]
        before, after = (each / each.sum(axis=(1, 2), keepdims=True) for each in (before, after))
    totals = 1e-9 * padded  # which is all that a text in no row gets
    for column, found in zip(rows.T, (before.sum(2), before.sum(1), after.sum(1)), strict=True):
        np.add.at(totals, column, found)
    return np.asarray(totals / totals.sum(axis=1, keepdims=True), np.float32)[:count]


def in_house_style(positions: Vectors, vectors: Vectors, sides: NDArray[np.float64]) -> Vectors:
    """The positions, moved to where this sheet puts similar texts.

    A side is -1 for a text under causes, 1 under effects, and NaN for one under neither. A ridge
    regression learns what the positions miss. No text counts for itself, the result counts only as
    far as it predicts the sheet, and a sheet that is backward as a whole teaches nothing.
    """
    placed = ~np.isnan(sides)
    expected = np.tanh(positions[placed] / 2)
    if expected @ sides[placed] <= 0:
        return positions
    missed = sides[placed] - _TRUST * expected
    centred = vectors - vectors.mean(axis=0)
    known = centred[placed]
    inverse = np.linalg.inv(known.T @ known + _RIDGE * np.eye(known.shape[1], dtype=np.float32))
    shifts = centred @ (inverse @ (known.T @ missed))
    own = ((known @ inverse) * known).sum(axis=1)
    shifts[placed] = left_out = (shifts[placed] - own * missed) / (1 - own)
    worth = np.clip(left_out @ missed / (left_out @ left_out + 0.5), 0, 1)
    shifts = np.clip(_GAIN * worth * shifts, -_GREATEST_SHIFT, _GREATEST_SHIFT)
    return np.asarray(positions + shifts, np.float32)


def _others(pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, how often each pair of classes occurs in all the others."""
    return np.asarray(pairs.sum(axis=0) - pairs + _PRIOR_ROWS)
