"""What linking logs takes from the ontologies and the rules."""

from dataclasses import dataclass
from typing import Self

from faultlore.errors import InputError
from faultlore.events.history import State
from faultlore.events.vocabulary import MFPO
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import SWRL

__all__ = ["EventSettings", "number_of"]


@dataclass(frozen=True)
class EventSettings:
    """The link stage is stale when its repr changes."""

    gap: int
    replacement_words: tuple[str, ...]
    states: tuple[State, ...]
    since: dict[str, str]
    """Each property that a rule uses for a time since, with the class that it counts from."""

    @classmethod
    def of(cls, graph: Graph) -> Self:
        """A site's own gap outranks the shipped one."""
        holders = sorted(
            graph.by_subject(MFPO.episodeGap), key=lambda term: term != MFPO.ShippedConventions
        )
        if not holders:
            raise InputError("the ontologies lack mfpo; `faultlore init` restores it")
        states = tuple(
            State(
                term,
                graph.label(term),
                graph.text(term, MFPO.sensor) or "",
                number_of(graph, term, MFPO.atLeast, -float("inf")),
                number_of(graph, term, MFPO.atMost, float("inf")),
            )
            for term in sorted(graph.by_subject(MFPO.sensor))
        )
        since = {
            term: kinds[0]
            for term, kinds in sorted(graph.by_subject(MFPO.sinceLast).items())
            if graph.subjects(SWRL.propertyPredicate, term)
        }
        words = tuple(map(str.lower, graph.all_texts(MFPO.replacementWord)))
        return cls(int(number_of(graph, holders[-1], MFPO.episodeGap)), words, states, since)


def number_of(graph: Graph, term: str, predicate: str, default: float | None = None) -> float:
    """A term's number; without a default it must have one."""
    text = graph.text(term, predicate)
    try:
        return default if text is None and default is not None else float(text or "")
    except ValueError:
        raise InputError(
            f"“{graph.label(term)}” needs a number as its “{graph.label(predicate)}”"
        ) from None
