"""RDF terms as strings in canonical N-Triples syntax: `<iri>`, `_:id`, `"text"^^<datatype>`."""

import json
import re
from typing import NamedTuple

__all__ = [
    "BASE",
    "CORE",
    "CROSS",
    "EXTRACTION",
    "FMEA",
    "NOT_IN_XML",
    "OWL",
    "PREFIXES",
    "RDF",
    "RDFS",
    "SH",
    "SKOS",
    "SWRL",
    "SWRLB",
    "XSD",
    "Literal",
    "Namespace",
    "is_blank",
    "is_literal",
    "literal",
    "local_name",
    "parse_literal",
    "plain",
    "prefixed",
]


class Namespace:
    """Makes terms: `RDF.type` and `RDF["type"]` are `<http://…#type>`."""

    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getitem__(self, name: str) -> str:
        return f"<{self.iri}{name}>"

    def __getattr__(self, name: str) -> str:
        if name.startswith("__"):
            raise AttributeError(name)
        term = self.__dict__[name] = self[name]
        return term


BASE = "https://w3id.org/faultlore/"
CORE = Namespace(f"{BASE}core#")
CROSS = Namespace(f"{BASE}cross-source#")
EXTRACTION = Namespace(f"{BASE}extraction#")
FMEA = Namespace(f"{BASE}fmea#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SH = Namespace("http://www.w3.org/ns/shacl#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
SWRLB = Namespace("http://www.w3.org/2003/11/swrlb#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")

PREFIXES = {
    "attribute": f"{BASE}data/attribute#",
    "chronicle": f"{BASE}data/chronicle#",
    "cmp": f"{BASE}compressor#",
    "core": CORE.iri,
    "cross": CROSS.iri,
    "event": f"{BASE}data/event#",
    "ext": EXTRACTION.iri,
    "failure": f"{BASE}data/failure#",
    "fmea": FMEA.iri,
    "fn": f"{BASE}functions#",
    "mfpo": f"{BASE}mfpo#",
    "modes": f"{BASE}failure-modes#",
    "proc": f"{BASE}procedures#",
    "wo": f"{BASE}work-orders#",
    "names": f"{BASE}names#",
    "owl": OWL.iri,
    "rdf": RDF.iri,
    "rdfs": RDFS.iri,
    "sh": SH.iri,
    "since": f"{BASE}data/since#",
    "skos": SKOS.iri,
    "swrl": SWRL.iri,
    "swrlb": SWRLB.iri,
    "xsd": XSD.iri,
}

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""The characters of a literal that XML 1.0 has no way to write."""

_ESCAPES = {code: f"\\u{code:04X}" for code in (*range(32), 0x7F, 0xFFFE, 0xFFFF)} | {
    ord(char): json.dumps(char)[1:-1] for char in '\b\t\n\f\r"\\'
}


class Literal(NamedTuple):
    """A literal's parts; `datatype` is a term."""

    lexical: str
    datatype: str
    language: str | None


def literal(
    value: str | bool | float, datatype: str | None = None, language: str | None = None
) -> str:
    """The term for a value; a bool, int or float gets its XSD datatype."""
    if isinstance(value, bool):
        value, datatype = str(value).lower(), XSD.boolean
    elif not isinstance(value, str):
        datatype = datatype or (XSD.integer if isinstance(value, int) else XSD.double)
    quoted = f'"{str(value).translate(_ESCAPES)}"'
    if language:
        return f"{quoted}@{language}"
    return quoted if datatype in (None, XSD.string) else f"{quoted}^^{datatype}"


def parse_literal(term: str) -> Literal:
    """Split a literal term."""
    end = term.rindex('"') + 1
    lexical = json.loads(term[:end], strict=False) if "\\" in term else term[1 : end - 1]
    if term.startswith("@", end):
        return Literal(lexical, RDF.langString, term[end + 1 :])
    return Literal(lexical, term[end + 2 :] or XSD.string, None)


def is_literal(term: str) -> bool:
    """Whether the term is a literal."""
    return term.startswith('"')


def is_blank(term: str) -> bool:
    """Whether the term is a blank node."""
    return term.startswith("_:")


def plain(term: str) -> str:
    """A literal's lexical form, or an IRI without its brackets."""
    if is_literal(term):
        return parse_literal(term).lexical
    return term if is_blank(term) else term[1:-1]


def local_name(term: str) -> str:
    """The part of an IRI after its last `#` or `/`."""
    return re.split("[#/]", plain(term).rstrip("#/"))[-1]


def prefixed(term: str, prefixes: dict[str, str]) -> str:
    """An IRI under the prefix that fits most of it, or as it is if none fits."""
    iri = plain(term)
    fitting = [(len(start), name) for name, start in prefixes.items() if iri.startswith(start)]
    length, name = max(fitting, default=(0, ""))
    return f"{name}:{iri[length:]}" if length else term
