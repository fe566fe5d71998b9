"""One state of a workspace, and the stages that lead from its sources to its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from faultlore.events.vocabulary import KINDS as LOG_KINDS
from faultlore.link.corrections import accept
from faultlore.link.linking import Linking, read_linking
from faultlore.ontology import distinct
from faultlore.rdf.graph import Graph
from faultlore.rdf.triples import Triples, concat
from faultlore.store.index import Index, build_index
from faultlore.store.manifest import Source
from faultlore.store.stages import Artifact
from faultlore.validate.findings import Finding, worst_first
from faultlore.validate.graphs import finding_triples
from faultlore.validate.shapes import Shapes
from faultlore.workspace.kinds.base import source_term
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.sources import Sources

if TYPE_CHECKING:
    import pandas as pd

    from faultlore.compute.graphs import StoredGraph

__all__ = ["STAGES", "Snapshot"]

STAGES = ("link", "reason", "validate", "index")


@dataclass(frozen=True)
class Snapshot:
    """Each answer runs the stages that it needs, unless their results are stored."""

    sources: Sequence[Source]
    reader: Sources
    validator: str

    @property
    def knowledge(self) -> Knowledge:
        """The ontologies, rules and shapes."""
        return self.reader.knowledge

    @cached_property
    def shapes(self) -> Shapes:
        """The shapes as one graph."""
        return Shapes(self.knowledge.shapes)

    @cached_property
    def data(self) -> Triples:
        """The sources' individuals, corrected and linked."""
        return self._stage("link").triples()

    @cached_property
    def asserted(self) -> Triples:
        """The ontologies, rules and individuals; a triple may repeat."""
        return concat([self.knowledge.loaded.triples, self.data])

    @cached_property
    def inferred(self) -> Triples:
        """What the reasoner added."""
        return self._stage("reason").triples()

    @cached_property
    def outcome(self) -> dict[str, Any]:
        """The reasoner's counts and complaints."""
        return dict(self._stage("reason").notes())

    @cached_property
    def concluded(self) -> Triples:
        """What the shapes' rules added, such as verdicts."""
        return self._stage("validate").triples()

    @cached_property
    def findings(self) -> list[Finding]:
        """All findings, worst first, accepted ones too."""
        stored = self._stage("validate").notes()["findings"]
        return [Finding.from_json(finding) for finding in stored]

    @property
    def derived(self) -> Triples:
        """What was inferred, the verdicts and the findings."""
        return concat([self.inferred, self.concluded, finding_triples(self.findings)])

    @cached_property
    def graph(self) -> Graph:
        """Look-ups in all that is asserted, inferred or concluded."""
        return Graph(concat([self.asserted, self.inferred, self.concluded]))

    @cached_property
    def index(self) -> Index:
        """The SPARQL index."""
        return Index(self._stage("index").folder / "oxigraph", self.knowledge.prefixes)

    @cached_property
    def logs(self) -> "dict[str, pd.DataFrame]":
        """The rows of each log of events, failures or readings, by the term of its source."""
        return {
            source_term(source.name): self.reader.graph(source).table("rows").to_pandas()
            for source in self.sources
            if source.kind in LOG_KINDS
        }

    @cached_property
    def source_notes(self) -> list[Any]:
        """For each source, how it was read."""
        return [graph.notes() for graph in self._source_graphs]

    def files(self, stage: str) -> list[Path]:
        """The Parquet files of a stage's graph."""
        return self._stage(stage).files()

    def given(self, scratch: Path) -> "Triples | StoredGraph":
        """What is asserted, as the engine wants it: in memory, or left in the store's files."""
        compute = self.reader.compute
        if compute.holds_graphs:
            return self.asserted
        from faultlore.compute.graphs import StoredGraph

        files = self.files("link")
        pa.default_memory_pool().release_unused()
        return StoredGraph(compute.beside(scratch).database(), files, self.knowledge.loaded.triples)

    def graphs_of(self, kind: str) -> list[Triples]:
        """The graphs of a kind's sources, in the order that they were added."""
        return [
            self.reader.graph(source).triples() for source in self.sources if source.kind == kind
        ]

    def stale(self) -> list[str]:
        """The stages that have no stored result, found without running any."""
        graphs = [self.reader.find(source) for source in self.sources]
        if not all(graphs):
            return ["read", *STAGES]
        before: object = [graph.key for graph in graphs if graph]
        for at, stage in enumerate(STAGES):
            found = self.reader.stages.find(stage, (before, self._reads(stage)))
            if found is None:
                return list(STAGES[at:])
            before = found.key
        return []

    @cached_property
    def _source_graphs(self) -> list[Artifact]:
        return [self.reader.graph(source) for source in self.sources]

    @cached_property
    def _linking(self) -> Linking:
        return read_linking(
            self.knowledge.graph, self.knowledge.root, {source.kind for source in self.sources}
        )

    @cached_property
    def _artifacts(self) -> dict[str, Artifact]:
        return {}

    def _stage(self, stage: str) -> Artifact:
        if stage not in self._artifacts:
            at = STAGES.index(stage)
            before = (
                self._stage(STAGES[at - 1]).key
                if at
                else [graph.key for graph in self._source_graphs]
            )
            build = (self._link, self._reason, self._validate, self._index)[at]
            inputs = (before, self._reads(stage))
            self._artifacts[stage] = self.reader.stages.run(stage, inputs, build)
        return self._artifacts[stage]

    def _reads(self, stage: str) -> object:
        """What a stage depends on besides the stage before it."""
        match stage:
            case "link":
                return self._linking
            case "reason":
                return self.knowledge.key
            case "validate":
                return self.knowledge.shapes_key, self.validator
        return None

    def _link(self, artifact: Artifact) -> None:
        by_kind = {
            kind: self.graphs_of(kind) for kind in dict.fromkeys(s.kind for s in self.sources)
        }
        artifact.save(self._linking.link(by_kind, self.logs, self.reader.cache))

    def _reason(self, artifact: Artifact) -> None:
        from faultlore.reason import reason
        from faultlore.workspace.reasoning import outcome_of

        graph = self.given(artifact.folder)
        closure = reason(graph, skip_unsafe=True)
        outcome = outcome_of(closure, graph)
        if self.reader.compute.holds_graphs:
            artifact.save(closure.inferred, **outcome)
        else:
            artifact.save(concat([]), **outcome)
            artifact.take(closure.files)
            graph.database.close()

    def _validate(self, artifact: Artifact) -> None:
        from faultlore.link.repairs import with_repairs
        from faultlore.validate.validation import validate
        from faultlore.workspace.problems import knowledge_findings

        graph = Graph(concat([self.asserted, self.inferred]))
        validation = validate(graph, self.shapes, self.validator)
        findings = with_repairs(validation.findings, graph.extended(validation.conclusions))
        findings += knowledge_findings(self.knowledge, self.outcome)
        findings = worst_first(accept(findings, self.knowledge.graph))
        artifact.save(validation.conclusions, findings=[vars(finding) for finding in findings])

    def _index(self, artifact: Artifact) -> None:
        build_index(artifact.folder / "oxigraph", distinct(self.asserted), self.derived)
