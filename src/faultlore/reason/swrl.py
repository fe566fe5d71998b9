"""SWRL rules in RDF, as Protégé saves them: reading, vetting and writing."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import count
from typing import Literal

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import (
    BASE,
    OWL,
    RDF,
    RDFS,
    SWRL,
    SWRLB,
    Namespace,
    is_blank,
    is_literal,
    literal,
    local_name,
    plain,
)
from faultlore.reason.builtins import BUILTINS
from faultlore.reason.builtins.base import MANY
from faultlore.reason.builtins.strings import regex
from faultlore.reason.calls import can_run
from faultlore.reason.rules import (
    INTERNAL,
    Atom,
    Call,
    Pattern,
    Rule,
    Triple,
    is_variable,
    variables,
)
from faultlore.reason.values import value_of
from faultlore.reason.vocabulary import AXIOM_PREDICATES, IS_ENABLED, SQWRL

__all__ = ["SkippedRule", "read_rules", "rule_triples", "vetted"]

_VARIABLES = Namespace(f"{BASE}rules/variables#")
_IDENTITY_ATOMS = {
    OWL.sameAs: SWRL.SameIndividualAtom,
    OWL.differentFrom: SWRL.DifferentIndividualsAtom,
}
_PATTERN_ARGUMENT = {SWRLB.matches: 1, SWRLB.replace: 2, SWRLB.tokenize: 2}


@dataclass(frozen=True)
class SkippedRule:
    """A SWRL rule that did not run."""

    name: str
    reason: str
    kind: Literal["unsafe", "disabled", "sqwrl"]


def read_rules(graph: Graph) -> list[Rule]:
    """The graph's SWRL rules by name, disabled ones and SQWRL queries among them."""
    nodes = {*graph.subjects(RDF.type, SWRL.Imp), *graph.by_subject(SWRL.body)}
    declared = set(graph.subjects(RDF.type, SWRL.Variable))
    rules = {_Reader(graph, node, declared).rule() for node in nodes}
    return sorted(rules, key=lambda rule: (rule.name, repr((rule.body, rule.head))))


class _Reader:
    def __init__(self, graph: Graph, node: str, declared: set[str]) -> None:
        self._graph = graph
        self._node = node
        self._declared = declared
        self._name = graph.text(node, RDFS.label) or ("" if is_blank(node) else local_name(node))
        self._variables: dict[str, str] = {}
        self._data_properties: set[str] = set()

    def rule(self) -> Rule:
        graph, node = self._graph, self._node
        body, head = (
            tuple(map(self._atom, graph.items(graph.value(node, side))))
            for side in (SWRL.body, SWRL.head)
        )
        comment = graph.text(node, RDFS.comment) or ""
        enabled = graph.text(node, IS_ENABLED) not in ("false", "0")
        rule = Rule(self._name, body, head, comment, enabled, frozenset(self._data_properties))
        definitions = self._definitions(rule.constants)
        return replace(rule, name=rule.name or _made_up_name(rule), definitions=definitions)

    def _definitions(self, terms: list[str]) -> tuple[Triple, ...]:
        nodes = list(dict.fromkeys(filter(is_blank, terms)))
        triples = []
        for node in nodes:
            for link in (RDF.type, *AXIOM_PREDICATES):
                for other in self._graph.objects(node, link):
                    triples.append((node, link, other))
                    nodes += [other] * (is_blank(other) and other not in nodes)
        return tuple(triples)

    def _atom(self, node: str) -> Atom:
        graph = self._graph
        if builtin := graph.value(node, SWRL.builtin):
            arguments = graph.items(graph.value(node, SWRL.arguments))
            return Call(builtin, tuple(map(self._term, arguments)))
        first = self._argument(node, SWRL.argument1)
        if class_ := graph.value(node, SWRL.classPredicate):
            return Pattern(first, RDF.type, class_)
        if data_range := graph.value(node, SWRL.dataRange):
            return Call(INTERNAL.within, (first, data_range))
        kinds = graph.objects(node, RDF.type)
        for predicate, kind in _IDENTITY_ATOMS.items():
            if kind in kinds:
                return Pattern(first, predicate, self._argument(node, SWRL.argument2))
        predicate = self._argument(node, SWRL.propertyPredicate)
        if SWRL.DatavaluedPropertyAtom in kinds:
            self._data_properties.add(predicate)
        return Pattern(first, predicate, self._argument(node, SWRL.argument2))

    def _argument(self, node: str, predicate: str) -> str:
        term = self._graph.value(node, predicate)
        if term is None:
            which = f'rule "{self._name}"' if self._name else "a rule with no label"
            raise InputError(f"{which} has an atom with no swrl:{local_name(predicate)}")
        return self._term(term)

    def _term(self, term: str) -> str:
        if term not in self._declared:
            return term
        if term not in self._variables:
            name = "?" + re.sub(r"[^\w-]", "_", local_name(term).rsplit(":", 1)[-1])
            while name in self._variables.values():
                name += "_"
            self._variables[term] = name
        return self._variables[term]


def _made_up_name(rule: Rule) -> str:
    names = (atom.o if atom.p == RDF.type else atom.p for atom in rule.conclusions)
    concluded = ", ".join(sorted({local_name(name) for name in names if not is_blank(name)}))
    return f"unnamed rule for {concluded}" if concluded else "unnamed rule"


def vetted(rules: list[Rule], *, skip_unsafe: bool) -> tuple[list[Rule], tuple[SkippedRule, ...]]:
    """The rules to run, and the others; one that cannot run is refused, unless `skip_unsafe`."""
    kept, skipped = [], []
    for rule in rules:
        calls = (atom for atom in (*rule.body, *rule.head) if isinstance(atom, Call))
        if not rule.enabled:
            skipped.append(SkippedRule(rule.name, "it is disabled", "disabled"))
        elif any(call.builtin.startswith(f"<{SQWRL.iri}") for call in calls):
            skipped.append(SkippedRule(rule.name, "it is a SQWRL query", "sqwrl"))
        elif not (problem := next(_problems(rule), None)):
            kept.append(rule)
        elif skip_unsafe:
            skipped.append(SkippedRule(rule.name, f"it {problem}", "unsafe"))
        else:
            raise InputError(f'rule "{rule.name}" {problem}')
    return kept, tuple(skipped)


def _problems(rule: Rule) -> Iterator[str]:
    for atom in rule.head:
        if isinstance(atom, Call):
            yield f"has {_describe(atom)} in its head; move it to the body"
    for call in rule.calls:
        if call.builtin != INTERNAL.within:
            yield from _call_problems(call)
    bound, waiting = variables(rule.patterns), rule.calls
    while ready := [call for call in waiting if can_run(call, bound)]:
        bound |= variables(ready)
        waiting = [call for call in waiting if call not in ready]
    for call in waiting:
        missing = ", ".join(sorted(variables([call]) - bound))
        yield f"is unsafe: {_describe(call)} needs {missing}, to which no atom gives a value"
    if missing := ", ".join(sorted(variables(rule.head) - bound)):
        yield f"is unsafe: {missing} is in its head, but no atom of its body gives it a value"


def _call_problems(call: Call) -> Iterator[str]:
    name, given = local_name(call.builtin), len(call.terms)
    if call.builtin not in BUILTINS:
        near = get_close_matches(name, map(local_name, BUILTINS), 1, 0.8)
        hint = f"; did you mean swrlb:{near[0]}?" if near else ""
        yield f"uses the built-in {call.builtin}, which is not known{hint}"
        return
    least, most = BUILTINS[call.builtin].least, BUILTINS[call.builtin].most
    if not least <= given <= most:
        wanted = {least: f"{least}", MANY: f"at least {least}"}.get(most, f"{least} or {most}")
        yield f"gives {name} {given} argument{'s' * (given != 1)}; it takes {wanted}"
        return
    for at, term in enumerate(call.terms):
        if is_literal(term) and value_of(term) is None:
            yield f"gives {name} the literal {term}, which its datatype does not allow"
        elif is_literal(term) and at == _PATTERN_ARGUMENT.get(call.builtin):
            try:
                regex(plain(term))
            except ValueError as error:
                yield f"gives {name} the pattern {term}, which cannot be read: {error}"


def _describe(call: Call) -> str:
    is_range = call.builtin == INTERNAL.within
    return "a data range" if is_range else f"the built-in {local_name(call.builtin)}"


def rule_triples(rule: Rule) -> list[Triple]:
    """The rule in RDF: a blank node named by its label, which is what the OWL API loads."""
    digest = hashlib.sha256(repr((rule.name, rule.body, rule.head)).encode()).hexdigest()[:16]
    blanks = (f"_:rule{digest}n{number}" for number in count())
    node = next(blanks)
    triples = [(node, RDF.type, SWRL.Imp), (node, RDFS.label, literal(rule.name))]

    def term(name: str) -> str:
        return _VARIABLES[name[1:]] if is_variable(name) else name

    def chain(items: Sequence[str], kind: str) -> str:
        cells = [*(next(blanks) for _ in items), RDF.nil]
        for cell, item, rest in zip(cells, items, cells[1:], strict=False):
            triples.extend(
                [(cell, RDF.type, kind), (cell, RDF.first, item), (cell, RDF.rest, rest)]
            )
        return cells[0]

    def write(atom: Atom) -> str:
        terms = [term(name) for name in atom.terms]
        if isinstance(atom, Call) and atom.builtin == INTERNAL.within:
            kind, parts = SWRL.DataRangeAtom, {"dataRange": terms[1], "argument1": terms[0]}
        elif isinstance(atom, Call):
            kind = SWRL.BuiltinAtom
            parts = {"builtin": atom.builtin, "arguments": chain(terms, RDF.List)}
        elif atom.p == RDF.type:
            kind, parts = SWRL.ClassAtom, {"classPredicate": atom.o, "argument1": terms[0]}
        else:
            parts = {"argument1": terms[0], "argument2": terms[2]}
            is_data = atom.p in rule.data_properties or is_literal(atom.o)
            kind = SWRL.DatavaluedPropertyAtom if is_data else SWRL.IndividualPropertyAtom
            kind = _IDENTITY_ATOMS.get(atom.p, kind)
            if atom.p not in _IDENTITY_ATOMS:
                parts["propertyPredicate"] = atom.p
        blank = next(blanks)
        triples.append((blank, RDF.type, kind))
        triples.extend((blank, SWRL[name], value) for name, value in parts.items())
        return blank

    for side, atoms in ((SWRL.body, rule.body), (SWRL.head, rule.head)):
        triples.append((node, side, chain([write(atom) for atom in atoms], SWRL.AtomList)))
    if rule.comment:
        triples.append((node, RDFS.comment, literal(rule.comment)))
    if not rule.enabled:
        triples.append((node, IS_ENABLED, literal(False)))
    names = sorted(variables((*rule.body, *rule.head)))
    return [*triples, *rule.definitions, *((term(n), RDF.type, SWRL.Variable) for n in names)]
