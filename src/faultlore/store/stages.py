"""Results kept under a fingerprint of all that went into them, so that none is ever stale."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

import faultlore
from faultlore.files import delete, drafting, naming, sync
from faultlore.rdf.identity import digest
from faultlore.rdf.triples import SCHEMA, Triples, concat
from faultlore.store.locking import Outdated, WriteLock

__all__ = ["Artifact", "Stages"]

# The one before the current result stays for readers that opened it, and makes an undo free.
_RESULTS_KEPT = 2
_SIZES = "sizes.json"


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
        return concat(self.table(file.stem).cast(SCHEMA) for file in self.files())

    def files(self) -> list[Path]:
        """The Parquet files of that graph, in order."""
        return [self.folder / "triples.parquet", *sorted(self.folder.glob("triples-*.parquet"))]

    def take(self, files: Sequence[Path]) -> None:
        """Add the files that an engine wrote to the graph."""
        for at, file in enumerate(files):
            shutil.move(file, self.folder / f"triples-{at:07}.parquet")

    def save_table(self, name: str, table: pa.Table) -> None:
        """Keep a table beside the graph."""
        file = self.folder / f"{name}.parquet"
        pq.write_table(table, file, write_statistics=False, write_page_checksum=True)

    def table(self, name: str) -> pa.Table:
        """A table that was kept."""
        with self.reading():
            file = self.folder / f"{name}.parquet"
            return pq.ParquetFile(file, page_checksum_verification=True).read()

    def count(self) -> int:
        """The size of that graph."""
        with self.reading():
            return sum(pq.read_metadata(file).num_rows for file in self.files())

    def notes(self) -> Any:
        """The notes that were saved."""
        with self.reading():
            return json.loads((self.folder / "notes.json").read_text())

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A result that cannot be read is given up, so that its stage runs again."""
        try:
            yield
        except (OSError, ValueError, RuntimeError) as error:
            delete(self.folder / _SIZES)
            cause = f"this derived result cannot be read ({str(error).strip()})"
            raise Outdated(f"{cause}; try again, and it is rebuilt", self.folder) from error


class Stages:
    """Runs a stage only when no result is stored for its inputs."""

    def __init__(self, folder: Path, lock: WriteLock) -> None:
        self._folder = folder
        self._lock = lock
        self.ran: list[str] = []

    def find(self, stage: str, inputs: object) -> Artifact | None:
        """The stored result for these inputs, which must have a stable repr."""
        folder = self._place(stage, inputs)
        return Artifact(folder) if _is_whole(folder) else None

    def run(self, stage: str, inputs: object, build: Callable[[Artifact], None]) -> Artifact:
        """The result for these inputs; it appears whole or not at all."""
        folder = self._place(stage, inputs)
        if not _is_whole(folder):
            with self._lock, naming(folder):
                if not _is_whole(folder):
                    self._build(folder, build)
                    self.ran.append(stage)
        with suppress(OSError):  # a workspace that is only read
            os.utime(folder)
        return Artifact(folder)

    def forget(self, stage: str) -> None:
        """Delete a stage's results."""
        with self._lock:
            delete(self._folder / stage)

    def _place(self, stage: str, inputs: object) -> Path:
        return self._folder / stage / digest(_code(), inputs)

    def _build(self, folder: Path, build: Callable[[Artifact], None]) -> None:
        delete(folder)
        with drafting(folder.parent) as draft:
            older = sorted(folder.parent.glob("[!.]*"), key=lambda each: -each.stat().st_mtime_ns)
            draft.mkdir()
            build(Artifact(draft))
            files = [file for file in draft.rglob("*") if file.is_file()]
            for file in files:
                sync(file)
            sizes = {file.relative_to(draft).as_posix(): file.stat().st_size for file in files}
            (draft / _SIZES).write_text(json.dumps(sizes))
            draft.rename(folder)
        for result in older[_RESULTS_KEPT - 1 :]:
            delete(result)


def _is_whole(folder: Path) -> bool:
    """A power cut, an interrupted deletion or a careless copy leaves files short or missing."""
    try:
        sizes = json.loads((folder / _SIZES).read_bytes())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


@cache
def _code() -> str:
    """Another release may compute something else from the same inputs."""
    files = sorted(Path(faultlore.__file__).parent.rglob("*.py"))
    return digest(*(file.read_bytes() for file in files))
