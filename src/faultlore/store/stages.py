"""Results kept under a fingerprint of all that went into them, so that none is ever stale."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import BaseFileLock

import faultlore
from faultlore.rdf.identity import digest
from faultlore.rdf.triples import SCHEMA, Triples, concat

__all__ = ["Artifact", "Stages"]

# The one before the current result stays for readers that opened it, and makes an undo free.
_RESULTS_KEPT = 2


@dataclass(frozen=True)
class Artifact:
    """One stage's result: a folder that is written once."""

    folder: Path

    @property
    def key(self) -> str:
        """The fingerprint, for later stages to build theirs on."""
        return self.folder.name

    def save(self, triples: Triples, **notes: Any) -> None:
        """Write the stage's graph, and anything else that it found as JSON."""
        self.save_table("triples", triples)
        (self.folder / "notes.json").write_text(json.dumps(notes))

    def triples(self) -> Triples:
        """The graph that was saved."""
        return concat(pq.ParquetFile(file).read().cast(SCHEMA) for file in self.files())

    def files(self) -> list[Path]:
        """The Parquet files of that graph, in order."""
        return [self.folder / "triples.parquet", *sorted(self.folder.glob("triples-*.parquet"))]

    def take(self, files: Sequence[Path]) -> None:
        """Add the files that an engine wrote to the graph."""
        for at, file in enumerate(files):
            shutil.move(file, self.folder / f"triples-{at:07}.parquet")

    def save_table(self, name: str, table: pa.Table) -> None:
        """Keep a table beside the graph."""
        pq.write_table(table, self.folder / f"{name}.parquet", write_statistics=False)

    def table(self, name: str) -> pa.Table:
        """A table that was kept."""
        return pq.ParquetFile(self.folder / f"{name}.parquet").read()

    def count(self) -> int:
        """The size of that graph."""
        return sum(pq.read_metadata(file).num_rows for file in self.files())

    def notes(self) -> Any:
        """The notes that were saved."""
        return json.loads((self.folder / "notes.json").read_text())


class Stages:
    """Runs a stage only when no result is stored for its inputs."""

    def __init__(self, folder: Path, lock: BaseFileLock) -> None:
        self._folder = folder
        self._lock = lock
        self.ran: list[str] = []

    def find(self, stage: str, inputs: object) -> Artifact | None:
        """The stored result for these inputs, which must have a stable repr."""
        folder = self._place(stage, inputs)
        return Artifact(folder) if folder.is_dir() else None

    def run(self, stage: str, inputs: object, build: Callable[[Artifact], None]) -> Artifact:
        """The result for these inputs; it appears whole or not at all."""
        folder = self._place(stage, inputs)
        if not folder.is_dir():
            with self._lock:
                if not folder.is_dir():
                    self._build(folder, build)
                    self.ran.append(stage)
        os.utime(folder)
        return Artifact(folder)

    def forget(self, stage: str) -> None:
        """Delete a stage's results."""
        with self._lock:
            shutil.rmtree(self._folder / stage, ignore_errors=True)

    def _place(self, stage: str, inputs: object) -> Path:
        return self._folder / stage / digest(_code(), inputs)

    def _build(self, folder: Path, build: Callable[[Artifact], None]) -> None:
        folder.parent.mkdir(parents=True, exist_ok=True)
        for unfinished in folder.parent.glob(".*"):
            shutil.rmtree(unfinished)
        older = sorted(folder.parent.iterdir(), key=lambda result: -result.stat().st_mtime_ns)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            build(Artifact(draft))
            for file in draft.rglob("*.*"):
                with file.open("r+b") as written:
                    os.fsync(written.fileno())
            draft.rename(folder)
            # Moved first, so that a kill during the deletion leaves no half of a result.
            for result in older[_RESULTS_KEPT - 1 :]:
                result.rename(Path(scratch, result.name))


@cache
def _code() -> str:
    """Another release may compute something else from the same inputs."""
    files = sorted(Path(faultlore.__file__).parent.rglob("*.py"))
    return digest(*(file.read_bytes() for file in files))
