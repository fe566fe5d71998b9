"""What the failures with each code have in common."""

from dataclasses import dataclass

import pandas as pd

from faultlore.link.codes.proposals import commonest
from faultlore.rdf.graph import Graph
from faultlore.workorders.listed import read_list
from faultlore.workorders.modes import code_of
from faultlore.workorders.populate import BETWEEN_PARTS
from faultlore.workorders.vocabulary import MODES

__all__ = ["CodeSummary", "summarise"]


@dataclass(frozen=True)
class CodeSummary:
    """One code, with its failures' count, known cost, functions, and commonest words."""

    code: str
    name: str
    approved: bool
    failures: int
    cost: float | None
    functions: dict[str, int]
    items: tuple[str, ...]
    observations: tuple[str, ...]
    examples: tuple[str, ...]


def summarise(failures: pd.DataFrame, column: str, graph: Graph) -> list[CodeSummary]:
    """The standard codes in use, or all listed ones, the most frequent first."""
    groups = {code.term: failures[:0] for code in read_list(graph) if column == "listed"}
    groups |= {str(term): own for term, own in failures.groupby(failures[column].fillna(""))}
    summaries = [
        CodeSummary(
            code_of(graph, term) if term else "",
            graph.label(term) if term else "No code of the list fits",
            graph.text(term, MODES.isApproved) == "true",
            len(own),
            round(float(own["cost"].sum()), 2) if own["cost"].count() else None,
            {graph.label(str(f)): int(n) for f, n in own["function"].value_counts().items()},
            commonest((name.replace(BETWEEN_PARTS, " ") for name in own["component"].dropna()), 4),
            commonest(own["observation"].dropna(), 4),
            commonest(own["text"].dropna(), 3),
        )
        for term, own in groups.items()
    ]
    return sorted(summaries, key=lambda summary: (-summary.failures, summary.code))
