"""Opens the zip archives that xlsx, ods and docx files are, within limits."""

import io
import zipfile
from collections.abc import Iterator

from faultlore.errors import InputError
from faultlore.limits import megabytes

__all__ = ["ZIP", "open_archive", "pieces"]

ZIP = b"PK\x03\x04"

_MOST_UNPACKED = 1_000_000_000
_MOST_GROWTH, _ANY_GROWTH_UP_TO = 200, 50_000_000
_PIECE_BYTES = 1 << 22


def open_archive(data: bytes) -> zipfile.ZipFile:
    """The archive, unless it says that it unpacks to too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    if size > _MOST_UNPACKED:
        raise InputError(f"it unpacks to more than {megabytes(_MOST_UNPACKED)}; split it")
    if size > max(_ANY_GROWTH_UP_TO, _MOST_GROWTH * len(data)):
        raise InputError(
            f"it unpacks to more than {_MOST_GROWTH} times its size; open it and save a copy"
        )
    if any(member.flag_bits & 1 for member in members):
        raise zipfile.BadZipFile("encrypted archive")
    return archive


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content. Reading all of it shows that it is no larger than it says."""
    with archive.open(member) as content:
        before = b""
        while piece := content.read(_PIECE_BYTES):
            if member.filename.endswith((".xml", ".rels")):
                _refuse_entities(before + piece)
            before = piece[-16:]
            yield piece


def _refuse_entities(xml: bytes) -> None:
    if b"!" in xml and b"<!ENTITY" in xml.replace(b"\0", b""):
        raise InputError("it declares XML entities, as no office program does; save a copy in one")
