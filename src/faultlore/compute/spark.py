"""Runs statements on Spark; all that is particular to it is here.

Each table is a folder of Parquet files. So no plan reaches back past one statement, and a lost
worker costs only the tasks that it was running.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from faultlore.compute.cluster import NOT_SHARED, explained, session
from faultlore.compute.database import BATCH_ROWS, Database, Dialect, Mapper
from faultlore.compute.settings import Compute
from faultlore.errors import InputError

__all__ = ["SparkDatabase"]

_SETTINGS = {
    "spark.sql.ansi.enabled": False,
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.constraintPropagation.enabled": False,
    "spark.sql.execution.arrow.maxRecordsPerBatch": BATCH_ROWS,
    "spark.sql.sources.parallelPartitionDiscovery.threshold": 100_000,
    "spark.sql.optimizer.dynamicPartitionPruning.enabled": False,
    "spark.sql.parquet.pushdown.inFilterThreshold": 50,
    "spark.sql.files.openCostInBytes": 1 << 16,
    "spark.sql.ui.explainMode": "simple",
}
_ROWS_A_TASK = 500_000


@dataclass
class _Table:
    folder: Path
    schema: Any
    batch: str | None = None


class SparkDatabase(Database):
    """Only the results of `run` and `arrow` reach the driver."""

    dialect = Dialect(
        matches="({} RLIKE '^(?:{})$')",
        seconds="unix_seconds(TRY_CAST({} AS TIMESTAMP))",
        hash="shiftrightunsigned(xxhash64({}, {}), 1)",
        clustered="SORT BY {}",
    )
    skips_batches = True

    def __init__(self, compute: Compute) -> None:
        self._compute, self._spark = compute, session(compute)
        super().__init__(compute)
        self._tables: dict[str, _Table] = {}
        self._rows = 0
        for name, value in _SETTINGS.items():
            self._spark.conf.set(name, value)
        self._make_room(1)

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        with explained(self._compute):
            return [tuple(row) for row in self._spark.sql(sql).collect()]

    def arrow(self, sql: str) -> pa.Table:
        with explained(self._compute):
            return self._spark.sql(sql).toArrow()

    def create(self, table: str, columns: Mapping[str, str], batch: str) -> None:
        declared = "".join(f"{name} {kind}, " for name, kind in columns.items())
        schema = self._spark.createDataFrame([], f"{declared}{batch} INT").schema
        self._show(table, _Table(self._new_folder(), schema, batch))

    def insert(self, table: str, sql: str) -> int:
        rows = self._append(self._tables[table], sql)
        if rows:
            self._show(table, self._tables[table])
        return rows

    def delete(self, table: str, condition: str) -> None:
        old = self._tables[table]
        new = _Table(self._new_folder(), old.schema, old.batch)
        self._append(new, f"SELECT * FROM {table} WHERE NOT ({condition})")
        self._show(table, new)
        shutil.rmtree(old.folder)

    def store(self, sql: str, *, keep: bool = False) -> tuple[str, int]:
        with explained(self._compute):
            return self._stored(self._spark.sql(sql), keep)

    def mapped(self, sql: str, function: Mapper, schema: pa.Schema) -> tuple[str, int]:
        def batches(given: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in given:
                yield from function(pa.Table.from_batches([batch])).to_batches()

        with explained(self._compute):
            frame = self._spark.sql(sql).mapInArrow(batches, _spark_schema(schema))
            return self._stored(frame, keep=False)

    def files(self, files: Sequence[Path], schema: pa.Schema) -> str:
        name = self._name(keep=True)
        self._make_room(_length(files))
        self._read(files, _spark_schema(schema)).createOrReplaceTempView(name)
        return name

    def write(self, sql: str) -> list[Path]:
        return sorted(self._tables[self.store(sql, keep=True)[0]].folder.glob("*.parquet"))

    def drop(self, table: str) -> None:
        self._spark.catalog.dropTempView(table)
        shutil.rmtree(self._tables.pop(table).folder)

    def _register(self, name: str, table: pa.Table) -> None:
        folder = self._new_folder()
        pq.write_table(table, folder / "given.parquet")
        self._show(name, _Table(folder, _spark_schema(table.schema)))

    def _new_folder(self) -> Path:
        folder = self.folder / next(self._names)
        folder.mkdir()
        return folder

    def _stored(self, frame: Any, keep: bool) -> tuple[str, int]:
        name, table = self._name(keep), _Table(self._new_folder(), frame.schema)
        rows = self._save(frame, table)
        self._show(name, table)
        return name, rows

    def _append(self, table: _Table, sql: str) -> int:
        casts = [f"CAST({f.name} AS {f.dataType.simpleString()}) AS {f.name}" for f in table.schema]
        named = f"SELECT {', '.join(casts)} FROM ({sql}) AS given({', '.join(table.schema.names)})"
        with explained(self._compute):
            return self._save(self._spark.sql(named), table)

    def _save(self, frame: Any, table: _Table) -> int:
        from pyspark.sql import Observation, functions

        before, seen = set(table.folder.rglob("*.parquet")), Observation()
        if not self._compute.is_local:
            frame = frame.observe(seen, functions.count("*").alias("rows"))
        frame.write.parquet(f"file:{table.folder}", mode="append", partitionBy=table.batch)
        rows = _length([*set(table.folder.rglob("*.parquet")) - before])
        # Spark does not miss what a worker wrote to a disk of its own.
        if not self._compute.is_local and seen.get.get("rows", 0) > rows:
            raise InputError(f"some results did not arrive here; {NOT_SHARED}", self.folder.parent)
        self._make_room(rows)
        return rows

    def _show(self, name: str, table: _Table) -> None:
        self._tables[name] = table
        self._read([table.folder], table.schema).createOrReplaceTempView(name)

    def _read(self, paths: Sequence[Path], schema: Any) -> Any:
        names = (f"file:{str(path).translate(_NO_PATTERN)}" for path in paths)
        with explained(self._compute):
            return self._spark.read.schema(schema).parquet(*names)

    def _make_room(self, rows: int) -> None:
        """On few rows, planning a statement for speed takes longer than running it."""
        if rows > self._rows:
            self._rows, is_large = rows, rows > _ROWS_A_TASK // 2
            cores = self._spark.sparkContext.defaultParallelism
            tasks = max(cores, rows // _ROWS_A_TASK) if is_large else 1
            for name, value in {
                "spark.sql.shuffle.partitions": tasks,
                "spark.sql.files.minPartitionNum": cores if is_large else 1,
                "spark.sql.adaptive.enabled": is_large,
                "spark.sql.codegen.wholeStage": is_large,
                "spark.sql.codegen.factoryMode": "FALLBACK" if is_large else "NO_CODEGEN",
            }.items():
                self._spark.conf.set(name, value)


_NO_PATTERN = {ord(character): f"\\{character}" for character in "*?[]{}\\"}


def _length(files: Sequence[Path]) -> int:
    return sum(pq.read_metadata(file).num_rows for file in files)


def _spark_schema(schema: pa.Schema) -> Any:
    from pyspark.sql.pandas.types import from_arrow_schema

    return from_arrow_schema(schema)
