"""Keeps the rows that `--where` asks for."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.tables.table import Table
from faultlore.tables.words import squash

__all__ = ["apply_where"]

_CONDITION = re.compile(r"(?P<header>[^=]+?)(?P<operator>!=|==?)(?P<value>.*)", re.DOTALL)


def apply_where(table: Table, conditions: Sequence[str], path: Path) -> Table:
    """The rows that meet every condition; several `=` on one header are alternatives."""
    groups: dict[tuple[str, bool], tuple[pa.Array, list[str]]] = {}
    for condition in conditions:
        parsed = _CONDITION.fullmatch(condition)
        if not parsed:
            raise InputError(f"--where takes HEADER=VALUE or HEADER!=VALUE, not {condition!r}")
        cells = table.column(parsed["header"])
        if cells is None:
            found = ", ".join(f'"{header}"' for header in table.headers if header)
            cause = f'--where names "{parsed["header"].strip()}", but the headers are {found}'
            raise InputError(cause, path, table.sheet and f"sheet {table.sheet}")
        key = squash(parsed["header"]), parsed["operator"] == "!="
        groups.setdefault(key, (cells, []))[1].append(parsed["value"].strip())
    mask = np.ones(len(table), dtype=bool)
    for (_, negated), (cells, values) in groups.items():
        listed = pc.is_in(_compared(cells.fill_null("")), _compared(pa.array(values)))
        mask &= listed.to_numpy(zero_copy_only=False) != negated
    return table.keep(mask)


def _compared(cells: pa.Array) -> pa.Array:
    """Without differences of case, or of how an accent or a whole number was saved."""
    cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKD"))
    return pc.replace_substring_regex(cells, r"^(\d+)[.,]00?$", r"\1")
