"""Runs queries in processes of their own, since a running query cannot be interrupted."""

import faulthandler
import io
import multiprocessing
import signal
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.store.index import Index, media_types, write_answer
from faultlore.store.locking import Outdated

__all__ = ["Job", "Limits", "OverLimit", "Unacceptable", "Workers"]

_MOST_WORKERS = 8
_MOST_MEMORY = 4 << 30
_GRACE = 5  # seconds


class OverLimit(Exception):
    """A query took too long, or too much room."""


class Unacceptable(Exception):
    """The answer comes in none of the media types that were asked for."""


@dataclass(frozen=True)
class Limits:
    """What one query may take."""

    seconds: float
    megabytes: int


@dataclass(frozen=True)
class Job:
    """A query, its dataset, and the media types that will do, best first."""

    query: str
    default: list[str]
    named: list[str]
    accepted: list[str]


class Workers:
    """A pool that grows on demand; a worker that passes a limit is ended."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._places = threading.Semaphore(_MOST_WORKERS)
        self._idle = deque([_Worker(limits)])

    def answer(self, index: Index, job: Job) -> tuple[str, bytes]:
        """The media type, and the whole answer in it."""
        if not self._places.acquire(timeout=self._limits.seconds):
            raise OverLimit("the server is busy with other queries; try again")
        try:
            worker = self._take()
            reply = worker.run(index, job)
            self._idle.append(worker)
        finally:
            self._places.release()
        if isinstance(reply, Exception):
            raise reply
        return reply

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).process.is_alive():
                pass
            return worker
        return _Worker(self._limits)


class _Worker:
    def __init__(self, limits: Limits) -> None:
        # A fork would copy the locks of the server's other threads.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._seconds = limits.seconds
        self.process = context.Process(target=_work, args=(theirs, limits), daemon=True)
        self.process.start()
        theirs.close()

    def run(self, index: Index, job: Job) -> tuple[str, bytes] | Exception:
        try:
            self._pipe.send((index.folder, index.prefixes, job))
            # Starting up does not count against the query.
            if isinstance(unopened := self._pipe.recv(), InputError):
                return unopened
            if self._pipe.poll(self._seconds):
                reply: tuple[str, bytes] | Exception = self._pipe.recv()
                return reply
            cause = f"the query was ended at the time limit of {self._seconds:g} s"
        except (EOFError, OSError):
            cause = "the query ended its worker; it needs too much memory, or is nested too deeply"
        self.process.kill()
        self.process.join()
        raise OverLimit(cause)


class _Bounded(io.BytesIO):
    def __init__(self, megabytes: int) -> None:
        super().__init__()
        self._megabytes = megabytes

    def write(self, content: Any) -> int:
        if self.tell() + len(content) > self._megabytes << 20:
            raise OverLimit(f"the answer is over the limit of {self._megabytes} MiB; add a LIMIT")
        return super().write(content)


def _work(pipe: "Connection[Any, Any]", limits: Limits) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    opened: dict[Path, Index] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            folder, prefixes, job = pipe.recv()
            try:
                opened = {folder: opened.get(folder) or Index(folder, prefixes)}
            except InputError as error:
                pipe.send(error)
                continue
            pipe.send(None)
            # If the server is killed, nothing else would end a runaway query.
            faulthandler.dump_traceback_later(limits.seconds + _GRACE, exit=True)
            reply = _reply(opened[folder], job, limits)
            faulthandler.cancel_dump_traceback_later()
            if isinstance(reply, Outdated):  # it is rebuilt under the same name
                opened = {}
            pipe.send(reply)


def _reply(index: Index, job: Job, limits: Limits) -> tuple[str, bytes] | Exception:
    try:
        answer = index.query(job.query, job.default, job.named)
        offered = media_types(answer).values()
        if not (chosen := next((name for name in job.accepted if name in offered), None)):
            return Unacceptable(f"the answer comes as {', '.join(offered)}")
        write_answer(answer, chosen, output := _Bounded(limits.megabytes))
    except (InputError, OverLimit) as error:
        return error
    return chosen, output.getvalue()
