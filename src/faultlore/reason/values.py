"""The values that literals stand for."""

import base64
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeAlias
from xml.etree import ElementTree

import numpy as np

from faultlore.rdf.terms import OWL, RDF, RDFS, XSD, is_literal, literal, parse_literal
from faultlore.reason.times import Duration, Moment, digits, parse_duration, parse_moment

__all__ = [
    "DATATYPES",
    "INTEGER_BOUNDS",
    "STRING_PATTERNS",
    "Opaque",
    "Single",
    "Tagged",
    "Value",
    "identity",
    "lexical_form",
    "term_of",
    "value_of",
]


class Single(float):
    """An `xsd:float`; a plain Python float is an `xsd:double`."""

    def __new__(cls, value: float | Decimal) -> "Single":
        with np.errstate(over="ignore"):
            return super().__new__(cls, np.float32(float(value)))


@dataclass(frozen=True)
class Tagged:
    """Text in a language."""

    text: str
    language: str


@dataclass(frozen=True)
class Opaque:
    """A value that can only be equal to another or not; an individual has no datatype."""

    datatype: str | None
    data: str


Value: TypeAlias = bool | int | Decimal | float | str | Tagged | Moment | Duration | Opaque

INTEGER_BOUNDS: dict[str, tuple[float, float]] = {
    XSD.integer: (-math.inf, math.inf),
    XSD.nonNegativeInteger: (0, math.inf),
    XSD.positiveInteger: (1, math.inf),
    XSD.nonPositiveInteger: (-math.inf, 0),
    XSD.negativeInteger: (-math.inf, -1),
}
for _name, _bits in {"Long": 64, "Int": 32, "Short": 16, "Byte": 8}.items():
    INTEGER_BOUNDS[XSD[_name.lower()]] = (-(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1)
    INTEGER_BOUNDS[XSD[f"unsigned{_name}"]] = (0, 2**_bits - 1)

STRING_PATTERNS = {
    XSD.string: r"(?s:.*)",
    XSD.normalizedString: r"[^\t\n\r]*",
    XSD.token: r"([^ \t\n\r]+( [^ \t\n\r]+)*)?",
    XSD.language: r"[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
    XSD.NMTOKEN: r"[\w.:-]+",
    XSD.Name: r"([^\W\d]|:)[\w.:-]*",
    XSD.NCName: r"[^\W\d][\w.-]*",
}
_DECIMAL = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)"
_FLOATING = rf"{_DECIMAL}([eE][+-]?[0-9]+)?|[+-]?INF|NaN"


def _matching(pattern: str, text: str) -> str:
    if not re.fullmatch(pattern, text):
        raise ValueError(text)
    return text


def _integer(datatype: str, text: str) -> int:
    low, high = INTEGER_BOUNDS[datatype]
    value = int(_matching("[+-]?[0-9]+", text))
    if not low <= value <= high:
        raise ValueError(text)
    return value


def _floating(kind: type[float], text: str) -> float:
    """As in XSD 1.0, a number that the type would turn into 0 or INF is not allowed."""
    value = kind(float(_matching(_FLOATING, text)))
    if (value == 0 or math.isinf(value)) and re.match("[^eE]*[1-9]", text):
        raise ValueError(text)
    return value


def _rational(text: str) -> Value:
    ratio = Fraction(_matching("[+-]?[0-9]+/0*[1-9][0-9]*", text))
    decimal = Decimal(ratio.numerator) / ratio.denominator
    return decimal if decimal == ratio else Opaque(OWL.rational, str(ratio))


def _plain(text: str) -> Value:
    text, language = text.rsplit("@", 1)
    _matching(f"({STRING_PATTERNS[XSD.language]})?", language)
    return Tagged(text, language.lower()) if language else text


def _xml(text: str) -> Value:
    try:
        return Opaque(RDF.XMLLiteral, ElementTree.canonicalize(f"<a>{text}</a>")[3:-4])
    except ElementTree.ParseError:
        raise ValueError(text) from None


def _base64(text: str) -> Value:
    data = base64.b64decode(text.replace(" ", ""), validate=True)
    return Opaque(XSD.base64Binary, base64.b64encode(data).decode())


_PARSERS: dict[str, Callable[[str], Value]] = {
    **{name: partial(_integer, name) for name in INTEGER_BOUNDS},
    **{name: partial(_matching, pattern) for name, pattern in STRING_PATTERNS.items()},
    **{XSD[kind]: partial(parse_moment, kind) for kind in ("dateTime", "date", "time")},
    **{
        XSD[kind]: partial(parse_duration, kind)
        for kind in ("duration", "yearMonthDuration", "dayTimeDuration")
    },
    XSD.dateTimeStamp: lambda text: parse_moment("dateTime", _matching(".*(Z|[+-]..:..)", text)),
    XSD.decimal: lambda text: Decimal(_matching(_DECIMAL, text)),
    XSD.double: partial(_floating, float),
    XSD.float: partial(_floating, Single),
    XSD.boolean: lambda text: _matching("true|false|1|0", text) in ("true", "1"),
    XSD.anyURI: lambda text: Opaque(XSD.anyURI, _matching("(?s)(?!:).*", text)),
    XSD.hexBinary: lambda text: Opaque(XSD.hexBinary, bytes.fromhex(text).hex().upper()),
    XSD.base64Binary: _base64,
    OWL.rational: _rational,
    RDF.PlainLiteral: _plain,
    RDF.XMLLiteral: _xml,
}
_KEEP_SPACES = (XSD.string, XSD.normalizedString, RDF.PlainLiteral, RDF.XMLLiteral)

DATATYPES = (*_PARSERS, OWL.real, RDF.langString, RDFS.Literal)


@lru_cache(1 << 16)
def value_of(term: str) -> Value | None:
    """What a term stands for; None if it is a literal that its datatype does not allow."""
    if not is_literal(term):
        return Opaque(None, term)
    text, datatype, language = parse_literal(term)
    if language:
        return Tagged(text, language.lower())
    if datatype not in _PARSERS:
        return Opaque(datatype, text)
    try:
        return _PARSERS[datatype](text if datatype in _KEEP_SPACES else text.strip(" \t\n\r"))
    except ValueError:
        return None


def lexical_form(value: Value) -> str:
    """A value as text."""
    match value:
        case bool():
            return str(value).lower()
        case Decimal():
            return digits(value)
        case float():
            text = str(np.float32(value)) if isinstance(value, Single) else repr(value)
            return text.replace("inf", "INF").replace("nan", "NaN")
        case Tagged():
            return value.text
        case Opaque():
            return value.data
    return str(value)


def term_of(value: Value) -> str:
    """The term for a value."""
    match value:
        case Tagged():
            return literal(value.text, language=value.language)
        case Opaque():
            return literal(value.data, value.datatype) if value.datatype else value.data
        case Moment() | Duration():
            return literal(str(value), XSD[value.kind])
    names = {bool: "boolean", int: "integer", Decimal: "decimal", Single: "float", float: "double"}
    return literal(lexical_form(value), XSD[names.get(type(value), "string")])


def identity(term: str) -> str:
    """Equal for two terms when OWL takes them for one value: 1 and 1.0 are, 1 and 1e0 are not."""
    match value := value_of(term):
        case None:
            return f"invalid {term}"
        case bool() | float():
            return f"{type(value).__name__} {value!r}"
        case int() | Decimal():
            return f"number {digits(Decimal(value))}"
        case Duration():
            return f"duration {value.months} {digits(value.seconds)}"
        case Moment():
            return f"{value.kind} {digits(value.instant)} {value.zone is None}"
    return repr(value)
