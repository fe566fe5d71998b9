"""Reads xlsx, xlsm, xls and ods."""

import io
import zipfile
import zlib
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from faultlore.errors import InputError
from faultlore.tables.archives import ZIP, open_archive, pieces
from faultlore.tables.extents import check_extents
from faultlore.tables.grid import Grid, Merge, build_grid
from faultlore.tables.opendocument import merged_ranges

__all__ = ["is_workbook", "read_workbook"]

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_DAMAGE = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    ValueError,
    LookupError,
    OverflowError,
    EOFError,
    OSError,
    NotImplementedError,
)


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are a workbook, whatever the file is called."""
    return data.startswith((ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes) -> list[Grid]:
    """Every worksheet's cells."""
    try:
        ods_merges = _inspect_archive(data) if data.startswith(ZIP) else None
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                _grid(book, sheet, ods_merges)
                for sheet in book.sheets_metadata
                if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except BaseException as error:
        # A panic in Rust has no class that can be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"the workbook is damaged or has a password ({error}); "
            "open it in a spreadsheet program and save a copy without one"
        ) from None


def _inspect_archive(data: bytes) -> dict[str, list[Merge]] | None:
    """Check the limits; for an ods file, return the merged ranges, which calamine leaves out."""
    with open_archive(data) as archive:
        check_extents(archive)
        if "content.xml" in archive.namelist():
            return merged_ranges(pieces(archive, archive.getinfo("content.xml")))
    return None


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
    if isinstance(cell, timedelta) and cell >= timedelta(0):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
