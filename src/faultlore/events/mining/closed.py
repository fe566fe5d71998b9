"""Closed frequent sequences of itemsets.

All sequences lie side by side in one integer, a bit an itemset, with a guard bit after each. One
addition or subtraction then works on every sequence at once.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

from faultlore.errors import InputError

__all__ = ["TooMany", "closed_sequences"]

ItemT = TypeVar("ItemT", bound=Hashable)

_MOST_PATTERNS, _LONGEST = 300_000, 200
_TOO_MANY = "too many sequences are frequent; raise --support, or shorten --horizon"


class TooMany(InputError):
    """The support is too low for these sequences."""


def closed_sequences(
    sequences: Sequence[Sequence[Collection[ItemT]]], least: int
) -> dict[tuple[frozenset[ItemT], ...], int]:
    """Each pattern that `least` sequences hold and no longer one matches, with their count."""
    return _Miner(sequences, max(1, least)).closed()


class _Miner(Generic[ItemT]):
    def __init__(self, sequences: Sequence[Sequence[Collection[ItemT]]], least: int) -> None:
        places, guards, at = defaultdict(list), [], 0
        for sequence in sequences:
            for itemset in sequence:
                for item in itemset:
                    places[item].append(at)
                at += 1
            guards.append(at)
            at += 1

        def bits(positions: list[int]) -> int:
            marks = np.zeros(at, bool)
            marks[positions] = True
            return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")

        self._least = least
        self._guards = bits(guards)
        self._all = (1 << at) - 1 ^ self._guards
        self._starts = (self._guards << 1 | 1) & (1 << at) - 1
        self._items = {
            item: own for item, at in places.items() if self._is_frequent(own := bits(at))
        }
        self._by_holders: dict[int, list[tuple[frozenset[ItemT], ...]]] = defaultdict(list)
        self._by_rest: dict[tuple[int, int], list[tuple[frozenset[ItemT], ...]]] = defaultdict(list)
        self._visited = 0

    def closed(self) -> dict[tuple[frozenset[ItemT], ...], int]:
        # Larger itemsets first, so that a pattern's subtree is known before those within it.
        self._grow((), self._all, sorted(self._itemsets(), key=lambda pair: -len(pair[0])))
        found: dict[tuple[frozenset[ItemT], ...], int] = {}
        for holders, patterns in self._by_holders.items():
            kept: list[tuple[frozenset[ItemT], ...]] = []
            for pattern in sorted(patterns, key=lambda own: -sum(map(len, own))):
                if not any(_contains(longer, pattern) for longer in kept):
                    kept.append(pattern)
            found |= dict.fromkeys(kept, holders.bit_count())
        return found

    def _is_frequent(self, places: int) -> bool:
        return (places + self._all & self._guards).bit_count() >= self._least

    def _itemsets(self) -> Iterator[tuple[frozenset[ItemT], int]]:
        """The frequent itemsets that no larger one always comes with, and where each is."""
        seen, pending = set(self._items.values()), list(dict.fromkeys(self._items.values()))
        while pending:
            places = pending.pop()
            yield (
                frozenset(item for item, own in self._items.items() if own & places == places),
                places,
            )
            for own in self._items.values():
                if (both := own & places) not in seen and self._is_frequent(both):
                    seen.add(both)
                    pending.append(both)
            if len(seen) > _MOST_PATTERNS:
                raise TooMany(_TOO_MANY)

    def _grow(
        self,
        prefix: tuple[frozenset[ItemT], ...],
        rest: int,
        candidates: list[tuple[frozenset[ItemT], int]],
    ) -> None:
        frequent = [pair for pair in candidates if self._is_frequent(pair[1] & rest)]
        for itemset, places in frequent:
            pattern, ends = (*prefix, itemset), places & rest
            holders, guarded = ends + self._all & self._guards, ends | self._guards
            after = self._all & ~(guarded ^ guarded - self._starts)
            # With the same rest of every sequence, all that follows is within a longer pattern.
            alike = self._by_rest[holders, after]
            if any(_contains(other, pattern) for other in alike):
                continue
            self._visited += 1
            if self._visited > _MOST_PATTERNS or len(pattern) > _LONGEST:
                raise TooMany(_TOO_MANY)
            alike.append(pattern)
            self._by_holders[holders].append(pattern)
            self._grow(pattern, after, frequent)


def _contains(longer: Sequence[frozenset[ItemT]], pattern: Sequence[frozenset[ItemT]]) -> bool:
    rest = iter(longer)
    return all(any(itemset <= own for own in rest) for itemset in pattern)
