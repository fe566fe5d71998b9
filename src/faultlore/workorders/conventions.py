"""The words and limits by which a site's orders are read."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import BASE, RDF
from faultlore.workorders.vocabulary import WO

__all__ = [
    "TextWords",
    "order_types",
    "repeat_days",
    "setting",
    "text_words",
]

_ORDER_TYPES = {
    "corrective": WO.CorrectiveType,
    "planned": WO.PlannedType,
    "project": WO.ProjectType,
}


@dataclass(frozen=True)
class TextWords:
    """Words that bear on what an order's text says."""

    planned: tuple[str, ...]
    void: tuple[str, ...]
    seeking: tuple[str, ...]
    consumables: tuple[str, ...]
    fluids: tuple[str, ...]
    positions: tuple[str, ...]
    numbering: tuple[str, ...]
    fillers: tuple[str, ...]


def text_words(graph: Graph) -> TextWords:
    """The shipped words and the site's together."""
    lists = (
        WO.plannedPhrase,
        WO.voidPhrase,
        WO.seekingWord,
        WO.consumable,
        WO.fluid,
        WO.positionWords,
    )
    return TextWords(*(_words(graph, each) for each in (*lists, WO.numberingWord, WO.fillerWord)))


def order_types(graph: Graph) -> dict[str, str]:
    """Whether each type code means corrective, planned or project work."""
    meanings = {
        term: name for name, kind in _ORDER_TYPES.items() for term in graph.subjects(RDF.type, kind)
    }
    return {
        normal_form(code): meanings[term]
        for term in _shipped_first(list(meanings))
        for code in graph.texts(term, WO.typeCode)
    }


def setting(graph: Graph, predicate: str) -> str | None:
    """The site's value, or else the shipped one."""
    terms = _shipped_first(list(graph.by_subject(predicate)))
    return graph.text(terms[-1], predicate) if terms else None


def repeat_days(graph: Graph) -> int:
    """For how many days after the first order others may be about the same fault."""
    days = setting(graph, WO.repeatDays) or "0"
    if not days.isdecimal():
        raise InputError(f"wo:repeatDays must be a whole number of days, not {days!r}")
    return int(days)


def _words(graph: Graph, predicate: str) -> tuple[str, ...]:
    return tuple(sorted(set(map(normal_form, graph.all_texts(predicate)))))


def _shipped_first(terms: Sequence[str]) -> list[str]:
    return sorted(terms, key=lambda term: (not term.startswith(f"<{BASE}work-order"), term))
