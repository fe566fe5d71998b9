"""More records from a few, by putting one entity's words in the place of another's."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from faultlore.text.annotated import Annotated, Entity, Relation

__all__ = ["swapped", "varied"]

_SHARE_SWAPPED = 0.35


def varied(records: Sequence[Annotated], chooser: random.Random) -> list[Annotated]:
    """Each record, with some outermost entities exchanged for others of their type."""
    donors = defaultdict(list)
    for record in records:
        for entity in _outermost(record):
            inside = [
                replace(other, start=other.start - entity.start, end=other.end - entity.start)
                for other in record.entities
                if other is not entity and entity.covers(other)
            ]
            donors[entity.type].append(Annotated(record.phrase(entity), tuple(inside)))
    variations = []
    for record in records:
        # From the right, so that the places of the others hold.
        for entity in sorted(_outermost(record), key=lambda entity: -entity.start):
            if chooser.random() < _SHARE_SWAPPED:
                record = swapped(record, entity, chooser.choice(donors[entity.type]), entity.type)
        variations.append(record)
    return variations


def swapped(record: Annotated, old: Entity, new: Annotated, kind: str) -> Annotated:
    """The record with `new`, and the entities in it, in the place of an outermost entity."""
    shift = len(new.text) - (old.end - old.start)

    def moved(entity: Entity, by: int) -> Entity:
        return replace(entity, start=entity.start + by, end=entity.end + by)

    kept = {
        n: Entity(old.start, old.end + shift, kind)
        if e == old
        else moved(e, shift * (e.start >= old.end))
        for n, e in enumerate(record.entities)
        if e == old or not e.overlaps(old)
    }
    place = {n: at for at, n in enumerate(kept)}
    return Annotated(
        record.text[: old.start] + new.text + record.text[old.end :],
        (*kept.values(), *(moved(entity, old.start) for entity in new.entities)),
        tuple(
            Relation(place[edge.head], place[edge.tail], edge.type)
            for edge in record.relations
            if edge.head in place and edge.tail in place
        ),
    )


def _outermost(record: Annotated) -> list[Entity]:
    return [
        entity
        for entity in record.entities
        if all(entity.covers(other) for other in record.entities if entity.overlaps(other))
        and sum(other.covers(entity) for other in record.entities) == 1
    ]
