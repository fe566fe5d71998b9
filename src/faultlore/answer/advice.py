"""A diagnosis with its sources, and the manual's procedures for it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultlore.answer.cases import read_cases
from faultlore.answer.diagnosis import Diagnoser, Ranked
from faultlore.link.fusion.terms import Terms
from faultlore.manuals.wording import PROC
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.text.likeness import Index

__all__ = ["Candidate", "Diagnosis", "Instructions", "diagnose"]

_SURE = 0.75  # of the things that a title or a clue names, whichever are fewer
_LEAST = 0.2
_PROCEDURES = 3


@dataclass(frozen=True)
class Candidate:
    """A cause or a solution, how many like cases give it, and where they are."""

    text: str
    cases: int
    share: float
    sources: list[str]
    symptoms: list[str]


@dataclass(frozen=True)
class Instructions:
    """A manual's procedure."""

    job: str
    unit: str
    source: str
    steps: list[str]


@dataclass(frozen=True)
class Diagnosis:
    """What the graph knows about a symptom."""

    cases: int
    causes: list[Candidate]
    solutions: list[Candidate]
    procedures: list[Instructions]


def diagnose(
    symptom: str, graph: Graph, terms: Terms, most: int, cache: Path | None = None
) -> Diagnosis:
    """From the logs and FMEAs in the graph."""

    def candidate(ranked: Ranked) -> Candidate:
        places = [str(locate(graph, case.record)) for case in ranked.cases]
        return Candidate(
            ranked.text, len(places), ranked.share, places, [c.symptom for c in ranked.cases]
        )

    diagnoser = Diagnoser(read_cases(graph), cache)
    like = diagnoser.like(symptom)
    causes, solutions = (
        [*map(candidate, diagnoser.ranked(like, kind, most))] for kind in ("causes", "solutions")
    )
    clues = [symptom, *(each.text for each in (*solutions[:2], *causes[:1]))]
    return Diagnosis(len(like), causes, solutions, _procedures(clues, graph, terms))


def _procedures(clues: list[str], graph: Graph, terms: Terms) -> list[Instructions]:
    """Those whose titles name the things that a clue names."""
    units = [(job, unit) for job, own in graph.by_subject(PROC.contains).items() for unit in own]
    if not units:
        return []
    titles = [f"{graph.label(job)} {graph.label(unit)}" for job, unit in units]
    index = Index(titles, terms.features)
    things = [terms.things_in(title) for title in titles]
    scores = np.zeros(len(units))
    for clue in clues:
        named = terms.things_in(clue)
        shared = np.array([len(own & named) / max(1, min(len(own), len(named))) for own in things])
        scores = np.maximum(scores, index(clue) * (shared >= _SURE))
    least = max(_LEAST, 0.7 * scores.max())
    best = [units[n] for n in np.argsort(-scores, kind="stable")[:_PROCEDURES] if scores[n] > least]

    def position(term: str) -> int:
        return int(graph.text(term, PROC.position) or 0)

    return [
        Instructions(
            graph.label(job),
            graph.label(unit),
            str(locate(graph, unit)),
            [_worded(graph, s) for s in sorted(graph.subjects(PROC.stepOf, unit), key=position)],
        )
        for job, unit in sorted(best, key=lambda pair: (graph.label(pair[0]), position(pair[1])))
    ]


def _worded(graph: Graph, step: str) -> str:
    """A step is never given without its warnings."""
    notices = [
        f"[{(graph.text(notice, PROC.signalWord) or '').upper()}: {graph.label(notice)}]"
        for notice in graph.objects(step, PROC.notice)
    ]
    return " ".join([*notices, graph.label(step)])
