"""One state of a workspace, and the stages that lead from its sources to its answers."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from faultlore.events.vocabulary import KINDS as LOG_KINDS
from faultlore.link.corrections import accept
from faultlore.link.linking import Linking, read_linking
from faultlore.link.logs import LogLinking, read_log_linking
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

STAGES = ("logs", "link", "reason", "validate", "index")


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
        return concat(self._stage(stage).triples() for stage in ("link", "logs"))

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
        return worst_first(accept([*map(Finding.from_json, stored)], self.knowledge.graph))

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

    def files(self, *stages: str) -> list[Path]:
        """The Parquet files of the stages' graphs."""
        return [file for stage in stages for file in self._stage(stage).files()]

    def given(self, scratch: Path) -> "Triples | StoredGraph":
        """What is asserted, as the engine wants it: in memory, or left in the store's files."""
        compute = self.reader.compute
        if compute.holds_graphs:
            return concat([self.knowledge.reasoned, self.data])
        from faultlore.compute.graphs import StoredGraph

        files = self.files("link", "logs")
        pa.default_memory_pool().release_unused()
        return StoredGraph(compute.beside(scratch).database(), files, self.knowledge.reasoned)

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
        found: dict[str, Artifact] = {}
        for stage in STAGES:
            with suppress(KeyError):  # a stage that it needs is stale
                if artifact := self.reader.stages.find(
                    stage, self._inputs(stage, found.__getitem__)
                ):
                    found[stage] = artifact
        return [stage for stage in STAGES if stage not in found]

    @cached_property
    def _source_graphs(self) -> list[Artifact]:
        return [self.reader.graph(source) for source in self.sources]

    @cached_property
    def _linking(self) -> Linking:
        return read_linking(self.knowledge.graph, self.knowledge.root, self._kinds)

    @cached_property
    def _log_linking(self) -> LogLinking | None:
        return read_log_linking(self.knowledge.graph, self._kinds)

    @property
    def _kinds(self) -> list[str]:
        return list(dict.fromkeys(source.kind for source in self.sources))

    @cached_property
    def _artifacts(self) -> dict[str, Artifact]:
        return {}

    def _stage(self, stage: str) -> Artifact:
        if stage not in self._artifacts:
            builds = self._logs, self._link, self._reason, self._validate, self._index
            inputs = self._inputs(stage, self._stage)
            self._artifacts[stage] = self.reader.stages.run(
                stage, inputs, builds[STAGES.index(stage)]
            )
        return self._artifacts[stage]

    def _inputs(self, stage: str, result: Callable[[str], Artifact]) -> object:
        """All that a stage depends on; `result` gives that of an earlier one."""
        graphs = list(zip(self.sources, self._source_graphs, strict=True))
        match stage:
            case "logs":
                return [
                    g.key for source, g in graphs if source.kind in LOG_KINDS
                ], self._log_linking
            case "link":
                keys = [g.key for source, g in graphs if source.kind not in LOG_KINDS]
                return keys, self._linking, self._linking.cross and result("logs").notes()
            case "reason":
                return result("logs").key, result("link").key, self.knowledge.key
            case "validate":
                return result("reason").key, self.knowledge.shapes_key, self.validator
        return result("validate").key, self.knowledge.acceptances_key

    def _logs(self, artifact: Artifact) -> None:
        graphs = [graph for kind in LOG_KINDS for graph in self.graphs_of(kind)]
        notes: dict[str, Any]
        logged, notes = concat([]), {"assets": {}, "failures": {}, "failed": {}}
        if self._log_linking:
            logged, notes = self._log_linking.link(self.logs)
        artifact.save(concat([*graphs, logged]), **notes)

    def _link(self, artifact: Artifact) -> None:
        by_kind = {
            kind: self._for_linking(kind, artifact) for kind in self._kinds if kind not in LOG_KINDS
        }
        logged = self._stage("logs").notes()
        artifact.save(self._linking.link(by_kind, logged, self.reader.cache))

    def _for_linking(self, kind: str, artifact: Artifact) -> list[Triples]:
        """Where graphs are not to be held, most of an RDF source goes straight into the result."""
        if kind != "rdf" or self.reader.compute.holds_graphs:
            return self.graphs_of(kind)
        from faultlore.workspace.staging import stage_sources

        files = [f for s in self.sources if s.kind == kind for f in self.reader.graph(s).files()]
        needed = stage_sources(files, rest := artifact.folder / "rest")
        artifact.take([rest])
        return [needed]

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

        graph = Graph(concat([self.knowledge.reasoned, self.data, self.inferred]))
        validation = validate(graph, self.shapes, self.validator)
        findings = with_repairs(validation.findings, graph.extended(validation.conclusions))
        findings += knowledge_findings(self.knowledge, self.outcome)
        artifact.save(validation.conclusions, findings=[vars(finding) for finding in findings])

    def _index(self, artifact: Artifact) -> None:
        build_index(artifact.folder / "oxigraph", distinct(self.asserted), self.derived)
