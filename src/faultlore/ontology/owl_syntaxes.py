"""Reads the syntaxes that write axioms, not triples: OWL/XML, functional, Manchester and OBO."""

from pathlib import Path
from typing import Any

from faultlore.errors import InputError
from faultlore.ontology.rdf_syntaxes import Parsed, read_rdfxml

__all__ = ["read_owl"]

_NAMES = {"owx": "OWL/XML", "ofn": "functional syntax", "omn": "Manchester syntax", "obo": "OBO"}


def read_owl(source: str, syntax: Any, path: Path) -> Parsed:
    """The triples that the OWL 2 mapping to RDF gives for the document."""
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(source, syntax)
    except ValueError as error:
        raise InputError(f"not valid {_NAMES[syntax]}: {error}", path) from None
    triples = read_rdfxml(ontology.save_to_string("rdf").encode(), path).triples
    return Parsed(triples, dict(iter(ontology.prefix_mapping)))
