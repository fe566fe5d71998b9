"""Runs statements on DuckDB; all that is particular to it is here."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from faultlore.rdf.arrays import to_numpy

__all__ = ["Database", "among"]

_MOST_INLINE_VALUES = 64


def among(column: str, values: Iterable[int]) -> str:
    """The condition that a column holds one of the values."""
    listed = ", ".join(map(str, sorted(values)))
    return f"{column} IN ({listed})" if listed else "FALSE"


class Database:
    """A database in memory that joins in the order written, hashing the right-hand side."""

    def __init__(self) -> None:
        self._spill = TemporaryDirectory(prefix="faultlore-")
        self._connection = duckdb.connect(
            config={
                "preserve_insertion_order": False,
                "python_enable_replacements": False,
                "temp_directory": self._spill.name,
            }
        )
        self.run("SET enable_progress_bar = false")
        self.run("SET disabled_optimizers = 'join_order,build_side_probe_side'")
        self._names = (f"t{number}" for number in count())
        self._scratch: list[list[tuple[str, str]]] = [[]]

    def close(self) -> None:
        """Give back the memory."""
        self._connection.close()
        self._spill.cleanup()

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of a statement's result."""
        return self._connection.execute(sql).fetchall()

    def fetch(self, sql: str) -> dict[str, NDArray[Any]]:
        """The columns of a query's result: numbers, none of them null."""
        table = self._connection.sql(sql).to_arrow_table()
        return {
            name: np.concatenate([np.empty(0, np.int32), *map(to_numpy, table[name].chunks)])
            for name in table.column_names
        }

    def insert(self, table: str, sql: str) -> int:
        """Add a query's rows to a table, and count them."""
        return int(self.run(f"INSERT INTO {table} {sql}")[0][0])

    def store(self, sql: str, *, keep: bool = False) -> tuple[str, int]:
        """Make a table of a query's rows; gives its name and length."""
        name = self._name("TABLE", keep)
        return name, self.run(f"CREATE TABLE {name} AS {sql}")[0][0]

    def table(self, columns: Mapping[str, Any], *, keep: bool = False) -> str:
        """What to write after FROM for columns from NumPy or Arrow."""
        arrays = list(columns.values())
        is_numbers = all(
            isinstance(array, np.ndarray) and array.dtype == np.int32 for array in arrays
        )
        if is_numbers and 0 < len(arrays[0]) * len(arrays) <= _MOST_INLINE_VALUES:
            rows = zip(*(array.tolist() for array in arrays), strict=True)
            values = ", ".join(f"({', '.join(map(str, row))})" for row in rows)
            return f"(SELECT * FROM (VALUES {values}) AS v({', '.join(columns)}))"
        name = self._name("VIEW", keep)
        self._connection.register(name, pa.table(list(map(_arrow, arrays)), names=list(columns)))
        return name

    def drop(self, table: str) -> None:
        """Forget a table that was kept."""
        self.run(f"DROP TABLE {table}")

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """Forget the tables made within the block, but for those to keep."""
        self._scratch.append([])
        yield
        for kind, name in self._scratch.pop():
            if kind == "VIEW":
                self._connection.unregister(name)
            else:
                self.drop(name)

    def _name(self, kind: str, keep: bool) -> str:
        name = next(self._names)
        if not keep:
            self._scratch[-1].append((kind, name))
        return name


def _arrow(values: Any) -> pa.Array:
    if not isinstance(values, np.ndarray):
        return values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)
