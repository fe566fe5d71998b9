"""Splits header text into words, and finds phrases among them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

__all__ = ["PhraseIndex", "squash", "words"]

_PLURAL_MARK = re.compile(r"(?<=\w) ?\((s|n|en|es|x)\)")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_TIMES = re.compile(r"(?<=\w) ?[×*] ?(?=\w)")
_WORD = re.compile(r"[\u3400-\u9fff#/]|\d+|[^\W\d_\u3400-\u9fff]+")
_SHORTEST_MISSPELLING = 7


def words(text: str) -> tuple[str, ...]:
    """The words without case, accents or plural s; each Chinese character is one."""
    text = _TIMES.sub(" x ", _PLURAL_MARK.sub("", text))
    text = unicodedata.normalize("NFKD", _CAMEL_JOINT.sub(" ", text))
    text = "".join(char for char in text if not unicodedata.combining(char)).casefold()
    return tuple(
        word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] != "s" else word
        for word in _WORD.findall(text)
    )


def squash(text: str) -> str:
    """The text's words run together, so that `R.P.N.` equals `RPN`."""
    return "".join(words(text))


def _with_one_letter_less(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1 :] for at in range(1, len(word)))


class PhraseIndex:
    """Finds known phrases in a text, however they are spaced and with one slip in a long word."""

    def __init__(self, phrases: Iterable[str]) -> None:
        split = [words(phrase) for phrase in phrases]
        self._phrases = {"".join(phrase) for phrase in split}
        self._longest = max(map(len, self._phrases), default=0)
        self._known = {word for phrase in split for word in phrase} | self._phrases
        self._near = {
            variant: word
            for word in sorted(self._known)
            if len(word) >= _SHORTEST_MISSPELLING
            for variant in (word, *_with_one_letter_less(word))
        }

    def _respell(self, word: str) -> str:
        if word in self._known or len(word) < _SHORTEST_MISSPELLING - 1:
            return word
        variants = (word, *_with_one_letter_less(word))
        return next((self._near[near] for near in variants if near in self._near), word)

    def find(self, text: tuple[str, ...]) -> Iterator[tuple[str, frozenset[int]]]:
        """Each phrase, squashed, with the positions of its words."""
        spelled = [self._respell(word) for word in text]
        for start in range(len(spelled)):
            run = ""
            for end in range(start, len(spelled)):
                run += spelled[end]
                if len(run) > self._longest:
                    break
                if run in self._phrases:
                    yield run, frozenset(range(start, end + 1))
