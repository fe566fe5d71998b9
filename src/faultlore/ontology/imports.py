"""Loads files together with everything they import."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from faultlore.errors import InputError
from faultlore.ontology.blocks import Sift
from faultlore.ontology.document import Document
from faultlore.ontology.locator import CATALOG, Locator, bare
from faultlore.rdf.terms import OWL, RDF, RDFS, SH, SWRL, SWRLB, XSD
from faultlore.rdf.triples import Triples, concat

__all__ = ["Loaded", "MissingImport", "load"]

# The languages themselves, and what SWRLTab imports to declare its annotations and built-ins.
_NEEDS_NO_FILE = {bare(namespace.iri) for namespace in (OWL, RDF, RDFS, SH, SWRL, SWRLB, XSD)} | {
    "http://swrl.stanford.edu/ontologies/3.3/swrla.owl",
    "http://sqwrl.stanford.edu/ontologies/built-ins/3.4/sqwrl.owl",
}


class MissingImport(NamedTuple):
    """An import that no local file satisfies."""

    iri: str
    importer: Path

    def __str__(self) -> str:
        return f"<{self.iri}>, imported by {self.importer}"


@dataclass(frozen=True, eq=False)
class Loaded:
    """The given files, then their imports; `triples` may hold repeats."""

    triples: Triples = field(repr=False)
    documents: tuple[Document, ...]
    prefixes: Mapping[str, str] = field(repr=False)
    missing: tuple[MissingImport, ...]


def load(
    paths: Iterable[Path | str], *, skip_missing_imports: bool = False, sift: Sift | None = None
) -> Loaded:
    """Read files and their imports: among the files given, by catalog, or from a neighbour."""
    locator = Locator(sift)
    documents = list(dict.fromkeys(locator.read(Path(path), sift) for path in paths))
    root = {document: document.path for document in documents}
    known = _NEEDS_NO_FILE | {bare(name) for document in documents for name in document.names}
    unresolved = []
    for document in documents:  # grows as imports are found
        for iri in document.imports:
            if bare(iri) in known:
                continue
            found = locator.find(iri, document.path, root[document])
            if found is None:
                unresolved.append(MissingImport(iri, document.path))
                continue
            known |= {bare(iri), *map(bare, found.names)}
            if found not in root:
                root[found] = root[document]
                documents.append(found)

    missing = tuple(each for each in unresolved if bare(each.iri) not in known)
    if missing and not skip_missing_imports:
        raise _refusal(missing)
    prefixes = {name: iri for each in reversed(documents) for name, iri in each.prefixes.items()}
    return Loaded(concat([each.triples for each in documents]), tuple(documents), prefixes, missing)


def _refusal(missing: tuple[MissingImport, ...]) -> InputError:
    first, *others = missing
    also = f" Also missing: {'; '.join(map(str, others))}." if others else ""
    return InputError(
        f"imports <{first.iri}>, which is in no local file (nothing is downloaded).{also} "
        f"Give its file too, put it beside this one or list it in {CATALOG}; "
        "or go on without it with --skip-missing-imports",
        first.importer,
    )
