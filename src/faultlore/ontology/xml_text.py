"""Makes any XML file plain enough for the fast parsers, with every line where it was.

They expand entities without a limit or not at all, know one encoding, accept a file that was cut
short and stumble on CDATA. Expat has none of these faults, so it goes first.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from faultlore.errors import InputError
from faultlore.ontology.nesting import check_xml

__all__ = ["PlainXml", "plain_xml", "with_unix_lines"]

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)""")
_LATE_DECLARATION = re.compile(rb"(\s+)(<\?xml[^>]*>)")
_ENTITY = re.compile(rb"&([^#;\s&]+);")
_SPECIAL = re.compile(rb"<!(?:--.*?-->|\[CDATA\[(.*?)\]\]>)", re.DOTALL)
_MOST_ENTITIES = 1000  # expat recurses along a chain of them
_PREDEFINED = {b"amp", b"lt", b"gt", b"quot", b"apos"}


class PlainXml(NamedTuple):
    """UTF-8 with no prolog, comments, CDATA or entities of its own; and its root's local name."""

    data: bytes
    root: str


def plain_xml(data: bytes, path: Path, encoding: str | None = None) -> PlainXml:
    """Check and simplify XML; `encoding` overrides the one that it declares."""
    if late := _LATE_DECLARATION.match(data):
        data = late[2] + late[1] + data[late.end() :]
    if not encoding and (declared := _DECLARED_ENCODING.match(data)):
        encoding = declared[1].decode()
    if encoding and encoding.lower() not in ("utf-8", "utf8"):
        try:
            data = data.decode(encoding).encode()
        except (LookupError, UnicodeError):
            raise InputError(f"cannot be read as {encoding}; save it as UTF-8", path) from None
    data = with_unix_lines(data)
    root, start, entities = _check(data, path)
    data = _SPECIAL.sub(_without_markup, b"\n" * data.count(b"\n", 0, start) + data[start:])
    data = _expand(data, entities, path) if entities else data
    check_xml(data, path)
    return PlainXml(data, root)


def with_unix_lines(data: bytes) -> bytes:
    """The text with every line end as XML reads it."""
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _check(data: bytes, path: Path) -> tuple[str, int, dict[bytes, bytes]]:
    parser = expat.ParserCreate("utf-8")
    entities: dict[bytes, bytes] = {}
    roots: list[tuple[str, int]] = []

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is not None and not is_parameter:
            entities.setdefault(name.encode(), value.encode())
        if len(entities) > _MOST_ENTITIES:
            raise InputError(f"it declares more than {_MOST_ENTITIES:,} XML entities", path)

    def start(name: str, _: object) -> None:
        roots.append((name.rpartition(":")[2], parser.CurrentByteIndex))
        parser.StartElementHandler = None

    def refuse(*_: object) -> int:
        raise InputError(
            "uses an XML entity from another file, and nothing is fetched; write its text here",
            path,
            f"line {parser.CurrentLineNumber}",
        )

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = start
    parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if cause == expat.errors.XML_ERROR_NO_ELEMENTS:
            cause = "it ends before its elements are closed"
        elif cause == expat.errors.XML_ERROR_INVALID_TOKEN:
            cause = "a character that is not allowed here (an unescaped & or <, or not UTF-8)"
        raise InputError(f"not valid XML: {cause}", path, f"line {error.lineno}") from None
    return *roots[0], entities


def _without_markup(special: re.Match[bytes]) -> bytes:
    if special[1] is not None:
        return special[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    # A comment between elements keeps its lines; one inside a text must leave nothing.
    before = special.string[max(special.start() - 80, 0) : special.start()].rstrip()
    return b"\n" * special[0].count(b"\n") if before.endswith(b">") or not before else b""


def _expand(data: bytes, entities: dict[bytes, bytes], path: Path) -> bytes:
    # Only entities in use are expanded, and expat has already refused those that grow too much.
    @cache
    def value(name: bytes) -> bytes:
        if name in _PREDEFINED or name not in entities:
            return b"&" + name + b";"
        replacement = _ENTITY.sub(lambda found: value(found[1]), entities[name])
        if b"<" in replacement:
            return replacement
        return replacement.replace(b'"', b"&quot;").replace(b"'", b"&apos;")

    pieces = _ENTITY.split(data)
    try:
        pieces[1::2] = map(value, pieces[1::2])
    except RecursionError:
        raise InputError("its XML entities are nested too deeply", path) from None
    return b"".join(pieces)
