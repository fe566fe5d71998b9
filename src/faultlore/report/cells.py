"""How a report writes and colours spreadsheet cells."""

import re
from collections.abc import Iterable
from copy import copy

from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from faultlore.tables.limits import MAX_CELL_LENGTH
from faultlore.validate.findings import Finding

__all__ = [
    "FILLS",
    "WRAPPED",
    "as_heading",
    "copy_style",
    "fit_height",
    "printable",
    "put",
    "standing",
]

# Worst first.
FILLS = {
    name: PatternFill("solid", fgColor=colour)
    for name, colour in [
        ("error", "FFF9C6C3"),
        ("warning", "FFFDE7AD"),
        ("info", "FFDCEAFB"),
        ("accepted", "FFDDF0DE"),
    ]
}
WRAPPED = Alignment(wrap_text=True, vertical="top", horizontal="left")
_LINE_POINTS, _MOST_LINES = 15, 20

_NOT_XML = r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]"
_NEEDS_ESCAPE = re.compile(rf"{_NOT_XML}|_(?=x[0-9A-Fa-f]{{4}}_)")


def standing(finding: Finding) -> str:
    """A finding's level, or `accepted`."""
    return finding.level if finding.accepted is None else "accepted"


def printable(text: str) -> str:
    """The text without the characters that XML cannot hold."""
    return re.sub(_NOT_XML, " ", text)


def put(sheet: Worksheet, row: int, column: int, value: str | float | None) -> Cell:
    """Write a cell. Text stays text, also when it looks like a formula or an error."""
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if isinstance(value, str):
        cell.value = _NEEDS_ESCAPE.sub(lambda m: f"_x{ord(m[0]):04X}_", value[:MAX_CELL_LENGTH])
        cell.data_type = "s"
    else:
        cell.value = value
    return cell


def copy_style(model: Cell, cell: Cell) -> None:
    """Format a cell like another of its workbook, many times quicker than part by part."""
    cell._style = copy(model._style)  # type: ignore[attr-defined]
    if isinstance(cell.value, str) and cell.value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # still text after someone edits it


def fit_height(sheet: Worksheet, row: int, values: Iterable[object], widths: Iterable[int]) -> None:
    """Make a row tall enough for its wrapped text, which not every program does on opening."""
    lines = max(
        sum(int(len(line) * 1.1 / width) + 1 for line in str(value).split("\n"))
        for value, width in zip(values, widths, strict=True)
    )
    if lines > 1:
        sheet.row_dimensions[row].height = min(lines, _MOST_LINES) * _LINE_POINTS


def as_heading(cell: Cell) -> None:
    """Format a column's header."""
    cell.font = Font(name="Calibri", size=11, bold=True, color="FFFFFFFF")
    cell.fill = PatternFill("solid", fgColor="FF23364A")
    cell.alignment = Alignment(wrap_text=True, vertical="center")
