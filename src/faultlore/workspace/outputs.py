"""Keeps a command's output from destroying a source, or a person's edits to earlier output."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlore.errors import InputError
from faultlore.files import before_replacing, file_digest, write_file
from faultlore.rdf.identity import digest
from faultlore.workspace.knowledge import KNOWLEDGE_FOLDERS
from faultlore.workspace.layout import STORE
from faultlore.workspace.snapshot import Snapshot

__all__ = ["writing"]


@contextmanager
def writing(
    snapshot: Snapshot, file: Path | str | None, *, force: bool, suffix: str | None = None
) -> Iterator[None]:
    """Refuse a path that must not be written; remember what is written there."""
    if file is None:
        yield
        return
    path = Path(file)
    if suffix and path.suffix.lower() != suffix:
        raise InputError(f"the extension must be {suffix}", path)
    resolved, root = path.resolve(), snapshot.knowledge.root
    if any(resolved == Path(source.origin) for source in snapshot.sources):
        raise InputError("is one of the sources; write to another file", path)
    if any(resolved.is_relative_to(root / folder) for folder in KNOWLEDGE_FOLDERS):
        raise InputError("would be read back as part of the workspace; write it elsewhere", path)
    if resolved.is_relative_to(root / STORE):
        raise InputError("is inside the store; write it elsewhere", path)
    record = root / STORE / "cache" / f"written-{digest(str(resolved))}"
    is_edited = path.is_file() and path.stat().st_size and _holds_edits(path, record)
    if is_edited and not force:
        raise InputError(
            "holds work that faultlore did not write; choose another name, or replace it with "
            "--force (answers in a workbook are safe once `faultlore correct` has read them)",
            path,
        )

    outer = before_replacing.get(None)

    def remember(draft: Path, target: Path) -> None:
        """Noted first, and with the old content, so that after a kill neither looks edited."""
        if outer:
            outer(draft, target)
        if target.resolve() == resolved and os.access(root / STORE, os.W_OK):
            unedited = [draft, path] if path.is_file() and not is_edited else [draft]
            write_file(record, " ".join(map(file_digest, unedited)).encode())

    watching = before_replacing.set(remember)
    try:
        yield
    finally:
        before_replacing.reset(watching)


def _holds_edits(path: Path, record: Path) -> bool:
    if path.suffix.lower() == ".xlsx":
        # A workbook tells this itself, since `audit` may have had no lasting workspace.
        from faultlore.report import is_as_written

        return not is_as_written(path)
    if not record.exists():
        # An unknown orders.csv is more likely a plant's own records than an earlier export.
        return path.suffix.lower() == ".csv"
    return file_digest(path).encode() not in record.read_bytes().split()
