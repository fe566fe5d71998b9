"""Tables as a workbook with a sheet for each, and nothing to fill in."""

import io
from collections.abc import Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pyarrow as pa
from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from faultlore.errors import InputError
from faultlore.report.cells import as_heading, copy_style, put
from faultlore.report.workbook import save_workbook

__all__ = ["write_sheets"]

_MOST_ROWS = (1 << 20) - 1
_WIDTHS = (12, 60)


def write_sheets(tables: Mapping[str, pa.Table], path: Path) -> None:
    """Text stays text, and numbers and times are the spreadsheet's own."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, table in tables.items():
        if len(table) > _MOST_ROWS:
            raise InputError(f"a sheet holds at most {_MOST_ROWS:,} {name}; write a .csv", path)
        _fill(book.create_sheet(name), table)
    save_workbook(path, partial(_save_undated, book))


def _fill(sheet: Worksheet, table: pa.Table) -> None:
    for at, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True), 1):
        as_heading(heading := put(sheet, 1, at, name))
        # A spreadsheet's times have no zone.
        is_time = pa.types.is_timestamp(column.type)
        values = (column.cast(pa.timestamp("us")) if is_time else column).to_pylist()
        for row, value in enumerate(values, 2):
            if value is not None:
                cell = put(sheet, row, at, value)
                copy_style(cell, cell)
        longest = max(len(str(value)) for value in [name, *values[:200]]) + 2
        sheet.column_dimensions[heading.column_letter].width = sorted([longest, *_WIDTHS])[1]
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions


def _save_undated(book: Workbook, path: Path) -> None:
    """openpyxl stamps the time on the workbook and on each part, so no two would be alike."""
    book.properties.created = book.properties.modified = datetime(*ZipInfo().date_time)
    ExcelWriter(book, ZipFile(stamped := io.BytesIO(), "w")).save()
    with ZipFile(stamped) as parts, ZipFile(path, "w") as archive:
        for name in parts.namelist():
            archive.writestr(ZipInfo(name), parts.read(name), ZIP_DEFLATED)
