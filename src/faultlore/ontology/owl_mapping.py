"""The W3C mapping from OWL 2 axioms to triples, with SWRL rules as Protégé writes them.

py-horned-owl's own mapping drops some axioms and hangs annotations on the wrong ones.
"""

from collections.abc import Sequence
from itertools import count, pairwise
from pathlib import Path

from faultlore.errors import InputError
from faultlore.ontology.owl_xml import Node
from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, XSD, literal

__all__ = ["to_triples"]

_Triple = tuple[str, str, str]

_DECLARATIONS = {
    "Class": OWL.Class,
    "Datatype": RDFS.Datatype,
    "ObjectProperty": OWL.ObjectProperty,
    "DataProperty": OWL.DatatypeProperty,
    "AnnotationProperty": OWL.AnnotationProperty,
    "NamedIndividual": OWL.NamedIndividual,
}
_CHARACTERISTICS = {"FunctionalDataProperty": OWL.FunctionalProperty} | {
    f"{name}ObjectProperty": OWL[f"{name}Property"]
    for name in (
        *("Functional", "InverseFunctional", "Transitive", "Symmetric"),
        *("Asymmetric", "Reflexive", "Irreflexive"),
    )
}
_LINKS = {
    "SubClassOf": RDFS.subClassOf,
    "EquivalentClasses": OWL.equivalentClass,
    "DatatypeDefinition": OWL.equivalentClass,
    "DisjointClasses": OWL.disjointWith,
    "InverseObjectProperties": OWL.inverseOf,
    "SameIndividual": OWL.sameAs,
    "DifferentIndividuals": OWL.differentFrom,
} | {
    name.format(kind): predicate
    for kind in ("Object", "Data", "Annotation")
    for name, predicate in (
        ("Sub{}PropertyOf", RDFS.subPropertyOf),
        ("Equivalent{}Properties", OWL.equivalentProperty),
        ("Disjoint{}Properties", OWL.propertyDisjointWith),
        ("{}PropertyDomain", RDFS.domain),
        ("{}PropertyRange", RDFS.range),
    )
}
_GROUPS = {
    OWL.disjointWith: OWL.AllDisjointClasses,
    OWL.propertyDisjointWith: OWL.AllDisjointProperties,
    OWL.differentFrom: OWL.AllDifferent,
}
_ATOMS = {
    "ClassAtom": (SWRL.ClassAtom, SWRL.classPredicate),
    "DataRangeAtom": (SWRL.DataRangeAtom, SWRL.dataRange),
    "ObjectPropertyAtom": (SWRL.IndividualPropertyAtom, SWRL.propertyPredicate),
    "DataPropertyAtom": (SWRL.DatavaluedPropertyAtom, SWRL.propertyPredicate),
    "SameIndividualAtom": (SWRL.SameIndividualAtom,),
    "DifferentIndividualsAtom": (SWRL.DifferentIndividualsAtom,),
}


def to_triples(ontology: Node, path: Path) -> list[_Triple]:
    """The triples for an Ontology element."""
    mapping = _Mapping()
    header = mapping.header(ontology)
    for node in (*ontology.annotations, *ontology.children):
        try:
            if node.name == "Annotation":
                mapping.annotate(header, [node])
            elif node.name == "Import":
                mapping.triples.append((header, OWL.imports, node.term))
            else:
                mapping.axiom(node)
        except (KeyError, ValueError, RecursionError):
            cause = f"not valid OWL: this {node.name} is no axiom of OWL 2, or has the wrong parts"
            raise InputError(cause, path, f"line {node.line}") from None
    return mapping.triples


class _Mapping:
    def __init__(self) -> None:
        self.triples: list[_Triple] = []
        self._numbers = count()

    def header(self, ontology: Node) -> str:
        header = ontology.term or self._blank(None)
        self.triples.append((header, RDF.type, OWL.Ontology))
        if version := ontology.attributes.get("versionIRI"):
            self.triples.append((header, OWL.versionIRI, f"<{version}>"))
        return header

    def annotate(self, subject: str, annotations: Sequence[Node]) -> None:
        for annotation in annotations:
            predicate, value = map(self._term, annotation.children)
            self._state((subject, predicate, value), annotation.annotations, OWL.Annotation)

    def axiom(self, axiom: Node) -> None:
        for statement in self._statements(axiom.name, axiom.children):
            if isinstance(statement, str):
                self.annotate(statement, axiom.annotations)
            else:
                self._state(statement, axiom.annotations, OWL.Axiom)

    def _statements(self, name: str, parts: list[Node]) -> Sequence[_Triple | str]:
        """The main triples of an axiom, or the blank node that stands for it."""
        match name, parts:
            case "Declaration", [entity]:
                return [(self._term(entity), RDF.type, _DECLARATIONS[entity.name])]
            case "SubObjectPropertyOf", [Node("ObjectPropertyChain") as chain, above]:
                return [(self._term(above), OWL.propertyChainAxiom, self._terms(chain.children))]
            case "ObjectPropertyAssertion", [Node("ObjectInverseOf") as inverse, first, second]:
                return self._statements(name, [*inverse.children, second, first])
            case "ObjectPropertyAssertion" | "DataPropertyAssertion" | "AnnotationAssertion", _:
                predicate, subject, value = map(self._term, parts)
                return [(subject, predicate, value)]
            case "ClassAssertion", [kind, individual]:
                return [(self._term(individual), RDF.type, self._term(kind))]
            case "NegativeObjectPropertyAssertion" | "NegativeDataPropertyAssertion", _:
                target = OWL.targetValue if "Data" in name else OWL.targetIndividual
                slots = (OWL.assertionProperty, OWL.sourceIndividual, target)
                return [self._filled(OWL.NegativePropertyAssertion, slots, parts)]
            case "DisjointUnion" | "HasKey", [kind, *members]:
                predicate = OWL.hasKey if name == "HasKey" else OWL.disjointUnionOf
                return [(self._term(kind), predicate, self._terms(members))]
            case "DLSafeRule", [Node("Body") as body, Node("Head") as head]:
                sides = [
                    (side, self._list([self._atom(atom) for atom in atoms.children]))
                    for side, atoms in ((SWRL.body, body), (SWRL.head, head))
                ]
                return [self._blank(SWRL.Imp, *sides)]
            case _, [subject_node] if name in _CHARACTERISTICS:
                return [(self._term(subject_node), RDF.type, _CHARACTERISTICS[name])]
            case _, [_, _, _, *_] if _LINKS[name] in _GROUPS:
                return [self._blank(_GROUPS[_LINKS[name]], (OWL.members, self._terms(parts)))]
        predicate = _LINKS[name]
        if len(parts) != 2 and not name.startswith(("Equivalent", "Same", "Di")):
            raise ValueError(name)
        return [(one, predicate, other) for one, other in pairwise(map(self._term, parts))]

    def _atom(self, atom: Node) -> str:
        if atom.name == "BuiltInAtom":
            arguments = (SWRL.arguments, self._terms(atom.children))
            return self._blank(SWRL.BuiltinAtom, (SWRL.builtin, atom.term), arguments)
        kind, *slots = _ATOMS[atom.name]
        slots += [SWRL.argument1, SWRL.argument2][: len(atom.children) - len(slots)]
        return self._filled(kind, slots, atom.children)

    def _term(self, node: Node) -> str:
        if node.name == "Variable":
            self.triples.append((node.term, RDF.type, SWRL.Variable))
        if node.name == "FacetRestriction":
            return self._filled(None, [node.term], node.children)
        return node.term or self._expression(node)

    def _expression(self, node: Node) -> str:
        is_data = node.name.startswith("Data")
        kind = RDFS.Datatype if is_data else OWL.Class
        form = node.name.removeprefix("Data" if is_data else "Object")
        predicate = OWL[form[:1].lower() + form[1:]]
        match form, node.children:
            case "InverseOf", parts:
                return self._filled(None, [predicate], parts)
            case "IntersectionOf" | "UnionOf" | "OneOf", parts:
                return self._blank(kind, (predicate, self._terms(parts)))
            case "ComplementOf", parts:
                return self._filled(
                    kind, [OWL.datatypeComplementOf if is_data else predicate], parts
                )
            case "typeRestriction", [datatype, *facets]:
                restrictions = (OWL.withRestrictions, self._terms(facets))
                return self._blank(kind, (OWL.onDatatype, self._term(datatype)), restrictions)
            case "SomeValuesFrom" | "AllValuesFrom" | "HasValue", parts:
                return self._filled(OWL.Restriction, [OWL.onProperty, predicate], parts)
            case "HasSelf", parts:
                return self._filled(
                    OWL.Restriction, [OWL.onProperty], parts, (predicate, literal(True))
                )
            case "MinCardinality" | "MaxCardinality" | "ExactCardinality", [on, *fillers]:
                fillers = [each for each in fillers if each.term not in (OWL.Thing, RDFS.Literal)]
                words = [form.removesuffix("Cardinality").removeprefix("Exact")]
                name = "".join([*words, "Qualified" * len(fillers), "Cardinality"])
                number = literal(int(node.attributes["cardinality"]), XSD.nonNegativeInteger)
                slots = [
                    OWL.onProperty,
                    *[OWL.onDataRange if is_data else OWL.onClass] * len(fillers),
                ]
                bound = (OWL[name[0].lower() + name[1:]], number)
                return self._filled(OWL.Restriction, slots, [on, *fillers], bound)
        raise ValueError(node.name)

    def _state(self, triple: _Triple, annotations: Sequence[Node], kind: str) -> None:
        if not all(triple) or triple[0].startswith('"') or not triple[1].startswith("<"):
            raise ValueError(triple)
        self.triples.append(triple)
        if annotations:
            slots = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
            self.annotate(self._blank(kind, *zip(slots, triple, strict=True)), annotations)

    def _filled(
        self, kind: str | None, slots: Sequence[str], parts: Sequence[Node], *more: tuple[str, str]
    ) -> str:
        return self._blank(kind, *zip(slots, map(self._term, parts), strict=True), *more)

    def _terms(self, parts: Sequence[Node]) -> str:
        return self._list([self._term(part) for part in parts])

    def _list(self, members: Sequence[str]) -> str:
        rest = RDF.nil
        for member in reversed(members):
            rest = self._blank(None, (RDF.first, member), (RDF.rest, rest))
        return rest

    def _blank(self, kind: str | None, *values: tuple[str, str]) -> str:
        node = f"_:m{next(self._numbers)}"
        for predicate, value in (*([(RDF.type, kind)] if kind else []), *values):
            self._state((node, predicate, value), (), "")
        return node
