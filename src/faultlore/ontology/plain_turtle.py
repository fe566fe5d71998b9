"""Cuts Turtle into columns if it is as plain as bulk data: no brackets, directives or long texts.

Every word is checked to be one whole term and every statement to be well formed, so whatever this
accepts, a parser reads alike. Anything else is left to the parser.
"""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from faultlore.ontology.ntriples import is_canonical
from faultlore.rdf.arrays import integers, joined, slices, strings, text, to_numpy
from faultlore.rdf.terms import RDF, XSD
from faultlore.rdf.triples import SCHEMA, Triples

__all__ = ["cut_turtle"]

_NAME = r"^(?:[A-Za-z][\w-]*)?:(?:\w(?:[\w.-]*[\w-])?)?$"
_UNQUOTED = {
    XSD.integer: r"^[+-]?\d+$",
    XSD.decimal: r"^[+-]?\d*\.\d+$",
    XSD.double: r"^[+-]?(?:\d+\.?\d*|\.\d+)[eE][+-]?\d+$",
    XSD.boolean: r"^(?:true|false)$",
}
# How many terms follow each mark, up to and with the next object.
_TERMS_AFTER = np.zeros(256, np.int8)
_TERMS_AFTER[list(b",;.")] = 1, 2, 3


class _NotPlainError(Exception):
    """The block needs a parser."""


def cut_turtle(block: bytes, prefixes: Mapping[str, str]) -> Triples | None:
    """The triples in whole statements of UTF-8, or None."""
    if b"#" in block:
        block = re.sub(rb"\n#[^\n]*", b"", b"\n" + block)
    try:
        words, marks = _words(block)
        places = _statements(marks)
        encoded = pc.dictionary_encode(words)
        terms = _spelt_out(encoded.dictionary, prefixes)
        s, p, o = (to_numpy(encoded.indices)[place] for place in places)
        is_a = to_numpy(pc.equal(encoded.dictionary, text("a")))
        _require(not (is_a | to_numpy(pc.starts_with(terms, '"')))[s].any() and not is_a[o].any())
        _require(to_numpy(pc.starts_with(terms, "<"))[p].all())
    except _NotPlainError:
        return None
    columns = [pa.concat_arrays([terms.take(integers(ids))]) for ids in (s, p, o)]
    return pa.table(columns, schema=SCHEMA)


def _require(condition: object) -> None:
    if not condition:
        raise _NotPlainError


def _words(block: bytes) -> tuple[pa.Array, NDArray[Any]]:
    """What stands between spaces outside quotes; and for each, `_TERMS_AFTER` its mark."""
    unescaped = block.replace(b"\\\\", b"__").replace(b'\\"', b"__") if b"\\" in block else block
    data = np.frombuffer(unescaped, np.uint8)
    is_word = np.zeros(len(data) + 2, bool)
    is_word[1:-1] = (data != ord(" ")) & (data != ord("\n")) & (data != ord("\t"))
    edges = np.flatnonzero(is_word[1:] != is_word[:-1])
    edges = edges[np.searchsorted(np.flatnonzero(data == ord('"')), edges) & 1 == 0]
    _require(len(edges) and len(edges) % 2 == 0)
    starts, ends = edges[::2], edges[1::2]
    marks = _TERMS_AFTER[data[ends - 1]]
    ends = ends - (marks > 0)

    # A mark that stands alone belongs to the word before it.
    alone = np.flatnonzero(starts == ends)
    _require(starts[0] < ends[0] and not marks[alone - 1].any())
    marks[alone - 1] = marks[alone]
    is_term = starts < ends
    pieces = slices(block, np.stack([starts[is_term], ends[is_term]], axis=1).ravel())
    return pieces.take(integers(np.arange(0, len(pieces), 2))), marks[is_term]


def _statements(marks: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Which words are each triple's subject, predicate and object."""
    objects = np.flatnonzero(marks)
    steps = np.diff(objects, prepend=-1)
    _require(marks[-1] == 3 and np.array_equal(steps, np.roll(marks[objects], 1)))
    subjects = np.maximum.accumulate(np.where(steps == 3, objects - 2, 0))
    return subjects, np.maximum.accumulate(np.where(steps >= 2, objects - 1, 0)), objects


def _spelt_out(words: pa.Array, prefixes: Mapping[str, str]) -> pa.Array:
    is_name = pc.match_substring_regex(words, _NAME)
    others = words.filter(pc.invert(is_name))
    is_typed = pc.match_substring_regex(others, r'^".*"\^\^[^"]+$')
    others = pc.replace_with_mask(others, is_typed, _typed(others.filter(is_typed), prefixes))
    others = pc.if_else(pc.equal(others, text("a")), text(RDF.type), others)
    is_odd = pc.invert(is_canonical(others))
    others = pc.replace_with_mask(others, is_odd, _quoted(others.filter(is_odd)))
    words = pc.replace_with_mask(words, pc.invert(is_name), others)
    return pc.replace_with_mask(words, is_name, _iris(words.filter(is_name), prefixes))


def _iris(names: pa.Array, prefixes: Mapping[str, str]) -> pa.Array:
    prefix, local = _halves(names, ":")
    which = pc.index_in(prefix, strings(prefixes))
    _require(not which.null_count)
    return joined("<", strings(prefixes.values()).take(which), local, ">")


def _typed(literals: pa.Array, prefixes: Mapping[str, str]) -> pa.Array:
    body, datatype = _halves(literals, '"^^')
    is_name = pc.match_substring_regex(datatype, _NAME)
    datatype = pc.replace_with_mask(datatype, is_name, _iris(datatype.filter(is_name), prefixes))
    is_string = pc.equal(datatype, text(XSD.string))
    return pc.if_else(is_string, joined(body, '"'), joined(body, '"^^', datatype))


def _quoted(words: pa.Array) -> pa.Array:
    for datatype, pattern in _UNQUOTED.items():
        is_one = pc.match_substring_regex(words, pattern)
        words = pc.if_else(is_one, joined('"', words, f'"^^{datatype}'), words)
    _require(not is_canonical(words).false_count)
    return words


def _halves(words: pa.Array, separator: str) -> tuple[pa.Array, pa.Array]:
    parts = pc.split_pattern(words, separator, max_splits=1, reverse=True).flatten()
    first, second = (parts.take(integers(np.arange(at, len(parts), 2))) for at in (0, 1))
    return first, second
