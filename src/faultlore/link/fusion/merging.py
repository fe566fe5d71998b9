"""Groups names by IDF-weighted word vectors, without comparing all pairs."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from faultlore.link.fusion.terms import Terms
from faultlore.text.encoder import Encoder, Vectors, unit_length

__all__ = ["THRESHOLD", "fuse", "weighted_vector"]

THRESHOLD = 0.8
_AT_ONCE = 1024
_MOST_TERMS = 12  # longer names are sentences, and merge only if all their terms agree


class _Meaning(NamedTuple):
    """A name's terms in no order, and those whose order matters."""

    terms: tuple[str, ...]
    ordered: tuple[str, ...]


def fuse(
    names: Sequence[str],
    terms: Terms,
    merges: Sequence[Collection[int]] = (),
    separations: Sequence[Collection[int]] = (),
    cache: Path | None = None,
) -> list[int]:
    """For each name, the position of the first that means the same; put the commonest first."""
    spelled: dict[str, str] = {}
    alike = defaultdict(list)
    for number, name in enumerate(names):
        own = terms(name) or [(name, name)]
        for term, word in own:
            spelled.setdefault(term, word)
        alike[_meaning([term for term, _ in own], terms)].append(number)
    groups = _Groups(len(names), separations)
    members = list(alike.values())
    for numbers in (*map(sorted, merges), *members):
        for number in numbers[1:]:
            groups.join(numbers[0], number)
    # Only the first of a group takes others in, so that no chain of small steps forms.
    taken, leaders = set(), set()
    for first, second in sorted(_near_pairs(list(alike), spelled, terms, cache)):
        if first not in taken and second not in taken and second not in leaders:
            groups.join(members[first][0], members[second][0])
            leaders.add(first)
            taken.add(second)
    return [groups.first(number) for number in range(len(names))]


def weighted_vector(
    words: Sequence[str], vectors: Mapping[str, Vectors], frequency: Counter[str], names: int
) -> Vectors:
    """The paper's equations 8 and 9: the words' vectors, summed by how rare the words are."""
    # One more than the paper's, so that a word in every name does not count against itself.
    rarity = 1 + np.log([names / (frequency[word] + 1) for word in words]).clip(0)
    total: Vectors = unit_length(rarity[None] @ np.array([vectors[word] for word in words]))[0]
    return total


def _meaning(own: list[str], terms: Terms) -> _Meaning:
    is_directed = any(term in terms.directions for term in own)
    things = [term for term in own if is_directed or term in terms.things]
    return _Meaning(tuple(sorted(own)), (*things, *(term for term in own if term[0].isdecimal())))


def _near_pairs(
    meanings: list[_Meaning], spelled: dict[str, str], terms: Terms, cache: Path | None
) -> Iterator[tuple[int, int]]:
    """Meanings that differ in one word, where the two words and the two wholes are close."""
    blocks = defaultdict(list)
    for number, (own, ordered) in enumerate(meanings):
        for at, term in enumerate(own if len(own) <= _MOST_TERMS else ()):
            if term.isascii() and term.isalpha() and len(term) > 3 and term not in ordered:
                blocks[own[:at] + own[at + 1 :], ordered].append((number, term))
    shared = [block for block in blocks.values() if len(block) > 1]
    varying = sorted({term for block in shared for _, term in block})
    if not varying:
        return
    encoder = Encoder()
    close = defaultdict(set)
    vectors = encoder.encode([spelled[term] for term in varying], cache)
    for start in range(0, len(varying), _AT_ONCE):
        for row, column in np.argwhere(vectors[start : start + _AT_ONCE] @ vectors.T >= THRESHOLD):
            one, other = varying[start + row], varying[column]
            if one != other and not terms.are_siblings(one, other) and not _is_prefixed(one, other):
                close[one].add(other)
    pairs = []
    for block in shared:
        numbers = {term: number for number, term in block}
        pairs += [
            (n, numbers[o])
            for n, term in block
            for o in close.get(term, ())
            if numbers.get(o, -1) > n
        ]
    if pairs:
        frequency = Counter(term for meaning in meanings for term in set(meaning.terms))
        needed = sorted(
            {term for pair in pairs for number in pair for term in meanings[number].terms}
        )
        by_term = dict(
            zip(needed, encoder.encode([spelled[term] for term in needed], cache), strict=True)
        )
        for pair in pairs:
            one_vector, other_vector = (
                weighted_vector(meanings[n].terms, by_term, frequency, len(meanings)) for n in pair
            )
            if one_vector @ other_vector >= THRESHOLD:
                yield pair


def _is_prefixed(one: str, other: str) -> bool:
    """As in “stable” and “unstable”, which word vectors take for the same."""
    return one[:2] != other[:2] and one[-4:] == other[-4:]


class _Groups:
    """Disjoint sets that never join two names that a person has separated."""

    def __init__(self, size: int, separations: Sequence[Collection[int]]) -> None:
        self._above = list(range(size))
        self._apart: dict[int, set[int]] = defaultdict(set)
        for decision, numbers in enumerate(separations):
            for number in numbers:
                self._apart[number].add(decision)

    def first(self, number: int) -> int:
        while self._above[number] != number:
            number = self._above[number]
        return number

    def join(self, one: int, other: int) -> None:
        low, high = sorted((self.first(one), self.first(other)))
        if self._apart.get(low, set()).isdisjoint(self._apart.get(high, ())):
            self._above[high] = low
            if high in self._apart:
                self._apart[low] |= self._apart[high]
