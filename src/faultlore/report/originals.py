"""Brings users' own sheets into the report's workbook."""

import io
import re
import warnings
import zipfile
from copy import copy
from dataclasses import dataclass, field

import pyarrow as pa
from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from faultlore.fmea.audit import Audit, AuditSource
from faultlore.report.cells import WRAPPED, as_heading, copy_style, fit_height, put
from faultlore.report.formulas import Results, formula_results
from faultlore.tables import ADDED_SHEETS, Grid, read_grids

__all__ = ["Originals", "gather", "new_sheet"]

_NOT_IN_TITLE = re.compile(r"[\\/*?:\[\]\x00-\x1f]")
_LONGEST_TITLE = 31
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}|-?(0|[1-9]\d{0,8})\.\d{0,3}[1-9]")
_NARROWEST, _WIDEST = 6, 42
_SAMPLE = 300


@dataclass
class Originals:
    """A workbook with every audited sheet, each row under the number that it had."""

    book: Workbook
    sheets: dict[tuple[str, str | None], Worksheet] = field(default_factory=dict)
    """By source and sheet name."""
    results: Results = field(default_factory=dict)
    unaligned: dict[tuple[Worksheet, int], str] = field(default_factory=dict)
    """The lines of text files that could not be put under their headers."""


def gather(audit: Audit) -> Originals:
    """The first xlsx source as it is, with the other sources' audited sheets added."""
    loaded = {source.name: _load(source) for source in audit.sources}
    base = next(filter(None, loaded.values()), None)
    originals = Originals(base or Workbook())
    for title in originals.book.sheetnames:
        if base is None or title.startswith(ADDED_SHEETS):
            del originals.book[title]
    for source in audit.sources:
        book = loaded[source.name]
        wanted = {sheet.name for sheet in source.sheets}
        if book and book is base:
            originals.results = formula_results(book, source.path)
            originals.sheets |= {(source.name, s.title): s for s in book if s.title in wanted}
            continue
        for grid in read_grids(source.path, source.options.encoding)[0]:
            if grid.name not in wanted:
                continue
            stem = source.name.rpartition(".")[0] or source.name
            alone = len(audit.sources) == 1
            title = grid.name if grid.name and alone else f"{stem[:18]} {grid.name}"
            sheet = new_sheet(originals.book, title if grid.name else stem)
            originals.sheets[source.name, grid.name] = sheet
            if book and grid.name:
                _copy(book[grid.name], sheet, formula_results(book, source.path))
            else:
                for row, line in _rebuild(grid, sheet, source, _unread(audit, source)).items():
                    originals.unaligned[sheet, row] = line
    return originals


def new_sheet(book: Workbook, wish: str, own: bool = False) -> Worksheet:
    """A new last sheet, under a title as near to the wish as spreadsheets allow."""
    stem = _NOT_IN_TITLE.sub("_", wish.replace(ADDED_SHEETS, "faultlore_"))
    stem = (ADDED_SHEETS * own + stem)[:_LONGEST_TITLE].strip("' ") or "Sheet"
    taken = {name.casefold() for name in book.sheetnames}
    title, count = stem, 1
    while title.casefold() in taken:
        count += 1
        title = f"{stem[: _LONGEST_TITLE - 5]} {count}"
    sheet: Worksheet = book.create_sheet(title)
    return sheet


def _load(source: AuditSource) -> Workbook | None:
    """The source with its formatting, if it is in a format that openpyxl can keep."""
    data = io.BytesIO(source.path.read_bytes())
    if not zipfile.is_zipfile(data) or "xl/workbook.xml" not in zipfile.ZipFile(data).namelist():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(data, rich_text=True)
    except (TypeError, ValueError, KeyError, IndexError):
        return None  # it is strict about styles that other programs write
    book.template = False
    return book if all(sheet.name in book.sheetnames for sheet in source.sheets) else None


def _unread(audit: Audit, source: AuditSource) -> set[int]:
    """The rows of a text file that have a finding but were not read."""
    found = {f.row for f in audit.findings if f.source == source.name and f.row and not f.sheet}
    return found - {row.row for row in audit.rows if row.source == source.name}


def _copy(original: Worksheet, sheet: Worksheet, results: Results) -> None:
    """Copy another workbook's sheet. Formulas could point elsewhere, so results replace them."""
    models: dict[int, Cell] = {}
    for (row, column), old in original._cells.items():
        cell = put(sheet, row, column, results.get((original.title, old.coordinate)))
        if old.data_type != "f":
            cell.value, cell.data_type = old.value, old.data_type
        cell.comment = copy(old.comment)
        if old.style_id in models:
            copy_style(models[old.style_id], cell)
        else:
            models[old.style_id] = cell
            for part in ("font", "fill", "border", "alignment", "number_format"):
                setattr(cell, part, copy(getattr(old, part)))
    for merge in original.merged_cells.ranges:
        sheet.merge_cells(merge.coord)
    for letter, span in original.column_dimensions.items():
        own = sheet.column_dimensions[letter]
        own.min, own.max, own.width, own.hidden = span.min, span.max, span.width, span.hidden
    for number, line in original.row_dimensions.items():
        sheet.row_dimensions[number].height = line.height
    sheet.freeze_panes = original.freeze_panes


def _rebuild(grid: Grid, sheet: Worksheet, source: AuditSource, unread: set[int]) -> dict[int, str]:
    """Write a sheet that has no formatting to keep; returns the lines that fit no columns."""
    headers = sorted(table.header_row for table in source.sheets if table.name == grid.name)
    model = Cell(sheet, 1, 1)
    model.alignment = WRAPPED
    widths, unaligned = list(map(_width, grid.columns)), {}
    for number, row in zip(grid.rows.tolist(), grid.block(0, len(grid.rows)), strict=True):
        if number in unread and grid.name is None:
            unaligned[number] = " | ".join(text or "" for text in row).rstrip(" |")
            continue
        fit_height(sheet, number, row, widths)
        for column, text in enumerate(row, 1):
            if text is not None:
                cell = put(
                    sheet, number, column, float(text) if _PLAIN_NUMBER.fullmatch(text) else text
                )
                copy_style(model, cell)
                if number in headers:
                    as_heading(cell)
    for merge in grid.merges:
        sheet.merge_cells(None, merge.top, merge.left + 1, merge.bottom, merge.right + 1)
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    if headers[0] <= 10:
        sheet.freeze_panes = f"A{headers[0] + 1}"
    return unaligned


def _width(cells: pa.Array) -> int:
    """Wide enough for most cells, and for each word of the first."""
    texts: list[str] = cells.drop_null()[:_SAMPLE].to_pylist() or [""]
    usual = sorted(map(len, texts))[len(texts) * 3 // 4]
    return min(max(usual, *map(len, texts[0].split()), _NARROWEST) + 3, _WIDEST)
