"""Runs statements on DuckDB; all that is particular to it is here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from faultlore.compute.database import BATCH_ROWS, Database, Dialect, Mapper
from faultlore.compute.settings import Compute
from faultlore.errors import InputError

__all__ = ["DuckDatabase"]

# DuckDB counts only its own buffers; Python, its libraries and the allocator need the rest.
_SHARE_OF_LIMIT, _SPARE_BYTES = 0.7, 300 << 20
_BYTES_A_THREAD = 200 << 20


class DuckDatabase(Database):
    """Joins in the order written, hashing the right-hand side, and spills what does not fit."""

    dialect = Dialect(
        matches="regexp_full_match({}, '{}')",
        seconds="epoch(TRY_CAST({} AS TIMESTAMP))",
        # Its own hash collides on texts that differ in two places, as times do.
        hash="CAST(md5_number_lower(concat({}, {})) >> 1 AS BIGINT)",
        clustered="ORDER BY {}",
    )

    def __init__(self, compute: Compute) -> None:
        super().__init__(compute)
        config: dict[str, Any] = {
            "preserve_insertion_order": False,
            "python_enable_replacements": False,
            "temp_directory": str(self.folder / "spill"),
        }
        self._own_bytes = 0
        if compute.memory:
            own = self._own_bytes = int((compute.memory - _SPARE_BYTES) * _SHARE_OF_LIMIT)
            config["memory_limit"] = f"{own}B"
            config["threads"] = min(pa.cpu_count(), own // _BYTES_A_THREAD)
            config["allocator_background_threads"] = True
        self._connection = duckdb.connect(config=config)
        self._views: set[str] = set()
        self.run("SET enable_progress_bar = false")
        self.run("SET disabled_optimizers = 'join_order,build_side_probe_side'")

    def close(self) -> None:
        self._connection.close()
        super().close()

    def passes(self, text_bytes: int) -> int:
        """It cannot spill all of a table of long texts."""
        return 1 + (self._own_bytes and 3 * text_bytes // self._own_bytes)

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        with self._explained():
            return self._connection.execute(sql).fetchall()

    def arrow(self, sql: str) -> pa.Table:
        with self._explained():
            return self._connection.sql(sql).to_arrow_table()

    def create(self, table: str, columns: Mapping[str, str], batch: str) -> None:
        declared = "".join(f"{name} {kind}, " for name, kind in columns.items())
        self.run(f"CREATE OR REPLACE TABLE {table} ({declared}{batch} INT)")

    def insert(self, table: str, sql: str) -> int:
        return int(self.run(f"INSERT INTO {table} {sql}")[0][0])

    def delete(self, table: str, condition: str) -> None:
        self.run(f"DELETE FROM {table} WHERE {condition}")

    def store(self, sql: str, *, keep: bool = False) -> tuple[str, int]:
        name = self._name(keep)
        return name, self.run(f"CREATE TABLE {name} AS {sql}")[0][0]

    def mapped(self, sql: str, function: Mapper, schema: pa.Schema) -> tuple[str, int]:
        file = self.folder / "mapped.parquet"
        with self._explained(), pq.ParquetWriter(file, schema) as writer:
            for batch in self._connection.sql(sql).to_arrow_reader(BATCH_ROWS):
                writer.write_table(function(pa.Table.from_batches([batch])))
        return self.store(f"SELECT * FROM {self.files([file], schema)} AS r")

    def files(self, files: Sequence[Path], schema: pa.Schema) -> str:
        # A folder's name is neither a pattern nor a column's value.
        names = ", ".join(_quoted(str(file).translate(_NO_PATTERN)) for file in files)
        return f"(SELECT * FROM read_parquet([{names}], hive_partitioning = false))"

    def write(self, sql: str) -> list[Path]:
        file = self.folder / f"{next(self._names)}.parquet"
        self.run(f"COPY ({sql}) TO {_quoted(str(file))} (FORMAT parquet)")
        return [file]

    def drop(self, table: str) -> None:
        if table in self._views:
            self._connection.unregister(table)
        else:
            self.run(f"DROP TABLE {table}")

    def _register(self, name: str, table: pa.Table) -> None:
        self._views.add(name)
        self._connection.register(name, table)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            cause = str(error).splitlines()[0]
            remedy = "name another folder with --scratch"
            if isinstance(error, duckdb.OutOfMemoryException):
                remedy = f"raise --memory-limit, or if the disk is full, {remedy}"
            raise InputError(f"reasoning failed ({cause}); {remedy}", self.folder.parent) from error


_NO_PATTERN = {ord(character): f"[{character}]" for character in "*?["}


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
