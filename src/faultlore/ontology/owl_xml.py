"""OWL/XML as a tree with full IRIs."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urljoin
from xml.parsers import expat

from faultlore.errors import InputError
from faultlore.limits import MAX_DEPTH
from faultlore.rdf.terms import PREFIXES, RDF, literal

__all__ = ["BLANK_SCHEME", "Node", "parse_owl_xml"]

BLANK_SCHEME = "x-blank:"
"""Stands for `_:` where the OWL API has written a blank node as if it were an IRI."""
_AROUND_EXPRESSIONS = 3  # the ontology, the axiom, and the name at the bottom
_LANGUAGE = re.compile(r"([a-z]+(-[a-z0-9]+)*)?")
_NOT_IN_IRIS = {code: quote(chr(code)) for code in (*range(33), *b'<>"{}|^`\\')}


@dataclass(slots=True)
class Node:
    """An element; `term` is the IRI, blank node or literal that it names, if any."""

    name: str
    line: int
    attributes: dict[str, str]
    term: str = ""
    children: list["Node"] = field(default_factory=list)
    annotations: list["Node"] = field(default_factory=list)


def parse_owl_xml(data: bytes, path: Path) -> tuple[Node, dict[str, str]]:
    """The root of well-formed, plain XML, and the prefixes that it declares."""
    builder = _Builder(path)
    builder.parser.Parse(data, True)
    return builder.open[0].children[0], builder.prefixes


class _Builder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.base = path.absolute().as_uri()
        self.prefixes: dict[str, str] = {}
        self.open = [Node("", 0, {})]
        self.text: list[str] = []
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self.text.append

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_DEPTH + _AROUND_EXPRESSIONS:
            cause = f"its expressions are nested more than {MAX_DEPTH} deep"
            raise InputError(cause, self.path, f"line {self.parser.CurrentLineNumber}")
        self.text.clear()
        self.base = attributes.get("xml:base", self.base)
        self.open.append(Node(tag.rpartition(":")[2], self.parser.CurrentLineNumber, attributes))

    def _end(self, _: str) -> None:
        node = self.open.pop()
        parent = self.open[-1]
        if node.name == "Prefix":
            self.prefixes[node.attributes.get("name", "")] = node.attributes.get("IRI", "")
            return
        try:
            node.term = self._term(node, "".join(self.text))
        except ValueError as error:
            raise InputError(
                f"not valid OWL/XML: {error}", self.path, f"line {node.line}"
            ) from None
        if version := node.attributes.get("versionIRI"):
            node.attributes["versionIRI"] = version.translate(_NOT_IN_IRIS)
        (parent.annotations if node.name == "Annotation" else parent.children).append(node)

    def _term(self, node: Node, text: str) -> str:
        given = node.attributes
        if node.name == "Literal":
            datatype = self._iri(given["datatypeIRI"]) if "datatypeIRI" in given else None
            is_plain = datatype in (RDF.PlainLiteral, RDF.langString)
            if not _LANGUAGE.fullmatch(language := given.get("xml:lang", "").lower()):
                raise ValueError(f'"{language[:40]}" is no language tag')
            return literal(text, None if is_plain else datatype, language)
        if node.name in ("IRI", "Import"):
            return self._iri(text.strip())
        if node.name == "AbbreviatedIRI" or "abbreviatedIRI" in given:
            prefix, _, name = given.get("abbreviatedIRI", text).strip().partition(":")
            namespace = self.prefixes.get(prefix) or PREFIXES.get(prefix)
            if namespace is None:
                raise ValueError(f"the prefix {prefix}: is not declared")
            return self._iri(namespace + name)
        if "nodeID" in given:
            return self._iri(f"_:{given['nodeID']}")
        iri = given.get("IRI") or given.get("facet") or given.get("ontologyIRI")
        return self._iri(iri) if iri else ""

    def _iri(self, iri: str) -> str:
        if iri.startswith(("_:", BLANK_SCHEME)):
            return f"_:n{iri.rpartition(':')[2].encode().hex()}"
        if iri.startswith("#"):
            iri = self.base.partition("#")[0] + iri
        elif ":" not in iri:
            # The OWL API cuts its base off an IRI as text, wherever that ends.
            is_url = iri.startswith(".")
            iri = urljoin(self.base, iri) if is_url else self.base + iri
        return f"<{iri.translate(_NOT_IN_IRIS)}>"
