"""Past faults with their causes and solutions, from logs and FMEAs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from faultlore.faultlogs.vocabulary import CMP
from faultlore.link.fusion.terms import NAMES
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import concept_of
from faultlore.rdf.terms import CORE, FMEA, RDF

__all__ = ["Case", "Said", "read_cases"]


class Said(NamedTuple):
    """A cause or a solution, and the concept that it shares with those that mean the same."""

    text: str
    meaning: str


class Case(NamedTuple):
    """A symptom as one record words it."""

    symptom: str
    record: str
    causes: tuple[Said, ...]
    solutions: tuple[Said, ...]


def read_cases(graph: Graph) -> list[Case]:
    """Those with a cause or a solution."""
    return [case for case in (*_logged(graph), *_foreseen(graph)) if case.causes or case.solutions]


def _said(graph: Graph, texts: Sequence[str]) -> tuple[Said, ...]:
    concepts = {text: concept_of(text) for text in texts}
    return tuple(Said(text, graph.value(c, NAMES.fusedInto) or c) for text, c in concepts.items())


def _logged(graph: Graph) -> Iterator[Case]:
    caused = {fault for faults in graph.by_subject(CMP.leadsTo).values() for fault in faults}
    solved = graph.by_subject(CMP.solvedBy).keys() - set(graph.subjects(RDF.type, CMP.Cause))
    for fault in sorted(caused | solved):
        causes = graph.subjects(CMP.leadsTo, fault)
        solutions = [
            one for problem in (fault, *causes) for one in graph.objects(problem, CMP.solvedBy)
        ]
        yield Case(
            graph.label(fault),
            graph.value(fault, CORE.statedIn) or fault,
            _said(graph, [*map(graph.label, causes)]),
            _said(graph, [*map(graph.label, solutions)]),
        )


def _foreseen(graph: Graph) -> Iterator[Case]:
    for row, modes in graph.by_subject(FMEA.failureMode).items():
        item = " ".join(map(graph.label, graph.objects(row, CORE.item)))
        causes = _said(graph, [*map(graph.label, graph.objects(row, FMEA.cause))])
        actions = _said(graph, graph.texts(row, FMEA.action))
        for cell in (*modes, *graph.objects(row, FMEA.effect)):
            yield Case(f"{item} {graph.label(cell)}".strip(), row, causes, actions)
