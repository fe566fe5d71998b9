"""Opens a spreadsheet of any format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlore.errors import InputError
from faultlore.limits import MAX_FILE_BYTES, check_size
from faultlore.tables.delimited import decode, read_delimited
from faultlore.tables.grid import Grid
from faultlore.tables.markup import is_markup, page_of, read_markup
from faultlore.tables.workbooks import is_workbook, read_workbook

__all__ = ["read_grids", "reading"]


def read_grids(path: Path, encoding: str | None = None) -> tuple[list[Grid], str | None]:
    """Every sheet of a file, and the encoding if it is text."""
    with reading(path) as data:
        if is_workbook(data):
            return read_workbook(data), None
        text, encoding = decode(page_of(data), encoding)
        return read_markup(text) if is_markup(text) else [read_delimited(text)], encoding


@contextmanager
def reading(path: Path, limit: int = MAX_FILE_BYTES) -> Iterator[bytes]:
    """A file's content; errors in the block name the file."""
    try:
        check_size(path, limit)
        yield path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", path) from None
    except InputError as error:
        raise InputError(error.cause, path, error.place) from None
