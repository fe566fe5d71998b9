"""The string and URI built-ins, as XPath defines them."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urljoin, urlsplit, urlunsplit

from faultlore.rdf.terms import XSD
from faultlore.reason.builtins.base import MANY, Builtin, expect, function, predicate
from faultlore.reason.builtins.numbers import promoted
from faultlore.reason.values import Opaque, Tagged, Value, lexical_form

__all__ = ["STRINGS", "regex"]

_FLAGS = {"i": re.IGNORECASE, "s": re.DOTALL, "m": re.MULTILINE, "x": re.VERBOSE}


@lru_cache(256)
def regex(pattern: str, flags: str = "") -> re.Pattern[str]:
    """A compiled pattern with XPath's flags; ValueError if it is not one."""
    try:
        options = sum(_FLAGS[flag] for flag in set(flags) - {"q"})
        return re.compile(re.escape(pattern) if "q" in flags else pattern, options)
    except (re.error, KeyError) as error:
        raise ValueError(str(error)) from None


def _text(value: Value) -> str:
    if isinstance(value, Tagged) or (isinstance(value, Opaque) and value.datatype == XSD.anyURI):
        return lexical_form(value)
    return expect(str, value)


def _test(test: Callable[..., bool], most: int = 2) -> Builtin:
    return predicate(lambda *values: test(*map(_text, values)), 2, most)


def _making(compute: Callable[..., Value], least: int, most: int = 0) -> Builtin:
    return function(lambda *values: compute(*map(_text, values)), least, most)


def _substring(value: Value, start: Value, length: Value = math.inf) -> str:
    first, count = (promoted(number, 0.0)[0] for number in (start, length))
    first, count = (math.floor(x + 0.5) if math.isfinite(x) else x for x in (first, count))
    return "".join(c for at, c in enumerate(_text(value), 1) if first <= at < first + count)


def _translate(text: str, old: str, new: str) -> str:
    table = {ord(char): new[at : at + 1] for at, char in reversed(list(enumerate(old)))}
    return text.translate(table)


def _separator(pattern: str, flags: str) -> re.Pattern[str]:
    compiled = regex(pattern, flags)
    if compiled.match(""):
        raise ValueError(pattern)
    return compiled


def _replace(text: str, pattern: str, replacement: str, flags: str = "") -> str:
    def fill(match: re.Match[str]) -> str:
        groups = dict(enumerate([match[0], *match.groups("")]))
        return re.sub(
            r"\\([\\$])|\$(\d)", lambda part: part[1] or groups.get(int(part[2]), ""), replacement
        )

    return _separator(pattern, flags).sub(fill, text)


def _tokenize(value: Value, pattern: Value, flags: Value = "") -> list[str]:
    text, separator = _text(value), _separator(_text(pattern), _text(flags))
    return separator.split(text)[:: separator.groups + 1] if text else []


def _uri(scheme: Value, host: Value, port: Value, *rest: Value) -> Value:
    path, query, fragment = map(_text, rest)
    place = _text(host) + (f":{lexical_form(port)}" if port != "" else "")
    return Opaque(XSD.anyURI, urlunsplit((_text(scheme), place, path, query, fragment)))


def _uri_parts(value: Value) -> list[Value]:
    uri = urlsplit(_text(value))
    return [uri.scheme, uri.hostname or "", uri.port or "", uri.path, uri.query, uri.fragment]


STRINGS = {
    "stringEqualIgnoreCase": _test(lambda a, b: a.casefold() == b.casefold()),
    "stringConcat": function(lambda *values: "".join(map(lexical_form, values)), 2, MANY),
    "substring": function(_substring, 3, 4),
    "stringLength": _making(len, 2),
    "normalizeSpace": _making(lambda text: re.sub("[ \t\n\r]+", " ", text).strip(" "), 2),
    "upperCase": _making(str.upper, 2),
    "lowerCase": _making(str.lower, 2),
    "translate": _making(_translate, 4),
    "contains": _test(lambda text, part: part in text),
    "containsIgnoreCase": _test(lambda text, part: part.casefold() in text.casefold()),
    "startsWith": _test(str.startswith),
    "endsWith": _test(str.endswith),
    "substringBefore": _making(lambda text, part: text[: max(text.find(part), 0)], 3),
    "substringAfter": _making(lambda text, part: text.partition(part)[2] if part else text, 3),
    "matches": _test(lambda text, *pattern: bool(regex(*pattern).search(text)), 3),
    "replace": _making(_replace, 4, 5),
    "tokenize": Builtin(3, 4, results=_tokenize),
    "resolveURI": _making(lambda uri, base: Opaque(XSD.anyURI, urljoin(base, uri)), 3),
    "anyURI": function(_uri, 7, parts=_uri_parts),
}
