"""Tables as CSV, Parquet and workbooks."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from faultlore.files import replacing

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["to_csv", "write_tables"]

_FORMULA = r"^([=+\-@\t\r])"
_BETWEEN_ITEMS = "; "


def to_csv(frame: "pd.DataFrame") -> bytes:
    """UTF-8, with an apostrophe before each text that a spreadsheet would run as a formula."""
    safe = frame.astype(object).replace(_FORMULA, r"'\1", regex=True)
    # The writer quotes a cell with a carriage return only if its own lines end in one.
    text = safe.to_csv(index=False, lineterminator="\r\n")
    return re.sub(r'("[^"]*")|\r', r"\1", text).encode()


def write_tables(tables: Mapping[str, pa.Table], path: Path) -> None:
    """Write the format of the extension; only a workbook holds more than one table."""
    if path.suffix.lower() == ".xlsx":
        from faultlore.report.plain_workbook import write_sheets

        write_sheets({name: _flat(table) for name, table in tables.items()}, path)
        return
    [table] = tables.values()
    with replacing(path) as unfinished:
        if path.suffix.lower() == ".parquet":
            import pyarrow.parquet

            pyarrow.parquet.write_table(table, unfinished)
        else:
            unfinished.write_bytes(
                to_csv(_with_iso_times(_flat(table)).to_pandas(integer_object_nulls=True))
            )


def _flat(table: pa.Table) -> pa.Table:
    columns = [
        pc.binary_join(column.cast(pa.list_(pa.string())), _BETWEEN_ITEMS)
        if pa.types.is_list(column.type)
        else column
        for column in table.columns
    ]
    return pa.table(columns, names=table.column_names)


def _with_iso_times(table: pa.Table) -> pa.Table:
    def spelt(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if not pa.types.is_timestamp(column.type):
            return column
        seconds = column.cast(pa.timestamp("s"), safe=False)
        return pc.strftime(seconds, "%Y-%m-%dT%H:%M:%S" + "Z" * bool(column.type.tz))

    return pa.table(list(map(spelt, table.columns)), names=table.column_names)
