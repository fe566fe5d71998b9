"""Amounts of money as people save them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import Literal

from faultlore.rdf.identity import normal_form
from faultlore.tables.dates import Ambiguous

__all__ = ["DecimalMark", "currencies", "read_costs"]

DecimalMark = Literal["point", "comma"]

_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
_SIGNED = re.compile(r"([-−(]?)\+?([\d.,]{1,40}(?:[eE][-+]?\d\d?)?)([-)]?)")
_NUMBERS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:\{group}\d{{2,3}})*\{group}\d{{3}})(?:\{point}(\d*))?([eE].+)?"
    )
    for mark, point, group in (("point", ".", ","), ("comma", ",", "."))
}


def read_costs(
    cells: Iterable[str], unknown: Collection[str], mark: DecimalMark | None
) -> dict[str, Decimal | None]:
    """Each cell's amount, or None if it says that none is known; other cells are left out."""
    found: dict[str, Decimal | None] = {}
    unsure: dict[str, dict[str, Decimal]] = {}
    marks: set[str] = set()
    for cell in cells:
        readings = _readings(cell)
        if normal_form(cell) in unknown or not _bare(cell).strip("-"):
            found[cell] = None
        elif len(set(readings.values())) == 1:
            found[cell] = next(iter(readings.values()))
            marks |= readings.keys() if len(readings) == 1 else set()
        elif readings:
            unsure[cell] = readings
    if unsure and not mark and len(marks) != 1:
        raise Ambiguous(next(iter(unsure)))
    chosen = min({mark} if mark else marks, default="")
    return found | {cell: own[chosen] for cell, own in unsure.items()}


def currencies(cells: Iterable[str]) -> list[str]:
    """The signs and codes of currency that the cells hold."""
    amounts = (cell for cell in cells if _readings(cell))
    return sorted({sign for cell in amounts for sign in _CURRENCY.findall(cell)})


def _bare(cell: str) -> str:
    return re.sub(r"[\s'’]", "", _CURRENCY.sub("", unicodedata.normalize("NFKC", cell)))


def _readings(cell: str) -> dict[str, Decimal]:
    signed = _SIGNED.fullmatch(_bare(cell))
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if signed and (found := pattern.fullmatch(signed[2])) and (found[1] or found[2]):
            whole = re.sub(r"\D", "", found[1])
            amount = Decimal(f"{whole or 0}.{found[2] or 0}{found[3] or ''}")
            readings[mark] = -amount if signed[1] or signed[3] else amount
    return readings
