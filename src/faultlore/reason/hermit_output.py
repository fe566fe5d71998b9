"""Turns what HermiT prints, which is only the direct parents and instances, into every triple."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import permutations

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL
from faultlore.rdf.triples import Triples, from_rows, where

__all__ = ["equality_probe", "hermit_triples"]

_AXIOM = re.compile(r"^(Sub|Equivalent|Type)(Class)?\w*\( (.*) \)$", re.MULTILINE)
_ENTITY = re.compile(r"(ObjectInverseOf\( )?(<[^>]*>)")
_INSTANCES = re.compile(r"^(<[^>]*>) \(known instances: (.*?) ?\| possible", re.MULTILINE)
_PAIR = re.compile(r"\((<[^>]*>), (<[^>]*>)\)")
_INVERSE = "^"
_SAME = "<urn:faultlore:same>"
_EQUATING_TYPES = (OWL.FunctionalProperty, OWL.InverseFunctionalProperty, SWRL.SameIndividualAtom)
_EQUATING_PROPERTIES = (
    *(OWL.sameAs, OWL.hasKey, OWL.oneOf, OWL.cardinality, OWL.qualifiedCardinality),
    *(OWL.maxCardinality, OWL.maxQualifiedCardinality),
)

_Triple = tuple[str, str, str]


class _Hierarchy:
    def __init__(self) -> None:
        self.parents: dict[str, set[str]] = defaultdict(set)
        self.above = cache(self._above)

    def _above(self, start: str) -> set[str]:
        found, pending = {start}, [start]
        while pending:
            new = self.parents.get(pending.pop(), set()) - found
            found |= new
            pending += new
        return found

    def triples(self, below: str, equivalent: str) -> Iterator[_Triple]:
        for child in self.parents:
            for parent in self.above(child):
                yield child, below, parent
                if child in self.above(parent):
                    yield child, equivalent, parent


def equality_probe(triples: Triples) -> Triples:
    """HermiT prints no owl:sameAs; a new reflexive property holds between just the same pairs."""
    can_equate = where(triples, "o", *_EQUATING_TYPES) or where(triples, "p", *_EQUATING_PROPERTIES)
    kinds = (OWL.ObjectProperty, OWL.ReflexiveProperty) if can_equate else ()
    return from_rows((_SAME, RDF.type, kind) for kind in kinds)


def hermit_triples(output: str, asserted: Graph) -> Iterator[_Triple]:
    """Hierarchies, types and property values; some terms are not IRIs and are to be dropped."""
    classes, properties = _Hierarchy(), _Hierarchy()
    types = []
    for kind, of_classes, arguments in _AXIOM.findall(output):
        terms = [_INVERSE * bool(inverse) + iri for inverse, iri in _ENTITY.findall(arguments)]
        if kind == "Type":
            types.append(terms)
        elif len(terms) > 1 and _SAME not in terms:
            for child, parent in [terms] if kind == "Sub" else permutations(terms, 2):
                (classes if of_classes else properties).parents[child].add(parent)

    yield from classes.triples(RDFS.subClassOf, OWL.equivalentClass)
    yield from properties.triples(RDFS.subPropertyOf, OWL.equivalentProperty)
    for individual, direct in types:
        yield from ((individual, RDF.type, each) for each in classes.above(direct))

    values = {name: _PAIR.findall(pairs) for name, pairs in _INSTANCES.findall(output)}
    values[OWL.sameAs] = values.pop(_SAME, [])
    for name in asserted.subjects(RDF.type, OWL.DatatypeProperty):
        values[name] = [(s, o) for s, objects in asserted.by_subject(name).items() for o in objects]
    for name, pairs in values.items():
        for parent in properties.above(name):
            if parent.startswith(_INVERSE):
                yield from ((o, parent.removeprefix(_INVERSE), s) for s, o in pairs)
            else:
                yield from ((s, parent, o) for s, o in pairs)
