"""Joins exports that overlap."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from faultlore.rdf.arrays import to_numpy
from faultlore.rdf.terms import CORE
from faultlore.rdf.triples import Triples, concat, from_rows, rows, where, without

__all__ = ["newest", "newest_entries", "newest_values"]


def newest(graphs: Sequence[Triples], date: str) -> Triples:
    """The graphs as one, in which each individual is as the newest export has it.

    That is the one whose records reach the latest date, and of equals the one that was added last.
    """
    if len(graphs) == 1:
        return graphs[0]
    ordered = _oldest_first(graphs, date)
    joined = concat(ordered)
    ranks = np.repeat(np.arange(len(ordered)), [graph.num_rows for graph in ordered])
    subjects = to_numpy(pc.index_in(joined["s"], pc.unique(joined["s"])).combine_chunks())
    latest = np.zeros(len(subjects), int)
    np.maximum.at(latest, subjects, ranks)
    return joined.filter(latest[subjects] == ranks)


def newest_entries(graphs: Sequence[Triples], date: str) -> Triples:
    """As `newest`, and what an older copy of a record stated goes with it."""
    current = []
    newer: set[str] = set()
    for graph in reversed(_oldest_first(graphs, date)):
        replaced = where(where(graph, "p", CORE.statedIn), "o", *newer)["s"].to_pylist()
        current.append(_first_claims(without(graph, "s", *replaced, *newer)))
        newer.update(where(graph, "p", CORE.source)["s"].to_pylist())
    return concat(current)


def newest_values(graphs: Sequence[Triples]) -> Triples:
    """The graphs as one, in which a subject's property has the value that was added last."""
    values = {(s, p): o for graph in graphs for s, p, o in rows(graph)}
    return from_rows((s, p, o) for (s, p), o in values.items())


def _first_claims(graph: Triples) -> Triples:
    """A log says the same thing many times; only the first links the two concepts."""
    causes, effects = (rows(where(graph, "p", end)) for end in (CORE.fromConcept, CORE.toConcept))
    first: dict[tuple[str, str], tuple[tuple[str, str, str], ...]] = {}
    for cause, effect in zip(causes, effects, strict=True):
        first.setdefault((cause[2], effect[2]), (cause, effect))
    links = from_rows(link for both in first.values() for link in both)
    return concat([without(graph, "p", CORE.fromConcept, CORE.toConcept), links])


def _oldest_first(graphs: Sequence[Triples], date: str) -> list[Triples]:
    return sorted(graphs, key=lambda graph: pc.max(where(graph, "p", date)["o"]).as_py() or "")
