"""Refuses nesting that would overflow the stack of a Rust parser, and so end the process."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from faultlore.errors import InputError
from faultlore.limits import MAX_DEPTH

__all__ = ["check_expressions", "check_json", "check_triple_terms", "check_xml"]

# RDF/XML and JSON-LD may nest a list, two levels for each member.
_DEEPEST_TREE = 1000
_CHUNK = 1 << 22
_STRUCTURE = re.compile(r"[(){}\[\],]|[\w:.-]+")
_OPENS_FILLER = {"some", "only", "min", "max", "exactly", "not"}
_TURTLE_TEXT = re.compile(
    rb"""(<<\()|<[^<>\s]*+>|("{3}|'{3}|"|')(?:\\.|(?!\2)[^\\])*+\2?|#[^\n]*|\\.""", re.DOTALL
)
_CONTEXT = re.compile(r'"@context"\s*:\s*')
_NO_STRUCTURE = bytes(set(range(256)) - set(b'"[{]}'))
_BRACKET_STEPS = np.zeros(256, np.int8)
_BRACKET_STEPS[list(b"[{]}")] = 1, 1, -1, -1


def check_expressions(code: str, path: Path) -> None:
    """Functional or Manchester syntax without its texts; `p some q some …` nests unbracketed."""
    floors, depth, before = [0], 0, ""
    for word in _STRUCTURE.findall(code):
        if word in ("(", "{", "["):
            floors.append(depth := depth + 1)
        elif word in (")", "}", "]"):
            depth = floors.pop() - 1 if floors[1:] else 0
        elif word in _OPENS_FILLER or word == before == "Annotations:":
            depth += 1
        elif word in (",", "and", "or") or word.endswith(":"):
            depth = floors[-1]
        if depth > MAX_DEPTH:
            raise _too_deep("expressions", MAX_DEPTH, path)
        before = word


def check_xml(data: bytes, path: Path) -> None:
    """Well-formed XML without comments or CDATA."""

    def steps() -> Iterator[Any]:
        for start in range(0, len(data), _CHUNK):
            chunk = np.frombuffer(memoryview(data)[start : start + _CHUNK + 1], np.uint8)
            at = np.flatnonzero((chunk[:-1] == ord("<")) | (chunk[:-1] == ord("/")))
            opens, after = chunk[at] == ord("<"), chunk[at + 1]
            closes = np.where(opens, after == ord("/"), after == ord(">"))
            yield np.where(closes, -1, opens & (after != ord("?")))

    _check_tree(steps(), "elements", path)


def check_json(data: bytes, path: Path) -> None:
    """Brackets, and terms of a context that are defined by one another."""

    def steps() -> Iterator[Any]:
        unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in data else data
        unescaped, quotes = unescaped.translate(None, _NO_STRUCTURE), 0
        for start in range(0, len(unescaped), _CHUNK):
            chunk = np.frombuffer(memoryview(unescaped)[start : start + _CHUNK], np.uint8)
            marks, own = np.flatnonzero(chunk == ord('"')), _BRACKET_STEPS[chunk]
            at = np.flatnonzero(own)
            yield own[at[(np.searchsorted(marks, at) + quotes) % 2 == 0]]
            quotes += len(marks)

    _check_tree(steps(), "brackets", path)
    text = data.decode(errors="replace")
    decoder = json.JSONDecoder(object_hook=lambda context: _check_terms(context, path))
    end = 0
    while found := _CONTEXT.search(text, end):
        try:
            _, end = decoder.raw_decode(text, found.end())
        except RecursionError:
            raise _too_deep("contexts", MAX_DEPTH, path) from None
        except ValueError:
            return  # the parser says what is wrong, and where


def check_triple_terms(turtle: bytes) -> None:
    """They are RDF 1.2, which is refused in any case; the parser must not build a deep one."""
    if b"(" in turtle and turtle.count(b"<<(") > MAX_DEPTH:
        for found in _TURTLE_TEXT.finditer(turtle):
            if found[1]:
                line = turtle.count(b"\n", 0, found.start()) + 1
                raise SyntaxError("a triple nested in a triple is not RDF 1.1", ("", line, 1, ""))


def _check_terms(context: dict[str, Any], path: Path) -> dict[str, Any]:
    def used(term: str) -> set[str]:
        own = context[term]
        values = [term, *(own.values() if isinstance(own, dict) else [own])]
        names = {n for v in values if isinstance(v, str) for n in (v, v.partition(":")[0])}
        return {name for name in names if name in context and name != term}

    undefined = {term: used(term) for term in context}
    for _ in range(MAX_DEPTH):
        waiting = {t: uses for t, uses in undefined.items() if any(u in undefined for u in uses)}
        if len(waiting) == len(undefined) <= MAX_DEPTH:
            return context  # none is left, or a short cycle that the parser will name
        undefined = waiting
    raise _too_deep("context's definitions", MAX_DEPTH, path)


def _check_tree(steps: Iterator[Any], what: str, path: Path) -> None:
    depth = 0
    for own in steps:
        if depth + np.cumsum(own).max(initial=0) > _DEEPEST_TREE:
            raise _too_deep(what, _DEEPEST_TREE, path)
        depth += int(own.sum())


def _too_deep(what: str, limit: int, path: Path) -> InputError:
    return InputError(f"its {what} are nested more than {limit:,} deep", path)
