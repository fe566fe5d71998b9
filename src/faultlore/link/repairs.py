"""Proposes the order for a reversed row, and steps from other rows for a missing link."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from heapq import nlargest
from typing import NamedTuple

from faultlore.fmea.order import rank_of
from faultlore.link.similar import SimilarTexts
from faultlore.rdf.graph import Graph
from faultlore.rdf.provenance import locate
from faultlore.rdf.terms import CORE, FMEA, RDF
from faultlore.validate.findings import Finding

__all__ = ["with_repairs"]

_PROPOSALS = 3
_SIMILAR_ENOUGH = 0.6
_RELATED_ENOUGH = 0.25
_FEW_STEPS = 2
_SIMILAR_TEXTS = 4
_MOST_STEPS_FOLLOWED = 50


def with_repairs(findings: Sequence[Finding], graph: Graph) -> list[Finding]:
    """The findings, with proposals for those that report a reversed claim or a missing link."""
    bridges = _Bridges(graph)
    repairs = {
        "reversed-relation": lambda claim: _swap(graph, claim),
        "missing-link": bridges.proposals,
    }
    return [
        replace(finding, proposals=(*finding.proposals, *repairs[finding.check](finding.focus)))
        if finding.check in repairs and finding.focus and graph.value(finding.focus, CORE.cause)
        else finding
        for finding in findings
    ]


def _swap(graph: Graph, claim: str) -> list[str]:
    row = graph.value(claim, CORE.statedIn) or ""
    cause, mode = graph.value(row, FMEA.cause), graph.value(row, FMEA.failureMode)
    is_first = FMEA.CauseToMode in graph.objects(claim, RDF.type)
    effect = graph.value(row, FMEA.effect) if is_first else graph.value(claim, CORE.effect)

    def ranks(cell: str | None) -> list[float]:
        found = (rank_of(graph, each) for each in graph.objects(cell or "", FMEA.hasClass))
        return sorted(rank for rank in found if rank != float("inf"))

    first, middle, last = ranks(cause), ranks(mode), ranks(effect)
    if first and middle and last and last[0] <= middle[-1] and middle[0] <= first[-1]:
        names, order = "cause and the effect", (effect, mode, cause)
    elif is_first:
        names, order = "cause and the failure mode", (mode, cause, effect)
    else:
        names, order = "failure mode and the effect", (cause, effect, mode)
    return [f"Swap the {names}: " + " → ".join(f"“{graph.label(c)}”" for c in order if c)]


class _Step(NamedTuple):
    score: float
    claim: str
    cell: str


class _Bridges:
    """Looks for what other rows put after the cause, or before the effect, or both."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._steps = cache(self._find_steps)
        self._between = cache(self._find_between)

    @cached_property
    def _claims(self) -> dict[tuple[str, str], list[str]]:
        """Claims that skip nothing and are not reversed, by the concept at either end."""
        graph, found = self._graph, defaultdict(list)
        for verdict in (FMEA.Consistent, FMEA.SameClass):
            for claim in graph.subjects(FMEA.verdict, verdict):
                for end in (CORE.fromConcept, CORE.toConcept):
                    for concept in graph.objects(claim, end):
                        found[end, concept].append(claim)
        return dict(found)

    @cached_property
    def _similar(self) -> SimilarTexts:
        concepts = self._graph.subjects(RDF.type, CORE.Concept)
        return SimilarTexts({concept: self._graph.label(concept) for concept in concepts})

    def proposals(self, claim: str) -> list[str]:
        cause, effect = (self._graph.value(claim, end) or "" for end in (CORE.cause, CORE.effect))
        return self._between(cause, effect, frozenset(self._graph.objects(claim, FMEA.skips)))

    def _find_between(self, cause: str, effect: str, skipped: frozenset[str]) -> list[str]:
        graph = self._graph
        after = self._steps(cause, CORE.fromConcept, skipped)
        before = self._steps(effect, CORE.toConcept, skipped)
        routes = [[after[concept], before[concept]] for concept in after.keys() & before.keys()]
        # Across two skipped classes, one claim can join a step after to a step before.
        routes += [
            [step, before[onward]]
            for concept, step in after.items()
            for claim in self._claims.get((CORE.fromConcept, concept), ())[:_MOST_STEPS_FOLLOWED]
            for onward in graph.objects(claim, CORE.toConcept)
            if onward in before and onward not in after and concept not in before
        ]
        routes = routes or [*self._one_sided(after, effect), *self._one_sided(before, cause)]
        best = nlargest(_PROPOSALS, routes, key=lambda r: (sum(step.score for step in r), r))
        return [self._worded(route) for route in best]

    def _one_sided(self, steps: dict[str, _Step], far_end: str) -> Iterator[list[_Step]]:
        """Steps known from one end. “Wear” leads to anything, so its steps must fit the other."""
        far_concept = self._graph.value(far_end, CORE.concept) or ""
        for concept, step in steps.items():
            fit = self._similar.likeness(concept, far_concept)
            if len(steps) <= _FEW_STEPS or fit >= _RELATED_ENOUGH:
                yield [step._replace(score=step.score + fit)]

    def _find_steps(self, cell: str, end: str, classes: frozenset[str]) -> dict[str, _Step]:
        graph = self._graph
        other_end = CORE.effect if end == CORE.fromConcept else CORE.cause
        steps: dict[str, _Step] = {}
        for concept in graph.objects(cell, CORE.concept):
            for likeness, alike in self._similar.nearest(concept, _SIMILAR_ENOUGH, _SIMILAR_TEXTS):
                claims = self._claims.get((end, alike), ())
                for claim in claims[:_MOST_STEPS_FOLLOWED]:
                    found = graph.value(claim, other_end) or ""
                    if classes.intersection(graph.objects(found, FMEA.hasClass)):
                        # What a text such as "operator error" leads to says little about this row.
                        step = _Step(likeness / len(claims) ** 0.25, claim, found)
                        steps.setdefault(graph.value(found, CORE.concept) or "", step)
        return steps

    def _worded(self, route: list[_Step]) -> str:
        graph = self._graph
        texts = {graph.value(s.cell, CORE.concept): f"“{graph.label(s.cell)}”" for s in route}
        places = dict.fromkeys(str(locate(graph, step.claim)) for step in route)
        return f"Through {' → '.join(texts.values())} (see {' and '.join(places)})"
