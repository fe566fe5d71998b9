"""Adds what arrives as bytes or rows, where `add` takes files."""

import csv
import dataclasses
import io
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.files import delete, naming
from faultlore.store.manifest import Source
from faultlore.workspace.layout import Config
from faultlore.workspace.sources import Receipt, Sources

__all__ = ["Inbox", "NameTaken"]

_PLAIN_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*.][^\x00-\x1f<>:"/\\|?*]*')
_LONGEST_NAME = 200  # bytes


class NameTaken(InputError):
    """A source has the name, and would be lost."""


@dataclasses.dataclass(frozen=True)
class Inbox:
    """What arrives has no path, so its name says which source it is."""

    reader: Sources
    config: Config

    def upload(
        self, kind: str, name: str, content: bytes, *, replace: bool = False, **options: Any
    ) -> Receipt:
        """Add a file's content; taking the place of a source needs `replace`."""
        if not _PLAIN_NAME.fullmatch(name) or len(name.encode()) > _LONGEST_NAME:
            raise InputError(f"{name!r} is not a plain file name")
        with self.reader.manifest.editing() as sources:
            if not replace and _named(sources, name):
                raise NameTaken("a source has this name; rename the file, or replace it", name)
            return self._added(sources, kind, name, content, options)

    def append(self, kind: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> Receipt:
        """Add all the rows, or none, to this month's source of posted ones."""
        name, manifest = f"posted-{kind}-{datetime.now(UTC):%Y-%m}.csv", self.reader.manifest
        with manifest.editing() as sources:
            earlier, text = _named(sources, name), io.StringIO()
            csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows if earlier else [header, *rows])
            content = manifest.path(earlier).read_bytes() if earlier else b""
            content += text.getvalue().encode()
            receipt = self._added(sources, kind, name, content, {"encoding": "utf-8"})
            first = content.count(b"\n") - len(rows) + 1
            for unread in receipt.set_aside:
                if (at := unread["row"] - first) >= 0:
                    raise InputError(f"nothing was stored; item {at}: {unread['reason']}")
            return receipt

    def _added(
        self, sources: list[Source], kind: str, name: str, content: bytes, options: dict[str, Any]
    ) -> Receipt:
        file = (self.reader.cache / "inbox" / name).resolve()
        if earlier := _named(sources, name):
            sources[sources.index(earlier)] = dataclasses.replace(earlier, origin=str(file))
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with naming(file):
                file.write_bytes(content)
            return self.reader.add(sources, kind, file, options, self.config)
        except InputError as error:
            named = name if error.file == file else error.file
            raise InputError(error.cause, named, error.place) from error
        finally:
            delete(self.reader.cache / "inbox")  # with whatever a killed server left there


def _named(sources: Sequence[Source], name: str) -> Source | None:
    own = [source for source in sources if Path(source.copy).name == name]
    return min(own, key=lambda source: source.name != name, default=None)
