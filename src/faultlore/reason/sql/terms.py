"""Numbers for terms. A literal's is negative, so that SQL can tell one without a look-up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from faultlore.compute.database import Database

__all__ = ["TERM", "Columns", "Ids", "Job", "Terms"]

Ids: TypeAlias = NDArray[np.signedinteger[Any]]
Columns: TypeAlias = dict[str, Ids]

TERM = pa.null()
"""The type of a job's result that is a term, and so ends up as its number."""


@dataclass(frozen=True)
class Job:
    """Python to run where the rows are: from a row's terms to any number of rows of results."""

    inputs: Sequence[str]
    function: Callable[..., Iterable[Sequence[Any]]]
    results: Mapping[str, pa.DataType]

    def run(self, terms: Sequence[list[str]], rows: int) -> tuple[NDArray[np.intp], list[Any]]:
        """The row that each result came from, and the results by column."""
        arguments = zip(*terms, strict=True) if terms else [()] * rows
        found = [
            (row, *one) for row, given in enumerate(arguments) for one in self.function(*given)
        ]
        places, *columns = zip(*found, strict=True) if found else [()] * (1 + len(self.results))
        return np.array(places, np.intp), columns


class Terms(Protocol):
    """The terms of one graph, and those that rules go on to make."""

    database: Database
    kind: str
    """The SQL type of the numbers."""

    def __len__(self) -> int: ...

    def __getitem__(self, term: str) -> int: ...

    def given(self) -> AbstractContextManager[str]:
        """The graph's triples as numbers, to be read once."""

    def encode(self, terms: Iterable[str]) -> Ids:
        """A few terms' numbers."""

    def decode(self, ids: Ids) -> list[str]:
        """The terms that have a few numbers."""

    def spelt(self, query: str, column: str) -> str:
        """What to write after FROM for a query's one column as `id`, with its `term`."""

    def collide(self) -> bool:
        """Whether two terms share a number."""

    def applied(self, query: str, job: Job) -> tuple[str, int]:
        """A table of the query's columns, each row with each of its results; and its length."""
