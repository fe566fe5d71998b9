"""Finds rows whose cells do not stand under their own headers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.tables.grid import Grid, filled
from faultlore.tables.headers import Header
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import Table

__all__ = ["overflowing", "shifted"]

_NUMBER = r"^\d+([.,]\d+)?$"
_WORDS = r"^\pL.*\pL{3}"


def overflowing(grid: Grid, header: Header, positions: NDArray[np.int64]) -> dict[int, str]:
    """Rows of a text file with more fields than the header and than most other rows."""
    if grid.name is not None or not len(positions):
        return {}
    width = int(grid.fields[header.start : header.stop].max())
    if len(positions) > 2:
        width = max(width, int(np.percentile(grid.fields[positions], 10)))
    spills = np.zeros(len(grid.rows), dtype=bool)
    for column in grid.columns[width:]:
        spills |= filled(column)
    return {
        int(grid.rows[position]): f"{grid.fields[position]} fields under a header of {width}; "
        "put quotation marks around a cell that holds the separator"
        for position in positions[spills[positions]].tolist()
    }


def shifted(table: Table, grid: Grid, roles: Sequence[ColumnRole]) -> dict[int, str]:
    """Rows with words among numbers and a number among words, or one of those and a wrong width."""
    words, numbers = np.full((2, len(table)), -1)
    for role in roles:
        for column in table.columns.get(role.name, ()):
            if role.holds_numbers:
                words[_exceptions(table.cells[column.index], _WORDS)] = column.index
            elif role.holds_text:
                numbers[_exceptions(table.cells[column.index], _NUMBER)] = column.index
    fields = grid.fields[np.searchsorted(grid.rows, table.rows)]
    width = grid.fields[np.searchsorted(grid.rows, table.header_row)]
    # Some programs leave out a line's empty last fields, so a short line alone proves nothing.
    odd = ((words >= 0) & (numbers >= 0)) | ((np.maximum(words, numbers) >= 0) & (fields != width))
    found = {}
    for at in np.flatnonzero(odd).tolist():
        index = numbers[at] if numbers[at] >= 0 else words[at]
        found[int(table.rows[at])] = (
            f'its cells are out of line with the header: "{table.cells[index][at].as_py()[:40]}" '
            f'stands under "{table.headers[index]}"; add the missing cell or remove the extra one'
        )
    return found


def _exceptions(cells: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """The cells that match, unless most of the column does."""
    hits: NDArray[np.bool_] = np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))
    return hits if 2 * hits.sum() <= len(cells) - cells.null_count else np.zeros_like(hits)
