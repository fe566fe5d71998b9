"""A graph that stays in its Parquet files, where only an engine reads it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from faultlore.compute.database import BATCH_ROWS, Database
from faultlore.rdf.arrays import strings
from faultlore.rdf.triples import SCHEMA, Triples

__all__ = ["StoredGraph", "read_batches"]

_MOST_VALUES = 100


class StoredGraph:
    """Some files' triples, and a few more from memory; a triple may repeat."""

    def __init__(self, database: Database, files: Sequence[Path], more: Triples) -> None:
        self.database = database
        self.files = [database.folder / "more.parquet", *files]
        pq.write_table(more, self.files[0])
        self.table = database.files(self.files, SCHEMA)

    @property
    def text_bytes(self) -> int:
        """About the size of its terms; Parquet holds those that recur nearby only once."""
        files = map(pq.read_metadata, self.files)
        return sum(f.row_group(at).total_byte_size for f in files for at in range(f.num_row_groups))

    def where(self, column: str, terms: Sequence[str]) -> Triples:
        """The triples with one of the terms in the column; of subjects, enough to word them."""
        with self.database.scratch():
            wanted = self.database.table({column: strings(terms)})
            found = (
                f"SELECT s, p, o FROM {self.table} AS g SEMI JOIN {wanted} AS w USING ({column})"
            )
            if column == "s":
                place = "row_number() OVER (PARTITION BY s, p ORDER BY o)"
                found = f"SELECT s, p, o FROM (SELECT *, {place} AS n FROM ({found}) AS f) AS r"
                found += f" WHERE n <= {_MOST_VALUES}"
            return self.database.arrow(found).cast(SCHEMA)


def read_batches(files: Sequence[Path]) -> Iterator[Triples]:
    """The files' triples, a few at a time."""
    for file in files:
        for batch in pq.ParquetFile(file, pre_buffer=False).iter_batches(BATCH_ROWS):
            yield pa.Table.from_batches([batch]).cast(SCHEMA)
