"""A sheet's cells as columns of text, before anything is known about their meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.tables.limits import MAX_CELL_LENGTH, check_area

__all__ = ["Grid", "Merge", "build_grid", "column_letter", "filled"]

_BLANKS = " \t\r\n\v\f\u2007\u202f\u200b\u3000\ufeff\x1a"
_BATCH = 500  # few rows alive at a time keeps the garbage collector quiet


class Merge(NamedTuple):
    """A merged range, inclusive; rows count from 1 and columns from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank. Cells are trimmed, and null where empty."""

    name: str | None
    rows: NDArray[np.int64]
    columns: list[pa.Array]
    fields: NDArray[np.int64]
    merges: Sequence[Merge] = ()
    hidden: bool = False
    unreadable: dict[int, str] = field(default_factory=dict)

    @cached_property
    def merges_by_top(self) -> dict[int, list[Merge]]:
        """The merged ranges that begin in each row."""
        found: dict[int, list[Merge]] = {}
        for merge in self.merges:
            found.setdefault(merge.top, []).append(merge)
        return found

    def cells(self, position: int) -> list[str | None]:
        """One row, by its position in `rows`."""
        return [column[position].as_py() for column in self.columns]

    def row(self, number: int) -> list[str | None]:
        """One row, by the number that the spreadsheet shows."""
        position = int(np.searchsorted(self.rows, number))
        return self.cells(position) if number in self.rows[position : position + 1] else []

    def block(self, start: int, stop: int) -> list[tuple[str | None, ...]]:
        """The rows at some positions."""
        return list(zip(*(column[start:stop].to_pylist() for column in self.columns), strict=True))

    def without_column(self, header: str) -> "Grid":
        """The grid with every column emptied that has a cell with this text."""
        own = [pc.any(pc.equal(column, header)).as_py() for column in self.columns]
        if not any(own):
            return self
        blank = pa.nulls(len(self.rows), pa.string())
        columns = [blank if drop else cells for drop, cells in zip(own, self.columns, strict=True)]
        kept = np.logical_or.reduce(list(map(filled, columns)))
        columns = [column.filter(kept) for column in columns]
        return replace(self, rows=self.rows[kept], columns=columns, fields=self.fields[kept])


def filled(cells: pa.Array) -> NDArray[np.bool_]:
    """Which cells are not blank."""
    return np.asarray(cells.is_valid())


def column_letter(index: int) -> str:
    """What a spreadsheet calls the column at an index from 0."""
    rest, letter = divmod(index, 26)
    return (column_letter(rest - 1) if rest else "") + chr(ord("A") + letter)


def build_grid(name: str | None, records: Iterable[Sequence[str]]) -> Grid:
    """A grid from every row of a sheet, blank ones included."""
    records = iter(records)
    batches = [pa.array([], pa.list_(pa.string()))]
    while batch := list(islice(records, _BATCH)):
        batches.append(pa.array(batch, pa.list_(pa.string())))
    lists = pa.concat_arrays(batches)
    texts = pc.replace_substring(pc.replace_substring(lists.values, "\r\n", "\n"), "\xa0", " ")
    texts = pc.utf8_trim(texts, _BLANKS)
    lengths = pc.utf8_length(texts).to_numpy()
    offsets = lists.offsets.to_numpy().astype(np.int64)
    counts = np.diff(offsets)

    filled = np.flatnonzero(lengths)
    row_of = np.repeat(np.arange(len(counts)), counts)[filled]
    column_of = filled - offsets[row_of]
    if lengths.max(initial=0) > MAX_CELL_LENGTH:
        at = lengths[filled].argmax()
        raise InputError(
            f"the cell holds more than {MAX_CELL_LENGTH:,} characters; shorten it",
            place=f"cell {column_letter(column_of[at])}{row_of[at] + 1}",
        )
    kept = np.flatnonzero(np.bincount(row_of))
    width = int(column_of.max(initial=-1)) + 1
    check_area(len(kept), width)

    starts, fields = offsets[kept], counts[kept]
    columns = []
    for index in range(width):
        cell = np.where(index < fields, starts + index, 0)
        columns.append(texts.take(pa.array(cell, mask=(index >= fields) | (lengths[cell] == 0))))
    return Grid(name, kept + 1, columns, fields)
