"""Teaches fine types from names: those in a finely labelled corpus, and the ontology's examples."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultlore.text.annotated import Annotated
from faultlore.text.tagger.labels import Labels
from faultlore.text.tagger.variations import swapped

__all__ = ["Names"]


class Names:
    """The type that each known name has; where corpus and examples differ, the corpus wins."""

    def __init__(
        self, labels: Labels, corpus: Sequence[Annotated], examples: Mapping[str, Sequence[str]]
    ) -> None:
        self._root_of = labels.root_of
        self._examples = [(name, kind) for kind, names in examples.items() for name in names]
        votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for record in corpus:
            for entity in record.entities:
                votes[self._key(record.phrase(entity), entity.type)][entity.type] += 1
        self._types = {self._key(name, kind): kind for name, kind in self._examples} | {
            key: counts.most_common(1)[0][0] for key, counts in votes.items()
        }

    def refine(self, record: Annotated) -> Annotated:
        """The record with the fine type of each known name that has only its root type."""
        entities = (
            replace(entity, type=self._type_of(record.phrase(entity), entity.type))
            if self._root_of[entity.type] == entity.type
            else entity
            for entity in record.entities
        )
        return replace(record, entities=tuple(entities))

    def in_context(
        self, records: Sequence[Annotated], copies: int, chooser: random.Random
    ) -> list[Annotated]:
        """Each example, put in the place of an entity with the same root in some of the records."""
        places = defaultdict(list)
        for record in records:
            for entity in record.entities:
                if sum(entity.overlaps(other) for other in record.entities) == 1:
                    places[self._root_of[entity.type]].append((record, entity))
        return [
            swapped(record, entity, Annotated(name), kind)
            for name, kind in self._examples
            if self._type_of(name, kind) == kind and places[self._root_of[kind]]
            for record, entity in chooser.choices(places[self._root_of[kind]], k=copies)
        ]

    def _type_of(self, name: str, kind: str) -> str:
        return self._types.get(self._key(name, kind), kind)

    def _key(self, name: str, kind: str) -> tuple[str, str]:
        return name.casefold().removesuffix("s"), self._root_of[kind]
