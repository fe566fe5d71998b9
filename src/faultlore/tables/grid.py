"""A sheet's cells as columns of text, before anything is known about their meaning."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.tables.limits import MAX_CELL_LENGTH, MAX_CELLS, check_area, check_text, long_cell

__all__ = ["Grid", "Merge", "build_grid", "column_letter", "filled"]

_BLANKS = " \t\r\n\v\f\u2007\u202f\u200b\u3000\ufeff\x1a"
_BATCH_CELLS = 4000  # few rows alive at a time keeps the garbage collector quiet
_PART_CELLS = 1 << 21  # the arrays that index a part are several times its size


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
        return replace(self, columns=columns).keep(np.logical_or.reduce(list(map(filled, columns))))

    def keep(self, kept: NDArray[np.bool_]) -> "Grid":
        """The grid with only the rows that the mask marks."""
        columns = [column.filter(kept) for column in self.columns]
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
    parts: list[Grid] = []
    above = height = width = size = 0
    for lists in _in_parts(records):
        parts.append(part := _part(lists, above))
        above, height = above + len(lists), height + len(part.rows)
        width = max(width, len(part.columns))
        check_area(height, width, MAX_CELLS)
        check_text(size := size + lists.values.nbytes)
    columns = []
    for _ in range(width):
        own = (p.columns.pop(0) if p.columns else pa.nulls(len(p.rows), pa.string()) for p in parts)
        columns.append(pa.concat_arrays(list(own)))
    rows, fields = zip(*((part.rows, part.fields) for part in parts), strict=True)
    return Grid(name, np.concatenate(rows), columns, np.concatenate(fields))


def _in_parts(records: Iterable[Sequence[str]]) -> Iterator[pa.Array]:
    kind = pa.list_(pa.string())
    batches: list[pa.Array] = []
    batch, cells = [], 0
    for record in records:
        batch.append(record)
        if (cells := cells + len(record) + 1) > _BATCH_CELLS * (len(batches) + 1):
            batches.append(pa.array(batch, kind))
            batch = []
            if cells > _PART_CELLS:
                yield pa.concat_arrays(batches)
                batches, cells = [], 0
    yield pa.concat_arrays([*batches, pa.array(batch, kind)])


def _part(lists: pa.Array, above: int) -> Grid:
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
        raise long_cell(f"cell {column_letter(column_of[at])}{above + row_of[at] + 1}")
    kept = np.flatnonzero(np.bincount(row_of))
    width = int(column_of.max(initial=-1)) + 1
    check_area(len(kept), width, MAX_CELLS)

    starts, fields = offsets[kept], counts[kept]
    columns = []
    for index in range(width):
        cell = np.where(index < fields, starts + index, 0)
        columns.append(texts.take(pa.array(cell, mask=(index >= fields) | (lengths[cell] == 0))))
    return Grid(None, above + kept + 1, columns, fields)
