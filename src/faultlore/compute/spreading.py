"""Runs an extraction over partitions of its rows on Spark."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from faultlore.compute.cluster import explained, session
from faultlore.compute.settings import Compute
from faultlore.errors import InputError
from faultlore.files import replacing
from faultlore.rdf.triples import Triples

__all__ = ["spread"]

# Each task loads the models, which takes about as long as reading a thousand texts.
_MOST_ROWS_A_TASK = 20_000


def spread(
    extract: Callable[[pa.Table], Triples],
    rows: pa.Table,
    keep: Callable[[list[Path]], None],
    compute: Compute,
) -> None:
    """`keep` is given the Parquet files of triples that the workers wrote, in the rows' order."""
    if not rows.num_rows:
        return
    context = session(compute).sparkContext
    size = min(_MOST_ROWS_A_TASK, math.ceil(rows.num_rows / context.defaultParallelism))
    with compute.folder() as folder, explained(compute):
        parts = [Path(folder, f"{start}.rows") for start in range(0, rows.num_rows, size)]
        for at, part in enumerate(parts):
            pq.write_table(rows.slice(at * size, size), part)
        results = context.parallelize(parts, len(parts)).map(partial(_task, extract)).collect()
        for result in results:
            if isinstance(result, InputError):
                raise result
        keep(results)


def _task(extract: Callable[[pa.Table], Triples], part: Path) -> Path | InputError:
    """Safe to run twice, as Spark does when it loses a worker."""
    try:
        triples = extract(pq.ParquetFile(part).read())
    except InputError as error:
        return error
    with replacing(part.with_suffix(".parquet")) as file:
        pq.write_table(triples, file)
    return part.with_suffix(".parquet")
