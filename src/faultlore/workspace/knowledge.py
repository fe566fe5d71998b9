"""What knowledge engineers edit: a workspace's ontologies, rules and shapes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from faultlore.errors import InputError
from faultlore.ontology import Document, Loaded, load, read
from faultlore.ontology.blocks import Sift
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import CORE, PREFIXES, RDF
from faultlore.rdf.triples import Triples, concat, matching, to_ntriples, where, without

__all__ = [
    "EXTENSIONS",
    "KNOWLEDGE_FOLDERS",
    "Knowledge",
    "asserting_file",
    "knowledge_files",
    "load_knowledge",
]

KNOWLEDGE_FOLDERS = ("ontologies", "rules", "shapes")
_RULE_TEXT = ".swrl"
EXTENSIONS = {".jsonld", ".nt", ".ofn", ".omn", ".owl", ".owx", ".rdf", ".ttl", ".xml", _RULE_TEXT}


def knowledge_files(root: Path, *folders: str) -> list[Path]:
    """The RDF files at any depth in these folders, without catalogs and editors' own files."""
    return [
        file
        for folder in folders
        for file in sorted((root / folder).rglob("*"))
        if file.suffix.lower() in EXTENSIONS
        and not file.match("catalog*.xml")
        and not any(part.startswith((".", "~")) for part in file.relative_to(root).parts)
    ]


def load_knowledge(
    paths: Iterable[Path | str], *, skip_missing_imports: bool, sift: Sift | None = None
) -> Loaded:
    """Ontologies with their imports, and `.swrl` files, which may use their prefixes."""
    files = list(map(Path, paths))
    texts = [file for file in files if file.suffix.lower() == _RULE_TEXT]
    rdf = [file for file in files if file not in texts]
    loaded = load(rdf, skip_missing_imports=skip_missing_imports, sift=sift)
    return _with_rule_texts(loaded, texts) if texts else loaded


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
        # The first file to declare a prefix decides its meaning, and `:` is to be the site's.
        files.sort(key=lambda file: file.stem != "site")
        return load_knowledge(files, skip_missing_imports=self._skip_missing_imports)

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
    def reasoned(self) -> Triples:
        """The ontologies and rules without acceptances, so that making one reruns no reasoner."""
        return self._without_acceptances(self.loaded.triples)

    @cached_property
    def key(self) -> str:
        """A fingerprint of those."""
        documents = (
            replace(each, triples=self._without_acceptances(each.triples))
            for each in self.loaded.documents
        )
        return digest(_fingerprint(documents), [each.iri for each in self.loaded.missing])

    @cached_property
    def acceptances_key(self) -> str:
        """A fingerprint of the acceptances."""
        return digest(to_ntriples(where(self.loaded.triples, "s", *self._acceptances)))

    @cached_property
    def shapes_key(self) -> str:
        """A fingerprint of the shapes."""
        return _fingerprint(self.shapes)

    @cached_property
    def _acceptances(self) -> Sequence[str]:
        typed = where(where(self.loaded.triples, "o", CORE.Acceptance), "p", RDF.type)
        return list(typed["s"].to_pylist())

    def _without_acceptances(self, triples: Triples) -> Triples:
        return without(triples, "s", *self._acceptances) if self._acceptances else triples

    def file_of(self, *terms: str) -> str | None:
        """The name of the first file with a triple that starts with these terms."""
        file = asserting_file(self.loaded.documents, *terms)
        return self.name(file) if file else None

    def name(self, file: Path) -> str:
        """A file's name as the workspace's user knows it."""
        file = file.resolve()
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()


def asserting_file(documents: Iterable[Document], *terms: str) -> Path | None:
    """The first file with a triple that starts with these terms."""
    return next((d.path for d in documents if matching(d.triples, *terms).num_rows), None)


def _with_rule_texts(loaded: Loaded, files: list[Path]) -> Loaded:
    from faultlore.reason import read_rule_file

    prefixes = {**loaded.prefixes, **PREFIXES}
    documents = (
        *loaded.documents,
        *(Document(f, read_rule_file(f, prefixes), None, None, (), {}, frozenset()) for f in files),
    )
    return replace(loaded, triples=concat(d.triples for d in documents), documents=documents)


def _fingerprint(documents: Iterable[Document]) -> str:
    return digest(*((d.path.name, d.prefixes, to_ntriples(d.triples)) for d in documents))
