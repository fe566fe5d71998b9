"""Dates as people save them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Literal

from faultlore.rdf.identity import normal_form
from faultlore.tables.cell_words import CellWords

__all__ = ["Ambiguous", "DateOrder", "read_dates"]

DateOrder = Literal["dmy", "mdy", "ymd"]

_TIME = re.compile(r"(?<=\d)t\d\d.*|(?<![\d:])\d{1,2}:\d\d.*")
_PART = re.compile(r"\d+|[^\W\d_]{3,}")
_SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_YEARS = range(1950, 2100)
_LAST_SHORT_YEAR = 68  # as POSIX reads two digits


class Ambiguous(ValueError):
    """A column that can be read in two ways; the argument is a cell that shows it."""


def read_dates(
    cells: Iterable[str], words: CellWords, order: DateOrder | None
) -> dict[str, date | None]:
    """Each cell's day, or None for a placeholder; a cell that is no date is left out.

    All cells are read in one order of day, month and year: the one given, or else the only one
    that fits them all.
    """
    found: dict[str, date | None] = {}
    by_order: dict[str, dict[str, date | None]] = {}
    for cell in cells:
        text = normal_form(cell)
        if text in words.unknown or not text.strip("0-./: "):
            found[cell] = None
        elif readings := _readings(text, words.months):
            if "" in readings:
                found[cell] = readings[""]
            else:
                by_order[cell] = readings
    chosen = order or _only_order(by_order)
    found |= {cell: own[chosen] for cell, own in by_order.items() if chosen in own}
    return {
        cell: day
        if day and day.year in _YEARS and str(day) not in words.placeholder_dates
        else None
        for cell, day in found.items()
    }


def _only_order(by_order: dict[str, dict[str, date | None]]) -> str:
    fitting = [o for o in ("dmy", "mdy") if any(o in own for own in by_order.values())]
    whole = [o for o in fitting if all(o in own for own in by_order.values())]
    if not whole and all("ymd" in own for own in by_order.values()):
        return "ymd"
    candidates = whole or fitting
    for cell, own in by_order.items():
        if len({own.get(order) for order in candidates}) > 1:
            raise Ambiguous(cell)
    return candidates[0]


def _readings(text: str, months: Sequence[str]) -> dict[str, date | None]:
    """The day in each order that gives one; under "" if the cell itself settles the order."""
    if _SERIAL.fullmatch(text):
        return {"": _SERIAL_ZERO + timedelta(int(text[:5]))}
    parts = _PART.findall(_TIME.sub("", text))
    numbers = [part for part in parts if part.isdecimal()]
    named = [month for part in parts if (month := _month(part, months))]
    if len(numbers) == 1 and len(numbers[0]) in (8, 14):
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:8]]
    if any(len(number) > 4 for number in numbers):
        return {}
    if named and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        orders = {"": (year, str(named[-1]), day)}
    elif len(numbers) != 3:
        return {}
    elif len(numbers[0]) == 4:
        orders = {"": (numbers[0], numbers[1], numbers[2])}
    else:
        a, b, c = numbers
        orders = {"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)}
    return {order: day for order, ymd in orders.items() if (day := _day(*ymd))}


def _month(word: str, months: Sequence[str]) -> int | None:
    numbers = {
        number
        for names in months
        for number, name in enumerate(names.split(), 1)
        if name.startswith(word)
    }
    return numbers.pop() if len(numbers) == 1 else None


def _day(year: str, month: str, day: str) -> date | None:
    century = 0 if len(year) > 2 else 1900 if int(year) > _LAST_SHORT_YEAR else 2000
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None
