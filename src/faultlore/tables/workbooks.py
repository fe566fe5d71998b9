"""Reads xlsx, xlsm, xls and ods."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from datetime import date, datetime, time
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from faultlore.errors import InputError
from faultlore.tables.grid import Grid, Merge, build_grid
from faultlore.tables.limits import MAX_UNPACKED_BYTES, check_area
from faultlore.tables.opendocument import merged_ranges

__all__ = ["is_workbook", "read_workbook"]

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)><(?!/)')
_SCAN_BYTES = 1 << 24
_DAMAGE = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    ValueError,
    EOFError,
    NotImplementedError,
)


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are a workbook, whatever the file is called."""
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes) -> list[Grid]:
    """Every worksheet's cells."""
    try:
        ods_merges = _inspect_archive(data) if data.startswith(_ZIP) else None
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                _grid(book, sheet, ods_merges)
                for sheet in book.sheets_metadata
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except _DAMAGE as error:
        raise InputError(
            f"the workbook is damaged or has a password ({error}); "
            "open it in a spreadsheet program and save a copy without one"
        ) from None


def _inspect_archive(data: bytes) -> dict[str, list[Merge]] | None:
    """Check the limits; for an ods file, return the merged ranges, which calamine leaves out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"the workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6:,} MB; "
                "save the table as csv"
            )
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise zipfile.BadZipFile("encrypted archive")
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as content:
                return merged_ranges(content)
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                _check_extent(archive, name)
    return None


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """Calamine allocates the whole rectangle, so one stray cell at XFD1048576 would abort it."""
    height = width = 0
    with archive.open(name) as sheet:
        while chunk := sheet.read(_SCAN_BYTES):
            if cells := _FILLED_CELL.findall(chunk):
                height = max(height, int(cells[-1][1]))
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                check_area(height, width)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(
    book: calamine.CalamineWorkbook,
    metadata: calamine.SheetMetadata,
    ods_merges: dict[str, list[Merge]] | None,
) -> Grid:
    sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=ods_merges is None)
    if ods_merges is None:
        merges = [
            Merge(top + 1, left, bottom + 1, right)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges
        ]
    else:
        merges = ods_merges.get(metadata.name, [])
    # iter_rows starts at row 1, but at the first filled column.
    margin = [""] * (sheet.start[1] if sheet.start else 0)
    records = (
        margin + [cell if type(cell) is str else _text(cell) for cell in row]
        if row.count("") < len(row)
        else []
        for row in (sheet.iter_rows(preserve_errors=True) if sheet.start else ())
    )
    hidden = metadata.visible != calamine.SheetVisibleEnum.Visible
    return replace(build_grid(metadata.name, records), merges=sorted(merges), hidden=hidden)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime | date | time):
        return cell.isoformat()
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
