"""Makes many modules and their data into one ontology."""

import pyarrow.compute as pc

from faultlore.ontology.declarations import individual_declarations
from faultlore.ontology.outline import distinct
from faultlore.rdf.arrays import strings, text
from faultlore.rdf.terms import OWL, RDF
from faultlore.rdf.triples import Triples, concat, from_rows, where

__all__ = ["as_one_ontology"]


def as_one_ontology(triples: Triples, iri: str) -> Triples:
    """The graph under the one header `iri`, with no imports and every individual declared.

    The other ontologies' headers go, with their annotations; what is said of `iri` itself stays.
    """
    ontology = iri if iri.startswith("<") else f"<{iri}>"
    headers = set(where(where(triples, "o", OWL.Ontology), "p", RDF.type)["s"].to_pylist())
    headers.discard(ontology)
    notes = where(where(triples, "p", OWL.annotatedSource), "o", *headers)["s"].to_pylist()
    is_dropped = pc.or_(
        pc.is_in(triples["s"], strings([*headers, *notes])),
        pc.equal(triples["p"], text(OWL.imports)),
    )
    body = triples.filter(pc.invert(is_dropped))
    header = from_rows([(ontology, RDF.type, OWL.Ontology)])
    return distinct(concat([header, body, individual_declarations(body)]))
