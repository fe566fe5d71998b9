"""Cuts canonical N-Triples into columns without making a Python object for any triple."""

import re
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyoxigraph as ox
from numpy.typing import NDArray

from faultlore.ontology.blocks import Sift, read_blocks
from faultlore.ontology.nesting import check_triple_terms
from faultlore.rdf.arrays import integers, slices, to_bytes, to_numpy
from faultlore.rdf.terms import XSD
from faultlore.rdf.triples import SCHEMA, Triples, concat

__all__ = ["cut", "is_canonical", "read_leading_ntriples"]

_IRI = r'<[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*>'
_LETTER = (  # Turtle's PN_CHARS_U, and digits
    r"\w\x{C0}-\x{D6}\x{D8}-\x{F6}\x{F8}-\x{2FF}\x{370}-\x{37D}\x{37F}-\x{1FFF}\x{200C}\x{200D}"
    r"\x{2070}-\x{218F}\x{2C00}-\x{2FEF}\x{3001}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFFD}"
    r"\x{10000}-\x{EFFFF}"
)
_INNER = _LETTER + r"\x{B7}\x{300}-\x{36F}\x{203F}\x{2040}\-"
_BLANK = rf"_:[{_LETTER}](?:[{_INNER}.]*[{_INNER}])?"
_CHARACTER = (
    r'[^"\\\x00-\x1f\x7f\x{FFFE}\x{FFFF}]|\\[btnfr"\\]|\\u00(?:0[0-7BEF]|1[0-9A-F]|7F)|\\uFFF[EF]'
)
_LITERAL = rf'"(?:{_CHARACTER})*"(?:@[a-z]+(?:-[a-z0-9]+)*|\^\^{_IRI})?'
_CANONICAL = (f"^(?:{_IRI}|{_BLANK})$", f"^{_IRI}$", f"^(?:{_IRI}|{_BLANK}|{_LITERAL})$")
_TRIPLE_LINE = re.compile(rb"\A(?:\s*#.*\n)*\s*[<_]\S+[ \t]+<\S+[ \t]+\S.*\.")


def cut(block: bytes) -> tuple[Triples, bytes]:
    """Split whole lines of UTF-8 into the canonical triples, as columns, and the other lines."""
    data = np.frombuffer(block, np.uint8)
    gaps = np.flatnonzero(data <= ord(" "))
    last_gap = np.flatnonzero(data[gaps] == ord("\n"))
    first_gap = np.concatenate([[0], last_gap[:-1] + 1])
    newline = gaps[last_gap]
    start = np.concatenate([[0], newline[:-1] + 1])
    after_subject = gaps[first_gap]
    after_predicate = gaps[np.minimum(first_gap + 1, last_gap)]
    stop = newline - 1 - (data[newline - 1] == ord("\r"))
    after_object = stop - (data.take(stop - 1, mode="clip") == ord(" "))
    is_shaped = (
        (after_predicate + 1 < after_object)
        & np.isin(data[after_subject], (ord(" "), ord("\t")))
        & np.isin(data[after_predicate], (ord(" "), ord("\t")))
        & (data[stop] == ord("."))
    )
    edges = [start, after_subject, after_subject + 1]
    edges += [after_predicate, after_predicate + 1, after_object]
    # Six pieces a line: each term, and what follows it.
    pieces = slices(block, np.append(np.stack(edges, axis=1)[is_shaped], len(block)))
    line = np.flatnonzero(is_shaped)
    columns = [pieces.take(integers(np.arange(at, len(pieces), 6))) for at in (0, 2, 4)]
    # `take` reserves up to twice the room that it fills; a copy has the exact size.
    columns = [pa.concat_arrays([column]) for column in columns]
    triples = pa.table(columns, schema=SCHEMA)

    is_good = np.ones(len(line), bool)
    for column, pattern in zip(columns, _CANONICAL, strict=True):
        is_good &= _matches(column, pattern)
    if len(line) == len(start) and is_good.all():
        return triples, b""
    is_shaped[line] = is_good
    others = slices(block, np.append(start, len(block))).take(integers(np.flatnonzero(~is_shaped)))
    return triples.take(integers(np.flatnonzero(is_good))), bytes(to_bytes(others))


def is_canonical(terms: pa.Array, pattern: str = _CANONICAL[2]) -> pa.Array:
    """Which strings are terms, spelt the one way that `faultlore.rdf.terms` spells them."""
    return pc.and_not(
        pc.match_substring_regex(terms, pattern), pc.ends_with(terms, f"^^{XSD.string}")
    )


def _matches(column: pa.Array, pattern: str) -> NDArray[np.bool_] | bool:
    # Hashing a term costs a fraction of matching it, and most terms repeat.
    terms = pc.unique(column)
    is_good = is_canonical(terms, pattern)
    if not is_good.false_count:
        return True
    return to_numpy(pc.is_in(column, value_set=terms.filter(is_good)))


def read_leading_ntriples(stream: IO[bytes], sift: Sift | None) -> Triples:
    """Read blocks for as long as they are N-Triples, and leave the stream at the first other one.

    Turtle contains N-Triples and these lines set no prefix, so a Turtle parser can take over there.
    """
    position = stream.tell()
    head = stream.read(1 << 16)
    stream.seek(position)
    return read_blocks(stream, _read_block, sift) if _TRIPLE_LINE.match(head) else concat([])


def _read_block(block: bytes) -> Triples | None:
    triples, others = cut(block if block.endswith(b"\n") else block + b"\n")
    check_triple_terms(others)
    rewritten = ox.serialize(
        ox.parse(others, ox.RdfFormat.N_TRIPLES), format=ox.RdfFormat.N_TRIPLES
    )
    if not rewritten:
        return triples
    more, others = cut(rewritten)
    return None if others else concat([triples, more])
