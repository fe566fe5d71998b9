"""Writes a graph in the syntax that a file's extension names."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from faultlore.errors import InputError
from faultlore.files import replacing
from faultlore.ontology.owl_writers import write_axioms
from faultlore.ontology.rdf_writers import (
    Pieces,
    write_jsonld,
    write_nquads,
    write_ntriples,
    write_rdfxml,
    write_trig,
    write_turtle,
)
from faultlore.rdf.terms import PREFIXES
from faultlore.rdf.triples import Triples, concat

__all__ = ["QUAD_SUFFIXES", "SUFFIXES", "check_writable", "write", "write_in_pieces"]

_WRITERS: dict[str, Callable[[Triples, Mapping[str, str]], Pieces]] = {
    ".ttl": write_turtle,
    ".nt": write_ntriples,
    ".owl": write_rdfxml,
    ".rdf": write_rdfxml,
    ".xml": write_rdfxml,
    ".jsonld": write_jsonld,
    ".n3": write_turtle,
    ".owx": partial(write_axioms, "owx"),
    ".ofn": partial(write_axioms, "ofn"),
    ".omn": partial(write_axioms, "omn"),
}
_QUAD_WRITERS = {".nq": write_nquads, ".trig": write_trig}
QUAD_SUFFIXES = tuple(_QUAD_WRITERS)
SUFFIXES = (*_WRITERS, *QUAD_SUFFIXES)
_JOINABLE = (".nt", ".nq", ".ttl", ".trig", ".n3")
_ROWS_A_PIECE = 300_000
# Each syntax allows more; these are allowed by all.
_PREFIX_NAME = re.compile(r"(?!xml)([A-Za-z][A-Za-z0-9_-]*)?")
_PREFIX_IRI = re.compile(r'[A-Za-z][\w+.-]*:[^\s<>"{}|^`\\]+')


def check_writable(path: Path | str, suffixes: Sequence[str] = SUFFIXES) -> None:
    """Raise now what `write` would raise about the path after the work is done."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"the extension names the syntax; use one of {' '.join(suffixes)}", path)
    if path.is_dir():
        raise InputError("is a folder; name a file", path)
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{folder} is not a folder that can be written to", path)


def write(
    graph: Triples | Mapping[str, Triples],
    path: Path | str,
    prefixes: Mapping[str, str] | None = None,
) -> None:
    """Write the whole file, or leave what was there. A syntax of triples merges named graphs."""
    _write([graph if isinstance(graph, Mapping) else {"": graph}], Path(path), prefixes)


def write_in_pieces(
    graphs: Mapping[str, Iterable[Triples]], path: Path | str, prefixes: Mapping[str, str]
) -> None:
    """As `write`, holding only a piece at a time, where documents of the syntax can be joined."""
    most = _ROWS_A_PIECE if Path(path).suffix.lower() in _JOINABLE else math.inf

    def pieces() -> Iterator[dict[str, Triples]]:
        piece: dict[str, Triples] = {}
        for name, parts in graphs.items():
            for part in parts:
                piece[name] = concat([piece[name], part]) if name in piece else part
                if sum(map(len, piece.values())) >= most:
                    yield piece
                    piece = {}
        yield piece

    _write(pieces(), Path(path), prefixes)


def _write(
    pieces: Iterable[Mapping[str, Triples]], path: Path, prefixes: Mapping[str, str] | None
) -> None:
    check_writable(path)
    usable = {
        name: iri
        for name, iri in (PREFIXES if prefixes is None else prefixes).items()
        if _PREFIX_NAME.fullmatch(name) and _PREFIX_IRI.fullmatch(iri)
    }
    suffix = path.suffix.lower()
    try:
        with replacing(path) as unfinished, unfinished.open("wb") as file:
            for graphs in pieces:
                if suffix in _QUAD_WRITERS:
                    file.writelines(_QUAD_WRITERS[suffix](graphs, usable))
                else:
                    file.writelines(_WRITERS[suffix](concat(graphs.values()), usable))
    except InputError as error:
        raise InputError(error.cause, path) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
