"""Reads predictions from what the reasoner inferred."""

from dataclasses import dataclass, field

from faultlore.errors import InputError
from faultlore.events.durations import iso
from faultlore.events.evidence import LEVELS
from faultlore.events.settings import number_of
from faultlore.events.vocabulary import MFPO
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import RDFS, plain
from faultlore.rdf.triples import Triples, concat, rows, where

__all__ = ["Prediction", "read_predictions"]


@dataclass(frozen=True)
class Prediction:
    """One warning for an asset, a failure and a time, by the most accurate rule that gives it."""

    id: str
    asset: str
    failure: str
    rule: str
    issued: str
    earliest: str
    latest: str
    criticality: dict[str, float]
    accuracy: float | None
    completion: tuple[str, str, str] = field(repr=False)
    """The inferred triple behind it."""
    effects: tuple[str, ...] = ()
    severity: float | None = None
    """The highest that an FMEA gives for it."""
    fixes: tuple[str, ...] = ()
    procedures: tuple[str, ...] = ()


def read_predictions(
    data: Triples, inferred: Triples, knowledge: Graph
) -> list[tuple[Prediction, str, str]]:
    """Every prediction, oldest first, with the terms of its asset and its failure."""
    completions = sorted(
        rows(concat(where(graph, "p", MFPO.completes) for graph in (data, inferred)))
    )
    events = Graph(
        where(where(data, "p", MFPO.asset, MFPO.time), "s", *{event for event, _, _ in completions})
    )
    labels = Graph(where(data, "p", RDFS.label))
    chronicles = {term: _chronicle(knowledge, term) for _, _, term in completions}
    found = {}
    for triple in sorted(completions, key=lambda triple: chronicles[triple[2]][4] or 0):
        failure, earliest, latest, criticality, accuracy = chronicles[triple[2]]
        asset, time = events.value(triple[0], MFPO.asset), events.value(triple[0], MFPO.time)
        if asset and time:
            issued = int(plain(time))
            name = knowledge.text(failure, RDFS.label) or labels.label(failure)
            times = iso(issued), iso(issued + earliest), iso(issued + latest)
            identity = digest(asset, failure, issued)[:12]
            prediction = Prediction(
                identity,
                labels.label(asset),
                name,
                knowledge.label(triple[2]),
                *times,
                criticality,
                accuracy,
                triple,
            )
            found[issued, prediction.asset, failure] = prediction, asset, failure
    return [found[key] for key in sorted(found)]


def _chronicle(graph: Graph, term: str) -> tuple[str, int, int, dict[str, float], float | None]:
    failure = graph.value(term, MFPO.predicts)
    if not failure:
        raise InputError(
            f"the chronicle “{graph.label(term)}” needs mfpo:predicts, the class of its failure"
        )
    earliest, latest = (int(number_of(graph, term, p)) for p in (MFPO.earliest, MFPO.latest))
    if not 0 <= earliest <= latest:
        raise InputError(
            f"the chronicle “{graph.label(term)}” must have 0 ≤ mfpo:earliest ≤ mfpo:latest"
        )
    # With no criticality given, the belief is vacuous, and so each level is as likely.
    given = [MFPO[f"hasFailureCriticality{level.title()}"] for level in LEVELS]
    default = 0 if any(graph.objects(term, p) for p in given) else 1 / len(LEVELS)
    criticality = {
        level: number_of(graph, term, p, default) for level, p in zip(LEVELS, given, strict=True)
    }
    accuracy = number_of(graph, term, MFPO.accuracy) if graph.objects(term, MFPO.accuracy) else None
    return failure, earliest, latest, criticality, accuracy
