"""A workspace's shapes, and what they say about the findings that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.ontology import Document
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import individual
from faultlore.rdf.terms import CORE, PREFIXES, RDF, RDFS, SH, is_blank, is_literal, local_name
from faultlore.rdf.triples import Triples, concat, from_rows, rows, where
from faultlore.validate.templates import Template

__all__ = ["Check", "Shapes"]

_TARGETS = {SH.targetClass, SH.targetNode, SH.targetObjectsOf, SH.targetSubjectsOf}
_SEE_EVERYTHING = (SH.closed, SH.select, SH.ask, SH.construct)


@dataclass(frozen=True)
class Check:
    """A shape's annotations; a property shape inherits those of the shape that holds it."""

    name: str
    title: str
    fix: str
    columns: tuple[str, ...]
    path: str | None
    """The path's property, when it is a single one."""
    message: Template | None
    proposals: tuple[Template, ...]
    confidence: Template | None
    doubtful_below: float
    identity: Template | None
    weight: Template | None
    place: Template | None


class Shapes:
    """The shapes of several files as one graph."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._checks: dict[str, Check] = {}
        self._homes: dict[str, Document] = {}
        parts = []
        for document in documents:
            triples = list(rows(document.triples))
            # Results name a shape only if it has an IRI.
            blank = {o for _, p, o in triples if p == SH.property and is_blank(o)}
            blank |= {s for s, p, _ in triples if p in _TARGETS and is_blank(s)}
            names = {node: individual("shape", node) for node in blank}
            triples = [(names.get(s, s), p, names.get(o, o)) for s, p, o in triples]
            self._homes |= {s: document for s, _, _ in triples}
            parts.append(from_rows(triples))
        self.graph = Graph(concat(parts))

    def file(self, shape: str) -> Path | None:
        """The file that defines a shape."""
        return self._homes[shape].path if shape in self._homes else None

    def concluded(self) -> list[str]:
        """The properties that the shapes' triple rules assert."""
        found = {p for terms in self.graph.by_subject(SH.predicate).values() for p in terms}
        return sorted(term for term in found if not is_blank(term) and not is_literal(term))

    def visible(self, data: Triples) -> Triples:
        """The triples that can matter to these shapes; loading the rest is most of the work."""
        triples = self.graph.triples
        if where(triples, "p", *_SEE_EVERYTHING).num_rows:
            return data
        named = pc.unique(triples["o"]).to_pylist()
        links = where(data, "p", RDFS.subClassOf, *named)
        if RDF.type in named:
            return links
        # The reasoner has given everything its superclasses, so other classes add nothing.
        return concat([links, where(where(data, "p", RDF.type), "o", *named, *self._homes)])

    def check(self, shape: str) -> Check:
        """How to report a shape's results."""
        if shape not in self._checks:
            try:
                self._checks[shape] = self._read_check(shape)
            except InputError as error:
                raise InputError(error.cause, self.file(shape)) from error
        return self._checks[shape]

    def _read_check(self, shape: str) -> Check:
        lineage = list(self._lineage(shape))
        home = self._homes.get(shape)
        prefixes = PREFIXES | (dict(home.prefixes) if home else {})

        def text(annotation: str) -> str | None:
            return next(filter(None, (self.graph.text(s, annotation) for s in lineage)), None)

        def template(annotation: str) -> Template | None:
            found = text(annotation)
            return Template(found, prefixes) if found else None

        proposed = (self.graph.texts(s, CORE.proposal) for s in lineage)
        named = [s for s in lineage if not s.startswith(individual("shape").rpartition("/")[0])]
        name = text(CORE.check) or (
            local_name(named[0]) if named else home.path.stem if home else ""
        )
        path = self.graph.value(shape, SH.path)
        try:
            doubtful_below = float(text(CORE.doubtfulBelow) or 0)
        except ValueError as error:
            raise InputError("core:doubtfulBelow must be a number") from error
        return Check(
            name=name,
            title=text(RDFS.label) or text(SH.name) or name,
            fix=text(CORE.fix) or "",
            columns=tuple(c for s in lineage for c in self.graph.texts(s, CORE.aboutColumn)),
            path=path if path and not is_blank(path) else None,
            message=template(SH.message),
            proposals=tuple(Template(t, prefixes) for t in next(filter(None, proposed), ())),
            confidence=template(CORE.confidenceFrom),
            doubtful_below=doubtful_below,
            identity=template(CORE.identifiedBy),
            weight=template(CORE.rankedBy),
            place=template(CORE.placedAt),
        )

    def _lineage(self, shape: str | None) -> Iterator[str]:
        seen = set()
        while shape and shape not in seen:
            seen.add(shape)
            yield shape
            shape = next(iter(self.graph.subjects(SH.property, shape)), None)
