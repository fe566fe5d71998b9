"""What the reader returns, and the options that steer it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from faultlore.tables.words import squash

__all__ = ["Column", "ReadOptions", "SetAside", "Table", "TableFile"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file, where the defaults do not do."""

    columns: tuple[tuple[str, str], ...] = ()
    where: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    fill_blanks: bool = False


class Column(NamedTuple):
    """A sheet's column; the index counts from 0."""

    index: int  # type: ignore[assignment]
    header: str


class SetAside(NamedTuple):
    """A row that was not read, and why."""

    sheet: str | None
    row: int
    reason: str
    is_record: bool = True
    """False for a heading, a total or a signature, where nothing is amiss."""


@dataclass(frozen=True)
class Table:
    """The records under one header. Cells are trimmed text, and null where blank."""

    sheet: str | None
    header_row: int
    headers: tuple[str, ...]
    columns: dict[str, list[Column]]
    rows: NDArray[np.int64]
    cells: list[pa.Array]
    banners: frozenset[int] = frozenset()
    """The rows that hold one cell, merged across most of the table."""
    spanned: dict[int, set[int]] = field(default_factory=dict)
    """For each column, the rows whose text comes from a merged cell that begins above."""

    def __len__(self) -> int:
        return len(self.rows)

    def values(self, role: str) -> pa.Array:
        """The cells of a role's first column; all null if the table has none."""
        if role not in self.columns:
            return pa.nulls(len(self), pa.string())
        return self.cells[self.columns[role][0].index]

    def column(self, header: str) -> pa.Array | None:
        """The cells under a header, or else of the role with that name."""
        wanted = squash(header)
        for index, own in enumerate(self.headers):
            if own and squash(own) == wanted:
                return self.cells[index]
        return next((self.values(role) for role in self.columns if squash(role) == wanted), None)

    def keep(self, mask: NDArray[np.bool_]) -> Self:
        """The table with only the rows that the mask marks."""
        if mask.all():
            return self
        chosen = pa.array(mask)
        cells = [column.filter(chosen) for column in self.cells]
        return replace(self, rows=self.rows[mask], cells=cells)


@dataclass(frozen=True)
class TableFile:
    """A file's tables, and an account of what they leave out."""

    tables: list[Table]
    set_aside: list[SetAside]
    encoding: str | None
    skipped_sheets: list[str] = field(default_factory=list)
    filtered: int = 0
