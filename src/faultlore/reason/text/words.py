"""The keywords and tokens of rule text."""

import re

from faultlore.rdf.terms import OWL, PREFIXES, XSD
from faultlore.reason.vocabulary import FACETS, SQWRL, SWRLM

__all__ = [
    "BARE_LITERALS",
    "CARDINALITIES",
    "DISABLED",
    "FACET_WORDS",
    "IDENTITIES",
    "IRI",
    "LOCAL_NAME",
    "RESTRICTIONS",
    "STANDARD_PREFIXES",
    "TOKEN",
]

DISABLED = "[disabled]"
STANDARD_PREFIXES = {**PREFIXES, "sqwrl": SQWRL.iri, "swrlm": SWRLM.iri}
IDENTITIES = {"sameAs": OWL.sameAs, "differentFrom": OWL.differentFrom}
RESTRICTIONS = {"some": OWL.someValuesFrom, "only": OWL.allValuesFrom, "value": OWL.hasValue}
CARDINALITIES = {
    "min": (OWL.minCardinality, OWL.minQualifiedCardinality),
    "max": (OWL.maxCardinality, OWL.maxQualifiedCardinality),
    "exactly": (OWL.cardinality, OWL.qualifiedCardinality),
}
FACET_WORDS = dict(zip((">=", "<=", ">", "<"), FACETS, strict=False))
FACET_WORDS |= {facet[facet.index("#") + 1 : -1]: facet for facet in FACETS[4:]}
BARE_LITERALS = {
    XSD.integer: r"[+-]?[0-9]+",
    XSD.decimal: r"[+-]?[0-9]*\.[0-9]+",
    XSD.double: r"[+-]?(?:[0-9]*\.)?[0-9]+[eE][+-]?[0-9]+",
    XSD.boolean: "true|false",
}
LOCAL_NAME = r"\w(?:\w|-(?!>)|\.(?=\w))*"
IRI = r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|^`\\]*'
TOKEN = re.compile(
    rf"""
    (?P<space>\s+|\#.*)
    |(?P<iri><{IRI}>)
    |(?P<string>"(?:[^"\\\n]|\\.)*"(?:@[A-Za-z]+(?:-[A-Za-z0-9]+)*)?)
    |(?P<variable>\?{LOCAL_NAME})
    |(?P<number>[+-]?(?:[0-9]*+\.[0-9]++|[0-9]++)(?:[eE][+-]?[0-9]+)?(?![\w:]))
    |(?P<name>(?:(?:{LOCAL_NAME})?:)?{LOCAL_NAME})
    |(?P<sign>->|→|\^\^|\[disabled]|[<>]=?|\S)
    """,
    re.VERBOSE,
)
