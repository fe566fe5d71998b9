"""Vectors kept on disk by model and text."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from faultlore.text.bert import Vectors

__all__ = ["cached"]

_TABLE = "CREATE TABLE IF NOT EXISTS vectors (model, text, vector, PRIMARY KEY (model, text))"
_TEXTS_IN_A_QUERY = 500
_READ_ONLY = ("SQLITE_READONLY", "SQLITE_CANTOPEN")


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
            known = _kept(file, model, distinct, compute)
        except sqlite3.DatabaseError:  # damaged
            file.unlink(missing_ok=True)
            known = _kept(file, model, distinct, compute)
    joined = np.frombuffer(b"".join(known[text] for text in texts), np.float32)
    return joined.reshape(len(texts), -1).copy()


def _kept(
    file: Path, model: str, texts: list[str], compute: Callable[[Sequence[str]], Vectors]
) -> dict[str, bytes]:
    try:
        with closing(sqlite3.connect(file, timeout=60)) as database, database:
            database.execute(_TABLE)
            known = _stored(database, model, texts)
            new = _computed([text for text in texts if text not in known], compute)
            rows = [(model, text, vector) for text, vector in new.items()]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname.startswith(_READ_ONLY):
            return _computed(texts, compute)
        cause = f"cannot be written ({error}); see that its disk has room"
        raise OSError(None, cause, str(file)) from error
    return known | new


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
