"""Finds claims that lead in a circle, across all sources."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import pairwise

import rustworkx

from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import individual
from faultlore.rdf.terms import CORE, RDF, RDFS, literal
from faultlore.rdf.triples import Triples, from_rows

__all__ = ["find_cycles"]

_Links = dict[str, dict[str, str]]
"""From a concept to each concept that it is said to cause, with the claim that says so."""


def find_cycles(data: Triples) -> Triples:
    """One short cycle for each tangle of concepts that all lead to one another.

    A transitive rule would find them too, at a cost that grows with the square of the tangle.
    Two claims that merely contradict each other are left to the rule for that.
    """
    graph = Graph(data)
    stated = {
        (cause, effect): claim
        for claim, causes in sorted(graph.by_subject(CORE.fromConcept).items())
        for cause in causes
        for effect in graph.objects(claim, CORE.toConcept)
    }
    links: _Links = defaultdict(dict)
    for (cause, effect), claim in sorted(stated.items()):
        if (effect, cause) not in stated:
            links[cause][effect] = claim
    triples = []
    for tangle in _tangles(links):
        path = _shortest_cycle(links, min(tangle, key=graph.label), tangle)
        claims = [links[cause][effect] for cause, effect in pairwise(path)]
        cycle = individual("cycle", *path)
        triples += [
            (cycle, RDF.type, CORE.CausalCycle),
            (cycle, RDFS.label, literal(" → ".join(f"“{graph.label(step)}”" for step in path))),
            *((cycle, CORE.statedIn, row) for row in graph.objects(claims[0], CORE.statedIn)),
            *((cycle, CORE.includesClaim, claim) for claim in claims),
        ]
    return from_rows(triples)


def _tangles(links: _Links) -> Iterator[set[str]]:
    graph = rustworkx.PyDiGraph[str, None]()
    concepts = list({*links, *(effect for effects in links.values() for effect in effects)})
    at = dict(zip(concepts, graph.add_nodes_from(concepts), strict=True))
    graph.add_edges_from_no_data([(at[c], at[e]) for c, effects in links.items() for e in effects])
    for component in rustworkx.strongly_connected_components(graph):
        if len(component) > 1:
            yield {graph[node] for node in component}


def _shortest_cycle(links: _Links, start: str, tangle: set[str]) -> list[str]:
    paths = deque([[start]])
    unvisited = tangle - {start}
    while start not in links[(path := paths.popleft())[-1]]:
        onward = [step for step in links[path[-1]] if step in unvisited]
        unvisited.difference_update(onward)
        paths.extend([*path, step] for step in onward)
    return [*path, start]
