"""Opens a spreadsheet of any format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlore.errors import InputError
from faultlore.tables.delimited import read_delimited
from faultlore.tables.grid import Grid
from faultlore.tables.limits import MAX_FILE_BYTES
from faultlore.tables.workbooks import is_workbook, read_workbook

__all__ = ["read_grids", "reading"]


def read_grids(path: Path, encoding: str | None = None) -> tuple[list[Grid], str | None]:
    """Every sheet of a file, and the encoding if it is text."""
    with reading(path) as data:
        if is_workbook(data):
            return read_workbook(data), None
        grid, encoding = read_delimited(data, encoding)
    return [grid], encoding


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """A file's content; errors in the block name the file."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB; split it")
        yield path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    except InputError as error:
        raise InputError(error.cause, path, error.place) from None
