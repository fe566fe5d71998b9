"""Reads the syntaxes that write axioms, not triples: OWL/XML, functional, Manchester and OBO."""

import re
from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.ontology.language import BUILT_IN
from faultlore.ontology.nesting import check_expressions
from faultlore.ontology.owl_mapping import to_triples
from faultlore.ontology.owl_xml import BLANK_SCHEME, Node, parse_owl_xml
from faultlore.ontology.rdf_syntaxes import Parsed
from faultlore.ontology.xml_text import plain_xml
from faultlore.rdf.terms import PREFIXES, XSD
from faultlore.rdf.triples import from_rows

__all__ = ["read_owl_text", "read_owl_xml"]

_NAMES = {"ofn": "functional syntax", "omn": "Manchester syntax", "obo": "OBO"}
# The OWL API knows these without a declaration, and writes built-ins with swrlb: undeclared.
_IMPLIED = ("owl", "rdf", "rdfs", "swrlb", "xsd")
_DECLARATION = {"ofn": "Prefix({}:=<{}>) ", "omn": "Prefix: {}: <{}> "}
_PREFIX = r"Prefix\s*[:(]\s*([\w.-]*):\s*=?\s*<([^>]*)>"
# py-horned-owl panics at one that does not fit 32 bits.
_HUGE_CARDINALITY = re.compile(r"(?:Cardinality\s*\(|\b(?:min|max|exactly)\s)\s*\d{10}")
_TOKEN = re.compile(
    rf'"(?:[^"\\]|\\.)*"|{_PREFIX}|<[^\s>]*>|#.*|(?<![\w:.-])([\w.-]+):(?=[\s,)]|\Z)'
)


def read_owl_xml(data: bytes, path: Path) -> Parsed:
    """Read OWL/XML that `plain_xml` has passed."""
    ontology, prefixes = parse_owl_xml(data, path)
    return _parsed(ontology, prefixes, path)


def read_owl_text(source: str, syntax: Any, path: Path) -> Parsed:
    """Read a text syntax, which py-horned-owl turns into OWL/XML."""
    import pyhornedowl

    prefixes = dict(re.findall(_PREFIX, source))
    if syntax in _DECLARATION:
        code = _TOKEN.sub(lambda token: token[0] if token[3] else " ", source)
        check_expressions(code, path)
        if _HUGE_CARDINALITY.search(code):
            raise InputError("a cardinality has more than nine digits", path)
        implied = [name for name in _IMPLIED if name not in prefixes]
        source = _with_plain_iris(source, prefixes)
        source = "".join(_DECLARATION[syntax].format(n, PREFIXES[n]) for n in implied) + source
    elif not source.endswith("\n"):
        source += "\n"  # OBO's grammar wants every line ended
    try:
        parsed = pyhornedowl.open_ontology_from_string(source, syntax)
    except ValueError as error:
        raise _refusal(str(error), source, syntax, path) from None
    # With prefixes, its OWL/XML has abbreviations where only full IRIs may stand.
    for name, _ in list(parsed.prefix_mapping):
        parsed.prefix_mapping.remove_prefix(name)
    try:
        ontology, _ = parse_owl_xml(
            plain_xml(parsed.save_to_string("owx").encode(), path).data, path
        )
        if syntax == "omn":
            _sort_out_atoms(ontology)
            ontology.children = [n for n in ontology.children if not _declares_built_in(n)]
        return _parsed(ontology, prefixes, path)
    except InputError as error:
        raise InputError(error.cause, path) from None  # its lines are not the file's


def _parsed(ontology: Node, prefixes: dict[str, str], path: Path) -> Parsed:
    return Parsed(from_rows(to_triples(ontology, path)), prefixes)


def _with_plain_iris(source: str, prefixes: dict[str, str]) -> str:
    """Respell two of the OWL API's IRIs that py-horned-owl refuses: `prefix:` and `<_:id>`."""

    def respell(token: re.Match[str]) -> str:
        if token[0].startswith("<_:"):
            return token[0].replace("_:", BLANK_SCHEME, 1)
        return f"<{prefixes[token[3]]}>" if token[3] in prefixes else token[0]

    return _TOKEN.sub(respell, source)


def _sort_out_atoms(ontology: Node) -> None:
    """Manchester syntax writes all atoms alike, so only declarations tell their kinds."""
    kinds = {
        (entity.term, entity.name)
        for axiom in ontology.children
        if axiom.name == "Declaration"
        for entity in axiom.children
    }
    rules = [axiom for axiom in ontology.children if axiom.name == "DLSafeRule"]
    for atom in (atom for rule in rules for side in rule.children for atom in side.children):
        name = atom.children[0].term
        if atom.name in ("ObjectPropertyAtom", "DataPropertyAtom"):
            if (name, "DataProperty") in kinds:
                atom.name = "DataPropertyAtom"
            elif (name, "ObjectProperty") not in kinds and _is_built_in(name):
                atom.name, atom.term = "BuiltInAtom", atom.children.pop(0).term
        elif atom.name == "ClassAtom":
            if (name, "Datatype") in kinds or name.startswith(f"<{XSD.iri}"):
                atom.name = "DataRangeAtom"
            elif (name, "Class") not in kinds and _is_built_in(name):
                atom.name, atom.term = "BuiltInAtom", atom.children.pop(0).term


def _declares_built_in(axiom: Node) -> bool:
    return axiom.name == "Declaration" and axiom.children[0].term.startswith(BUILT_IN)


def _is_built_in(name: str) -> bool:
    return name.startswith(f"<{PREFIXES['swrlb']}") or "/built-ins/" in name


def _refusal(message: str, source: str, syntax: str, path: Path) -> InputError:
    data = source.encode()
    position = re.search(r"location: \w+\(+(\d+)|ByteSpan\((\d+)|BytePosition\((\d+)", message)
    reason = re.search(r'ValidityError\("(.*?)"', message)
    if position is None:
        return InputError(f"not valid {_NAMES[syntax]}: {message[:300]}", path)
    at = int(position[position.lastindex or 0])
    text = data[at : at + 40].decode(errors="ignore").partition("\n")[0].strip()
    where = f"at “{text}”" if text else "at the end of the line"
    cause = f"not valid {_NAMES[syntax]}: {reason[1] if reason else 'it cannot go on'} {where}"
    line = data.count(b"\n", 0, at) + 1
    return InputError(cause, path, f"line {line}")
