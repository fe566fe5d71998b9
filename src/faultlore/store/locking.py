"""Writers take turns. Readers take no lock, and start again if a file goes from under them."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from faultlore.errors import InputError

__all__ = ["STORE", "Outdated", "WriteLock", "retried"]

STORE = ".faultlore"
_SILENT_WAIT = 1  # seconds
_Result = TypeVar("_Result")


class Outdated(InputError):
    """A file of the store is gone or was damaged; a new snapshot does without it."""


class WriteLock:
    """A thread may take it again; the system frees it when its process dies."""

    def __init__(self, store: Path, check: Callable[[], object] = lambda: None) -> None:
        from filelock import FileLock  # too slow to import for `--help`

        self._store = store
        self._check = check
        self._lock = FileLock(store.resolve() / "lock", is_singleton=True)

    def __enter__(self) -> None:
        try:
            self._lock.acquire(timeout=_SILENT_WAIT)
        except TimeoutError:
            waiting = "Waiting for another faultlore command that is writing to %s."
            logging.getLogger(__name__).warning(waiting, self._store.parent)
            self._lock.acquire()
        try:
            self._check()
        except BaseException:
            self._lock.release()
            raise

    def __exit__(self, *_: object) -> None:
        self._lock.release()


def retried(action: Callable[[], _Result]) -> _Result:
    """Act again, with writers kept out, for as long as another file proves outdated."""
    lock, failed = None, set()
    while True:
        try:
            with lock or nullcontext():
                return action()
        except Outdated as error:
            if error.file in failed:
                raise
            failed.add(error.file)
            lock = WriteLock(next(p for p in Path(error.file or "").parents if p.name == STORE))
