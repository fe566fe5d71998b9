"""Reads a rule from text, with class expressions in Manchester syntax."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from faultlore.rdf.terms import OWL, RDF, RDFS, SWRLB, XSD, is_literal, literal, plain
from faultlore.reason.rules import INTERNAL, Atom, Call, Pattern, Rule, Triple, variables
from faultlore.reason.text.tokens import Tokens
from faultlore.reason.text.words import CARDINALITIES, DISABLED, FACET_WORDS, RESTRICTIONS
from faultlore.reason.values import DATATYPES

__all__ = ["parse_rule"]

_AND, _THEN = ("^", "∧", ",", "˚"), ("->", "→")
_BUILTIN_MARKS = (SWRLB.iri, "/ontologies/built-ins/")
_DEEPEST = 50
_MOST_ATOMS = 200
_T = TypeVar("_T")


def parse_rule(
    text: str,
    prefixes: Mapping[str, str],
    *,
    name: str = "",
    comment: str = "",
    data_properties: Collection[str] = (),
    file: Path | None = None,
    line: int = 1,
) -> Rule:
    """Read `a ^ b -> c`. Other data properties are told by their literals and built-ins."""
    tokens = Tokens(text, prefixes, file, line)
    parser = _Parser(tokens, hashlib.sha256(f"{name}{text}".encode()).hexdigest()[:16])
    enabled = not tokens.take(DISABLED)
    body = parser.atoms()
    if not tokens.take(*_THEN):
        tokens.expected("`^` or `->`")
    head = parser.atoms()
    if tokens.next.text:
        tokens.expected("`^` or the end of the rule")
    patterns = [atom for atom in (*body, *head) if isinstance(atom, Pattern)]
    data = {p for _, p, o in patterns if p in data_properties or is_literal(o)}
    values = variables(atom for atom in (*body, *head) if isinstance(atom, Call))
    values -= {pattern.s for pattern in patterns}
    for _ in patterns:
        values |= {o for _, p, o in patterns if p in data}
        data |= {p for _, p, o in patterns if o in values}
    return Rule(name, body, head, comment, enabled, frozenset(data), tuple(parser.definitions))


class _Parser:
    def __init__(self, tokens: Tokens, digest: str) -> None:
        self.definitions: list[Triple] = []
        self._tokens = tokens
        self._digest = digest
        self._data_ranges = set(DATATYPES)
        self._depth = self._atoms = 0

    def atoms(self) -> tuple[Atom, ...]:
        if self._tokens.next.text in ("", *_THEN):
            return ()
        return tuple(self._separated(self._atom, *_AND))

    def _separated(self, read: Callable[[], _T], *separators: str) -> list[_T]:
        found = [read()]
        while self._tokens.take(*separators):
            found.append(read())
        return found

    def _atom(self) -> Atom:
        tokens = self._tokens
        self._atoms += 1
        if self._atoms > _MOST_ATOMS:
            tokens.fail(f"a rule has more than {_MOST_ATOMS} atoms; split it")
        name = self._primary()
        tokens.expect("(")
        terms = self._separated(tokens.term, ",")
        is_builtin = any(mark in name for mark in _BUILTIN_MARKS)
        if len(terms) > 2 and not is_builtin:
            tokens.fail(f"{name} has {len(terms)} arguments; a class takes one and a property two")
        tokens.expect(")")
        if is_builtin:
            return Call(name, tuple(terms))
        if len(terms) == 2:
            return Pattern(terms[0], name, terms[1])
        if name in self._data_ranges:
            return Call(INTERNAL.within, (terms[0], name))
        return Pattern(terms[0], RDF.type, name)

    def _union(self) -> str:
        return self._joined(OWL.unionOf, self._separated(self._intersection, "or"))

    def _intersection(self) -> str:
        return self._joined(OWL.intersectionOf, self._separated(self._restriction, "and"))

    def _joined(self, link: str, parts: list[str]) -> str:
        return self._class(parts[0], {link: self._list(parts)}) if parts[1:] else parts[0]

    def _restriction(self) -> str:
        tokens = self._tokens
        self._depth += 1
        if self._depth > _DEEPEST:
            tokens.fail(f"an expression is nested more than {_DEEPEST} deep")
        if tokens.take("not"):
            other = self._restriction()
            link = OWL.datatypeComplementOf if other in self._data_ranges else OWL.complementOf
            found = self._class(other, {link: other})
        else:
            is_inverse = tokens.take("inverse")
            found = self._node({OWL.inverseOf: self._primary()}) if is_inverse else self._primary()
            if parts := self._restricting():
                found = self._node({RDF.type: OWL.Restriction, OWL.onProperty: found, **parts})
        self._depth -= 1
        return found

    def _restricting(self) -> dict[str, str]:
        tokens = self._tokens
        if word := tokens.take(*RESTRICTIONS):
            return {RESTRICTIONS[word]: tokens.term() if word == "value" else self._restriction()}
        if word := tokens.take(*CARDINALITIES):
            if not tokens.next.text.isdecimal():
                tokens.expected("a whole number")
            number = literal(plain(tokens.term()), XSD.nonNegativeInteger)
            if tokens.next.text in (")", "and", "or"):
                return {CARDINALITIES[word][0]: number}
            kind = self._restriction()
            on = OWL.onDataRange if kind in self._data_ranges else OWL.onClass
            return {CARDINALITIES[word][1]: number, on: kind}
        return {OWL.hasSelf: literal(True)} if tokens.take("Self") else {}

    def _primary(self) -> str:
        tokens = self._tokens
        if tokens.take("("):
            found = self._union()
            tokens.expect(")")
        elif tokens.take("{"):
            members = self._separated(tokens.term, ",")
            tokens.expect("}")
            like = RDFS.Literal if is_literal(members[0]) else OWL.Thing
            found = self._class(like, {OWL.oneOf: self._list(members)})
        else:
            found = tokens.name()
            if tokens.take("["):
                facets = self._list(self._separated(self._facet, ","))
                tokens.expect("]")
                parts = {OWL.onDatatype: found, OWL.withRestrictions: facets}
                found = self._class(RDFS.Literal, parts)
        return found

    def _facet(self) -> str:
        return self._node({FACET_WORDS[self._tokens.expect(*FACET_WORDS)]: self._tokens.term()})

    def _class(self, like: str, parts: dict[str, str]) -> str:
        """A class, or a data range if `like` is one."""
        is_data = like in self._data_ranges
        node = self._node({RDF.type: RDFS.Datatype if is_data else OWL.Class, **parts})
        self._data_ranges.update([node] * is_data)
        return node

    def _list(self, items: Sequence[str]) -> str:
        rest = RDF.nil
        for item in reversed(items):
            rest = self._node({RDF.first: item, RDF.rest: rest})
        return rest

    def _node(self, parts: Mapping[str, str]) -> str:
        node = f"_:expression{self._digest}n{len(self.definitions)}"
        self.definitions += [(node, link, value) for link, value in parts.items()]
        return node
