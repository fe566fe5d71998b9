"""`.swrl` files: `@prefix` lines, `#` comments, and rules written `name: a ^ b -> c`."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from faultlore.errors import InputError
from faultlore.limits import MAX_TYPED_BYTES, check_size
from faultlore.rdf.triples import Triples, from_rows
from faultlore.reason.swrl import rule_triples
from faultlore.reason.text.parsing import parse_rule
from faultlore.reason.text.words import IRI, TOKEN

__all__ = ["read_rule_file"]

_PREFIX = re.compile(rf"(?:@prefix|PREFIX)\s+([\w.-]*):\s*<({IRI})>\s*+\.?\s*(?:#.*)?")
_NAME = re.compile(r'\s*([^\n?"]+?):(?=\s|$)')
_JOINERS = ("^", "∧", ",", "->", "→")


def read_rule_file(
    path: Path, prefixes: Mapping[str, str], data_properties: Collection[str] = ()
) -> Triples:
    """The file's rules in RDF. Its own prefixes come before the given ones."""
    try:
        check_size(path, MAX_TYPED_BYTES)
        data = path.read_bytes()
        lines = re.split(r"\r\n?|\n", data.decode(json.detect_encoding(data)))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    except UnicodeDecodeError:
        raise InputError("is not UTF-8 text; save it as UTF-8", path) from None
    prefixes = dict(prefixes)
    for at, line in enumerate(lines):
        if declared := _PREFIX.fullmatch(line.strip()):
            prefixes[declared[1]], lines[at] = declared[2], ""
    triples = []
    for start, comment, text in _rules(lines):
        named = _NAME.match(text)
        rule = parse_rule(
            text[named.end() :] if named else text,
            prefixes,
            name=named[1] if named else f"{path.name}, line {start}",
            comment=comment,
            data_properties=data_properties,
            file=path,
            line=start,
        )
        triples += rule_triples(rule)
    return from_rows(list(dict.fromkeys(triples)))


def _rules(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Each rule's first line, the comment above it and its text, which ends where its head does."""
    comment: list[str] = []
    rule: list[str] = []
    has_head = is_whole = False
    for number, line in enumerate([*lines, ""], 1):
        more = [match[0] for match in TOKEN.finditer(line) if match.lastgroup != "space"]
        if rule and (not line.strip() or (is_whole and more and more[0] not in _JOINERS)):
            yield number - len(rule), " ".join(comment), "\n".join(rule)
            comment, rule, has_head, is_whole = [], [], False, False
        if more or rule:
            rule.append(line)
            has_head = has_head or "->" in more or "→" in more
            is_whole = has_head and more[-1] not in _JOINERS if more else is_whole
        elif line.strip():
            comment.append(line.strip().lstrip("# "))
        else:
            comment = []
