"""Guesses what an unknown word was meant to be."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log

__all__ = ["Speller"]

_SHORTEST, _LONGEST = 3, 24
_LONG_ENOUGH_FOR_TWO_SLIPS = 7
# Each kind of guess costs this much log frequency; chosen on MaintNorm's validation split.
_SLIP, _TWO_SLIPS, _CUT_SHORT, _NO_VOWELS, _RUN_TOGETHER = 2, 6, 1.5, 3, 4.5
_OTHER_START, _CONSONANT, _SAME_SOUND = 2, 1, -2.5
_LEAST_SCORE = -4.5
_VOWELS = frozenset("aeiou")
_AFFIXES = re.compile(r"(?:re|un|over)?(.{3,}?)(?:(?<=(.))\2?(?:ing|ed|er)s?|e?s)?")


class Speller:
    """Mends slips of the finger, words cut short or without vowels, and words run together."""

    def __init__(self, words: Mapping[str, int]) -> None:
        self._words = words
        self._by_deletion: dict[str, list[str]] = defaultdict(list)
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in (word for word, count in words.items() if count and word.islower()):
            self._by_initial[word[0]].append(word)
            for shorter in _deletions(word):
                self._by_deletion[shorter].append(word)

    def __call__(self, word: str) -> str:
        """The likeliest reading of a lower-case word, which may be the word itself."""
        if word in self._words or not (_SHORTEST <= len(word) <= _LONGEST and word.isascii()):
            return word
        guesses = [(_LEAST_SCORE, word), *self._guesses(word)]
        if self._is_inflected(word):
            guesses = [guess for guess in guesses if _single(guess[1]) == _single(word)]
        return max(guesses)[1]

    def _is_inflected(self, word: str) -> bool:
        """A real word such as "surging" is never changed, but for a letter that is doubled."""
        stem = found[1] if (found := _AFFIXES.fullmatch(word)) else word
        return stem != word and (stem in self._words or f"{stem}e" in self._words)

    def _guesses(self, word: str) -> Iterator[tuple[float, str]]:
        near = _deletions(word)
        is_long = len(word) >= _LONG_ENOUGH_FOR_TWO_SLIPS
        keys = near.union(*map(_deletions, near)) if is_long else near
        for guess in {guess for key in keys for guess in self._by_deletion.get(key, ())}:
            cost: float = _SLIP if _is_one_slip(word, guess) else _TWO_SLIPS
            # Most three-letter words are a slip away from some acronym.
            is_safe = len(word) > _SHORTEST or sorted(word) == sorted(guess)
            if len(word) > _SHORTEST + 1 and _sound(word) == _sound(guess):
                yield log(self._words[guess]) - cost - _SAME_SOUND, guess
            elif is_safe and (cost == _SLIP or (is_long and guess[0] == word[0])):
                yield log(self._words[guess]) - cost - _OTHER_START * (guess[0] != word[0]), guess
        for guess in self._by_initial.get(word[0], ()):
            if guess.startswith(word):
                yield log(self._words[guess]) - _CUT_SHORT, guess
            elif not set(word[1:]) & _VOWELS and _is_within(word, guess):
                left_out = sum(letter not in _VOWELS for letter in guess[1:]) - len(word) + 1
                yield log(self._words[guess]) - _NO_VOWELS - _CONSONANT * left_out, guess
        for cut in range(2, len(word) - 2):
            if count := min(self._words.get(word[:cut], 0), self._words.get(word[cut:], 0)):
                yield log(count) - _RUN_TOGETHER, f"{word[:cut]} {word[cut:]}"


def _deletions(word: str) -> set[str]:
    return {word, *(word[:n] + word[n + 1 :] for n in range(len(word)))}


def _single(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _sound(word: str) -> str:
    """The word without what people most often get wrong: its vowels and its double letters."""
    return _single(word[0] + re.sub("[aeiou]", "", word[1:]).replace("z", "s"))


def _is_one_slip(word: str, guess: str) -> bool:
    """One letter more, fewer or different, or two letters swapped."""
    unlike = (n for n, (a, b) in enumerate(zip(word, guess, strict=False)) if a != b)
    if (first := next(unlike, None)) is None:
        return abs(len(word) - len(guess)) == 1
    a, b = word[first:], guess[first:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a[1::-1] + a[2:] == b


def _is_within(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)
