"""Reads dated records with a text, such as work orders, and gives each its key."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from faultlore.errors import InputError
from faultlore.rdf.identity import digest, normal_form
from faultlore.tables.cell_words import CellWords
from faultlore.tables.costs import DecimalMark, currencies, read_costs
from faultlore.tables.dates import Ambiguous, DateOrder, read_dates
from faultlore.tables.lines import read_texts
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import ReadOptions, SetAside, TableFile

__all__ = [
    "DATE_FIX",
    "DECIMAL_FIX",
    "Records",
    "as_frame",
    "convert",
    "convert_costs",
    "places",
    "read_records",
    "record_key",
]

DATE_FIX = "say which comes first with --dates dmy or --dates mdy"
DECIMAL_FIX = "name the decimal mark with --decimal point or --decimal comma"
_GROUPED = re.compile(r"[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*")


@dataclass(frozen=True)
class Records:
    """The records of one file."""

    frame: pd.DataFrame
    """A column for each role, and `sheet`, `row` and `key`. What is unknown is None."""
    file: TableFile
    set_aside: list[SetAside]


def read_records(
    path: Path,
    roles: Sequence[ColumnRole],
    words: CellWords,
    options: ReadOptions,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
) -> Records:
    """The file's records; a row whose date or cost cannot be read is set aside."""
    file = read_texts(path, roles, options)
    names = [role.name for role in roles]
    frame = as_frame(file, names)
    is_bare = frame[names].notna().sum(axis=1).le(1) & frame["text"].fillna("").eq("")
    faults = dict.fromkeys(frame.index[is_bare], "it has no text and hardly anything else")
    sums = places(frame, totals := _totals(frame, words))
    frame.loc[list(totals), "date"] = None
    faults |= convert(frame, "date", lambda cells: read_dates(cells, words, dates), DATE_FIX, path)
    if "cost" in names:
        faults |= _add_up_costs(frame, file, words, decimal, path)
    for role in set(names) - {"text", "date", "cost", "cost_part"}:
        known = {
            cell: cell for cell in frame[role].dropna() if normal_form(cell) not in words.unknown
        }
        frame[role] = _objects([known.get(cell) for cell in frame[role]])
    faults = {at: why for at, why in faults.items() if at not in totals}
    set_aside = [*file.set_aside, *places(frame, faults)]
    set_aside += [row._replace(is_record=False) for row in sums]
    frame = frame.drop(index=[*faults, *totals])
    frame["key"] = _keys(frame)
    last = dict(zip(frame["key"], frame["row"], strict=True))
    earlier = frame[frame.duplicated("key", keep="last")]
    faults = {
        at: f"the id {number} is given again in row {last[key]}, which is used"
        for at, number, key in zip(earlier.index, earlier["id"], earlier["key"], strict=True)
    }
    set_aside += places(frame, faults)
    set_aside.sort(key=lambda each: (each.sheet or "", each.row))
    return Records(frame.drop(index=earlier.index).reset_index(drop=True), file, set_aside)


def as_frame(file: TableFile, roles: Sequence[str]) -> pd.DataFrame:
    """The cells of each role, with their `sheet` and `row`."""
    frames = [
        pd.DataFrame(
            {role: table.values(role).to_pylist() for role in roles}
            | {"sheet": [table.sheet] * len(table), "row": table.rows.tolist()},
            dtype=object,
        )
        for table in file.tables
    ]
    return pd.concat(frames, ignore_index=True)


def _totals(frame: pd.DataFrame, words: CellWords) -> dict[Any, str]:
    """Subtotals, whose costs would count twice: rows with a label, and little but amounts."""
    labels = frame[[role for role in ("id", "asset", "date", "type", "text") if role in frame]]
    found = {}
    alone = labels[labels.notna().sum(axis=1) == 1]
    cells = ((role, *cell) for role in alone for cell in alone[role].dropna().items())
    for role, at, label in cells:
        text = normal_form(label).strip(":* ")
        ends = {text} if role == "text" else {text, text.split(" ")[0], text.split(" ")[-1]}
        if not ends.isdisjoint(words.totals):
            found[at] = f'a total ("{label[:40]}")'
    return found


def _add_up_costs(
    frame: pd.DataFrame, file: TableFile, words: CellWords, mark: DecimalMark | None, path: Path
) -> dict[Any, str]:
    """The cost is the sum of the columns given for it, or else of its parts."""
    parts, start = [], 0
    for table in file.tables:
        own = frame.iloc[start : start + len(table)].reset_index(names="at")
        start += len(table)
        for column in table.columns.get("cost") or table.columns.get("cost_part") or []:
            parts.append(own.assign(cost=_objects(table.cells[column.index].to_pylist())))
    if not parts:
        return {}
    cells = pd.concat(parts, ignore_index=True)
    faults = {cells["at"][n]: why for n, why in convert_costs(cells, words, mark, path).items()}
    totals: dict[int, Decimal] = {}
    for at, cost in zip(cells["at"], cells["cost"], strict=True):
        if cost is not None:
            totals[at] = totals.get(at, 0) + cost
    frame["cost"] = _objects([totals.get(at) for at in frame.index])
    return faults


def convert_costs(
    frame: pd.DataFrame, words: CellWords, mark: DecimalMark | None, path: Path
) -> dict[Any, str]:
    """`convert` for the column `cost`, which must be in one currency."""
    if len(signs := currencies(frame["cost"].dropna().unique())) > 1:
        cause = f"the costs are in several currencies ({', '.join(signs)}); convert them to one"
        raise InputError(cause, path)
    return convert(
        frame, "cost", lambda cells: read_costs(cells, words.unknown, mark), DECIMAL_FIX, path
    )


def convert(
    frame: pd.DataFrame, role: str, read: Callable[[Any], Mapping[str, Any]], fix: str, path: Path
) -> dict[Any, str]:
    """Puts values in the place of a column's cells, and says why some rows have none."""
    cells = frame[role].dropna()
    try:
        values = read(cells.unique())
    except Ambiguous as error:
        row = frame["row"][cells.index[cells == error.args[0]]].iloc[0]
        cause = f'the {role} "{error.args[0]}" can be read in two ways; {fix}'
        raise InputError(cause, path, f"row {row}") from None
    unread = cells[~cells.isin(list(values))]
    if 2 * len(unread) > len(cells):
        cause = f'"{unread.iloc[0][:40]}" is not a {role}, nor is most of its column'
        remedy = f'choose another with --column {role}=HEADER, or none with --column "{role}="'
        raise InputError(f"{cause}; {remedy}", path, f"row {frame['row'][unread.index].iloc[0]}")
    frame[role] = _objects([values.get(cell) for cell in frame[role].tolist()])
    return {at: f'"{cell[:40]}" is not a {role}' for at, cell in unread.items()}


def places(frame: pd.DataFrame, faults: Mapping[Any, str]) -> list[SetAside]:
    """The rows with these faults."""
    return [SetAside(frame["sheet"][at], frame["row"][at], why) for at, why in faults.items()]


def record_key(number: str) -> str:
    """An id without differences of case, or of the zeros and marks that spreadsheets change."""
    text = normal_form(number)
    return (re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text).lstrip("0") or "0"


def _objects(values: list[Any]) -> "pd.Series[Any]":
    return pd.Series(values, dtype=object)


def _keys(frame: pd.DataFrame) -> list[str]:
    """A record's id; without one, a digest of its content and of how often that came before."""
    seen: dict[tuple[str, ...], int] = {}
    keys = []
    for number, *rest in zip(*(frame[c] for c in ("id", "asset", "date", "text")), strict=True):
        if number:
            keys.append(record_key(number))
        else:
            content = tuple(normal_form(str(part or "")) for part in rest)
            seen[content] = seen.get(content, 0) + 1
            keys.append(f"k{digest(content, seen[content])[:11]}")
    return keys
