"""Reads a large file a block at a time, on every core."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

import pyarrow as pa

from faultlore.rdf.triples import Triples, concat

__all__ = ["Sift", "read_blocks", "take_block"]

BLOCK_BYTES = 1 << 21
_MOST_THREADS = 8
_MOST_LINES_OF_A_TEXT = 1000

Sift = Callable[[Triples], Triples]
"""Is given each block of a large file, and returns the triples that are to stay in memory."""

_Reader = Callable[[bytes], Triples | None]


def take_block(stream: IO[bytes], size: int | None = None, *, careful: bool = False) -> bytes:
    """At least `size` bytes, up to a line that ends in a stop and so probably ends a statement.

    After a wrong cut the rest is read whole. Being `careful` of triple quotes costs time.
    """
    lines = [stream.read(size or BLOCK_BYTES)]
    if careful and lines[0].endswith(b'"'):
        lines[0] += stream.readline()
    quotes = lines[0].count(b'"""') if careful else 0
    for line in stream:
        lines.append(line)
        quotes += careful and line.count(b'"""')
        # A stray one must not make the block endless.
        is_outside = quotes % 2 == 0 or len(lines) > _MOST_LINES_OF_A_TEXT
        if is_outside and line.rstrip().endswith(b".") and not line.startswith(b"#"):
            break
    return b"".join(lines)


def read_blocks(stream: IO[bytes], reader: _Reader, sift: Sift | None) -> Triples:
    """Read until `reader` gives None for a block, and leave the stream at that block."""
    position = stream.tell()
    parts = []
    for size, triples in _read_ahead(stream, reader, bool(sift)):
        if triples is None:
            break
        parts.append(sift(triples) if sift else triples)
        position += size
    stream.seek(position)
    return concat(parts)


def _read_ahead(
    stream: IO[bytes], reader: _Reader, careful: bool
) -> Iterator[tuple[int, Triples | None]]:
    def read(block: bytes) -> Triples | None:
        try:
            if not block.isascii():
                block.decode()
            return reader(block)
        except (SyntaxError, UnicodeDecodeError):
            return None

    threads = min(pa.cpu_count(), _MOST_THREADS)
    pending: deque[tuple[int, Future[Triples | None]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        while True:
            while len(pending) <= threads and (block := take_block(stream, careful=careful)):
                pending.append((len(block), pool.submit(read, block)))
            if not pending:
                return
            size, future = pending.popleft()
            yield size, future.result()
