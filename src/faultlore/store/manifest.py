"""The list of sources and their copies: the only part of the store that cannot be rebuilt."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.files import delete, write_file
from faultlore.store.locking import Outdated, WriteLock

__all__ = ["FORMAT", "Manifest", "Source"]

FORMAT = 1


@dataclass(frozen=True)
class Source:
    """A file that was added, and how to read it."""

    name: str
    kind: str
    origin: str
    """Where it was added from; the same path again replaces it."""
    copy: str
    """The copy's path inside the store, which holds the hash of its bytes."""
    options: dict[str, Any]
    added: str


class Manifest:
    """Reads and replaces the list of sources, oldest first; a newer format is refused at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.file = folder / "manifest.json"
        self._copies = folder / "sources"
        self._doubts = folder / "cache" / "doubtful-copies"
        self._entries()
        # A newer release may have migrated the store while this one was running.
        self.lock = WriteLock(folder, self._entries)

    def sources(self) -> list[Source]:
        """The sources as last committed."""
        with self._parsing():
            sources = [Source(**entry) for entry in self._entries()]
            copies = self._copies.resolve()
            if any((self._folder / s.copy).resolve().parent.parent != copies for s in sources):
                raise ValueError("a copy lies outside the store")
            return sources

    def path(self, source: Source) -> Path:
        """Where the source's copy is."""
        copy = self._folder / source.copy
        if copy.exists():
            return copy
        if source not in self.sources():
            raise Outdated("another command has replaced or removed it; try again", copy)
        cause = f"the copy of {source.name} is missing; restore it from git, or add the file again"
        raise InputError(cause, copy)

    def keep(self, file: Path) -> str:
        """Copy a file into the store; the copy lasts only if the edit commits a source with it."""
        content = file.read_bytes()
        copy = f"sources/{hashlib.sha256(content).hexdigest()[:16]}/{file.name}"
        if not (self._folder / copy).exists():
            self._doubt(copy)
        write_file(self._folder / copy, content)
        return copy

    @contextmanager
    def editing(self) -> Iterator[list[Source]]:
        """Change the list under the lock; all of the change is committed, or none."""
        with self.lock:
            committed = self.sources()
            sources = list(committed)
            try:
                yield sources
                for copy in {s.copy for s in committed} - {s.copy for s in sources}:
                    self._doubt(copy)
                manifest = {"format": FORMAT, "sources": [asdict(source) for source in sources]}
                write_file(self.file, f"{json.dumps(manifest, indent=1)}\n".encode())
            finally:
                self._delete_unused()

    def _entries(self) -> Any:
        if not self.file.exists():
            return []
        with self._parsing():
            manifest = json.loads(self.file.read_bytes())
            if manifest["format"] > FORMAT:
                cause = f"the store has format {manifest['format']}, and this faultlore reads"
                raise InputError(f"{cause} up to {FORMAT}; upgrade faultlore", self.file)
            return manifest["sources"]

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError) as error:
            cause = f"the manifest is damaged ({error}); restore it from git or a backup"
            raise InputError(cause, self.file) from error

    def _doubt(self, copy: str) -> None:
        """Note a copy that may end up unused; after a kill, the next edit finds the note."""
        self._doubts.mkdir(parents=True, exist_ok=True)
        (self._doubts / Path(copy).parent.name).touch()

    def _delete_unused(self) -> None:
        """Only copies that an edit made or gave up go, so a lost manifest loses no file."""
        used = {self._folder / source.copy for source in self.sources()}
        for doubt in list(self._doubts.glob("*")):
            folder = self._copies / doubt.name
            if not folder.is_symlink():
                for unused in set(folder.glob("*")) - used:
                    delete(unused)
            with suppress(OSError):  # another source has the same bytes
                folder.rmdir()
            delete(doubt)
