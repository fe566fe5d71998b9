"""The list of sources and their copies: the only part of the store that cannot be rebuilt."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from faultlore.errors import InputError
from faultlore.files import replacing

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
    """Reads and replaces the list of sources, oldest first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.file = folder / "manifest.json"
        self._copies = folder / "sources"
        self.lock = FileLock(folder / "lock")

    def sources(self) -> list[Source]:
        """The sources as last committed."""
        if not self.file.exists():
            return []
        try:
            manifest = json.loads(self.file.read_bytes())
            if manifest["format"] > FORMAT:
                cause = f"the store has format {manifest['format']}, and this faultlore reads"
                raise InputError(f"{cause} up to {FORMAT}; upgrade faultlore", self.file)
            sources = [Source(**source) for source in manifest["sources"]]
            if any(self.path(s).resolve().parents[1] != self._copies.resolve() for s in sources):
                raise ValueError("a copy lies outside the store")
            return sources
        except (ValueError, KeyError, TypeError) as error:
            cause = f"the manifest is damaged ({error}); restore it from git or a backup"
            raise InputError(cause, self.file) from error

    def path(self, source: Source) -> Path:
        """Where the source's copy is."""
        return self._folder / source.copy

    def keep(self, file: Path) -> str:
        """Copy a file into the store; the copy lasts only if the edit commits a source with it."""
        content = file.read_bytes()
        copy = f"sources/{hashlib.sha256(content).hexdigest()[:16]}/{file.name}"
        with replacing(self._folder / copy) as temporary:
            temporary.write_bytes(content)
        return copy

    @contextmanager
    def editing(self) -> Iterator[list[Source]]:
        """Change the list under the lock; all of the change is committed, or none."""
        with self.lock:
            committed = self.sources()
            sources = list(committed)
            before = set(self._copies.glob("*"))
            try:
                yield sources
                manifest = {"format": FORMAT, "sources": [asdict(source) for source in sources]}
                with replacing(self.file) as temporary:
                    temporary.write_text(json.dumps(manifest, indent=1) + "\n")
            finally:
                # Only copies that this edit made or gave up go, so a lost manifest loses no file.
                made = set(self._copies.glob("*")) - before
                for unused in (made | self._folders(committed)) - self._folders(self.sources()):
                    shutil.rmtree(unused, ignore_errors=True)

    def _folders(self, sources: Sequence[Source]) -> set[Path]:
        return {self.path(source).parent for source in sources}
