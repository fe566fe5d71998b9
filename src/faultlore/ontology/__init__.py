"""Ontology and RDF files: reading, imports, merging and writing."""

from faultlore.ontology.document import Document, read
from faultlore.ontology.imports import Loaded, MissingImport, load
from faultlore.ontology.merging import as_one_ontology
from faultlore.ontology.outline import distinct
from faultlore.ontology.writing import check_writable, write

__all__ = [
    "Document",
    "Loaded",
    "MissingImport",
    "as_one_ontology",
    "check_writable",
    "distinct",
    "load",
    "read",
    "write",
]
