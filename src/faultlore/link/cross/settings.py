"""What comparing sources takes from the ontologies."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from faultlore.errors import InputError
from faultlore.link.fusion.terms import Terms
from faultlore.manuals.wording import PROC
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CROSS, RDF
from faultlore.workorders.conventions import repeat_days

__all__ = ["Band", "CrossSettings"]

_SHIPPED_TABLE = CROSS.Occurrence[:-1]


class Band(NamedTuple):
    """An occurrence rating, and the failures that it stands for on one asset in a year."""

    term: str
    rating: float
    least: float
    most: float


@dataclass(frozen=True)
class CrossSettings:
    """The link stage is stale when its repr changes."""

    terms: Terms
    vague_words: tuple[str, ...]
    general_words: tuple[str, ...]
    conduit_words: tuple[str, ...]
    task_words: tuple[str, ...]
    like_families: dict[str, list[str]]
    bands: tuple[Band, ...]
    repeat_days: int

    @classmethod
    def of(cls, graph: Graph, root: Path) -> Self:
        """With the site's table of ratings, if it has one."""
        terms = Terms.of(graph, root)
        synonyms = (*terms.synonyms, *graph.all_texts(CROSS.itemSynonyms))
        bands = graph.subjects(RDF.type, CROSS.OccurrenceBand)
        own = [band for band in bands if not band.startswith(_SHIPPED_TABLE)] or bands
        return cls(
            replace(terms, synonyms=synonyms),
            tuple(graph.all_texts(CROSS.vagueWord)),
            tuple(graph.all_texts(CROSS.generalWord)),
            tuple(graph.all_texts(CROSS.conduitWord)),
            (*graph.all_texts(PROC.phaseWord), *graph.all_texts(CROSS.taskWord)),
            {term: list(like) for term, like in graph.by_subject(CROSS.accountsFor).items()},
            _table(graph, list(own)),
            repeat_days(graph),
        )


def _table(graph: Graph, terms: list[str]) -> tuple[Band, ...]:
    """Each band starts where the next rarer one ends."""
    try:
        given = sorted(
            (
                float(graph.text(term, CROSS.atMostPerYear) or math.inf),
                float(graph.text(term, CROSS.rating) or ""),
                term,
            )
            for term in terms
        )
    except ValueError:
        raise InputError(
            "each cross:OccurrenceBand needs a number as its cross:rating, and all but the "
            "highest a number as cross:atMostPerYear"
        ) from None
    starts = [0.0, *(most for most, _, _ in given)]
    return tuple(
        Band(t, rating, at, most) for at, (most, rating, t) in zip(starts, given, strict=False)
    )
