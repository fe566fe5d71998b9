"""The snapshot to answer from while people go on editing the workspace."""

import threading
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import Depends, Request

from faultlore.errors import InputError, described
from faultlore.store.locking import Outdated, retried
from faultlore.workspace import Workspace
from faultlore.workspace.snapshot import Snapshot

__all__ = ["Checked", "Indexed", "Live", "Reasoned", "Served"]

_Need = Literal["inferred", "findings", "index"]
# Loaded at once, since later changes delete a snapshot's files while it still answers.
_PARTS: dict[_Need, tuple[str, ...]] = {
    "inferred": ("inferred", "data", "logs", "source_notes"),
    "findings": ("findings", "concluded"),
    "index": ("index",),
}


class Live:
    """Follows edits; when one breaks the workspace, the last good snapshot stays."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.lock = threading.RLock()
        self._outside: list[Path] = []
        self._seen = self._stamp()
        self._version = uuid4().hex
        self._newest: Snapshot | None = None
        self.problem: str | None = None
        self._is_files_fault = False
        self._good: dict[_Need, Snapshot] = {}
        retried(lambda: self._build("index"))

    def version(self) -> str:
        """A name for the state of the files, which builds nothing."""
        with self.lock:
            if (stamp := self._stamp()) != self._seen:
                self._seen, self._version = stamp, uuid4().hex
                self._newest = self.problem = None
            return self._version

    def current(self, need: _Need = "index") -> Snapshot:
        """The newest snapshot that can be built as far as is needed."""
        with self.lock:
            self.version()
            # A full disk mends with no edit, so it is tried again.
            if not (self.problem and self._is_files_fault):
                try:
                    retried(lambda: self._build(need))
                    self.problem = None
                except (InputError, OSError) as error:
                    self.problem = described(error)
                    self._is_files_fault = not isinstance(error, OSError | Outdated)
            return self._good[need]

    def forget(self) -> None:
        """Take a new snapshot next time, since this one has lost a file."""
        with self.lock:
            self._newest = None

    def _build(self, need: _Need) -> None:
        try:
            snapshot = self._newest or (self._reopen() if "index" in self._good else self._open())
            for each in list(_PARTS)[: list(_PARTS).index(need) + 1]:
                for part in _PARTS[each]:
                    getattr(snapshot, part)
                self._good[each] = snapshot
        except Outdated:
            self.forget()
            raise

    def _reopen(self) -> Snapshot:
        """An editor empties a file before it writes it, and an empty file is valid."""
        known = self._good["index"].knowledge
        for document in (*known.loaded.documents, *known.shapes):
            changes = _changes(document.path)
            if changes and not changes[1] and len(document.triples):
                raise InputError("has been emptied; save it again, or delete it", document.path)
        return self._open()

    def _open(self) -> Snapshot:
        self._newest = self.workspace.snapshot()
        imported = {document.path for document in self._newest.knowledge.loaded.documents}
        self._outside = sorted(imported - set(self.workspace.inputs()))
        return self._newest

    def _stamp(self) -> dict[Path, tuple[int, int, int] | None]:
        return {path: _changes(path) for path in [*self.workspace.inputs(), *self._outside]}


def _changes(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


async def _live(request: Request) -> Live:
    live: Live = request.app.state.live
    return live


Served = Annotated[Live, Depends(_live)]


def _reasoned(live: Served) -> Snapshot:
    return live.current("inferred")


def _checked(live: Served) -> Snapshot:
    return live.current("findings")


def _indexed(live: Served) -> Snapshot:
    return live.current()


Reasoned = Annotated[Snapshot, Depends(_reasoned)]
Checked = Annotated[Snapshot, Depends(_checked)]
Indexed = Annotated[Snapshot, Depends(_indexed)]
