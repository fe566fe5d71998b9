"""The sheet on which people correct orders' kinds and codes, and reading it back."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from openpyxl import Workbook

from faultlore.errors import InputError
from faultlore.report.forms import entries, form
from faultlore.report.workbook import save_workbook
from faultlore.tables import read_grids

__all__ = ["OrderEntry", "read_order_entries", "write_order_form"]

_KEY, _KIND, _CODE = "Order key", "Correct kind", "Correct code"
_COLUMNS = {
    "Date": ("date", 12),
    "Asset": ("asset", 12),
    "Text": ("text", 46),
    "Kind": ("kind", 12),
    "Component": ("component", 26),
    "Code": ("failure_mode", 8),
    "Mode": ("mode_name", 30),
    "Listed code": ("listed_code", 12),
    "Listed name": ("listed_name", 30),
    _KIND: (None, 14),
    _CODE: (None, 14),
    "Cost": ("cost", 12),
    _KEY: ("key", 16),
}
_MOST_ROWS = 1_000_000


class OrderEntry(NamedTuple):
    """What was entered for one order, and where."""

    place: str
    key: str
    kind: str
    code: str


def write_order_form(orders: pd.DataFrame, path: Path) -> None:
    """A row an order, with two empty columns to fill in."""
    if len(orders) > _MOST_ROWS:
        raise InputError(f"a workbook holds at most {_MOST_ROWS:,} orders; write a .csv", path)
    shown = orders.assign(date=orders["date"].dt.strftime("%Y-%m-%d"))
    shown = shown.reindex(columns=[column or header for header, (column, _) in _COLUMNS.items()])
    book = Workbook()
    book.remove(book.worksheets[0])
    form(
        book,
        "orders",
        "Where an order is misread, enter its kind (failure, suspension, routine) or its code.",
        {header: width for header, (_, width) in _COLUMNS.items()},
        [_KIND, _CODE],
        shown.astype(object).where(shown.notna(), None).to_numpy().tolist(),
    )
    save_workbook(path, book.save)


def read_order_entries(path: Path) -> list[OrderEntry] | None:
    """The corrected orders; None if the workbook has no such sheet."""
    grids, _ = read_grids(path)
    kinds, codes = (entries(grids, (_KEY,), (header,), path) for header in (_KIND, _CODE))
    if kinds is None and codes is None:
        return None
    found = {key: OrderEntry(place, key, kind, "") for place, (key,), (kind,) in kinds or ()}
    for place, (key,), (code,) in codes or ():
        found[key] = found.get(key, OrderEntry(place, key, "", ""))._replace(code=code)
    return list(found.values())
