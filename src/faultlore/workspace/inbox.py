"""Adds what arrives as bytes or rows, where `add` takes files."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.store.manifest import Manifest
from faultlore.workspace.sources import Receipt

__all__ = ["Inbox", "NameTaken"]

_PLAIN_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*.][^\x00-\x1f<>:"/\\|?*]*')
_LONGEST_NAME = 200  # bytes


class NameTaken(InputError):
    """Another upload has the name, and would be lost."""


@dataclass(frozen=True)
class Inbox:
    """A file passes through one folder, so that the same name is the same source."""

    manifest: Manifest
    add: Callable[..., list[Receipt]]

    def upload(
        self, kind: str, name: str, content: bytes, *, replace: bool = False, **options: Any
    ) -> Receipt:
        """Add a file's content; other content under an earlier upload's name needs `replace`."""
        if not _PLAIN_NAME.fullmatch(name) or len(name.encode()) > _LONGEST_NAME:
            raise InputError(f"{name!r} is not a plain file name")
        file = self._place("uploads", name)
        with self.manifest.lock:
            if not replace and self._stored(file) not in (None, content):
                raise NameTaken(
                    "another file was uploaded under this name; rename or replace", name
                )
            return self._added(kind, file, content, options)

    def append(self, kind: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> Receipt:
        """Add rows to this month's source of posted events, failures or readings."""
        file = self._place("posted", f"posted-{kind}-{datetime.now(UTC):%Y-%m}.csv")
        with self.manifest.lock:
            earlier, text = self._stored(file), io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows if earlier else [header, *rows])
            content = (earlier or b"") + text.getvalue().encode()
            options = {"encoding": "utf-8", "decimal": "point"}
            return self._added(kind, file, content, options)

    def _place(self, folder: str, name: str) -> Path:
        return (self.manifest.file.parent / "cache" / folder / name).resolve()

    def _stored(self, file: Path) -> bytes | None:
        own = [source for source in self.manifest.sources() if source.origin == str(file)]
        return self.manifest.path(own[0]).read_bytes() if own else None

    def _added(self, kind: str, file: Path, content: bytes, options: dict[str, Any]) -> Receipt:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            file.write_bytes(content)
            return self.add(kind, file, **options)[0]
        except InputError as error:
            named = file.name if error.file == file else error.file
            raise InputError(error.cause, named, error.place) from error
        finally:
            file.unlink(missing_ok=True)
