"""Turns what HermiT prints, which is only the direct parents and instances, into every triple."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import permutations

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS

__all__ = ["hermit_triples"]

_AXIOM = re.compile(r"^(Sub|Equivalent|Type)(Class)?\w*\( (.*) \)$", re.MULTILINE)
_ENTITY = re.compile(r"(ObjectInverseOf\( )?(<[^>]*>)")
_INSTANCES = re.compile(r"^(<[^>]*>) \(known instances: (.*?) ?\| possible", re.MULTILINE)
_PAIR = re.compile(r"\((<[^>]*>), (<[^>]*>)\)")
_INVERSE = "^"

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


def hermit_triples(output: str, asserted: Graph) -> Iterator[_Triple]:
    """Hierarchies, types and property values; some terms are not IRIs and are to be dropped."""
    classes, properties = _Hierarchy(), _Hierarchy()
    types = []
    for kind, of_classes, arguments in _AXIOM.findall(output):
        terms = [_INVERSE * bool(inverse) + iri for inverse, iri in _ENTITY.findall(arguments)]
        if kind == "Type":
            types.append(terms)
        elif len(terms) > 1:
            for child, parent in [terms] if kind == "Sub" else permutations(terms, 2):
                (classes if of_classes else properties).parents[child].add(parent)

    yield from classes.triples(RDFS.subClassOf, OWL.equivalentClass)
    yield from properties.triples(RDFS.subPropertyOf, OWL.equivalentProperty)
    for individual, direct in types:
        yield from ((individual, RDF.type, each) for each in classes.above(direct))

    values = {name: _PAIR.findall(pairs) for name, pairs in _INSTANCES.findall(output)}
    for name in asserted.subjects(RDF.type, OWL.DatatypeProperty):
        values[name] = [(s, o) for s, objects in asserted.by_subject(name).items() for o in objects]
    for name, pairs in values.items():
        for parent in properties.above(name):
            if parent.startswith(_INVERSE):
                yield from ((o, parent.removeprefix(_INVERSE), s) for s, o in pairs)
            else:
                yield from ((s, parent, o) for s, o in pairs)
