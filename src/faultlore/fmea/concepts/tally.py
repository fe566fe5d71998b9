"""Scores of yes-or-no answers."""

from collections import Counter
from math import sqrt

__all__ = ["Tally"]


class Tally(Counter[tuple[bool, bool]]):
    """How often each pair of true and predicted answers occurred."""

    @property
    def cases(self) -> int:
        """How many are truly positive."""
        return self[True, True] + self[True, False]

    @property
    def precision(self) -> float:
        """The share of positive predictions that are right."""
        return self[True, True] / max(self[True, True] + self[False, True], 1)

    @property
    def recall(self) -> float:
        """The share of positive cases that were found."""
        return self[True, True] / max(self.cases, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    @property
    def mcc(self) -> float:
        """Matthews' correlation coefficient; 0 where either side never varies."""
        found = self[True, True] + self[False, True]
        spread = self.cases * (self.total() - self.cases) * found * (self.total() - found)
        return (self[True, True] * self.total() - self.cases * found) / (sqrt(spread) or 1)
