"""The causal order of a scheme's classes."""

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import FMEA

__all__ = ["rank_of", "scheme_classes"]


def rank_of(graph: Graph, concept_class: str) -> float:
    """A class's causal rank; classes without one sort last."""
    try:
        return float(graph.text(concept_class, FMEA.causalRank) or "inf")
    except ValueError:
        return float("inf")


def scheme_classes(graph: Graph, scheme: str) -> list[str]:
    """The classes that a cell can have in a scheme, in causal order."""
    own = sorted(graph.subjects(FMEA.inScheme, scheme), key=lambda term: rank_of(graph, term))
    return list(dict.fromkeys([*own, FMEA.Control, FMEA.OutOfScheme]))
