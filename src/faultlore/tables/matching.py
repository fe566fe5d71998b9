"""Which roles a header's text can mean."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from faultlore.tables.roles import ColumnRole
from faultlore.tables.words import PhraseIndex, squash, words

__all__ = ["HeaderMatcher", "Match", "Strength"]

_LONGEST_HEADER = 400
_MOST_WORDS = 40
_ASIDE = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]")
_BREAK = re.compile(r"\n|\s[-–—]\s|[:：(（]")
_EXPLANATION_WORDS = 5


class Strength(IntEnum):
    """How surely a header means a role."""

    WEAK = 1
    INSIDE = 2
    WHOLE = 3


class Match(NamedTuple):
    """A role that a header can mean, and how many letters say so."""

    role: ColumnRole
    strength: Strength
    length: int


class _Phrases(NamedTuple):
    strong: frozenset[str]
    weak: frozenset[str]
    excluded: frozenset[str]


def _squashed(phrases: Sequence[str]) -> frozenset[str]:
    return frozenset(map(squash, phrases))


class HeaderMatcher:
    """Reads headers with one source kind's roles."""

    def __init__(self, roles: Sequence[ColumnRole]) -> None:
        self.roles = roles
        common = roles[0].kind_words
        self._fillers = _squashed(common.fillers)
        self._closing = _squashed(common.closing)
        self._phrases = {
            role.name: _Phrases(
                _squashed(role.headers),
                _squashed(role.weak_headers),
                _squashed(role.excluded_words + common.ignored),
            )
            for role in roles
        }
        own = [p for role in roles for p in role.headers + role.weak_headers + role.excluded_words]
        self._index = PhraseIndex([*own, *common.fillers, *common.ignored])
        self._find = cache(self._find_phrases)
        self.match = cache(self._match)

    def closes_table(self, text: str) -> bool:
        """Whether a row that begins with this text is a total, a signature or a note."""
        label = re.split("[:：]", text, maxsplit=1)[0]
        return squash(label) in self._closing

    def match_stacked(self, parts: Sequence[str]) -> list[Match]:
        """The roles of a header that is written over several rows, the likeliest first."""
        if len(parts) < 2:
            return self.match(parts[0]) if parts else []
        joined = self.match(" ".join(parts))
        if joined and joined[0].strength is Strength.WHOLE:
            return joined
        *above, lowest = parts
        own, group = self.match(lowest), self.match(above[-1])
        # Under "Failure effects", the header "System" is an effect.
        heads = [m for m in group[:1] if m.role.repeats and m.strength is Strength.WHOLE]
        floor = heads[0].role.precedence if heads else 0
        first = [m for m in own if m.role.holds_numbers or m.role.precedence >= floor]
        banned = {phrase for part in above for phrase, _ in self._find(_unexplained(part))[1]}
        return [
            match
            for match in (first + heads or joined)
            if not match.role.holds_numbers
            or banned.isdisjoint(self._phrases[match.role.name].excluded)
        ]

    def _find_phrases(self, text: str) -> tuple[tuple[str, ...], list[tuple[str, frozenset[int]]]]:
        split = words(text) if len(text) <= _LONGEST_HEADER else ()
        return split, list(self._index.find(split)) if len(split) <= _MOST_WORDS else []

    def _match(self, text: str) -> list[Match]:
        """The roles of a header, the likeliest first. What stands in brackets counts last."""
        short = _unexplained(text)
        allowed = [role for role in self.roles if not self._excludes(role, short)]
        whole = self._match_words(short, allowed)
        if whole and whole[0].strength is Strength.WHOLE:
            return whole
        return (
            self._match_words(_ASIDE.sub(" ", short), allowed)
            or whole
            or self._match_words(text, allowed)
        )

    def _excludes(self, role: ColumnRole, text: str) -> bool:
        phrases, hits = self._phrases[role.name], self._find(text)[1]
        own = [span for phrase, span in hits if phrase in phrases.strong or phrase in phrases.weak]
        return any(
            phrase in phrases.excluded and not any(span <= other for other in own)
            for phrase, span in hits
        )

    def _match_words(self, text: str, roles: Sequence[ColumnRole]) -> list[Match]:
        split, hits = self._find(text)
        needed = {at for at, word in enumerate(split) if not word.isdigit()}
        needed = needed.difference(*(span for phrase, span in hits if phrase in self._fillers))
        found: list[tuple[Match, frozenset[int]]] = []
        for role in roles if hits else ():
            phrases = self._phrases[role.name]
            strong = [(phrase, span) for phrase, span in hits if phrase in phrases.strong]
            weak = [(phrase, span) for phrase, span in hits if phrase in phrases.weak]
            if not needed.difference(*(span for _, span in strong + weak)):
                strength, evidence = (Strength.WHOLE, strong) if strong else (Strength.WEAK, weak)
            else:  # a lone letter inside a longer header says nothing
                strength, evidence = Strength.INSIDE, [hit for hit in strong if len(hit[0]) > 1]
            if evidence:
                phrase, span = max(evidence, key=lambda hit: len(hit[0]))
                found.append((Match(role, strength, len(phrase)), span))

        def likelihood(entry: tuple[Match, frozenset[int]]) -> tuple[bool, bool, int, int]:
            match, span = entry
            free = not any(span < other for _, other in found)
            return free, match.strength is Strength.WHOLE, match.role.precedence, match.length

        return [match for match, _ in sorted(found, key=likelihood, reverse=True)]


def _unexplained(text: str) -> str:
    """The header without the question or instruction that templates put after it."""
    for cut in _BREAK.finditer(text):
        rest = text[cut.end() :].strip()
        is_sentence = len(rest.split("\n")[0].split()) >= _EXPLANATION_WORDS
        if is_sentence and any(map(str.isalpha, text[: cut.start()])):
            return text[: cut.start()]
    return text
