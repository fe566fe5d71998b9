"""A query's answer as Python values."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from faultlore.store.index import Answer, running

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["table_of", "to_frame", "to_texts"]


def table_of(answer: ox.QuerySolutions | ox.QueryTriples) -> tuple[list[str], Iterator[list[Any]]]:
    """The column names, and rows of terms; an unbound variable is None."""
    if isinstance(answer, ox.QueryTriples):
        return ["subject", "predicate", "object"], _rows(answer)
    return [variable.value for variable in answer.variables], _rows(answer)


def _rows(answer: ox.QuerySolutions | ox.QueryTriples) -> Iterator[list[Any]]:
    with running():
        yield from map(list, answer)


def to_texts(answer: Answer) -> list[dict[str, str]]:
    """Each row's bound variables, with their lexical forms."""
    names, rows = ([], iter(())) if isinstance(answer, ox.QueryBoolean) else table_of(answer)
    return [{n: term.value for n, term in zip(names, row, strict=True) if term} for row in rows]


def to_frame(answer: ox.QuerySolutions | ox.QueryBoolean) -> "pd.DataFrame | bool":
    """Numbers, dates and booleans as Python has them, and IRIs as text."""
    if isinstance(answer, ox.QueryBoolean):
        return bool(answer)
    import pandas as pd
    import rdflib

    def value(term: Any) -> Any:
        if not isinstance(term, ox.Literal):
            return getattr(term, "value", None)
        found = rdflib.Literal(term.value, datatype=term.datatype.value).toPython()
        return str(found) if isinstance(found, str) else found

    names, rows = table_of(answer)
    return pd.DataFrame([list(map(value, row)) for row in rows], columns=names)
