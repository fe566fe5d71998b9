"""Cuts a sheet into tables at its headers, and takes out the rows that are no records."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.tables.choosing import choose_columns
from faultlore.tables.grid import Grid
from faultlore.tables.headers import Header
from faultlore.tables.matching import HeaderMatcher
from faultlore.tables.misaligned import overflowing, shifted
from faultlore.tables.numbers import restored_ids
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import SetAside, Table

__all__ = ["cut_tables"]

_FOOTER_ROWS = 20
# A question, a unit in brackets, a range such as 1-10, or a rule of dashes.
_GUIDANCE = re.compile(r".*[?？]|[(\[（<].*[)\]）>]|\d ?(-|–|to) ?\d{1,2}|\W+", re.DOTALL)


def cut_tables(
    grid: Grid, headers: Sequence[Header], matcher: HeaderMatcher, unwanted: Collection[str]
) -> tuple[list[Table], list[SetAside]]:
    """The sheet's tables, and the rows under a header that none of them holds."""
    faults = dict(grid.unreadable)
    remarks: dict[int, str] = {}
    title_block = set(grid.block(0, headers[0].start))
    runs: list[tuple[Header, list[NDArray[np.int64]]]] = []
    for header, after in zip(headers, [*headers[1:], None], strict=True):
        stop = after.start if after else len(grid.rows)
        while after and stop > header.stop and tuple(grid.cells(stop - 1)) in title_block:
            stop -= 1  # each printed page repeats the title block
        if header.missing:
            reason = f"part of another table, headed in row {grid.rows[header.start]}"
            remarks |= dict.fromkeys(grid.rows[header.start : stop].tolist(), reason)
            continue
        positions = np.arange(header.stop, stop)
        faults |= overflowing(grid, header, positions)
        remarks |= _guidance(grid, header, positions) | _footer(grid, positions, matcher)
        positions = positions[~np.isin(grid.rows[positions], [*faults, *remarks])]
        if runs and runs[-1][0].texts == header.texts:
            runs[-1][1].append(positions)
        else:
            runs.append((header, [positions]))
    tables = []
    for header, parts in runs:
        table = _table(grid, header, np.concatenate(parts), unwanted)
        faults |= shifted(table, grid, matcher.roles)
        table = table.keep(~np.isin(table.rows, list(faults)))
        tables.append(_with_ids_restored(table, matcher.roles))
    left_out = sorted((faults | remarks).items())
    return tables, [SetAside(grid.name, row, why, row not in remarks) for row, why in left_out]


def _with_ids_restored(table: Table, roles: Sequence[ColumnRole]) -> Table:
    ids = {c.index for role in roles if role.holds_ids for c in table.columns.get(role.name, ())}
    cells = [restored_ids(own) if at in ids else own for at, own in enumerate(table.cells)]
    return replace(table, cells=cells)


def _guidance(grid: Grid, header: Header, positions: NDArray[np.int64]) -> dict[int, str]:
    """The rows under a header that say how to fill it in, or number its columns."""
    found = {}
    for position in positions[:2].tolist():
        row = grid.cells(position)
        cells = [cell for cell in row if cell]
        numbered = len(cells) > 3 and cells == [str(at + 1) for at in range(len(cells))]
        plain = [at for at, cell in enumerate(row) if cell and not _GUIDANCE.fullmatch(cell)]
        if not numbered and (
            3 * len(plain) > len(cells) or set(plain) & {*header.required_columns}
        ):
            break
        found[int(grid.rows[position])] = f'guidance under the header ("{cells[0][:40]}")'
    return found


def _footer(grid: Grid, positions: NDArray[np.int64], matcher: HeaderMatcher) -> dict[int, str]:
    """Totals, signatures and notes among the last rows."""
    found = {}
    for position in positions[-_FOOTER_ROWS:].tolist():
        row = grid.cells(position)
        first, *rest = filter(None, row)
        worded = sum(any(map(str.isalpha, cell)) for cell in rest)
        is_label = first.endswith((":", "：")) or (None in row and worded < 3)
        is_sum = bool(rest) and not worded and position == positions[-1]
        if matcher.closes_table(first) and (is_label or (is_sum and _is_new(grid, first))):
            found[int(grid.rows[position])] = f'a total, signature or note ("{first[:40]}")'
    return found


def _is_new(grid: Grid, text: str) -> bool:
    return sum(pc.equal(column, text).true_count for column in grid.columns) == 1


def _table(
    grid: Grid, header: Header, positions: NDArray[np.int64], unwanted: Collection[str]
) -> Table:
    chosen = pa.array(positions)
    cells = [column.take(chosen) for column in grid.columns]
    table = Table(
        sheet=grid.name,
        header_row=int(grid.rows[header.stop - 1]),
        headers=header.texts,
        columns=choose_columns(header, cells, unwanted),
        rows=grid.rows[positions],
        cells=cells,
        banners=frozenset(
            merge.top
            for merge in grid.merges
            if merge.right - merge.left >= max(2, sum(map(bool, header.texts)) // 2)
            and sum(map(bool, grid.row(merge.top))) == 1
        ),
    )
    return _unmerged(table, grid)


def _unmerged(table: Table, grid: Grid) -> Table:
    """The table with each merged cell's text in every row that it spans."""
    sources: dict[int, NDArray[np.int64]] = {}
    for merge in grid.merges:
        if merge.bottom > merge.top and merge.left < len(table.cells):
            start, stop = np.searchsorted(table.rows, [merge.top, merge.bottom + 1])
            if start < stop and table.rows[start] == merge.top:
                if merge.left not in sources:
                    sources[merge.left] = np.arange(len(table))
                sources[merge.left][start:stop] = start
    cells = [
        column.take(sources[index]) if index in sources else column
        for index, column in enumerate(table.cells)
    ]
    own = np.arange(len(table))
    spanned = {index: set(table.rows[rows != own].tolist()) for index, rows in sources.items()}
    return replace(table, cells=cells, spanned=spanned)
