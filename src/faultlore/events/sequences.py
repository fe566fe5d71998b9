"""Reads SPMF's sequence files, in which item 0 is the failure."""

import re
from pathlib import Path

import pandas as pd

from faultlore.errors import InputError
from faultlore.tables.delimited import decode, text_lines
from faultlore.tables.files import reading

__all__ = ["is_sequence_file", "read_sequences"]

_FAILURE = "0"
_ENDING = re.compile(rb"(?m)^[^#@%\n]*-1 +-2[ \t]*$")


def is_sequence_file(path: Path) -> bool:
    """Whether an early line ends as a sequence does."""
    with path.open("rb") as file:
        return bool(_ENDING.search(file.read(1 << 20).replace(b"\0", b"").replace(b"\r", b"\n")))


def read_sequences(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """A log's rows: each sequence is an asset, and an itemset with no time comes a second on."""
    rows = []
    with reading(path) as data:
        lines = enumerate(text_lines(decode(data, encoding)[0]), 1)
        sequences = [
            (number, line) for number, line in lines if line.strip() and line[0] not in "#@%"
        ]
        for asset, (number, line) in enumerate(sequences, 1):
            latest = -1
            for itemset in line.strip().removesuffix("-2").split("-1"):
                items = re.sub(r"<\d+>", " ", itemset).split()
                if bad := [item for item in items if not item.isdecimal()]:
                    raise InputError(
                        f'"{bad[0][:40]}" is not an item of a sequence', place=f"line {number}"
                    )
                stamp = re.search(r"<(\d{1,9}|[0-3]\d{9})>", itemset)
                time = int(stamp[1]) if stamp else latest + 1
                latest = max(latest, time) if items else latest
                rows += [
                    (f"sequence {asset}", time, item, item == _FAILURE, number) for item in items
                ]
    frame = pd.DataFrame(rows, columns=["asset", "time", "name", "is_failure", "row"])
    names = frame["name"].mask(frame["is_failure"], "failure")
    return frame.assign(name=names, is_replacement=False, lasts=0, cost=float("nan"), sheet="")
