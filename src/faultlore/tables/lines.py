"""Reads files with a record a line: JSON Lines, and plain text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from faultlore.errors import InputError
from faultlore.tables.delimited import decode
from faultlore.tables.files import reading
from faultlore.tables.limits import MAX_CELL_LENGTH
from faultlore.tables.reader import read_tables
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import Column, ReadOptions, Table, TableFile
from faultlore.tables.where import apply_where

__all__ = ["read_texts"]


def read_texts(path: Path, roles: Sequence[ColumnRole], options: ReadOptions) -> TableFile:
    """Records with the role `text`: a table, `.jsonl` with a key a role, or `.txt`."""
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".txt"):
        return read_tables(path, roles, options)
    with reading(path) as data:
        text, encoding = decode(data, options.encoding)
        lines = {n: line.rstrip("\r") for n, line in enumerate(text.split("\n"), 1) if line.strip()}
        if not lines:
            raise InputError("the file is empty")
        records = [
            _record(n, line) if suffix == ".jsonl" else {"text": line} for n, line in lines.items()
        ]
    if suffix == ".txt" and (found := _as_table(path, [*lines.values()], roles, options)):
        return found
    named = {role.name: role.name for role in roles} | dict(options.columns)
    headers = list(dict.fromkeys(key for record in records for key in record))
    for number, record in zip(lines, records, strict=True):
        if not isinstance(own := record.get(named["text"]), str):
            raise InputError(f'the record has no "{named["text"]}"', path, f"line {number}")
        if len(own) > MAX_CELL_LENGTH:
            raise InputError(
                f"a text has over {MAX_CELL_LENGTH:,} characters", path, f"line {number}"
            )
    table = Table(
        None,
        0,
        tuple(headers),
        {role: [Column(headers.index(key), key)] for role, key in named.items() if key in headers},
        np.array(list(lines)),
        [pa.array([_cell(record.get(key)) for record in records], pa.string()) for key in headers],
    )
    kept = apply_where(table, options.where, path)
    return TableFile([kept], [], encoding, filtered=len(table) - len(kept))


def _as_table(
    path: Path, lines: list[str], roles: Sequence[ColumnRole], options: ReadOptions
) -> TableFile | None:
    """Spreadsheets and SAP save tables as .txt too."""
    if 2 * sum("\t" in line.strip() or line.count("|") > 2 for line in lines) > len(lines):
        return read_tables(path, roles, options)
    try:
        file = read_tables(path, roles, options)
    except InputError:
        return None
    return file if len(file.tables[0].columns) > 1 else None


def _record(number: int, line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"bad JSON: {error.args[0]}", place=f"line {number}") from None
    return record if isinstance(record, dict) else {}


def _cell(value: object) -> str | None:
    if not isinstance(value, str | int | float):
        return None
    return str(value).encode(errors="replace").decode()  # JSON allows half a surrogate pair
