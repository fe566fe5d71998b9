"""How much the reader takes on. Anything larger is refused before it is loaded."""

from faultlore.errors import InputError

__all__ = [
    "MAX_CELLS",
    "MAX_CELL_LENGTH",
    "MAX_COLUMNS",
    "MAX_FILE_BYTES",
    "MAX_UNPACKED_BYTES",
    "check_area",
]

MAX_FILE_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # Excel's own limit, so whatever is read can be written back


def check_area(height: int, width: int) -> None:
    """Refuse a sheet whose filled cells span too large a rectangle."""
    if width > MAX_COLUMNS or height * width > MAX_CELLS:
        raise InputError(
            f"a sheet spans {height:,} rows and {width:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells and {MAX_COLUMNS:,} columns; "
            "delete stray cells far from the table, or split the file"
        )
