"""Finds the axioms that say more than the rules can use."""

from collections.abc import Iterator
from dataclasses import dataclass

from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, is_blank, plain
from faultlore.reason.axioms import Axioms
from faultlore.reason.rules import Triple

__all__ = ["UnusedAxiom", "unused_axioms"]

_CARDINALITIES = {
    OWL.minCardinality: (True, False),
    OWL.minQualifiedCardinality: (True, False),
    OWL.maxCardinality: (False, True),
    OWL.maxQualifiedCardinality: (False, True),
    OWL.cardinality: (True, True),
    OWL.qualifiedCardinality: (True, True),
}


@dataclass(frozen=True)
class UnusedAxiom:
    """An axiom outside OWL 2 RL: some or all of what follows from it is not inferred."""

    kind: str
    triple: Triple


def unused_axioms(axioms: Axioms) -> tuple[UnusedAxiom, ...]:
    """Each such axiom once, with the first reason found."""
    found: dict[Triple, str] = {}
    for triple, kinds in _checked(axioms):
        if kind := next(kinds, None):
            found.setdefault(triple, kind)
    return tuple(UnusedAxiom(kind, triple) for triple, kind in sorted(found.items()))


def _checked(axioms: Axioms) -> Iterator[tuple[Triple, Iterator[str]]]:
    sides = {
        RDFS.subClassOf: ([True], [False]),
        OWL.equivalentClass: ([True, False], [True, False]),
        OWL.disjointWith: ([True], [True]),
        RDFS.domain: ([], [False]),
        RDFS.range: ([], [False]),
        OWL.hasKey: ([True], []),
    }
    for triple in axioms.with_predicate(*sides):
        if RDFS.Datatype not in axioms.objects(triple[0], RDF.type):
            for term, roles in zip(triple[::2], sides[triple[1]], strict=True):
                for is_condition in roles if is_blank(term) else ():
                    yield triple, _beyond(axioms, term, is_condition, ())
    for triple in axioms.with_predicate(OWL.disjointUnionOf):
        yield triple, iter(["a disjoint union (that its parts cover it)"])
    for name in axioms.subjects(RDF.type, OWL.ReflexiveProperty):
        yield (name, RDF.type, OWL.ReflexiveProperty), iter(["a reflexive property"])
    for triple in axioms.with_predicate(
        OWL.unionOf, OWL.intersectionOf, OWL.oneOf, OWL.complementOf
    ):
        if not is_blank(triple[0]):
            yield triple, _beyond(axioms, triple[0], True, ())
            yield triple, _beyond(axioms, triple[0], False, ())
    for triple in axioms.with_predicate(OWL.members):
        for member in filter(is_blank, axioms.items(triple[2])):
            yield triple, _beyond(axioms, member, True, ())
    for _, side, atoms in axioms.with_predicate(SWRL.body, SWRL.head):
        for atom in axioms.items(atoms):
            for class_ in filter(is_blank, axioms.objects(atom, SWRL.classPredicate)):
                triple = atom, SWRL.classPredicate, class_
                yield triple, _beyond(axioms, class_, side == SWRL.body, ())


def _beyond(axioms: Axioms, node: str, is_condition: bool, path: tuple[str, ...]) -> Iterator[str]:
    """What keeps a class from being recognised (`is_condition`), or from being concluded."""
    if node in path or (path and not is_blank(node)):
        return
    if RDFS.Datatype in axioms.objects(node, RDF.type):
        return
    role = "as a subclass" if is_condition else "as a superclass"
    barred = {OWL.allValuesFrom: "only", OWL.complementOf: "not"}
    if not is_condition:
        barred = {OWL.someValuesFrom: "some", OWL.unionOf: "or", OWL.oneOf: "one of"}
    for predicate, word in barred.items():
        if axioms.objects(node, predicate):
            yield f"'{word}' {role}"
    for predicate, (has_least, has_most) in _CARDINALITIES.items():
        for count in map(plain, axioms.objects(node, predicate)):
            if has_least and has_most:
                yield f"'exactly' {role}"
            elif has_least and not (count == "1" if is_condition else count == "0"):
                yield f"'min' {role}"
            elif has_most and (is_condition or count not in ("0", "1")):
                yield f"'max' {role}"
    inner = [
        (member, is_condition)
        for predicate in (OWL.intersectionOf, OWL.unionOf)
        for member in axioms.items(axioms.value(node, predicate))
    ]
    for predicate in (OWL.someValuesFrom, OWL.allValuesFrom, OWL.complementOf, OWL.onClass):
        flips = predicate in (OWL.complementOf, OWL.onClass)
        inner += [(part, is_condition or flips) for part in axioms.objects(node, predicate)]
    for part, as_condition in inner:
        yield from _beyond(axioms, part, as_condition, (*path, node))
