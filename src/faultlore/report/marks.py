"""Colours and comments the cells that findings are about."""

import re
from collections.abc import Iterable, Sequence

from openpyxl.cell import Cell
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.table import TableColumn
from openpyxl.worksheet.worksheet import Worksheet

from faultlore.fmea.worksheet import SheetRead
from faultlore.report.cells import FILLS, as_heading, printable, put, standing
from faultlore.tables import ADDED_COLUMN
from faultlore.validate.findings import Finding

__all__ = ["mark_sheet"]

_SIGNATURE = "[faultlore]"
_ONE_LINE = Alignment(vertical="top")  # wrapping would change the heights of the user's rows
_LONGEST_COMMENT = 4000
_COMMENT_WIDTH, _LINE_HEIGHT, _LINE_LENGTH = 440, 19, 60


def mark_sheet(
    sheet: Worksheet,
    tables: Sequence[SheetRead],
    findings: Iterable[Finding],
    unaligned: dict[int, str],
) -> dict[str, str]:
    """Mark a sheet and list each row's findings beside it; returns a cell for each finding's id."""
    column = _clear_earlier_marks(sheet)
    anchors = {
        (row, merge.min_col + offset): (merge.min_row, merge.min_col)
        for merge in sheet.merged_cells.ranges
        for row in range(merge.min_row, min(merge.max_row, sheet.max_row) + 1)
        for offset in range(min(merge.max_col + 1, column) - merge.min_col)
    }

    def cell_at(row: int, index: int) -> Cell:
        cell = sheet.cell(*anchors.get((row, index + 1), (row, index + 1)))
        assert isinstance(cell, Cell)
        return cell

    by_row: dict[int, list[Finding]] = {}
    by_cell: dict[Cell, list[Finding]] = {}
    targets = {}
    for finding in findings:
        row = finding.row or 1
        by_row.setdefault(row, []).append(finding)
        table = next((t for t in reversed(tables) if t.header_row < row), tables[0])
        at_fault = [
            _quoted([cell_at(row, own.index) for own in table.columns[role]], finding)
            for role in finding.columns
            if role in table.columns
        ] or [cell_at(row, column - 1)]
        targets[finding.id] = at_fault[0].coordinate
        for cell in at_fault:
            by_cell.setdefault(cell, []).append(finding)

    for table in tables:
        as_heading(put(sheet, table.header_row, column, ADDED_COLUMN))
    for row, own in by_row.items():
        lines = [*dict.fromkeys(f"{standing(f)}: {f.title or f.check}" for f in own)]
        cell = put(sheet, row, column, "; ".join(filter(None, [*lines, unaligned.get(row)])))
        cell.alignment, cell.fill = _ONE_LINE, _worst_fill(own)
    for cell, own in by_cell.items():
        cell.fill, cell.comment = _worst_fill(own), _comment(own, cell.comment)
    _fit_added_column(sheet, column)
    return targets


def _clear_earlier_marks(sheet: Worksheet) -> int:
    """Undo an earlier report's marks; returns the number of the column for the new ones."""
    cells = list(sheet._cells.values())  # iter_rows fills the gaps
    earlier: int | None = next((cell.column for cell in cells if cell.value == ADDED_COLUMN), None)
    for cell in cells:
        if cell.column == earlier and isinstance(cell, Cell):
            cell.value, cell.comment, cell.fill = None, None, PatternFill()
        elif cell.comment:
            own, signed, _ = cell.comment.text.partition(_SIGNATURE)
            if signed:
                cell.fill = PatternFill()
                cell.comment = Comment(own.strip(), cell.comment.author) if own.strip() else None
    if earlier:
        return earlier
    used = [cell.column for cell in cells if cell.value is not None]
    return max([*used, *(merge.max_col for merge in sheet.merged_cells.ranges)], default=0) + 1


def _quoted(cells: list[Cell], finding: Finding) -> Cell:
    """Of a role's cells, the one that the finding's message quotes, or else the first."""
    return next((c for c in cells if f"“{str(c.value).strip()}”" in finding.message), cells[0])


def _worst_fill(findings: Sequence[Finding]) -> PatternFill:
    return FILLS[min(map(standing, findings), key=list(FILLS).index)]


def _comment(findings: Sequence[Finding], earlier: Comment | None) -> Comment:
    def paragraph(finding: Finding) -> str:
        advice = [*finding.proposals] or [finding.fix]
        lines = advice if finding.accepted is None else [f"Accepted because: {finding.accepted}"]
        return "\n".join([f"{finding.level.upper()}: {finding.message}", *lines]).strip()

    own = "\n\n".join(dict.fromkeys(map(paragraph, findings)))[:_LONGEST_COMMENT]
    text = (f"{earlier.text}\n\n" if earlier else "") + f"{_SIGNATURE}\n{printable(own)}"
    lines = sum(len(line) // _LINE_LENGTH + 1 for line in text.splitlines())
    author = earlier.author if earlier else "faultlore"
    return Comment(text, author, height=(lines + 1) * _LINE_HEIGHT, width=_COMMENT_WIDTH)


def _fit_added_column(sheet: Worksheet, column: int) -> None:
    """Give the column a width, and take it into the filter so that it sorts with its rows."""
    letter = get_column_letter(column)
    for span in list(sheet.column_dimensions.values()):
        if span.min and span.max and span.min < column <= span.max:
            span.max = column - 1  # overlapping spans make Excel call the file damaged
    own = sheet.column_dimensions[letter]
    own.width, own.hidden = 60, False
    if sheet.auto_filter.ref:
        sheet.auto_filter.ref = _widened(sheet.auto_filter.ref, letter)
    for table in sheet.tables.values():
        area = CellRange(table.ref)
        if area.max_col == column - 1 and sheet.cell(area.min_row, column).value == ADDED_COLUMN:
            table.ref = _widened(table.ref, letter)
            number = max(own.id for own in table.tableColumns) + 1
            table.tableColumns.append(TableColumn(id=number, name=ADDED_COLUMN))
            if table.autoFilter:
                table.autoFilter.ref = _widened(table.autoFilter.ref, letter)


def _widened(area: str, letter: str) -> str:
    return re.sub(r"(?<=:)\$?[A-Z]+", letter, area)
