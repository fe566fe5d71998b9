"""Writes OWL/XML and functional syntax."""

from collections.abc import Mapping
from typing import Literal

from faultlore.ontology.columns import stack
from faultlore.ontology.declarations import missing_declarations
from faultlore.ontology.rdf_writers import Pieces, write_rdfxml
from faultlore.rdf.triples import Triples

__all__ = ["write_owl"]


def write_owl(
    triples: Triples, prefixes: Mapping[str, str], syntax: Literal["owx", "ofn"]
) -> Pieces:
    """The axioms that the triples stand for."""
    import pyhornedowl

    source = b"".join(write_rdfxml(stack([triples, missing_declarations(triples)]), prefixes))
    yield (
        pyhornedowl.open_ontology_from_string(source.decode(), "rdf")
        .save_to_string(syntax)
        .encode()
    )
