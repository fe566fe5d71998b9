"""Writing a file so that it is there whole or not at all, and naming its content."""

import errno
import hashlib
import os
import platform
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

__all__ = [
    "before_replacing",
    "delete",
    "drafting",
    "file_digest",
    "is_vacant",
    "lack_of_room",
    "naming",
    "replacing",
    "sync",
    "together",
    "write_file",
]

before_replacing: ContextVar[Callable[[Path, Path], None]] = ContextVar("before_replacing")
"""If set, it is called with each finished draft and the path that it is about to replace."""

_held: ContextVar[tuple[ExitStack, dict[Path, Path]]] = ContextVar("held")

_HOST = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
_DRAFT = re.compile(r"\.faultlore-(?P<host>\w{8})-(?P<process>\d{1,9})-\w{8}")
_LONGEST_WRITE = 86_400  # seconds
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def file_digest(file: Path) -> str:
    """A short name for a file's content."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:12]


def write_file(path: Path, content: bytes) -> None:
    """Write the whole file, or leave what was there."""
    with replacing(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` when the block ends well."""
    with naming(path), ExitStack() as own:
        cleanup, waiting = _held.get((own, None))
        draft = cleanup.enter_context(drafting(path.parent))
        yield draft
        sync(draft)
        if announce := before_replacing.get(None):
            announce(draft, path)
        if waiting is None:
            _land(draft, path)
        else:
            waiting[path] = draft


@contextmanager
def together() -> Iterator[None]:
    """Replace no file until all are written; a kill leaves the last one missing, never a mix."""
    waiting: dict[Path, Path] = {}
    with ExitStack() as cleanup:
        cleanup.callback(_held.reset, _held.set((cleanup, waiting)))
        yield
        for last in list(waiting)[-1:]:
            last.unlink(missing_ok=True)
        for path, draft in waiting.items():
            with naming(path):
                _land(draft, path)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A free, hidden path in the folder, which is deleted afterwards, or by the next writer."""
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    for each in made:
        _sync_folder(each.parent)
    for left in filter(_is_abandoned, folder.glob(".faultlore-*")):
        delete(left)
    draft = folder / f".faultlore-{_HOST}-{os.getpid()}-{os.urandom(4).hex()}"
    try:
        yield draft
    finally:
        delete(draft)


def is_vacant(folder: Path) -> bool:
    """Whether a folder holds nothing but what killed writers left."""
    return all(_DRAFT.fullmatch(entry.name) for entry in folder.iterdir())


def delete(path: Path) -> None:
    """Delete a file or a folder, as far as that is possible."""
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()


def sync(file: Path) -> None:
    """Wait until a file's content would outlast a power cut."""
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def lack_of_room(error: BaseException) -> int | None:
    """The errno, if this error means that a disk is full; libraries have types of their own."""
    for code in _NO_ROOM:
        if os.strerror(code) in str(error) or str(error) == f"IO_{errno.errorcode[code]}":  # lxml
            return code
    return None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """A failure to write becomes an OSError that names this path, and no draft of it."""
    try:
        yield
    except Exception as error:
        named = getattr(error, "filename", None)
        if named and not _DRAFT.search(str(named)):
            raise
        if code := lack_of_room(error) or getattr(error, "errno", None):
            raise OSError(code, os.strerror(code), str(path)) from error
        raise


def _land(draft: Path, path: Path) -> None:
    draft.replace(path)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network disks cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _is_abandoned(path: Path) -> bool:
    if not (draft := _DRAFT.fullmatch(path.name)):
        return False
    try:
        if draft["host"] == _HOST and os.name == "posix":
            os.kill(int(draft["process"]), 0)  # sends nothing, but fails if the process is gone
        return time.time() - path.stat().st_mtime > _LONGEST_WRITE
    except OSError as error:
        return isinstance(error, ProcessLookupError)
