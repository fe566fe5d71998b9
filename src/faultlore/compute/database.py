"""What plans need from an engine. Engines differ only in dialect and in how a statement runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from faultlore.compute.settings import Compute
from faultlore.rdf.arrays import to_numpy

__all__ = ["BATCH_ROWS", "Database", "Dialect", "Mapper", "among", "arrow_table"]

Mapper: TypeAlias = Callable[[pa.Table], pa.Table]

BATCH_ROWS = 50_000
_MOST_INLINE_VALUES = 64


def among(column: str, values: Iterable[int]) -> str:
    """The condition that a column holds one of the values."""
    listed = ", ".join(map(str, sorted(values)))
    return f"{column} IN ({listed})" if listed else "FALSE"


def arrow_table(columns: Mapping[str, Any]) -> pa.Table:
    """A table of columns from NumPy or Arrow."""
    return pa.table(list(map(_arrow, columns.values())), names=list(columns))


class Dialect(NamedTuple):
    """Format strings for the little SQL that the engines spell differently."""

    matches: str
    """Whether the whole of a text matches a pattern."""
    seconds: str
    """A time in UTC as seconds since 1970, or null."""
    hash: str
    """A BIGINT that is not negative, from a text and a seed."""
    clustered: str
    """The clause that makes rows with the same value of a column lie together."""


class Database(ABC):
    """Tables that last until they are dropped, or until the end of a `scratch` block."""

    dialect: ClassVar[Dialect]
    skips_batches: ClassVar[bool] = False
    """Whether it pays to name the batches that a query needs; see `create`."""

    def __init__(self, compute: Compute) -> None:
        self._folder = compute.folder()
        self.folder = Path(self._folder.name)
        self._names = (f"t{number}" for number in count())
        self._scratch: list[list[str]] = [[]]

    def close(self) -> None:
        """Give back the memory and the disk."""
        self._folder.cleanup()

    @abstractmethod
    def run(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of a query's result."""

    @abstractmethod
    def arrow(self, sql: str) -> pa.Table:
        """A query's result."""

    @abstractmethod
    def create(self, table: str, columns: Mapping[str, str], batch: str) -> None:
        """Make an empty table, in which each insertion has its own value of the last column."""

    @abstractmethod
    def insert(self, table: str, sql: str) -> int:
        """Add a query's rows to a table, and count them."""

    @abstractmethod
    def delete(self, table: str, condition: str) -> None:
        """Take rows out of a table."""

    @abstractmethod
    def store(self, sql: str, *, keep: bool = False) -> tuple[str, int]:
        """Make a table of a query's rows; gives its name and length."""

    @abstractmethod
    def mapped(self, sql: str, function: Mapper, schema: pa.Schema) -> tuple[str, int]:
        """As `store`, of what a function makes of each batch of the rows."""

    @abstractmethod
    def files(self, files: Sequence[Path], schema: pa.Schema) -> str:
        """What to write after FROM for some Parquet files."""

    @abstractmethod
    def write(self, sql: str) -> list[Path]:
        """A query's rows as Parquet files in the database's folder, in order."""

    @abstractmethod
    def drop(self, table: str) -> None:
        """Forget a table that was kept."""

    @abstractmethod
    def _register(self, name: str, table: pa.Table) -> None: ...

    def passes(self, text_bytes: int) -> int:
        """In how many passes to find the distinct values among so much text."""
        return 1

    def fetch(self, sql: str) -> dict[str, NDArray[Any]]:
        """The columns of a query's result: numbers, none of them null."""
        table = self.arrow(sql)
        return {
            name: np.concatenate([np.empty(0, np.int32), *map(to_numpy, table[name].chunks)])
            for name in table.column_names
        }

    def table(self, columns: Mapping[str, Any], *, keep: bool = False) -> str:
        """What to write after FROM for columns from NumPy or Arrow."""
        arrays = list(columns.values())
        is_numbers = all(isinstance(a, np.ndarray) and a.dtype.kind == "i" for a in arrays)
        if is_numbers and 0 < len(arrays[0]) * len(arrays) <= _MOST_INLINE_VALUES:
            rows = zip(*(array.tolist() for array in arrays), strict=True)
            values = ", ".join(f"({', '.join(map(str, row))})" for row in rows)
            return f"(SELECT * FROM (VALUES {values}) AS v({', '.join(columns)}))"
        name = self._name(keep)
        self._register(name, arrow_table(columns))
        return name

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """Forget the tables made within the block, but for those to keep."""
        self._scratch.append([])
        yield
        for name in self._scratch.pop():
            self.drop(name)

    def _name(self, keep: bool) -> str:
        name = next(self._names)
        if not keep:
            self._scratch[-1].append(name)
        return name


def _arrow(values: Any) -> pa.Array:
    if not isinstance(values, np.ndarray):
        return values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)
