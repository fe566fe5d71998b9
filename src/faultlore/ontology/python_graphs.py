"""A graph as the objects of rdflib and of owlready2."""

import io
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

from faultlore.errors import InputError
from faultlore.ontology.declarations import missing_declarations
from faultlore.ontology.identifiers import identifiers
from faultlore.ontology.language import PROPERTY_KINDS
from faultlore.ontology.merging import as_one_ontology
from faultlore.rdf.terms import (
    RDF,
    XSD,
    Namespace,
    is_blank,
    is_literal,
    literal,
    local_name,
    parse_literal,
    plain,
)
from faultlore.rdf.triples import Triples, concat, from_rows, rows, to_ntriples, where, without

if TYPE_CHECKING:
    import owlready2
    import rdflib

__all__ = ["to_rdflib", "to_world"]

_OWLREADY = Namespace("http://www.lesfleursdunormal.fr/static/_downloads/owlready_ontology.owl#")


def to_rdflib(triples: Triples, prefixes: Mapping[str, str]) -> "rdflib.Graph":
    """Each literal keeps its spelling, which rdflib's parsers would normalise."""
    import rdflib

    @cache
    def node(term: str) -> "rdflib.term.Identifier":
        if is_literal(term):
            return _exact_literal(term)
        return rdflib.BNode(term[2:]) if is_blank(term) else rdflib.URIRef(plain(term))

    graph = rdflib.Graph(bind_namespaces="core")
    for name, iri in prefixes.items():
        graph.bind(name, iri, replace=True)
    graph.addN((node(s), node(p), node(o), graph) for s, p, o in rows(triples))
    return graph


def _exact_literal(term: str) -> "rdflib.Literal":
    import rdflib

    lexical, datatype, language = parse_literal(term)
    kind = None if language or datatype == XSD.string else plain(datatype)
    made = rdflib.Literal(lexical, language, kind, normalize=False)
    if str(made) == lexical:
        return made
    # Even so, rdflib collapses the white space of a token.
    exact = str.__new__(rdflib.Literal, lexical)
    for slot in rdflib.Literal.__slots__:
        setattr(exact, slot, getattr(made, slot))
    return exact


def to_world(triples: Triples, iri: str, prefixes: Mapping[str, str]) -> "owlready2.World":
    """A new world with the graph as its one ontology `iri`, which imports nothing."""
    import owlready2

    # owlready2 would import, and so run, any Python module that an ontology names.
    ontology = as_one_ontology(without(triples, "p", _OWLREADY.python_module), iri)
    ontology = concat([ontology, missing_declarations(ontology)])
    content = to_ntriples(concat([ontology, _python_names(ontology, prefixes)]))
    world = owlready2.World()
    try:
        world.get_ontology(iri).load(fileobj=io.BytesIO(content), format="ntriples")
    except (owlready2.OwlReadyOntologyParsingError, TypeError) as error:
        raise InputError(f"owlready2 cannot load the graph: {error.__cause__ or error}") from error
    return world


def _python_names(ontology: Triples, prefixes: Mapping[str, str]) -> Triples:
    """owlready2 knows a property by its local name, so of two alike only one could be read."""
    declared = where(where(ontology, "p", RDF.type), "o", *PROPERTY_KINDS)["s"].to_pylist()
    named = where(ontology, "p", _OWLREADY.python_name)["s"].to_pylist()
    properties = sorted(term for term in {*declared} - {*named} if not is_blank(term))
    uses = Counter([*map(local_name, properties), "name", "iri", "namespace"])
    alike = [term for term in properties if uses[local_name(term)] > 1]
    names = identifiers(alike, prefixes)
    return from_rows((term, _OWLREADY.python_name, literal(name)) for term, name in names.items())
