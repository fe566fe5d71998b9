"""Declares what a graph uses without declaring; OWL tools ignore or misread such terms."""

import pyarrow as pa
import pyarrow.compute as pc

from faultlore.ontology.language import (
    BETWEEN_CLASSES,
    BETWEEN_PROPERTIES,
    BUILT_IN,
    CHARACTERISTICS,
    FROM_PROPERTIES,
    PROPERTY_KINDS,
    TO_CLASS_OR_DATATYPE,
    TO_CLASSES,
    TO_PROPERTIES,
)
from faultlore.rdf.arrays import strings, text
from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, XSD
from faultlore.rdf.triples import SCHEMA, Triples, concat, where

__all__ = ["individual_declarations", "missing_declarations"]


def individual_declarations(triples: Triples) -> Triples:
    """`x a owl:NamedIndividual` for each undeclared IRI in a class or property assertion."""
    types = where(triples, "p", RDF.type)
    classes = _own(_distinct(types["o"]), blank_too=True)
    links = where(triples, "p", OWL.sameAs, OWL.differentFrom, *_members(types, OWL.ObjectProperty))
    used = _distinct(
        where(types, "o", OWL.Thing, *classes.to_pylist())["s"],
        where(triples, "p", *_members(types, OWL.DatatypeProperty))["s"],
        links["s"],
        links["o"],
    )
    declared = _distinct(where(types, "o", OWL.NamedIndividual)["s"])
    return _declare(_own(used.filter(pc.invert(pc.is_in(used, declared)))), OWL.NamedIndividual)


def missing_declarations(triples: Triples) -> Triples:
    """Declarations for the classes, properties and individuals, each by how it is used."""
    types = where(triples, "p", RDF.type)

    def terms(column: str, *predicates: str) -> set[str]:
        return set(_own(_distinct(where(triples, "p", *predicates)[column])).to_pylist())

    classes = terms("s", *BETWEEN_CLASSES) | set(_members(types, RDFS.Class))
    classes |= terms("o", *BETWEEN_CLASSES, *TO_CLASSES, *TO_CLASS_OR_DATATYPE)
    classes -= set(_members(types, OWL.Class, RDFS.Datatype))

    in_axioms = terms("s", *BETWEEN_PROPERTIES, *FROM_PROPERTIES)
    in_axioms |= terms("o", *BETWEEN_PROPERTIES, *TO_PROPERTIES)
    in_axioms |= set(_members(types, *CHARACTERISTICS))
    declared = set(_members(types, *PROPERTY_KINDS))
    properties = (in_axioms | set(_own(_distinct(triples["p"])).to_pylist())) - declared
    # What is said only about the vocabulary is an annotation, as Protégé would read it.
    vocabulary = classes | in_axioms | declared
    vocabulary |= set(_members(types, OWL.Class, OWL.Ontology, OWL.Axiom, SWRL.Imp))
    uses = where(triples, "p", *properties)
    about_data = uses.filter(pc.invert(pc.is_in(uses["s"], strings(vocabulary))))
    annotations = properties - in_axioms - set(_distinct(about_data["p"]).to_pylist())
    data = _data_properties(triples, types) & properties - annotations

    schema = concat(
        [
            _declare(strings(sorted(names)), kind)
            for names, kind in (
                (classes, OWL.Class),
                (annotations, OWL.AnnotationProperty),
                (data, OWL.DatatypeProperty),
                (properties - annotations - data, OWL.ObjectProperty),
            )
        ]
    )
    return concat([schema, individual_declarations(concat([triples, schema]))])


def _data_properties(triples: Triples, types: Triples) -> set[str]:
    def subjects(table: Triples, column: str = "s") -> set[str]:
        return set(_distinct(table[column]).to_pylist())

    found = subjects(triples.filter(pc.starts_with(triples["o"], '"')), "p")
    found |= set(_members(types, OWL.DatatypeProperty))
    ranges = where(triples, "p", RDFS.range)
    found |= subjects(ranges.filter(pc.starts_with(ranges["o"], f"<{XSD.iri}")))
    found |= subjects(where(ranges, "o", RDFS.Literal, *_members(types, RDFS.Datatype)))
    atoms = where(types, "o", SWRL.DatavaluedPropertyAtom)["s"].to_pylist()
    found |= subjects(where(where(triples, "p", SWRL.propertyPredicate), "s", *atoms), "o")
    related = where(triples, "p", *BETWEEN_PROPERTIES)
    while (
        more := (subjects(where(related, "o", *found)) | subjects(where(related, "s", *found), "o"))
        - found
    ):
        found |= more
    return found


def _members(types: Triples, *classes: str) -> list[str]:
    members: list[str] = _own(_distinct(where(types, "o", *classes)["s"])).to_pylist()
    return members


def _distinct(*columns: pa.ChunkedArray) -> pa.Array:
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pc.unique(pa.chunked_array([strings([]), *chunks]))


def _own(terms: pa.Array, blank_too: bool = False) -> pa.Array:
    keep = pc.invert(pc.starts_with(terms, '"')) if blank_too else pc.starts_with(terms, "<")
    for beginning in BUILT_IN:
        keep = pc.and_not(keep, pc.starts_with(terms, beginning))
    return terms.filter(keep)


def _declare(terms: pa.Array, kind: str) -> Triples:
    constants = [pa.repeat(text(term), len(terms)) for term in (RDF.type, kind)]
    return pa.table([terms, *constants], schema=SCHEMA)
