"""Finds texts that are worded alike."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from heapq import nlargest

__all__ = ["SimilarTexts"]

# A word's first five letters stand in for its stem; in Chinese, pairs of characters do.
_TOKEN = re.compile(r"(?=([\u3400-\u9fff]{2}))|([^\W\u3400-\u9fff]{1,5})[^\W\u3400-\u9fff]*")
_MOST_CANDIDATES = 60


class SimilarTexts:
    """IDF-weighted cosine over word stems, comparing only texts that share a rare one."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._tokens = {
            key: {pair or stem for pair, stem in _TOKEN.findall(text.casefold())}
            for key, text in sorted(texts.items())
        }
        self._holders: dict[str, list[str]] = defaultdict(list)
        for key, tokens in self._tokens.items():
            for token in tokens:
                self._holders[token].append(key)
        counts = Counter({token: len(keys) for token, keys in self._holders.items()})
        self._weights = {t: math.log(1 + len(texts) / count) ** 2 for t, count in counts.items()}
        self._lengths = {key: math.sqrt(self._weight(t)) for key, t in self._tokens.items()}

    def nearest(self, key: str, at_least: float, count: int) -> list[tuple[float, str]]:
        """The similarities and keys of the texts most like this one, itself included."""
        tokens, candidates = self._tokens[key], {key}
        for token in sorted(tokens, key=lambda token: (len(self._holders[token]), token)):
            if len(candidates) + len(self._holders[token]) > _MOST_CANDIDATES:
                break
            candidates.update(self._holders[token])
        scored = ((self.likeness(key, other), other) for other in candidates - {key})
        return [(1.0, key), *nlargest(count - 1, (pair for pair in scored if pair[0] >= at_least))]

    def likeness(self, key: str, other: str) -> float:
        """From 0, for no word in common, to 1."""
        shared = self._weight(self._tokens[key] & self._tokens[other])
        return shared and shared / self._lengths[key] / self._lengths[other]

    def _weight(self, tokens: set[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, tokens))
