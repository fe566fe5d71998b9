"""Reads files with a record a line: JSON Lines, and plain text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from faultlore.errors import InputError
from faultlore.tables.delimited import decode, text_lines
from faultlore.tables.files import reading
from faultlore.tables.limits import MAX_CELL_LENGTH, MAX_CELLS, check_area
from faultlore.tables.numbers import restored_ids
from faultlore.tables.reader import read_tables
from faultlore.tables.roles import ColumnRole
from faultlore.tables.table import Column, ReadOptions, Table, TableFile
from faultlore.tables.where import apply_where

__all__ = ["read_texts"]

_JSON_LINES = (".jsonl", ".ndjson")


def read_texts(path: Path, roles: Sequence[ColumnRole], options: ReadOptions) -> TableFile:
    """Records with the role `text`: a table, `.jsonl` with a key a role, or `.txt`."""
    suffix = path.suffix.lower()
    if suffix not in (*_JSON_LINES, ".txt"):
        return read_tables(path, roles, options)
    with reading(path) as data:
        text, encoding = decode(data, options.encoding)
        numbered = enumerate(text_lines(text), 1)
        lines = {n: line.rstrip("\r\n") for n, line in numbered if line.strip().strip("\x1a")}
        if not lines:
            raise InputError("the file is empty")
        records = [
            {"text": line} if suffix == ".txt" else _record(n, line) for n, line in lines.items()
        ]
        headers = list(dict.fromkeys(key for record in records for key in record))
        check_area(len(records), len(headers), MAX_CELLS)
    if suffix == ".txt" and (found := _as_table(path, [*lines.values()], roles, options)):
        return found
    named = {role.name: role.name for role in roles} | dict(options.columns)
    for number, record in zip(lines, records, strict=True):
        if not isinstance(own := record.get(named["text"]), str):
            raise InputError(f'the record has no "{named["text"]}"', path, f"line {number}")
        if len(own) > MAX_CELL_LENGTH:
            raise InputError(
                f"a text has over {MAX_CELL_LENGTH:,} characters", path, f"line {number}"
            )
    ids = {named[role.name] for role in roles if role.holds_ids}
    cells = [pa.array([_cell(own.get(key)) for own in records], pa.string()) for key in headers]
    table = Table(
        None,
        0,
        tuple(headers),
        {role: [Column(headers.index(key), key)] for role, key in named.items() if key in headers},
        np.array(list(lines)),
        [restored_ids(c) if key in ids else c for key, c in zip(headers, cells, strict=True)],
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
    if line.lstrip().startswith("["):
        raise InputError("this is a JSON array; write an object a line", place=f"line {number}")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"bad JSON: {error.args[0]}", place=f"line {number}") from None
    return record if isinstance(record, dict) else {}


def _cell(value: object) -> str | None:
    if not isinstance(value, str | int | float):
        return None
    return str(value).encode(errors="replace").decode()  # JSON allows half a surrogate pair
