"""A text with its entities and the relations between them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

__all__ = ["Annotated", "Entity", "Relation", "merged"]


@dataclass(frozen=True, slots=True)
class Entity:
    """A typed stretch of text; offsets count characters and the end is exclusive."""

    start: int
    end: int
    type: str
    confidence: float = 1.0

    def covers(self, other: "Entity") -> bool:
        """Whether the other entity lies within this one."""
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Entity") -> bool:
        """Whether the two share a character."""
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Relation:
    """A typed edge between two entities, given by their positions in the list."""

    head: int
    tail: int
    type: str


@dataclass(frozen=True, slots=True)
class Annotated:
    """One record of a corpus, or of a tagger's output."""

    text: str
    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()

    def phrase(self, entity: Entity) -> str:
        """The words that the entity covers."""
        return self.text[entity.start : entity.end]

    def to_json(self) -> dict[str, Any]:
        """The record in the format that `extract` prints."""
        return {
            "text": self.text,
            "entities": [
                {"start": e.start, "end": e.end, "type": e.type, "confidence": e.confidence}
                for e in self.entities
            ],
            "relations": [{"head": r.head, "tail": r.tail, "type": r.type} for r in self.relations],
        }

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Annotated":
        """The inverse of `to_json`; keys that it does not know are ignored."""
        return cls(
            record["text"],
            tuple(
                Entity(e["start"], e["end"], e["type"], e.get("confidence", 1.0))
                for e in record["entities"]
            ),
            tuple(Relation(r["head"], r["tail"], r["type"]) for r in record.get("relations", ())),
        )


def merged(
    text: str, entities: Sequence[Entity | None], relations: Iterable[Relation]
) -> tuple[Annotated, list[int | None]]:
    """A record in reading order, and where each entity went; the first on a span stands for all."""
    kept = {(entity.start, entity.end): entity for entity in reversed(entities) if entity}
    position = {span: n for n, span in enumerate(sorted(kept))}
    places = [position[entity.start, entity.end] if entity else None for entity in entities]
    edges = dict.fromkeys(
        Relation(head, tail, edge.type)
        for edge in relations
        if (head := places[edge.head]) is not None
        and (tail := places[edge.tail]) is not None
        and head != tail
    )
    return Annotated(text, tuple(kept[span] for span in position), tuple(edges)), places
