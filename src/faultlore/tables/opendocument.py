"""The merged ranges of an ods file."""

from collections.abc import Iterable
from xml.parsers import expat

from faultlore.tables.grid import Merge
from faultlore.tables.limits import MAX_CELL_LENGTH, check_area, check_text, long_cell

__all__ = ["merged_ranges"]

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0 "
_OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
_VALUES = {_OFFICE + name for name in ("value-type", "value", "string-value")}


def merged_ranges(content: Iterable[bytes]) -> dict[str, list[Merge]]:
    """Each sheet's merged ranges, from content.xml; refuses a sheet past the limits."""
    found: dict[str, list[Merge]] = {}
    merges: list[Merge] = []
    row = last_row = last_filled = column = width = copies = size = finished = 0

    def add_text(length: int) -> None:
        nonlocal size
        check_text(size := size + length * copies)

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal merges, row, last_row, column, width, copies, finished, last_filled

        def count(name: str) -> int:
            return max(int(attributes.get(f"{_TABLE}number-{name}", 1)), 1)

        match tag.removeprefix(_TABLE):
            case "table":
                merges = found.setdefault(attributes.get(f"{_TABLE}name", ""), [])
                finished += last_filled * width
                last_row = last_filled = width = 0
            case "table-row":
                row, last_row, column = last_row + 1, last_row + count("rows-repeated"), 0
            case "table-cell" | "covered-table-cell":
                down, across = count("rows-spanned") - 1, count("columns-spanned") - 1
                if down or across:
                    merges.append(Merge(row, column, row + down, column + across))
                column += count("columns-repeated")
                copies = (last_row - row + 1) * count("columns-repeated")
                if not _VALUES.isdisjoint(attributes):
                    width, last_filled = max(width, column), last_row
                    # All sheets are loaded at once, so they count together.
                    check_area(last_row + finished // width, width)
                    add_text(len(attributes.get(f"{_OFFICE}string-value", "")))
            case _ if tag == f"{_TEXT}s":
                if (spaces := int(attributes.get(f"{_TEXT}c", 1))) > MAX_CELL_LENGTH:
                    raise long_cell(f"row {row}")
                add_text(max(spaces, 0))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.CharacterDataHandler = lambda text: add_text(len(text))
    for piece in content:
        parser.Parse(piece)
    parser.Parse(b"", True)
    return found
