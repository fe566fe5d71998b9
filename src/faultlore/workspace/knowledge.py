"""What knowledge engineers edit: a workspace's ontologies, rules and shapes."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from faultlore.errors import InputError
from faultlore.ontology import Document, Loaded, load, read
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import PREFIXES
from faultlore.rdf.triples import to_ntriples

__all__ = ["Knowledge", "knowledge_files"]

_EXTENSIONS = {".jsonld", ".nt", ".ofn", ".omn", ".owl", ".owx", ".rdf", ".swrl", ".ttl", ".xml"}


def knowledge_files(root: Path, *folders: str) -> list[Path]:
    """The RDF files at any depth in these folders, without catalogs and editors' own files."""
    return [
        file
        for folder in folders
        for file in sorted((root / folder).rglob("*"))
        if file.suffix.lower() in _EXTENSIONS
        and not file.match("catalog*.xml")
        and not any(part.startswith((".", "~")) for part in file.relative_to(root).parts)
    ]


class Knowledge:
    """The files as they were when each part was first asked for."""

    def __init__(self, root: Path, *, skip_missing_imports: bool = False) -> None:
        self.root = root
        self._skip_missing_imports = skip_missing_imports

    @cached_property
    def loaded(self) -> Loaded:
        """The ontologies and rules, with their imports."""
        files = knowledge_files(self.root, "ontologies", "rules")
        if not files:
            raise InputError("there are no ontologies; `faultlore init` restores them", self.root)
        return load(files, skip_missing_imports=self._skip_missing_imports)

    @cached_property
    def graph(self) -> Graph:
        """Look-ups in the ontologies and rules."""
        return Graph(self.loaded.triples)

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """The files' prefixes; ours always keep their meaning."""
        return {**self.loaded.prefixes, **PREFIXES}

    @cached_property
    def shapes(self) -> list[Document]:
        """The shape files."""
        return [read(file) for file in knowledge_files(self.root, "shapes")]

    @cached_property
    def key(self) -> str:
        """A fingerprint of the ontologies and rules."""
        return _fingerprint(self.loaded.documents)

    @cached_property
    def shapes_key(self) -> str:
        """A fingerprint of the shapes."""
        return _fingerprint(self.shapes)

    def name(self, file: Path) -> str:
        """A file's name as the workspace's user knows it."""
        file = file.resolve()
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()


def _fingerprint(documents: Iterable[Document]) -> str:
    return digest(*((d.path.name, d.prefixes, to_ntriples(d.triples)) for d in documents))
