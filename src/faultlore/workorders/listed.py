"""A site's own list of codes, and which of them a failure gets."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import RDF
from faultlore.workorders.modes import Mode, code_of
from faultlore.workorders.vocabulary import MODES

__all__ = ["ListedCode", "covering", "read_list"]


@dataclass(frozen=True)
class ListedCode:
    """One entry. Without classes it covers any object, and without modes any way of failing."""

    term: str
    code: str
    label: str
    classes: tuple[str, ...]
    modes: tuple[str, ...]
    """Standard codes and families."""


def read_list(graph: Graph) -> tuple[ListedCode, ...]:
    """The listed codes, in the order of their ids."""
    codes = (
        ListedCode(
            term,
            code_of(graph, term),
            graph.label(term),
            tuple(graph.objects(term, MODES.coversFunction)),
            tuple(graph.objects(term, MODES.coversMode)),
        )
        for term in graph.subjects(RDF.type, MODES.ListedCode)
    )
    return tuple(sorted(codes, key=lambda code: code.code))


def covering(codes: Sequence[ListedCode], lineage: Sequence[str], mode: Mode) -> ListedCode | None:
    """The narrowest code for a mode and an object, whose classes go from general to specific.

    A code that names the mode goes before one that does not; then the more specific class wins.
    """

    def narrowness(code: ListedCode) -> tuple[bool, int, bool, int] | None:
        depth = max((n for n, term in enumerate(lineage, 1) if term in code.classes), default=0)
        is_named = mode.term in code.modes or mode.family in code.modes
        if (code.classes and not depth) or (code.modes and not is_named):
            return None
        return is_named, depth, mode.term in code.modes, -len(code.classes) * len(code.modes)

    ranked = {code: rank for code in codes if (rank := narrowness(code))}
    return max(ranked, key=ranked.__getitem__, default=None)
