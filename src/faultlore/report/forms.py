"""Sheets that people fill in: writing one, and reading what they entered."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Border, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from faultlore.errors import InputError
from faultlore.report.cells import WRAPPED, as_heading, copy_style, fit_height, put
from faultlore.report.originals import new_sheet
from faultlore.tables import Grid

__all__ = ["FIRST_ROW", "entries", "form"]

FIRST_ROW = 3


def form(
    book: Workbook,
    title: str,
    hint: str,
    widths: dict[str, int],
    typed: Collection[str],
    records: Iterable[Sequence[str | float | None]],
) -> Worksheet:
    """A new sheet with a hint, headers of these widths, and tinted cells under those in `typed`."""
    sheet = new_sheet(book, title, own=True)
    sheet.sheet_properties.tabColor = "FF23364A"
    put(sheet, 1, 1, f"{hint} Then save, and run: faultlore correct THIS-FILE.xlsx")
    sheet.row_dimensions[1].height = 24
    models = []
    for column, (header, width) in enumerate(widths.items(), 1):
        as_heading(put(sheet, FIRST_ROW - 1, column, header))
        sheet.column_dimensions[get_column_letter(column)].width = width
        model = Cell(sheet, 1, 1)
        model.alignment, model.border = WRAPPED, Border(bottom=Side("thin", "FFD9DEE4"))
        if header in typed:
            model.fill, model.number_format = PatternFill("solid", fgColor="FFFFFCE8"), "@"
        models.append(model)
    for row, record in enumerate(records, FIRST_ROW):
        for column, (model, value) in enumerate(zip(models, record, strict=True), 1):
            copy_style(model, put(sheet, row, column, value))
        fit_height(sheet, row, record, widths.values())
    sheet.freeze_panes = f"A{FIRST_ROW}"
    sheet.auto_filter.ref = f"A{FIRST_ROW - 1}:{get_column_letter(len(widths))}{sheet.max_row}"
    return sheet


def entries(
    grids: Sequence[Grid], keys: Sequence[str], typed: Sequence[str], path: Path
) -> list[tuple[str, list[str], list[str]]] | None:
    """The place, keys and entries of each row that has an entry; None if there is no such form."""
    found: list[tuple[str, list[str], list[str]]] = []
    has_form = False
    for grid in grids:
        headers = None
        for number, row in zip(grid.rows.tolist(), grid.block(0, len(grid.rows)), strict=True):
            if headers is None:
                if typed[0] in row:
                    headers, has_form = row, True
                continue
            cells = dict(zip(headers, row, strict=True))
            if entered := [text for header in typed if (text := cells.get(header))]:
                place = f"sheet {grid.name}, row {number}" if grid.name else f"row {number}"
                if lost := [header for header in keys if not cells.get(header)]:
                    cause = f'the row has an entry but no "{lost[0]}"; put that cell back'
                    raise InputError(cause, path, place)
                found.append((place, [cells[header] or "" for header in keys], entered))
    return found if has_form else None
