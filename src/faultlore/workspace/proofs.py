"""Answers `explain`, for files or for a workspace, where shapes take part in proofs too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from faultlore.errors import InputError
from faultlore.events.vocabulary import KINDS as LOG_KINDS
from faultlore.rdf.expressions import worded
from faultlore.rdf.terms import SH
from faultlore.rdf.triples import Triples, matching
from faultlore.reason import reason
from faultlore.validate.evidence import Triple, concluding_rule, evidence
from faultlore.validate.findings import Finding
from faultlore.workspace.explanation import Explainer, Step
from faultlore.workspace.knowledge import asserting_file, load_knowledge
from faultlore.workspace.problems import UNSATISFIABLE, violation_id
from faultlore.workspace.reasoning import outcome_of
from faultlore.workspace.snapshot import Snapshot

__all__ = ["SnapshotProofs", "explain_files"]

_MOST_FACTS = 5
_MOST_EVIDENCE = 30


def explain_files(
    files: Iterable[Path | str], names: Sequence[str] = (), *, skip_missing_imports: bool = False
) -> list[Step]:
    """Prove a subject, property and object from ontology files, or else their inconsistency."""
    loaded = load_knowledge(files, skip_missing_imports=skip_missing_imports)
    closure = reason(loaded.triples)

    def file_of(*triple: str) -> str | None:
        path = asserting_file(loaded.documents, *triple)
        return path.name if path else None

    explainer = Explainer(loaded.triples, closure.inferred, loaded.prefixes, file_of)
    if names:
        return explainer.facts(explainer.named(names)[:_MOST_FACTS])
    return explainer.problems(outcome_of(closure, loaded.triples))


@dataclass(frozen=True)
class SnapshotProofs:
    """Proofs in one state of a workspace."""

    snapshot: Snapshot

    @cached_property
    def _explainer(self) -> Explainer:
        snapshot, knowledge = self.snapshot, self.snapshot.knowledge
        return Explainer(snapshot.asserted, snapshot.inferred, knowledge.prefixes, self._file_of)

    def explain(self, names: Sequence[str]) -> list[Step]:
        """Prove a finding by its id, a subject, property and object, or else the inconsistency."""
        if not names:
            return self._explainer.problems(self.snapshot.outcome)
        if len(names) == 1 and (steps := self._prediction(names[0])):
            return steps
        if len(names) == 1:
            found = [finding for finding in self.snapshot.findings if finding.id == names[0]]
            if not found:
                raise InputError(
                    f"no finding or prediction has the id {names[0]}; `faultlore check` lists them"
                )
            return self._finding(found[0])
        try:
            triples = self._explainer.named(names)
        except InputError:
            triples = self._explainer.named(names, also=[self.snapshot.concluded])
        return self._facts(triples[:_MOST_FACTS], frozenset())

    def _prediction(self, identity: str) -> list[Step]:
        snapshot = self.snapshot
        if not any(source.kind in LOG_KINDS for source in snapshot.sources):
            return []
        from faultlore.workspace.predicting import explain_prediction

        return explain_prediction(snapshot, identity, self._explainer)

    def _finding(self, finding: Finding) -> list[Step]:
        violations = self.snapshot.outcome["violations"]
        if reported := [each for each in violations if violation_id(each) == finding.id]:
            return self._explainer.inconsistency(reported)
        if finding.focus and finding.check == UNSATISFIABLE:
            return self._explainer.emptiness([finding.focus])
        check = f"by the check {finding.check}"
        if not (finding.shape and finding.focus):
            return [Step(finding.message, check)]
        premises = self._evidence(finding.shape, finding.focus, frozenset())
        return [Step(finding.message, f"{check} in {self._shape_file(finding.shape)}", premises)]

    def _evidence(self, shape: str, focus: str, above: frozenset[Triple]) -> tuple[Step, ...]:
        seen = evidence(self.snapshot.graph, self.snapshot.shapes.graph, shape, focus)
        return tuple(self._facts([t for t in seen if t not in above][:_MOST_EVIDENCE], above))

    def _facts(self, triples: Sequence[Triple], above: frozenset[Triple]) -> list[Step]:
        proved = {step.triple: step for step in self._explainer.facts(triples)}
        return [proved.get(triple) or self._concluded(triple, above) for triple in triples]

    def _concluded(self, triple: Triple, above: frozenset[Triple]) -> Step:
        shapes = self.snapshot.shapes.graph
        rule = concluding_rule(shapes, triple) or ""
        holder = next(iter(shapes.subjects(SH.rule, rule)), rule)
        return Step(
            worded(self.snapshot.graph, triple),
            f"by a SHACL rule in {self._shape_file(holder)}",
            self._evidence(rule, triple[0], above | {triple}),
            triple,
        )

    def _shape_file(self, shape: str) -> str:
        file = self.snapshot.shapes.file(shape)
        return self.snapshot.knowledge.name(file) if file else "shapes/"

    def _file_of(self, *triple: str) -> str | None:
        """An ontology's file or an RDF source's name; other sources' triples carry their rows."""
        snapshot = self.snapshot
        return snapshot.knowledge.file_of(*triple) or next(
            (
                name
                for name, triples in self._rdf_sources.items()
                if matching(triples, *triple).num_rows
            ),
            None,
        )

    @cached_property
    def _rdf_sources(self) -> dict[str, Triples]:
        reader, sources = self.snapshot.reader, self.snapshot.sources
        return {s.name: reader.graph(s).triples() for s in sources if s.kind == "rdf"}
