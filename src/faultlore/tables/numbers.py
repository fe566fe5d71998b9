"""Whole columns of numbers, and of ids that a spreadsheet took for numbers."""

from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.tables.costs import DecimalMark
from faultlore.tables.dates import Ambiguous

__all__ = ["plain_numbers", "read_numbers", "restored_ids"]

_EXPONENT = r"([eE][-+]?\d+)?$"
_PLAIN = r"^[-+]?(\d+([.,]\d*)?|[.,]\d+)" + _EXPONENT
_WITH_POINT = r"^[-+]?((\d+|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?|\.\d+)" + _EXPONENT
_WITH_COMMA = r"^[-+]?((\d+|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?|,\d+)" + _EXPONENT
_WHOLE = r"^(\d+)[.,]00?$"
_SCIENTIFIC = r"^\d([.,]\d+)?[eE]\+\d\d$"


def plain_numbers(cells: pa.Array) -> NDArray[np.float64]:
    """Each cell's number, with a point or a comma for its decimals; NaN for any other cell."""
    return _parsed(_in_ascii(cells), _PLAIN, None)


def read_numbers(cells: pa.Array, mark: DecimalMark | None = None) -> NDArray[np.float64]:
    """As `plain_numbers`, with thousands marks too; the other cells say what 1,234 is."""
    cells = _in_ascii(cells)
    if mark != "comma" and not _any(cells, "[, '’]"):
        return _parsed(cells, _WITH_POINT, None)
    point, comma = _parsed(cells, _WITH_POINT, "[, '’]"), _parsed(cells, _WITH_COMMA, "[. '’]")
    no_point, no_comma = np.isnan(point), np.isnan(comma)
    unsure = cells.filter(~no_point & ~no_comma & (point != comma))
    if len(unsure) and not mark:
        only_point, only_comma = (
            cells.filter(no_comma & ~no_point),
            cells.filter(no_point & ~no_comma),
        )
        has_comma = _any(unsure, ",")
        if not len(only_comma) and (len(only_point) or not has_comma):
            mark = "point"
        # One comma typed among points is no proof that 3.321 is thousands.
        elif len(only_comma) and not len(only_point) and (has_comma or _any(only_comma, r"\.")):
            mark = "comma"
        else:
            raise Ambiguous(unsure[0].as_py())
    return np.where(no_comma, point, comma) if mark == "comma" else np.where(no_point, comma, point)


def restored_ids(cells: pa.Array) -> pa.Array:
    """17 for 17.0 or 1.7E+01, unless the column also has such as 17.1."""
    if not _any(cells, f"{_WHOLE}|{_SCIENTIFIC}"):
        return cells
    if not _any(cells, r"^\d+[.,]\d*[1-9]\d*$"):
        cells = pc.replace_substring_regex(cells, _WHOLE, r"\1")
    is_scientific = pc.match_substring_regex(cells, _SCIENTIFIC).fill_null(False)
    written = [_written_out(cell) for cell in cells.filter(is_scientific).to_pylist()]
    return pc.replace_with_mask(cells, is_scientific, pa.array(written, pa.string()))


def _written_out(cell: str) -> str:
    number = Decimal(cell.replace(",", "."))
    if number.adjusted() >= len(number.as_tuple().digits):
        raise InputError(
            f'a spreadsheet has rounded the id "{cell}", and its last digits are lost; '
            "format that column as text and save the file again, or add the original export"
        )
    return str(int(number)) if number == int(number) else cell


def _any(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.match_substring_regex(cells, pattern).true_count)


def _in_ascii(cells: pa.Array) -> pa.Array:
    if not pc.string_is_ascii(cells).false_count:
        return cells
    return pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")


def _parsed(cells: pa.Array, pattern: str, groups: str | None) -> NDArray[np.float64]:
    numbers: Any = pc.if_else(pc.match_substring_regex(cells, pattern), cells, None)
    if groups:
        numbers = pc.replace_substring_regex(numbers, groups, "")
    values = pc.replace_substring(numbers, ",", ".").cast(pa.float64())
    return np.asarray(pc.if_else(pc.is_finite(values), values, None).fill_null(np.nan))
