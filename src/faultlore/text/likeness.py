"""How alike short texts are in their letters, in any script."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultlore.rdf.identity import normal_form

__all__ = ["Index", "bigrams", "counted", "grams", "words"]

_WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_\u3040-\u9fff]+(?:'t)?|[\u3040-\u9fff]")
_GRAM = 4  # letters


def words(text: str) -> list[str]:
    """The words and numbers in lower case; each Chinese character counts as a word."""
    return _WORD.findall(normal_form(text).replace("’", "'"))


def bigrams(text: str) -> set[str]:
    """The pairs of neighbouring characters."""
    bare = "".join(text.lower().split())
    return {bare[at : at + 2] for at in range(max(1, len(bare) - 1))}


def grams(text: str) -> list[str]:
    """Words, pairs of words, and the runs of letters that outlast an ending or a misspelling."""
    own = words(text)
    runs = (
        f" {word} "[at : at + _GRAM]
        for word in own
        if len(word) > 2
        for at in range(len(word) + 3 - _GRAM)
    )
    return [*own, *map("|".join, pairwise(own)), *runs]


def counted(rows: Iterable[Iterable[str]], columns: dict[str, int]) -> Any:
    """A sparse matrix of how often each row has each feature; new features join `columns`."""
    from scipy.sparse import csr_array

    counts = [Counter(columns.setdefault(feature, len(columns)) for feature in row) for row in rows]
    values = np.array([count for row in counts for count in row.values()], np.float32)
    places = np.array([column for row in counts for column in row], np.int64)
    starts = np.cumsum([0, *map(len, counts)])
    return csr_array((values, places, starts), shape=(len(counts), len(columns)))


class Index:
    """Cosines between a query and many texts, with rare features weighing more."""

    def __init__(
        self, texts: Sequence[str], features: Callable[[str], Iterable[str]] = grams
    ) -> None:
        self._features = features
        self._columns: dict[str, int] = {}
        present = counted((set(features(text)) for text in texts), self._columns)
        self._unseen = np.log(1 + len(texts)) + 1
        self._weights = self._unseen - np.log(1 + present.sum(axis=0))
        weighted = present * self._weights
        self._rows = (weighted / np.sqrt((weighted**2).sum(axis=1)).clip(1e-9)[:, None]).tocsc()

    def __call__(self, query: str) -> NDArray[np.float64]:
        """A cosine for each text; what no text has counts against all."""
        known, weight = self._read(query)
        return np.asarray(self._rows[:, known] @ self._weights[known] / np.sqrt(weight))

    def covered(self, query: str) -> NDArray[np.float64]:
        """For each text, the share of the query's weight that it holds."""
        known, weight = self._read(query)
        return np.asarray((self._rows[:, known] > 0) @ self._weights[known] ** 2 / weight)

    def among(self) -> NDArray[np.float64]:
        """The cosines between the texts themselves."""
        return np.asarray((self._rows @ self._rows.T).toarray())

    def _read(self, query: str) -> tuple[list[int], float]:
        own = set(self._features(query))
        known = [self._columns[feature] for feature in own if feature in self._columns]
        weight = (self._weights[known] ** 2).sum() + (len(own) - len(known)) * self._unseen**2
        return known, max(float(weight), 1e-9)
