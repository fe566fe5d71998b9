"""Ties a record's causes to its faults, and its solutions to either."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultlore.faultlogs.vocabulary import CAUSE, EQUIPMENT, FAULT, LEADS_TO, SOLUTION, SOLVED_BY
from faultlore.text.annotated import Annotated, Relation
from faultlore.text.likeness import bigrams

__all__ = ["Record"]

_ITEM = re.compile(r"(?<![\d.A-Za-z-])(\d{1,2})\s?(?:[、)）]|[.．](?!\d))")
_SENTENCE_END = re.compile(r"[。；;!！\n]|\.\s")
_SAME_ITEM, _SAME_EQUIPMENT, _SAME_SENTENCE, _SAME_WORDS = 3.0, 2.0, 1.0, 2.0


class Record:
    """A tagged text, in which subclasses count as their roots."""

    def __init__(self, record: Annotated, root_of: Mapping[str, str]) -> None:
        self._record = record
        self._roots = [root_of[entity.type] for entity in record.entities]
        self._items = [(found.start(), found[1]) for found in _ITEM.finditer(record.text)]

    def of(self, root: str) -> list[int]:
        """The entities of a class."""
        return [n for n, own in enumerate(self._roots) if own == root]

    def equipment_in(self, entity: int) -> list[int]:
        """The equipment that an entity's words name."""
        spans = self._record.entities
        return [n for n in self.of(EQUIPMENT) if spans[entity].covers(spans[n])]

    def completed(self) -> Annotated:
        """With a relation for each cause and solution that the tagger left without one."""
        edges = list(self._record.relations)
        faults, causes = self.of(FAULT), self.of(CAUSE)
        for cause in causes if faults else ():
            if not any(edge.head == cause and edge.type == LEADS_TO for edge in edges):
                edges.append(Relation(cause, self.nearest(cause, faults), LEADS_TO))
        for solution in self.of(SOLUTION) if faults or causes else ():
            if not any(edge.tail == solution for edge in edges):
                problem = self.nearest(solution, [*causes, *faults])
                behind = [e.head for e in edges if e.type == LEADS_TO and e.tail == problem]
                solved = self.nearest(solution, behind) if behind else problem
                edges.append(Relation(solved, solution, SOLVED_BY))
        return replace(self._record, relations=tuple(edges))

    def nearest(self, entity: int, others: Sequence[int]) -> int:
        """The one in the same numbered item, about the same equipment, or else just before it."""
        record = self._record
        own = record.entities[entity]

        def names(n: int) -> set[str]:
            return {record.phrase(record.entities[m]).lower() for m in self.equipment_in(n)}

        def closeness(n: int) -> float:
            other = record.entities[n]
            between = record.text[min(own.end, other.end) : max(own.start, other.start)]
            words = bigrams(record.phrase(own)), bigrams(record.phrase(other))
            return (
                _SAME_ITEM
                * (self._item(entity) is not None and self._item(entity) == self._item(n))
                + _SAME_EQUIPMENT * any(a in b or b in a for a in names(entity) for b in names(n))
                + _SAME_WORDS * len(words[0] & words[1]) / max(1, min(map(len, words)))
                + _SAME_SENTENCE * (not _SENTENCE_END.search(between))
                + 0.5 * (other.start < own.start)
                - 0.5 * len(between) / len(record.text)
            )

        return max(others, key=closeness)

    def _item(self, entity: int) -> str | None:
        start = self._record.entities[entity].start
        return next((number for at, number in reversed(self._items) if at <= start), None)
