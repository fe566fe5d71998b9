"""Writes a rule as text, with class expressions in Manchester syntax."""

import re
from collections.abc import Iterator, Mapping

from faultlore.rdf.terms import OWL, RDF, is_blank, is_literal, literal, parse_literal, plain
from faultlore.rdf.triples import from_rows
from faultlore.reason.axioms import Axioms
from faultlore.reason.rules import INTERNAL, Atom, Call, Rule, is_variable
from faultlore.reason.text.words import (
    BARE_LITERALS,
    CARDINALITIES,
    DISABLED,
    FACET_WORDS,
    IDENTITIES,
    LOCAL_NAME,
    RESTRICTIONS,
    STANDARD_PREFIXES,
)

__all__ = ["format_rule"]


def format_rule(rule: Rule, prefixes: Mapping[str, str]) -> str:
    """The rule's atoms on one line, which `parse_rule` reads back."""
    writer = _Writer(rule, {**STANDARD_PREFIXES, **prefixes})
    body, head = (" ^ ".join(map(writer.atom, atoms)) for atoms in (rule.body, rule.head))
    return " ".join(filter(None, ["" if rule.enabled else DISABLED, body, "->", head]))


class _Writer:
    def __init__(self, rule: Rule, prefixes: Mapping[str, str]) -> None:
        self._prefixes = prefixes
        self._graph = Axioms(from_rows(rule.definitions))
        self._open: set[str] = set()

    def atom(self, atom: Atom) -> str:
        if isinstance(atom, Call):
            name, terms = atom
            name, terms = (terms[1], terms[:1]) if name == INTERNAL.within else (name, terms)
        else:
            name, terms = (atom.o, (atom.s,)) if atom.p == RDF.type else (atom.p, (atom.s, atom.o))
        word = next((word for word, term in IDENTITIES.items() if term == name), self._term(name))
        return f"{word}({', '.join(map(self._term, terms))})"

    def _term(self, term: str) -> str:
        if is_literal(term):
            text, datatype, _ = parse_literal(term)
            if datatype in BARE_LITERALS and re.fullmatch(BARE_LITERALS[datatype], text):
                return text
            return f"{literal(text)}^^{self._term(datatype)}" if term.endswith(">") else term
        if is_blank(term) and term not in self._open:
            self._open.add(term)
            text = next(self._expressions(term), term)
            self._open.remove(term)
            return text
        if is_variable(term) or is_blank(term):
            return term
        iri = plain(term)
        names = [
            f"{prefix}:{iri[len(start) :]}"
            for prefix, start in self._prefixes.items()
            if iri.startswith(start) and re.fullmatch(LOCAL_NAME, iri[len(start) :])
        ]
        # A named prefix still means the same in another file; the empty one does not.
        return min(names, key=lambda name: (name.startswith(":"), len(name), name), default=term)

    def _expressions(self, node: str) -> Iterator[str]:
        graph, term = self._graph, self._term
        for word, link in (("and", OWL.intersectionOf), ("or", OWL.unionOf)):
            for head in graph.objects(node, link):
                yield f"({f' {word} '.join(map(term, graph.items(head)))})"
        for head in graph.objects(node, OWL.oneOf):
            yield f"{{{', '.join(map(term, graph.items(head)))}}}"
        prefixed = {
            OWL.complementOf: "not",
            OWL.datatypeComplementOf: "not",
            OWL.inverseOf: "inverse",
        }
        for link, word in prefixed.items():
            yield from (f"({word} {term(other)})" for other in graph.objects(node, link))
        for base in graph.objects(node, OWL.onDatatype):
            facets = (
                f"{word} {term(bound)}"
                for item in graph.items(graph.value(node, OWL.withRestrictions))
                for word, facet in FACET_WORDS.items()
                for bound in graph.objects(item, facet)
            )
            yield f"{term(base)}[{', '.join(facets)}]"
        for on in map(term, graph.objects(node, OWL.onProperty)):
            for word, link in RESTRICTIONS.items():
                yield from (f"({on} {word} {term(other)})" for other in graph.objects(node, link))
            yield from (f"({on} Self)" for _ in graph.objects(node, OWL.hasSelf))
            kinds = [*graph.objects(node, OWL.onClass), *graph.objects(node, OWL.onDataRange)]
            for word, links in CARDINALITIES.items():
                for number in graph.texts(node, links[bool(kinds)]):
                    yield f"({' '.join([on, word, number, *map(term, kinds)])})"
