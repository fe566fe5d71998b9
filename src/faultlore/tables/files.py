"""Opens a spreadsheet of any format."""

from pathlib import Path

from faultlore.errors import InputError
from faultlore.tables.delimited import read_delimited
from faultlore.tables.grid import Grid
from faultlore.tables.limits import MAX_FILE_BYTES
from faultlore.tables.workbooks import is_workbook, read_workbook

__all__ = ["read_grids"]


def read_grids(path: Path, encoding: str | None = None) -> tuple[list[Grid], str | None]:
    """Every sheet of a file, and the encoding if it is text."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB; split it")
        data = path.read_bytes()
        if is_workbook(data):
            return read_workbook(data), None
        grid, encoding = read_delimited(data, encoding)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    except InputError as error:
        raise InputError(error.cause, path, error.place) from None
    return [grid], encoding
