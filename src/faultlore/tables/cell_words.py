"""What the ontology says about the cells that hold dates and amounts."""

from dataclasses import dataclass

from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.tables.roles import COLUMNS

__all__ = ["CellWords", "cell_words"]


@dataclass(frozen=True)
class CellWords:
    """Words for an unknown value, days that stand for none, and the words of times and totals."""

    unknown: tuple[str, ...]
    placeholder_dates: tuple[str, ...]
    months: tuple[str, ...]
    zones: tuple[str, ...]
    mornings: tuple[str, ...]
    afternoons: tuple[str, ...]
    totals: tuple[str, ...]


def cell_words(graph: Graph) -> CellWords:
    """The shipped words and the site's together."""
    lists = (
        COLUMNS.unknownWord,
        COLUMNS.placeholderDate,
        COLUMNS.monthNames,
        COLUMNS.zoneOffset,
        COLUMNS.morningWord,
        COLUMNS.afternoonWord,
        COLUMNS.totalWord,
    )
    return CellWords(*(tuple(sorted(set(map(normal_form, graph.all_texts(p))))) for p in lists))
