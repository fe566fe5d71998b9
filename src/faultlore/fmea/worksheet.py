"""Reads an FMEA worksheet into rows."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from faultlore.errors import InputError
from faultlore.fmea.blanks import Cells, fill_blanks
from faultlore.tables import (
    Column,
    ColumnRole,
    ReadOptions,
    SetAside,
    Table,
    apply_where,
    read_tables,
)

__all__ = ["SheetRead", "Worksheet", "WorksheetRow", "read_worksheet"]

_Rating = int | float | str | None

# Only an RPN takes a thousands separator; "8.000" is 8, but 1,000 is a likely RPN.
_THOUSANDS = re.compile(r"(?![2-9].000)([1-9])[,.' \u202f]([0-9]{3})([,.]0+)?")
# A number, perhaps with its label: "7", "7,5", "8 - High", "High (8)".
_NUMBER = r"([-+]?\d{1,9}(?:[.,]\d+)?(?:[eE][-+]?\d{1,2})?)"
_RATING = re.compile(
    rf"'?{_NUMBER}(?:(?:\s*[-–:=(]\s*|\s+)[^\W\d]\D*)?|[^\W\d][^\d(]*\({_NUMBER}\)"
)


@dataclass(frozen=True)
class WorksheetRow:
    """One row, with "as above" resolved. A rating that is no number stays text."""

    sheet: str | None
    row: int
    id: str | None
    item_path: tuple[str, ...]
    item: str | None
    function: str | None
    failure_mode: str | None
    effects: tuple[str, ...]
    cause: str | None
    severity: _Rating
    occurrence: _Rating
    detection: _Rating
    rpn: _Rating
    controls: tuple[str, ...]
    actions: tuple[str, ...]


@dataclass(frozen=True)
class SheetRead:
    """Where a table was found; `header_row` is the last row of its header."""

    name: str | None
    header_row: int
    columns: dict[str, list[Column]]


@dataclass(frozen=True)
class Worksheet:
    """A file's rows, and an account of how they were read."""

    rows: list[WorksheetRow]
    sheets: list[SheetRead]
    set_aside: list[SetAside]
    encoding: str | None
    skipped_sheets: list[str] = field(default_factory=list)


def read_worksheet(
    path: Path, roles: Sequence[ColumnRole], options: ReadOptions | None = None
) -> Worksheet:
    """Every FMEA row in the file."""
    options = options or ReadOptions()
    # Rows are filtered last, because a row that is kept may continue one that is not.
    found = read_tables(path, roles, replace(options, where=()))
    rows: list[WorksheetRow] = []
    set_aside = list(found.set_aside)
    for table in found.tables:
        unread = {at.row for at in found.set_aside if at.sheet == table.sheet and at.is_record}
        records, left_out = fill_blanks(
            table, unread, roles[0].kind_words.dittos, options.fill_blanks
        )
        if options.where and records:
            kept = apply_where(_as_table(table, records), options.where, path)
            records = {number: records[number] for number in kept.rows.tolist()}
        rows += _rows(table, records)
        set_aside += left_out
    if not rows:
        why = "no row meets --where" if options.where else "no rows stand under the header"
        if set_aside and not options.where:
            why = f"no row can be read; row {set_aside[0].row} is set aside: {set_aside[0].reason}"
        raise InputError(why, path)
    return Worksheet(
        rows=rows,
        sheets=[SheetRead(table.sheet, table.header_row, table.columns) for table in found.tables],
        set_aside=sorted(set_aside, key=lambda entry: (entry.sheet or "", entry.row)),
        encoding=found.encoding,
        skipped_sheets=found.skipped_sheets,
    )


def _as_table(table: Table, records: dict[int, Cells]) -> Table:
    cells = [pa.array(column, pa.string()) for column in zip(*records.values(), strict=True)]
    return replace(table, rows=np.array(list(records)), cells=cells)


def _rows(table: Table, records: dict[int, Cells]) -> Iterator[WorksheetRow]:
    columns: list[Sequence[str | None]] = list(zip(*records.values(), strict=True))

    def one(role: str) -> Sequence[str | None]:
        own = table.columns.get(role)
        return columns[own[0].index] if own else [None] * len(records)

    def several(role: str) -> list[tuple[str, ...]]:
        own = [columns[column.index] for column in table.columns.get(role, ())] or [one(role)]
        return [tuple(filter(None, cells)) for cells in zip(*own, strict=True)]

    if not records:
        return iter(())
    # Older forms have no item column, and name the step under "Process function".
    paths = several("item" if "item" in table.columns else "function")
    return map(
        WorksheetRow,
        [table.sheet] * len(records),
        records,
        one("id"),
        paths,
        [path[-1] if path else None for path in paths],
        one("function"),
        one("failure_mode"),
        several("effect"),
        one("cause"),
        *(map(_rating, one(role)) for role in ("severity", "occurrence", "detection")),
        map(_rpn, one("rpn"), one("severity")),
        several("control"),
        several("action"),
    )


def _rpn(cell: str | None, severity: str | None) -> _Rating:
    if cell and (found := _THOUSANDS.fullmatch(cell)) and _rating(severity) != 1:
        return int(found[1] + found[2])
    return _rating(cell)


@lru_cache(maxsize=4096)
def _rating(cell: str | None) -> _Rating:
    if cell is None:
        return None
    text = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if not (found := _RATING.fullmatch(text)):
        return cell
    number = float((found[1] or found[2]).replace(",", "."))
    return int(number) if number.is_integer() else number
