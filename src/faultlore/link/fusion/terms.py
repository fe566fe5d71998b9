"""Reduces a name to the terms that carry its meaning."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Self

import snowballstemmer

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, Namespace
from faultlore.text.language import is_latin
from faultlore.text.likeness import words
from faultlore.workorders.settings import Settings, read_settings

__all__ = ["NAMES", "Terms", "stem"]

NAMES = Namespace(f"{BASE}names#")

stem: Callable[[str], str] = lru_cache(1 << 18)(snowballstemmer.stemmer("english").stemWord)
_PLURAL = re.compile(r"(?<=[^s])s$|(?:(?<=ss)|(?<=[sc]h)|(?<=x))es$")
_LONGEST_PHRASE = 4  # words


@dataclass(frozen=True)
class Terms:
    """Spells out shorthand, drops fillers and endings, and gives synonyms one term."""

    settings: Settings
    synonyms: tuple[str, ...]
    siblings: tuple[str, ...]
    fillers: tuple[str, ...]
    prepositions: tuple[str, ...]
    directions: tuple[str, ...]

    @classmethod
    def of(cls, graph: Graph, root: Path) -> Self:
        """With the shipped words and the site's."""
        lists = NAMES.synonyms, NAMES.siblings, NAMES.filler, NAMES.preposition, NAMES.direction
        return cls(read_settings(graph, root), *(tuple(graph.all_texts(p)) for p in lists))

    def __call__(self, name: str) -> list[tuple[str, str]]:
        """Each term with a word that it stands for; a whole comes before its parts."""
        own = words(self._spelled(name) if is_latin(name) else name)
        keys = list(map(self._key, own))
        parts: list[list[tuple[str, str]]] = [[]]
        at = 0
        while at < len(own):
            sizes = range(_LONGEST_PHRASE, 0, -1) if keys[at] in self._openers else ()
            size = next((n for n in sizes if tuple(keys[at : at + n]) in self._phrases), 0)
            # "Pump A" names one of several, and "light on" says how it is.
            if at and at == len(own) - 1 and own[at] in ("a", *self.prepositions):
                parts[0].append((own[at], own[at]))
            elif size:
                parts[0] += self._phrases[tuple(keys[at : at + size])]
            elif own[at] in self.prepositions and at:
                parts.insert(0, [])
            else:
                parts[0].append((keys[at], own[at]))
            at += size or 1
        return [term for part in parts for term in part]

    def features(self, name: str) -> list[str]:
        """What to search a name by: its terms, and in Chinese its pairs of characters."""
        own = [term for term, _ in self(name) if term not in self.directions]
        return own + [a + b for a, b in pairwise(own) if not (a + b).isascii()]

    def things_in(self, name: str) -> set[str]:
        """The objects that a name holds; in Chinese, every pair of characters may be one."""
        return {
            f for f in self.features(name) if f in self.things or (len(f) > 1 and not f.isascii())
        }

    def are_siblings(self, one: str, other: str) -> bool:
        """Whether two terms rule each other out."""
        return not self._sibling_sets.get(one, set()).isdisjoint(self._sibling_sets.get(other, ()))

    @cached_property
    def things(self) -> frozenset[str]:
        """Words that name an object; each keeps its ending, since a bearing does not bear."""
        settings = self.settings
        kinds = [
            kind
            for kind in settings.schema.types
            if settings.parts[kind.name] in ("item", "substance")
        ]
        names = [
            *(name for kind in kinds for name in (*kind.examples, *kind.names)),
            *settings.words.fluids,
        ]
        return frozenset(_PLURAL.sub("", own[-1]) for name in names if (own := words(name)))

    def _key(self, word: str) -> str:
        singular = _PLURAL.sub("", re.sub("ies$", "y", word))
        if word in self.things or not word.isascii():
            return word
        if singular in self.things:
            return singular
        return f"{root}ed" if (root := stem(word)) in self.things else root  # plugged is no plug

    def _spelled(self, name: str) -> str:
        """A number or a tag stays as it was written, since it tells siblings apart."""
        normal = self.settings.normaliser(name)
        return " ".join(
            name[slice(*origin)] if normal.text[start] == "<" else normal.text[start:end]
            for (start, end), origin in zip(normal.spans, normal.origins, strict=True)
        )

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], list[tuple[str, str]]]:
        phrases: dict[tuple[str, ...], list[tuple[str, str]]] = {
            tuple(map(self._key, words(filler))): [] for filler in self.fillers
        }
        for group in self.synonyms:
            forms = [own for phrase in group.split(";") if (own := words(phrase))]
            terms = [(self._key(word), word) for word in forms[0]] if forms else []
            phrases |= {tuple(map(self._key, form)): terms for form in forms}
        return phrases

    @cached_property
    def _openers(self) -> set[str]:
        return {phrase[0] for phrase in self._phrases if phrase}

    @cached_property
    def _sibling_sets(self) -> dict[str, set[str]]:
        sets: dict[str, set[str]] = {}
        for group in self.siblings:
            for word in words(group):
                sets.setdefault(self._key(word), set()).add(group)
        return sets
