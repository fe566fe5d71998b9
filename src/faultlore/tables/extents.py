"""Measures an xlsx file first, since calamine ends the process when memory runs out."""

import re
from collections.abc import Iterator
from zipfile import ZipFile, ZipInfo

from faultlore.tables.archives import pieces
from faultlore.tables.limits import check_area, check_text

__all__ = ["check_extents"]

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+)(\d{1,12})["'][^>]*(?<!/)><(?!/)""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*+>\s*<(?:\w+:)?v>(\d{1,12})""")
_LONG_TEXT = 200  # bytes; shorter ones cannot outgrow the sheet's own XML by much
_OVERLAP = 200


def check_extents(archive: ZipFile) -> None:
    """Calamine allocates each sheet's whole rectangle, and copies a shared text for each use."""
    texts = [own for own in archive.infolist() if "sharedstrings" in own.filename.lower()]
    long = {at: size for own in texts for at, size in _sizes(archive, own) if size > _LONG_TEXT}
    text = 0
    for member in (own for own in archive.infolist() if own not in texts):
        height = width = 0
        before = b""
        for piece in pieces(archive, member):
            if "worksheets/" not in member.filename.lower():
                continue
            if cells := _FILLED_CELL.findall(before + piece):
                height = max(height, *map(int, {row for _, row in cells}))
                width = max(width, *map(_column_number, {letters for letters, _ in cells}))
                check_area(height, width)
            if long:
                text += sum(long.get(int(at), 0) for at in _SHARED_TEXT_USE.findall(piece))
                check_text(text)
            before = piece[-_OVERLAP:]


def _sizes(archive: ZipFile, member: ZipInfo) -> Iterator[tuple[int, int]]:
    content = b"".join(pieces(archive, member))
    start = 0
    for at, end in enumerate(_SHARED_TEXT_END.finditer(content)):
        yield at, end.start() - start
        start = end.end()


def _column_number(letters: bytes) -> int:
    return sum((c - 64) * 26**place for place, c in enumerate(reversed(letters[:7].upper())))
