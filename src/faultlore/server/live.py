"""The index to answer from while people go on editing the workspace."""

import threading
from pathlib import Path

from faultlore.errors import InputError
from faultlore.store.index import Index
from faultlore.workspace import Workspace

__all__ = ["LiveIndex"]


class LiveIndex:
    """Follows edits; when one breaks the workspace, the last good index stays."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._outside: list[Path] = []
        self._seen = self._stamp()
        self._index = self._open()
        self.problem: str | None = None

    def current(self) -> Index:
        """The index, rebuilt first if a file has changed."""
        with self._lock:
            if (stamp := self._stamp()) != self._seen:
                self._seen = stamp
                try:
                    self._index, self.problem = self._open(), None
                except (InputError, OSError) as error:
                    self.problem = str(error)
            return self._index

    def _open(self) -> Index:
        snapshot = self._workspace.snapshot()
        imported = [document.path for document in snapshot.knowledge.loaded.documents]
        self._outside = sorted(set(imported) - set(self._workspace.inputs()))
        return snapshot.index

    def _stamp(self) -> dict[Path, tuple[int, int, int] | None]:
        return {path: _changes(path) for path in [*self._workspace.inputs(), *self._outside]}


def _changes(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
