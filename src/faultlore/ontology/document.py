"""Reads one file, in whichever syntax it is written."""

import codecs
import io
import json
import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from faultlore.errors import InputError
from faultlore.limits import MAX_RDF_BYTES, check_size
from faultlore.ontology.blank_nodes import rename_blank_nodes
from faultlore.ontology.blocks import Sift
from faultlore.ontology.owl_syntaxes import read_owl_text, read_owl_xml
from faultlore.ontology.rdf_syntaxes import Parsed, read_jsonld, read_rdfxml, read_turtle
from faultlore.ontology.xml_text import plain_xml, with_unix_lines
from faultlore.rdf.terms import OWL, RDF, is_blank, plain
from faultlore.rdf.triples import Triples, rows, where

__all__ = ["Document", "read"]

_HEAD_BYTES = 1 << 16
_COMMENTS = rb"(?:\s|#[^\n]*+)*+"
# Tried in order on a file's first bytes; whatever matches none is read as Turtle.
_SIGNATURES = {
    "binary": rb"PK\x03\x04|\x1f\x8b|%PDF|\xd0\xcf\x11\xe0",
    "xml": rb"\s*<(?:\?xml|!DOCTYPE|!--|[\w.:-]+\s+[\w.:-]+\s*=|html>)",
    "jsonld": rb"\s*(?:\{|\[\s*(?:\{|\]\s*\Z))",
    "ofn": _COMMENTS + rb"(?:Prefix|Ontology)\s*\(",
    "omn": _COMMENTS + rb"(?:Prefix|Ontology):\s",
    "obo": rb"(?:\s|![^\n]*+)*+format-version:",
}


@dataclass(frozen=True, eq=False)
class Document:
    """A file's triples, repeats included, and what its header says. IRIs have no brackets."""

    path: Path
    triples: Triples = field(repr=False)
    iri: str | None
    version_iri: str | None
    imports: tuple[str, ...]
    prefixes: Mapping[str, str] = field(repr=False)
    names: frozenset[str] = field(repr=False)
    """Every ontology IRI and version IRI in it; a merged file has several."""


def read(path: Path | str, sift: Sift | None = None) -> Document:
    """Read any syntax that Protégé saves, or N-Triples, whatever the extension."""
    path = Path(path)
    try:
        if not sift:
            check_size(path, MAX_RDF_BYTES)
        with path.open("rb") as file:
            triples, prefixes = _parse(file, path, sift)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", path) from None

    triples = rename_blank_nodes(triples)
    if not (len(triples) or sift):
        logging.getLogger(__name__).warning("%s holds no triples", path)
    headers = where(where(triples, "o", OWL.Ontology), "p", RDF.type)["s"].to_pylist()
    imports = where(triples, "p", OWL.imports)["o"].to_pylist()
    versions = {s: o for s, _, o in rows(where(triples, "p", OWL.versionIRI))}
    own = [h for h in headers if h not in imports and versions.get(h) not in imports] or headers
    main = own[0] if own and not is_blank(own[0]) else None
    return Document(
        path=path,
        triples=triples,
        iri=plain(main) if main else None,
        version_iri=plain(versions[main]) if main in versions else None,
        imports=tuple(sorted({plain(term) for term in imports})),
        prefixes=prefixes,
        names=frozenset(map(plain, [*headers, *versions.values()])),
    )


def _parse(stream: IO[bytes], path: Path, sift: Sift | None) -> Parsed:
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0)
    if not encoding.startswith("utf-8"):
        stream = io.BytesIO(_decode(stream.read(), encoding, path).encode())
    start = stream.tell()
    head = stream.read(_HEAD_BYTES)
    stream.seek(start)

    syntax = next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, head)), None)
    if syntax:
        check_size(path, MAX_RDF_BYTES)  # only Turtle can be sifted as it is read
    match syntax:
        case None:
            return read_turtle(stream, path, sift)
        case "binary":
            raise InputError("is not an ontology or RDF file; if it is packed, unpack it", path)
        case "jsonld":
            return read_jsonld(stream, path)
        case "xml":
            data, root = plain_xml(stream.read(), path, None if encoding == "utf-8" else "utf-8")
            if root == "Ontology" and b"rdf:about" not in data[: data.index(b">")]:
                return read_owl_xml(data, path)
            if root != "RDF" and b"22-rdf-syntax-ns#" not in data[:_HEAD_BYTES]:
                raise InputError(f"is XML, but neither RDF/XML nor OWL/XML: <{root}>", path)
            return read_rdfxml(data, path)
        case _:
            return read_owl_text(
                _decode(with_unix_lines(stream.read()), "utf-8", path), syntax, path
            )


def _decode(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"the text is not {encoding.upper()}; save the file as UTF-8", path, f"line {line}"
        ) from None
