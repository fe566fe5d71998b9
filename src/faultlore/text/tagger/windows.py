"""Cuts texts into words, words into the encoder's pieces, and long records into windows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from faultlore.text.encoder import Encoder

__all__ = ["Window", "Windows"]

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
# A mask such as <id>, a run of letters or of digits, a line's end, or any other character.
_WORD = re.compile(rf"<[a-z]+>|[^\W\d_{_IDEOGRAPHS}]+|\d+|\n\s*|\S")
_PIECES_OF_A_WORD = 6
_PIECES_OF_A_WINDOW = 510


@dataclass(frozen=True, slots=True)
class Window:
    """Consecutive words of one record; entities that start in `owned` are this window's to tell."""

    record: int
    words: Sequence[tuple[int, int]]
    pieces: Sequence[tuple[int, ...]]
    owned: range

    @property
    def size(self) -> int:
        """The number of pieces."""
        return sum(map(len, self.pieces))


class Windows:
    """Makes windows of at most `words` words, which overlap by half."""

    def __init__(self, encoder: Encoder, words: int):
        self._encoder = encoder
        self._words = words
        self._pieces = lru_cache(maxsize=200_000)(self._split)

    def __call__(self, record: int, text: str) -> Iterator[Window]:
        """The windows that cover the text; none if it is blank."""
        words = [match.span() for match in _WORD.finditer(text.rstrip())]
        # RoBERTa's pieces tell whether a space comes before the word.
        pieces = [
            self._pieces(text[start:end], not text[start - 1 : start].strip())
            for start, end in words
        ]
        step, margin = self._words // 2, self._words // 4
        for first in range(0, len(words), step):
            end = first + self._words
            is_last = end >= len(words)
            owned = range(margin if first else 0, self._words if is_last else margin + step)
            own = pieces[first:end]
            if sum(map(len, own)) > _PIECES_OF_A_WINDOW:
                own = [word[: _PIECES_OF_A_WINDOW // len(own)] for word in own]
            yield Window(record, words[first:end], own, owned)
            if is_last:
                return

    def _split(self, word: str, is_spaced: bool) -> tuple[int, ...]:
        is_mask = len(word) > 2 and word[0] == "<"
        bare = word[1:-1] if is_mask else word[0] if word.isspace() else word
        _, *pieces, closing = self._encoder.pieces([" " * is_spaced + bare])[0]
        # What the tokenizer drops, such as a line's end or a soft hyphen, still needs a piece.
        return tuple(pieces[: 1 if is_mask else _PIECES_OF_A_WORD]) or (closing,)
