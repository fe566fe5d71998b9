"""Reads N-Triples, Turtle, RDF/XML and JSON-LD."""

import io
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote

import pyoxigraph as ox

from faultlore.errors import InputError
from faultlore.ontology.blocks import Sift, read_blocks, take_block
from faultlore.ontology.nesting import check_json, check_triple_terms
from faultlore.ontology.ntriples import cut, read_leading_ntriples
from faultlore.ontology.plain_turtle import cut_turtle
from faultlore.ontology.xml_text import with_unix_lines
from faultlore.rdf.triples import Triples, concat

__all__ = ["Parsed", "read_jsonld", "read_rdfxml", "read_turtle"]

_BATCH = 1 << 14
_HEADER_BYTES = 1 << 17
# The OWL API writes an anonymous annotation domain or range as if its label were an IRI.
_BLANK_AS_IRI = re.compile(rb"<(_:[\w-]+)>")
_PARTS = re.compile(rb'("(?:[^"\\]|\\.)*")(@(?= ))?|<([^<>\n]*)>')
_BAD_IRI = re.compile("Invalid IRI|No scheme found|Invalid character")


class Parsed(NamedTuple):
    """What a syntax's reader gives; blank nodes still have the parser's labels."""

    triples: Triples
    prefixes: dict[str, str]


class _Turtle(NamedTuple):
    """What the directives so far have set."""

    base: str | None
    prefixes: dict[str, str]

    def parse(self, text: bytes, lenient: bool = False) -> tuple[Triples, "_Turtle"]:
        directives = "".join(f"@prefix {name}: <{iri}> . " for name, iri in self.prefixes.items())
        # A text of several lines must not depend on the system that saved it.
        text = directives.encode() + with_unix_lines(text)
        check_triple_terms(text)
        parser = ox.parse(text, ox.RdfFormat.TURTLE, base_iri=self.base, lenient=lenient)
        return _collect(parser), _Turtle(parser.base_iri, parser.prefixes)

    def read_block(self, block: bytes) -> Triples | None:
        if (triples := cut_turtle(with_unix_lines(block), self.prefixes)) is not None:
            return triples
        triples, after = self.parse(block)
        return triples if after == self else None


def read_turtle(stream: IO[bytes], path: Path, sift: Sift | None) -> Parsed:
    """Read Turtle, and so N-Triples."""
    parts, turtle = [read_leading_ntriples(stream, sift)], _Turtle(_base(path), {})
    # The first block is for the prefixes; a later one is where reading in parallel stopped.
    while block := take_block(
        stream, _HEADER_BYTES if len(parts) == 1 else None, careful=bool(sift)
    ):
        try:
            triples, turtle = turtle.parse(block)
        except SyntaxError:
            # The block may just end inside a statement, so only the whole rest can tell.
            stream.seek(-len(block), io.SEEK_CUR)
            triples, turtle = _read_rest(stream, turtle, path)
        parts += [triples, read_blocks(stream, turtle.read_block, sift)]
    return Parsed(concat(parts), turtle.prefixes)


def _read_rest(stream: IO[bytes], turtle: _Turtle, path: Path) -> tuple[Triples, _Turtle]:
    start, rest = stream.tell(), stream.read()
    try:
        return turtle.parse(rest)
    except SyntaxError as error:
        failure = error
    if _BAD_IRI.search(failure.msg):
        # Protégé saves IRIs that Turtle's grammar allows but RFC 3987 does not, such as a#b#c.
        try:
            return turtle.parse(rest, lenient=True)
        except SyntaxError as error:
            failure = error if error.lineno else failure
    stream.seek(0)
    raise _refusal(failure, "Turtle", path, lines_before=stream.read(start).count(b"\n"))


def read_rdfxml(data: bytes, path: Path) -> Parsed:
    """Read well-formed RDF/XML in UTF-8 that has no entities of its own."""

    def parse(source: bytes | IO[bytes]) -> Parsed:
        parser = ox.parse(source, ox.RdfFormat.RDF_XML, base_iri=_base(path), lenient=True)
        triples = _collect(parser, escape_iris=True)
        return Parsed(triples, prefixes)

    data = data.replace(b'rdf:resource="_:genid', b'rdf:nodeID="genid')
    declarations = re.findall(rb"""xmlns:?([\w.-]*)\s*=\s*["']([^"']*)""", data[: 1 << 14])
    prefixes = {name.decode(): iri.decode() for name, iri in declarations}
    try:
        return parse(data)
    except SyntaxError:
        # The parser gives no position, so see how far it has read when it fails again.
        lines = _LineByLine(data)
        try:
            return parse(lines)
        except SyntaxError as error:
            if not isinstance(error, _UnusableTripleError):
                error.lineno = data.count(b"\n", 0, lines.tell() - 1) + 1
            raise _refusal(error, "RDF/XML", path) from None


def read_jsonld(stream: IO[bytes], path: Path) -> Parsed:
    """Read JSON-LD as one graph; Protégé puts an ontology's triples in a named one."""
    data = stream.read()
    check_json(data, path)
    parser = ox.parse(data, ox.RdfFormat.JSON_LD, base_iri=_base(path))
    try:
        triples = _collect(quad.triple for quad in parser)
    except SyntaxError as error:
        if "remote contexts" in error.msg:
            raise InputError(
                "its @context is in another document, and nothing is fetched; "
                "paste that context into the file",
                path,
            ) from None
        raise _refusal(error, "JSON-LD", path) from None
    if not len(triples) and b":" in data:
        raise InputError("is JSON, but holds no triples; JSON-LD needs an @context", path)
    return Parsed(triples, parser.prefixes)


class _LineByLine(io.BytesIO):
    def read(self, size: int | None = -1, /) -> bytes:
        return self.readline(size)


class _UnusableTripleError(SyntaxError):
    """A triple that the parser let through."""


def _collect(statements: Iterable[Any], escape_iris: bool = False) -> Triples:
    remaining = iter(statements)
    parts = []
    while block := ox.serialize(islice(remaining, _BATCH), format=ox.RdfFormat.N_TRIPLES):
        triples, others = cut(block)
        parts.append(triples)
        if others:
            triples, others = cut(_PARTS.sub(lambda part: _mend(part, escape_iris), others))
            parts.append(triples)
        if others:
            line = others.splitlines()[0].decode()[:300]
            raise _UnusableTripleError(f"this is not an RDF 1.1 triple with full IRIs: {line}")
    return concat(parts)


def _mend(part: re.Match[bytes], escape_iris: bool) -> bytes:
    if part[1]:
        return part[1]  # xml:lang="" leaves an empty language tag
    if blank := _BLANK_AS_IRI.fullmatch(part[0]):
        return blank[1]
    if not escape_iris:
        return part[0]
    return re.sub(rb'[ "{}|^`\\]', lambda found: quote(found[0]).encode(), part[0])


def _base(path: Path) -> str:
    return path.absolute().as_uri()


def _refusal(error: SyntaxError, syntax: str, path: Path, lines_before: int = 0) -> InputError:
    cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
    if "utf-8" in cause.lower():
        cause = "the text is not UTF-8; save the file as UTF-8"
    place = f"line {error.lineno + lines_before}" if error.lineno else None
    return InputError(f"not valid {syntax}: {cause}", path, place)
