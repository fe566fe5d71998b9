"""Brings the wording of different sources to the same terms, and to families of failure."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

from faultlore.link.cross.settings import CrossSettings
from faultlore.link.fusion.terms import stem
from faultlore.text.likeness import words
from faultlore.workorders.coding import Coding
from faultlore.workorders.modes import NO_MODE

__all__ = ["Name", "Words"]

Name: TypeAlias = tuple[str, ...]
"""Terms from whole to part; the last says what the thing is."""

_CHOICES = re.compile(r"[,;/&()\n，；、]|\b(?:and|or)\b", re.IGNORECASE)
_SURE = 0.25


class Words:
    """`parts` are the names that the field has given to components."""

    def __init__(self, settings: CrossSettings, parts: Iterable[str], folder: Path) -> None:
        self._terms, orders = settings.terms, settings.terms.settings
        self._coding = Coding(orders, folder)
        self._families = {mode.code: mode.family for mode in orders.modes}
        self.unstated = self._families[NO_MODE]
        self.like_families = settings.like_families
        self._read = cache(self._spelt)
        parts = set(parts)
        known = set(map(stem, self._terms.things))
        self._compounds = known | {stem(word) for part in parts for word in words(part)}
        self._general = self._each(settings.general_words)
        self.fluids = self._each(orders.words.fluids)
        self.conduits = self._each(settings.conduit_words)
        self._tasks = self._each(settings.task_words)
        self._vague = self._each(settings.vague_words)
        self._idle = self._each([*orders.words.positions, *self._terms.directions])
        heads = {name[-1] for part in parts if (name := self.name(part))}
        # A tagger may take a stray word for a component; one that says how things fail is none.
        heads -= self._each(t for mode in orders.modes for t in mode.examples if " " not in t)
        self.things = (known | heads) - self.fluids - self._vague

    def name(self, text: str) -> Name:
        """A text's terms, without those that tell no item from another."""
        terms = [term for term, _ in self._read(text) if term not in self._idle]
        while terms and terms[-1] in self._vague:
            terms.pop()
        return tuple(terms)

    def path(self, parts: Sequence[str]) -> tuple[Name, ...]:
        """A component's names from whole to part; one name, if a synonym spans them."""
        names, whole = tuple(filter(None, map(self.name, parts))), self.name(" ".join(parts))
        return (whole,) if set(whole).difference(*names) else names

    def choices(self, text: str) -> list[str]:
        """The several things that a cell lists."""
        return [part.strip() for part in _CHOICES.split(text) if part.strip()]

    def things_in(self, text: str) -> Name:
        """The part that a failure's words name, if any."""
        return tuple(term for term in self.name(text) if term in self.things)

    def subject_of(self, title: str) -> Name:
        """The item in a job's title, without the task and such phrases as “weekly”."""
        phrases: list[list[str]] = [[]]
        for word in words(title):
            is_task = self._tasks.issuperset(self.name(word) or "-")
            if is_task or word in self._terms.prepositions:
                phrases.insert(0, [])  # the whole comes after its part
            else:
                phrases[0].append(word)
        names = [self.name(" ".join(phrase)) for phrase in phrases]
        with_things = [name for name in names if not self.things.isdisjoint(name)]
        return tuple(term for name in with_things or names for term in name)

    def observation(self, text: str, item: Collection[str] = ()) -> str:
        """The words that say how something fails, without those that say what does."""
        named = {word for term, word in self._read(text) if term in self.things or term in item}
        return " ".join(word for word in words(text) if word not in named)

    def is_general(self, observation: str) -> bool:
        """Whether it says only that something failed."""
        return self._general.issuperset(self.name(observation))

    def families(self, observations: Iterable[str]) -> dict[str, str]:
        """The family of each observation, as a term."""
        found = dict.fromkeys(observations, self.unstated)
        coded = self._coding([t for t in found if t.isascii() and not self.is_general(t)])
        return found | {
            t: self._families[code] for t, (code, sure) in coded.items() if sure >= _SURE
        }

    def _each(self, texts: Iterable[str]) -> set[str]:
        return {term for text in texts for word in text.split() for term, _ in self._read(word)}

    def _spelt(self, text: str) -> list[tuple[str, str]]:
        found: list[tuple[str, str]] = []
        for term, word in self._terms(text):
            if found and (whole := stem(found[-1][1] + word)) in self._compounds:
                found[-1] = whole, word  # a hand rail is a handrail
            elif not term[0].isdecimal():
                found.append(
                    (term if term.endswith("ed") else stem(term), word)
                )  # blocked is no block
        return found
