"""The terms of RDF, OWL and SWRL that the engine treats apart from a user's own."""

from faultlore.rdf.terms import OWL, RDF, RDFS, SWRL, XSD, Namespace
from faultlore.reason.rules import INTERNAL, Pattern, Triple

__all__ = [
    "ANNOTATION_PROPERTIES",
    "AXIOM_CLASSES",
    "AXIOM_PREDICATES",
    "FACETS",
    "IS_ENABLED",
    "REFLEXIVE",
    "RESERVED",
    "SQWRL",
    "SWRLM",
    "UP_TO_THING",
    "is_axiom_pattern",
    "is_tautology",
]

IS_ENABLED = Namespace("http://swrl.stanford.edu/ontologies/3.3/swrla.owl#").isRuleEnabled
SQWRL = Namespace("http://sqwrl.stanford.edu/ontologies/built-ins/3.4/sqwrl.owl#")
SWRLM = Namespace("http://swrl.stanford.edu/ontologies/built-ins/3.4/swrlm.owl#")


def _terms(namespace: Namespace, names: str) -> tuple[str, ...]:
    return tuple(namespace[name] for name in names.split())


FACETS = (
    *_terms(XSD, "minInclusive maxInclusive minExclusive maxExclusive"),
    *_terms(XSD, "length minLength maxLength pattern totalDigits fractionDigits"),
    RDF.langRange,
)
AXIOM_PREDICATES = (
    *_terms(RDF, "first rest"),
    *_terms(RDFS, "subClassOf subPropertyOf domain range"),
    *_terms(
        OWL,
        """equivalentClass disjointWith disjointUnionOf complementOf intersectionOf unionOf oneOf
        equivalentProperty inverseOf propertyChainAxiom propertyDisjointWith hasKey members
        distinctMembers onProperty onClass onDataRange someValuesFrom allValuesFrom hasValue hasSelf
        cardinality minCardinality maxCardinality qualifiedCardinality minQualifiedCardinality
        maxQualifiedCardinality sourceIndividual assertionProperty targetIndividual targetValue
        onDatatype withRestrictions datatypeComplementOf""",
    ),
    *_terms(
        SWRL,
        """body head classPredicate propertyPredicate dataRange builtin
        arguments argument1 argument2""",
    ),
    *FACETS,
    IS_ENABLED,
    *_terms(INTERNAL, "cell empty"),
)
AXIOM_CLASSES = (
    *_terms(
        OWL,
        """Class Restriction ObjectProperty DatatypeProperty AnnotationProperty FunctionalProperty
        InverseFunctionalProperty SymmetricProperty AsymmetricProperty TransitiveProperty
        ReflexiveProperty IrreflexiveProperty AllDifferent AllDisjointClasses
        AllDisjointProperties""",
    ),
    RDFS.Datatype,
    *_terms(
        SWRL,
        """Imp Variable ClassAtom DataRangeAtom IndividualPropertyAtom DatavaluedPropertyAtom
        SameIndividualAtom DifferentIndividualsAtom BuiltinAtom""",
    ),
)
ANNOTATION_PROPERTIES = (
    *_terms(RDFS, "label comment seeAlso isDefinedBy"),
    *_terms(OWL, "deprecated versionInfo priorVersion backwardCompatibleWith incompatibleWith"),
)
RESERVED = tuple(f"<{namespace.iri}" for namespace in (RDF, RDFS, OWL, XSD))

REFLEXIVE = (
    *_terms(RDFS, "subClassOf subPropertyOf"),
    *_terms(OWL, "sameAs equivalentClass equivalentProperty"),
)
UP_TO_THING = (RDF.type, *_terms(RDFS, "subClassOf domain range"))

_ABOUT_AXIOMS = frozenset((*AXIOM_PREDICATES, OWL.sameAs))


def is_axiom_pattern(pattern: Pattern) -> bool:
    """Whether the pattern matches the ontology's axioms rather than its data."""
    return pattern.p in _ABOUT_AXIOMS or (pattern.p == RDF.type and pattern.o in AXIOM_CLASSES)


def is_tautology(triple: Triple) -> bool:
    """Whether the triple is true of everything."""
    s, p, o = triple
    return (
        (s == o and p in REFLEXIVE)
        or (o == OWL.Thing and p in UP_TO_THING)
        or (s == OWL.Nothing and p == RDFS.subClassOf)
    )
