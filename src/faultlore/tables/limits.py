"""How much the reader takes on. Anything larger is refused before it is loaded."""

from faultlore.errors import InputError
from faultlore.limits import MAX_FILE_BYTES, megabytes

__all__ = [
    "MAX_CELLS",
    "MAX_CELL_LENGTH",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "MAX_WORKBOOK_CELLS",
    "check_area",
    "check_text",
    "long_cell",
]

MAX_ROWS = 50_000_000
MAX_CELLS = 250_000_000
MAX_WORKBOOK_CELLS = 50_000_000  # calamine keeps 32 bytes for each, even if it is empty
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # Excel's own limit, so whatever is read can be written back


def check_area(height: int, width: int, cells: int = MAX_WORKBOOK_CELLS) -> None:
    """Refuse a sheet whose filled cells span too large a rectangle."""
    if width > MAX_COLUMNS or height * width > cells:
        raise InputError(
            f"a sheet spans {height:,} rows and {width:,} columns, and the limit is "
            f"{cells:,} cells and {MAX_COLUMNS:,} columns; "
            "delete stray cells far from the table, or split the file"
        )


def check_text(size: int) -> None:
    """Refuse a file whose cells, with every repeat written out, hold too much."""
    if size > MAX_FILE_BYTES:
        raise InputError(f"its cells hold more than {megabytes(MAX_FILE_BYTES)} of text; split it")


def long_cell(place: str) -> InputError:
    """The refusal of a cell that is too long."""
    cause = f"a cell holds more than {MAX_CELL_LENGTH:,} characters; shorten it"
    return InputError(cause, place=place)
