"""Vectors kept on disk by model and text."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from faultlore.errors import InputError
from faultlore.text.bert import Vectors

__all__ = ["cached"]

_TABLE = "CREATE TABLE IF NOT EXISTS vectors (model, text, vector, PRIMARY KEY (model, text))"
_TEXTS_IN_A_QUERY = 500


def cached(
    texts: Sequence[str],
    model: str,
    compute: Callable[[Sequence[str]], Vectors],
    folder: Path | None,
) -> Vectors:
    """One row for each text; `compute` gets only the distinct texts that the folder lacks."""
    distinct = list(dict.fromkeys(texts))
    if not distinct:
        return np.zeros((0, 0), np.float32)
    if folder is None:
        known = _computed(distinct, compute)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / "vectors.sqlite"
        try:
            with closing(sqlite3.connect(file, timeout=60)) as database, database:
                database.execute(_TABLE)
                known = _stored(database, model, distinct)
                new = _computed([text for text in distinct if text not in known], compute)
                rows = [(model, text, vector) for text, vector in new.items()]
                database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{error}; this file is only a cache, so delete it", file) from error
        known |= new
    joined = np.frombuffer(b"".join(known[text] for text in texts), np.float32)
    return joined.reshape(len(texts), -1).copy()


def _computed(texts: list[str], compute: Callable[[Sequence[str]], Vectors]) -> dict[str, bytes]:
    return dict(zip(texts, map(np.ndarray.tobytes, compute(texts)), strict=True)) if texts else {}


def _stored(database: sqlite3.Connection, model: str, texts: list[str]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for start in range(0, len(texts), _TEXTS_IN_A_QUERY):
        some = texts[start : start + _TEXTS_IN_A_QUERY]
        marks = ",".join("?" * len(some))
        query = f"SELECT text, vector FROM vectors WHERE model = ? AND text IN ({marks})"
        found.update(database.execute(query, [model, *some]))
    return found
