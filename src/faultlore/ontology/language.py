"""What the terms of RDF, OWL and SWRL say about the terms beside them."""

from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, SWRLB, XSD

__all__ = [
    "BETWEEN_CLASSES",
    "BETWEEN_PROPERTIES",
    "BUILT_IN",
    "CHARACTERISTICS",
    "FROM_PROPERTIES",
    "PROPERTY_KINDS",
    "TO_CLASSES",
    "TO_CLASS_OR_DATATYPE",
    "TO_PROPERTIES",
]

BUILT_IN = tuple(f"<{namespace.iri}" for namespace in (OWL, RDF, RDFS, SWRL, SWRLB, XSD))
"""How the terms of the languages themselves begin."""
PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)

BETWEEN_CLASSES = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.complementOf)
TO_CLASSES = (RDF.type, RDFS.domain, OWL.onClass, SWRL.classPredicate)
TO_CLASS_OR_DATATYPE = (RDFS.range, OWL.someValuesFrom, OWL.allValuesFrom)
BETWEEN_PROPERTIES = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.propertyDisjointWith)
FROM_PROPERTIES = (RDFS.domain, RDFS.range, OWL.inverseOf, OWL.propertyChainAxiom)
TO_PROPERTIES = (OWL.inverseOf, OWL.onProperty, OWL.assertionProperty, SWRL.propertyPredicate)
CHARACTERISTICS = [
    OWL[f"{name}Property"]
    for name in (
        *("Functional", "InverseFunctional", "Transitive", "Symmetric"),
        *("Asymmetric", "Reflexive", "Irreflexive"),
    )
]
