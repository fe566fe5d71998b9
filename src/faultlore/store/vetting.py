"""What a query may ask for: no update, no other host, and only the workspace's graphs."""

import re
from collections.abc import Mapping
from itertools import accumulate
from textwrap import shorten

import pyoxigraph as ox

from faultlore.errors import InputError
from faultlore.limits import MAX_DEPTH, MAX_TYPED_BYTES, megabytes

__all__ = ["own_dataset", "refusal", "refuse_oversized", "refuse_service"]

_IRI = r"<[^<>\s]*>"
# A text that is never closed runs to the end, so that no search starts again inside it.
_TEXT_AND_IRIS = re.compile(_IRI + r"""|("{3}|'{3}|"|')(?:\\.|(?!\1)[^\\])*+\1?|#.*|\\.""")
_VALUES = re.compile(r"(?i)(?<![\w:?$])values[\s\w?$()]*+\{[^{}]*+\}")
_NAMES = re.compile(r"(?<![\w.-])[\w.-]*+:[\w:%-]*+")
_LINKS = re.compile(r"[-+*/|&!^;({\[]|\.(?!\d)")
_MOST_LINKS = 2000
_UPDATE = re.compile(r"(?i)(?<![\w:?$])(insert|delete|load|clear|drop|create|copy|move|add)\s")
_PREFIXED = re.compile(r"(?<![\w:.-])([\w.-]*):")
_ESCAPED_LETTER = re.compile(r"\\(?:u00|U000000)(4[1-9a-fA-F]|6[1-9a-fA-F]|[57][0-9aA])")
_SERVICE = re.compile("(?i)(servi)c(e)")
_PROLOGUE = re.compile(rf"(?i)(?:\s*(?:base|prefix\s*[\w.-]*:)\s*{_IRI})*")
_FROM = re.compile(
    rf"(?i)(?<![\w:?$.-])from(?![\w:.-])\s*(named(?![\w:.-]))?\s*({_IRI}|[\w.-]*:[^\s{{]*)"
)


def refuse_oversized(query: str) -> None:
    """The engine recurses on brackets and along chains, and the process ends with its stack."""
    if len(query) > MAX_TYPED_BYTES:
        raise InputError(f"the query is longer than {megabytes(MAX_TYPED_BYTES)}")
    code = _VALUES.sub(" ", _NAMES.sub(" ", _TEXT_AND_IRIS.sub(" ", query)))
    steps = (-1 if mark[1] else 1 for mark in re.finditer(r"[({\[]|<<|([)}\]]|>>)", code))
    if max(accumulate(steps), default=0) > MAX_DEPTH:
        raise InputError(f"the query's brackets are nested more than {MAX_DEPTH} deep")
    if len(_LINKS.findall(code)) > _MOST_LINKS:
        raise InputError(
            f"the query has more than {_MOST_LINKS:,} patterns, groups and operators; "
            "list alternatives with VALUES"
        )


def refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """The engine's own parser judges, since it is the one that would make the call.

    With the word misspelt throughout, a query still parses unless it used it as the keyword.
    """
    spelled = _ESCAPED_LETTER.sub(lambda escape: chr(int(escape[1], 16)), query)
    if not _SERVICE.search(spelled):
        return
    misspelt = {_SERVICE.sub(r"\1x\2", name): iri for name, iri in prefixes.items()}
    try:
        ox.Store().query(_SERVICE.sub(r"\1x\2", spelled), prefixes=misspelt)
    except (SyntaxError, ValueError, RuntimeError) as error:
        if re.search(r"(?i)(?<![\w:?$])service(?![\w:])", _TEXT_AND_IRIS.sub(" ", spelled)):
            raise InputError("SERVICE is not allowed: queries read this workspace alone") from error
        raise refusal(query, prefixes, error) from error


def own_dataset(query: str, prefixes: dict[str, str]) -> tuple[list[str], list[str]]:
    """The graphs that FROM and FROM NAMED name; the engine fetches none."""
    code = _TEXT_AND_IRIS.sub(lambda found: found[0] if found[0][0] == "<" else " ", query)
    prologue = next(_PROLOGUE.finditer(code))[0]
    default: list[str] = []
    named: list[str] = []
    for is_named, name in dict.fromkeys(_FROM.findall(code)):
        built = ox.Store().query(f"{prologue} SELECT ({name} AS ?graph) {{}}", prefixes=prefixes)
        if isinstance(built, ox.QuerySolutions):
            (named if is_named else default).extend(row[0].value for row in built)
    return default, named


def refusal(query: str, prefixes: Mapping[str, str], error: Exception) -> InputError:
    """The parser lists the characters that it expected, which seldom names the cause."""
    code = _TEXT_AND_IRIS.sub(" ", query)
    if _UPDATE.search(code):
        return InputError("updates are not allowed: add or remove a source instead")
    declared = {"_", *prefixes, *re.findall(r"(?i)\bprefix\s+([\w.-]*):", code)}
    if unknown := [name for name in _PREFIXED.findall(code) if name not in declared]:
        known = ", ".join(sorted(f"{name}:" for name in prefixes))
        return InputError(f"the prefix {unknown[0]}: is not declared; known are {known}")
    return InputError(f"this is not a valid SPARQL query: {shorten(str(error), 120)}")
