"""Scores of predictions against a labelled corpus, with bootstrap intervals."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from faultlore.text.annotated import Annotated, Entity

__all__ = ["Score", "mean_f1", "ratio", "tagging_scores"]

_RESAMPLES = 1000

_Facts = Callable[[Annotated], Iterable[Hashable]]


@dataclass(frozen=True)
class Score:
    """A figure, its 95 % interval, and the number of records behind it."""

    value: float
    low: float
    high: float
    records: int


def ratio(numerators: ArrayLike, denominators: ArrayLike = 1) -> Score:
    """The ratio of two sums over records; the interval comes from resampling the records."""
    counts = np.column_stack(np.broadcast_arrays(numerators, denominators)).astype(float)
    generator = np.random.default_rng(0)
    samples = [counts, *(generator.choice(counts, len(counts)) for _ in range(_RESAMPLES))]
    above, below = np.array([sample.sum(axis=0) for sample in samples]).T
    value, *resampled = np.divide(above, below, out=np.zeros_like(above), where=below != 0)
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Score(float(value), float(low), float(high), len(counts))


def mean_f1(truth: Sequence[Annotated], predicted: Sequence[Annotated]) -> float:
    """The mean of entity F1 and, if the corpus has relations, relation F1."""
    facts: list[_Facts] = (
        [_entities, _relations] if any(r.relations for r in truth) else [_entities]
    )
    return float(np.mean([_f1(truth, predicted, of).value for of in facts]))


def tagging_scores(
    truth: Sequence[Annotated], predicted: Sequence[Annotated], root_of: Mapping[str, str]
) -> dict[str, Score]:
    """Micro F1 of exact spans, and of relations whose two ends are right in span and type."""

    def coarse(records: Sequence[Annotated]) -> list[Annotated]:
        return [
            Annotated(
                r.text,
                tuple(Entity(e.start, e.end, root_of[e.type]) for e in r.entities),
                r.relations,
            )
            for r in records
        ]

    roots = sorted(set(root_of.values()))
    top = coarse(truth), coarse(predicted)
    levels = {len(roots): top, len(root_of): (truth, predicted)}
    scores = {f"entity F1, {n} types": _f1(*pair, _entities) for n, pair in levels.items()}
    if any(record.relations for record in truth):
        scores |= {f"relation F1, {n} types": _f1(*pair, _relations) for n, pair in levels.items()}
    scores["entity F1, spans overlapping by half"] = _loose_f1(*top)
    for root in roots:

        def of_root(record: Annotated, root: str = root) -> list[tuple[int, int, str]]:
            return [entity for entity in _entities(record) if entity[2] == root]

        scores[f"F1 of {root}"] = _f1(*top, of_root)
    return scores


def _entities(record: Annotated) -> list[tuple[int, int, str]]:
    return [(entity.start, entity.end, entity.type) for entity in record.entities]


def _relations(record: Annotated) -> list[Hashable]:
    entities = _entities(record)
    return [(entities[edge.head], edge.type, entities[edge.tail]) for edge in record.relations]


def _f1(truth: Sequence[Annotated], predicted: Sequence[Annotated], facts: _Facts) -> Score:
    pairs = [(set(facts(a)), set(facts(b))) for a, b in zip(truth, predicted, strict=True)]
    return ratio([2 * len(a & b) for a, b in pairs], [len(a) + len(b) for a, b in pairs])


def _loose_f1(truth: Sequence[Annotated], predicted: Sequence[Annotated]) -> Score:
    """Two spans of a type match, each once, if they share half of what they cover together."""
    matched, sizes = [], []
    for wanted, found in zip(truth, predicted, strict=True):
        left = list(found.entities)
        for one in wanted.entities:
            if match := next((other for other in left if _is_near(one, other)), None):
                left.remove(match)
        matched.append(2 * (len(found.entities) - len(left)))
        sizes.append(len(wanted.entities) + len(found.entities))
    return ratio(matched, sizes)


def _is_near(one: Entity, other: Entity) -> bool:
    shared = min(one.end, other.end) - max(one.start, other.start)
    return one.type == other.type and 2 * shared >= max(one.end, other.end) - min(
        one.start, other.start
    )
