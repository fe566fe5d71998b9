"""Reads tables of events, failures and readings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.errors import InputError
from faultlore.tables import (
    ColumnRole,
    ReadOptions,
    SetAside,
    Table,
    TableFile,
    apply_where,
    read_tables,
)
from faultlore.tables.cell_words import CellWords
from faultlore.tables.costs import DecimalMark
from faultlore.tables.dates import Ambiguous, DateOrder
from faultlore.tables.grid import column_letter, filled
from faultlore.tables.numbers import read_numbers
from faultlore.tables.records import DATE_FIX, DECIMAL_FIX, convert_costs, places
from faultlore.tables.times import is_whole_day, joined_times, read_times

__all__ = ["LogOptions", "LogTable", "numbers_under", "other_columns", "read_log"]

_WHOLE_PLANT = "plant"
_DAY = 86_400
_ANY_FAILURE = "failure"


@dataclass(frozen=True)
class LogOptions:
    """How to read times and costs, and which rows are failures."""

    dates: DateOrder | None = None
    timezone: str | None = None
    decimal: DecimalMark | None = None
    failure_when: Sequence[str] = ()


@dataclass(frozen=True)
class LogTable:
    """A file's rows: `asset`, `time`, `lasts`, `name`, `sheet` and `row`.

    Events and failures also have `is_failure`, `is_replacement` and `cost`; readings have `value`.
    """

    frame: pd.DataFrame
    file: TableFile
    set_aside: list[SetAside]
    facts: dict[str, str]
    """For the receipt: the cells and columns that gave no reading."""


@dataclass
class _Unread:
    """What a table of readings holds besides numbers."""

    cells: int = 0
    first: str = ""
    columns: list[str] = field(default_factory=list)

    def facts(self) -> dict[str, str]:
        facts = {
            "cells that are no number": self.first and f"{self.cells:,}, such as {self.first}",
            "columns that are not numbers": ", ".join(dict.fromkeys(self.columns)),
        }
        return {name: fact for name, fact in facts.items() if fact}


def read_log(
    kind: str,
    path: Path,
    roles: Sequence[ColumnRole],
    words: CellWords,
    options: ReadOptions,
    log: LogOptions,
) -> LogTable:
    """A row without its time, its asset or its event is set aside."""
    file = read_tables(path, roles, options)
    frames, set_aside = [], list(file.set_aside)
    unread = _Unread()
    for table in file.tables:
        frame, faults = _placed(table, words, log, path)
        if kind == "readings":
            if "sensor" in table.columns:
                unnamed = frame.index[~filled(table.values("sensor"))]
                faults = dict.fromkeys(unnamed, "it names no sensor") | faults
            own = _readings(table, frame.drop(index=list(faults)), log.decimal, unread, path)
        else:
            own = frame.assign(**_events(kind, table, log, path))
            faults |= dict.fromkeys(own.index[own["name"].isna()], "it names no event")
            own["cost"] = np.nan
            if "cost" in table.columns:
                costs = (
                    frame[own["is_failure"]]
                    .assign(cost=table.values("cost").to_pandas())
                    .reset_index(names="at")
                )
                faults |= {
                    costs["at"][n]: why
                    for n, why in convert_costs(costs, words, log.decimal, path).items()
                }
                own.loc[costs["at"], "cost"] = costs["cost"].astype(float).to_numpy()
            own = own.drop(index=list(faults))
        frames.append(own)
        set_aside += places(frame.astype({"row": object}) if faults else frame, faults)
    set_aside = [row._replace(sheet=row.sheet or None) for row in set_aside]
    joined = pd.concat(frames, ignore_index=True).astype({"time": np.int64})
    set_aside.sort(key=lambda row: (row.sheet or "", row.row))
    return LogTable(joined, file, set_aside, unread.facts())


def other_columns(table: Table) -> dict[str, pa.Array]:
    """The columns that have a header and no role."""
    taken = {column.index for columns in table.columns.values() for column in columns}
    found: dict[str, pa.Array] = {}
    for n, header in enumerate(table.headers):
        if header and n not in taken:
            found[f"{header} ({column_letter(n)})" if header in found else header] = table.cells[n]
    return found


def numbers_under(
    header: str, cells: pa.Array, mark: DecimalMark | None, path: Path
) -> NDArray[np.float64]:
    """A column's numbers; NaN for any other cell."""
    try:
        return read_numbers(cells, mark)
    except Ambiguous as error:
        cause = f'"{error.args[0]}" under "{header}" can be read in two ways; {DECIMAL_FIX}'
        raise InputError(cause, path) from None


def _placed(
    table: Table, words: CellWords, log: LogOptions, path: Path
) -> tuple[pd.DataFrame, dict[Any, str]]:
    parts = [table.values(role) for role in ("date", "time") if role in table.columns]
    if not parts:
        raise _no_column("time", table, path)
    try:
        cells = joined_times(*parts) if parts[1:] else parts[0]
        times = read_times(cells, words, log.dates, log.timezone)
    except Ambiguous as error:
        row = table.rows[pc.index(pc.starts_with(cells, error.args[0]), True).as_py()]
        raise InputError(
            f'the date "{error.args[0]}" can be read in two ways; {DATE_FIX}', path, f"row {row}"
        ) from None
    except InputError as error:
        raise InputError(error.cause, path) from None
    unread = np.flatnonzero(np.isnan(times)).tolist()
    if 2 * len(unread) > len(times):
        cause = (
            f'"{cells[unread[0]].as_py() or ""}" is not a time, nor is most of its column; write '
            "them as 2015-09-14 06:00, or name another column with --column time=HEADER"
        )
        raise InputError(cause, path, f"row {table.rows[unread[0]]}")
    assets = table.values("asset").to_pandas() if "asset" in table.columns else _WHOLE_PLANT
    frame = pd.DataFrame(
        {"asset": assets, "time": times, "sheet": table.sheet or "", "row": table.rows}
    )
    # A day with no hour may mean any time of that day.
    frame["lasts"] = np.where(is_whole_day(cells, table.sheet is not None), _DAY - 1, 0)
    faults = dict.fromkeys(frame.index[frame["asset"].isna()], "it names no asset")
    return frame, faults | {
        at: f'"{(cells[at].as_py() or "")[:40]}" is not a time' for at in unread
    }


def _events(kind: str, table: Table, log: LogOptions, path: Path) -> dict[str, Any]:
    event, part, failure = (table.values(role) for role in ("event", "replacement", "failure"))
    if kind == "events" and not {"event", "replacement"} & table.columns.keys():
        if "failure" in table.columns:
            raise InputError(
                "this table names only failures; add it with `faultlore add failures`", path
            )
        raise _no_column("event", table, path)
    names = event if "event" in table.columns else part
    is_failure = np.full(len(table), kind == "failures")
    if log.failure_when:
        is_failure = np.isin(table.rows, apply_where(table, tuple(log.failure_when), path).rows)
        if not is_failure.any():
            raise InputError(
                f"no row has {' and '.join(log.failure_when)}, so none is a failure", path
            )
        # A trip raises many codes, so those name the failure only if they are what picks it out.
        others = pc.unique(names.filter(~is_failure))
        picked = pc.unique(names.filter(is_failure))
        by_name = any(
            table.column(own.partition("=")[0].rstrip("!<>~ ")) is names for own in log.failure_when
        )
        if by_name or (len(picked) == 1 and picked[0] not in others):
            failure = pc.coalesce(failure, names)
    return {
        "name": pc.if_else(is_failure, failure.fill_null(_ANY_FAILURE), names).to_pandas(),
        "is_failure": is_failure,
        "is_replacement": ~is_failure & ("event" not in table.columns),
    }


def _readings(
    table: Table, frame: pd.DataFrame, mark: DecimalMark | None, unread: _Unread, path: Path
) -> pd.DataFrame:
    """A row for each number of each column that is mostly numbers.

    A historian's table has one such column, and another that names each row's sensor.
    """
    columns: list[pd.DataFrame] = []
    for header, cells in other_columns(table).items():
        values = numbers_under(header, cells, mark, path)
        if 2 * np.isfinite(values).sum() > len(cells) - cells.null_count:
            own = frame.assign(name=header, value=values[frame.index])
            columns.append(own[np.isfinite(own["value"])])
            if len(odd := frame.index[(filled(cells) & np.isnan(values))[frame.index]]):
                cell, row = cells[odd[0]].as_py()[:40], table.rows[odd[0]]
                unread.cells += len(odd)
                unread.first = unread.first or f'"{cell}" under "{header}" in row {row}'
        elif cells.null_count < len(cells):
            unread.columns.append(header)
    if "sensor" in table.columns:
        named = table.values("sensor").to_pandas()
        if len(columns) == 1:
            columns = [columns[0].assign(name=named[columns[0].index])]
        elif "asset" not in table.columns:
            columns = [own.assign(asset=named[own.index]) for own in columns]
        else:
            columns = [own.assign(name=named[own.index] + " " + own["name"]) for own in columns]
    if not columns:
        raise InputError("no column holds a sensor's numbers", path, f"row {table.header_row}")
    return pd.concat(columns)


def _no_column(role: str, table: Table, path: Path) -> InputError:
    headers = ", ".join(f'"{header}"' for header in table.headers[:30] if header)
    cause = f'found no column for the {role} among {headers}; name it with --column "{role}=HEADER"'
    return InputError(cause, path, f"row {table.header_row}")
