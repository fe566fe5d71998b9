"""The merged ranges of an ods file."""

from typing import IO
from xml.parsers import expat

from faultlore.tables.grid import Merge
from faultlore.tables.limits import check_area

__all__ = ["merged_ranges"]

_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_VALUE_TYPE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 value-type"


def merged_ranges(content: IO[bytes]) -> dict[str, list[Merge]]:
    """Each sheet's merged ranges, from content.xml; refuses a sheet past the limits."""
    found: dict[str, list[Merge]] = {}
    merges: list[Merge] = []
    row = last_row = column = width = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal merges, row, last_row, column, width

        def count(name: str) -> int:
            return int(attributes.get(f"{_TABLE}number-{name}", 1))

        match tag.removeprefix(_TABLE):
            case "table":
                merges = found.setdefault(attributes.get(f"{_TABLE}name", ""), [])
                last_row = width = 0
            case "table-row":
                row, last_row, column = last_row + 1, last_row + count("rows-repeated"), 0
            case "table-cell" | "covered-table-cell":
                down, across = count("rows-spanned") - 1, count("columns-spanned") - 1
                if down or across:
                    merges.append(Merge(row, column, row + down, column + across))
                column += count("columns-repeated")
                if _VALUE_TYPE in attributes:
                    width = max(width, column)
                    check_area(last_row, width)

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = start
    parser.ParseFile(content)
    return found
