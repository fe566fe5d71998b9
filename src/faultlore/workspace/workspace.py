"""A folder of ontologies, rules, shapes and sources, and all that can be done with it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from faultlore.errors import InputError
from faultlore.store.manifest import Manifest, Source
from faultlore.store.stages import Stages
from faultlore.validate.findings import Finding
from faultlore.workspace.inbox import Inbox
from faultlore.workspace.knowledge import KNOWLEDGE_FOLDERS, Knowledge
from faultlore.workspace.layout import CONFIG, STORE, lay_out, read_config
from faultlore.workspace.library import query_files, query_text
from faultlore.workspace.outputs import writing
from faultlore.workspace.snapshot import Snapshot
from faultlore.workspace.sources import Receipt, Sources, stage_of

if TYPE_CHECKING:
    import pandas as pd

    from faultlore.answer.advice import Diagnosis
    from faultlore.answer.questions import Answer
    from faultlore.events.mining.mine import Mined, Mining
    from faultlore.fmea.audit import Audit
    from faultlore.report import Corrections
    from faultlore.report.orders import OrderEntry
    from faultlore.workspace.codes import Codes, Discovery
    from faultlore.workspace.explanation import Step
    from faultlore.workspace.predicting import Predictions
    from faultlore.workspace.reasoning import Engine, Reasoned

__all__ = ["Workspace"]


class Workspace:
    """Every method first redoes what an edit or a new source has outdated, and no more."""

    def __init__(self, root: Path | str = ".", *, skip_missing_imports: bool = False) -> None:
        self.root = Path(root).resolve()
        self._skip_missing_imports = skip_missing_imports
        self._manifest = Manifest(self.root / STORE)
        read_config(self.root)
        self._stages = Stages(self.root / STORE / "stages", self._manifest.lock)

    @classmethod
    def create(cls, root: Path | str) -> Self:
        """Make a workspace, or refresh the unedited shipped files of one."""
        lay_out(Path(root))
        return cls(root)

    @classmethod
    @contextmanager
    def temporary(cls) -> Iterator[Self]:
        """A workspace that is deleted afterwards."""
        with tempfile.TemporaryDirectory(prefix="faultlore-") as folder:
            yield cls.create(folder)

    @staticmethod
    def exists(root: Path | str) -> bool:
        """Whether the folder is a workspace."""
        return Path(root, CONFIG).is_file()

    @property
    def stages_run(self) -> list[str]:
        """The stages that this object has had to run, in order."""
        return self._stages.ran

    def inputs(self) -> list[Path]:
        """The files in the workspace that its answers depend on."""
        folders = (self.root / folder for folder in KNOWLEDGE_FOLDERS)
        knowledge = [file for folder in folders for file in folder.rglob("*.*")]
        return [self.root / CONFIG, self._manifest.file, *knowledge]

    def snapshot(self) -> Snapshot:
        """The workspace as it is now."""
        return Snapshot(self._manifest.sources(), self._reader(), read_config(self.root).validator)

    def add(self, kind: str, *files: Path | str, **options: Any) -> list[Receipt]:
        """Add all the files or none; the options are saved with each."""
        reader, config = self._reader(), read_config(self.root)
        with self._manifest.editing() as sources:
            return [reader.add(sources, kind, Path(file), options, config) for file in files]

    @property
    def inbox(self) -> Inbox:
        """Adds uploads and posted rows."""
        return Inbox(self._reader(), read_config(self.root))

    def remove(self, *names: Path | str) -> list[str]:
        """Remove sources by name or by the path that they were added from."""
        with self._manifest.editing() as sources:
            gone = list({s.name: s for s in (_named(sources, name) for name in names)}.values())
            sources[:] = [source for source in sources if source not in gone]
        for source in gone:
            self._stages.forget(stage_of(source))
        return [source.name for source in gone]

    def status(self) -> dict[str, Any]:
        """The sources, and the stages that the next command would have to run."""
        snapshot = self.snapshot()
        return {
            "workspace": str(self.root),
            "sources": [snapshot.reader.status(source) for source in snapshot.sources],
            "stale": snapshot.stale(),
        }

    def reason(
        self, engine: "Engine" = "duckdb", *, tautologies: bool = False, time_limit: float = 300
    ) -> "Reasoned":
        """The closure of the ontologies, rules and sources."""
        from faultlore.workspace.reasoning import Reasoned, reason_over

        snapshot = self.snapshot()
        asserted, prefixes = snapshot.asserted, snapshot.knowledge.prefixes
        if engine == "duckdb" and not tautologies:
            return Reasoned(snapshot.outcome, asserted, prefixes, lambda: snapshot.inferred)
        return reason_over(asserted, prefixes, engine, tautologies, time_limit)

    def check(self, report: Path | str | None = None, *, force: bool = False) -> list[Finding]:
        """All findings, worst first; `report` is an .html, .xlsx or .ttl file to write."""
        return self._reported(report, force).findings

    def audit(
        self, *names: Path | str, report: Path | str | None = None, force: bool = False
    ) -> "Audit":
        """The findings, with the classified rows of these FMEA sources, or of all."""
        from faultlore.workspace.audits import audit_of

        snapshot = self._reported(report, force)
        return audit_of(snapshot, [_named(snapshot.sources, name).name for name in names])

    def correct(self, workbook: Path | str) -> tuple[int, int]:
        """Record a workbook's decisions; returns how many corrections and acceptances."""
        from faultlore.workspace.correcting import record_corrections

        with self._manifest.lock:
            return record_corrections(self._reader().knowledge, Path(workbook))

    def decide(self, decisions: "Corrections", orders: "Sequence[OrderEntry]" = ()) -> None:
        """Record corrections and acceptances."""
        from faultlore.workspace.correcting import record_decisions

        with self._manifest.lock:
            record_decisions(self._reader().knowledge, decisions, orders)

    def orders(self, workbook: Path | str | None = None, *, force: bool = False) -> "pd.DataFrame":
        """The work orders with their kinds and codes; `workbook` is an .xlsx file to correct."""
        from faultlore.workspace.orders import order_table

        snapshot = self.snapshot()
        table = order_table(snapshot)
        if workbook:
            from faultlore.report.orders import write_order_form

            with writing(snapshot, Path(workbook), force=force, suffix=".xlsx"):
                write_order_form(table, Path(workbook))
        return table

    def time_between_failures(self, *by: str) -> "pd.DataFrame":
        """By any of asset (the default), component, function, mode and listed."""
        from faultlore.workorders.lifetimes import time_between_failures
        from faultlore.workspace.orders import linked_orders

        snapshot = self.snapshot()
        return time_between_failures(
            linked_orders(snapshot), by or ["asset"], snapshot.knowledge.graph.label
        )

    def codes(
        self,
        discovery: "Discovery | None",
        report: Path | str | None = None,
        *,
        force: bool = False,
    ) -> "Codes":
        """Propose ontologies/codes.ttl and count by it; without a discovery, by ISO 14224."""
        from faultlore.report.charts import write_charts
        from faultlore.workspace.codes import find_codes

        with self._manifest.lock, writing(self.snapshot(), report, force=force, suffix=".html"):
            found = find_codes(self.snapshot, discovery, force=force)
            if report:
                write_charts("codes.html", Path(report), found=found)
        return found

    def approve_codes(self) -> None:
        """Approve every code of the list, so that `codes` keeps it."""
        from faultlore.workspace.codes import approve_list

        with self._manifest.lock:
            approve_list(self.root)

    def diagnose(self, symptom: str, most: int = 5) -> "Diagnosis":
        """The likeliest causes and solutions from logs and FMEAs, and the manuals' procedures."""
        from faultlore.workspace.answering import diagnose

        return diagnose(self.snapshot(), symptom, most)

    def ask(self, question: str) -> "Answer":
        """An answer in sentences, with its sources and its query."""
        from faultlore.workspace.answering import ask

        return ask(self.snapshot(), question)

    def mine(
        self, mining: "Mining", report: Path | str | None = None, *, force: bool = False
    ) -> "tuple[Mined, dict[str, str]]":
        """Write rules/chronicles.ttl; returns the chronicles, and the labels of their terms."""
        from faultlore.report.chronicles import write_chronicles
        from faultlore.workspace.predicting import mine_rules

        snapshot = self.snapshot()
        with self._manifest.lock, writing(snapshot, report, force=force, suffix=".html"):
            mined, labels = mine_rules(snapshot, mining, force=force)
            if report:
                write_chronicles(mined, labels, Path(report))
        return mined, labels

    def predict(self, since: str | None = None, engine: "Engine" = "duckdb") -> "Predictions":
        """The open predictions, or all that were issued since an ISO 8601 time."""
        from faultlore.events.durations import read_time
        from faultlore.workspace.predicting import predict

        return predict(self.snapshot(), read_time(since) if since else None, engine)

    def explain(self, *names: str) -> "list[Step]":
        """Prove a finding or a prediction by its id, a triple, or else the inconsistency."""
        from faultlore.workspace.proofs import SnapshotProofs

        return SnapshotProofs(self.snapshot()).explain(names)

    def query(self, query: str, **values: str) -> "pd.DataFrame | bool":
        """Run SPARQL or a competency question: a frame of Python values, or an ASK's answer."""
        from faultlore.store.answers import to_frame

        if file := query_files(self.root).get(query):
            query = query_text(file.read_bytes(), str(file))
        return to_frame(self.snapshot().index.query(query, values=values))

    def export(
        self, path: Path | str, *, inferred: bool = True, rules: bool = False, force: bool = False
    ) -> int:
        """Write one ontology with its individuals, for Protégé; returns the number of triples."""
        from faultlore.workspace.exports import write_ontology

        snapshot = self.snapshot()
        with writing(snapshot, Path(path), force=force):
            return write_ontology(snapshot, Path(path), inferred=inferred, rules=rules)

    def _reported(self, report: Path | str | None, force: bool) -> Snapshot:
        snapshot = self.snapshot()
        if report:
            from faultlore.workspace.exports import write_report

            with writing(snapshot, Path(report), force=force):
                write_report(snapshot, Path(report))
        return snapshot

    def _reader(self) -> Sources:
        skips = self._skip_missing_imports or read_config(self.root).skip_missing_imports
        knowledge = Knowledge(self.root, skip_missing_imports=skips)
        return Sources(self._manifest, self._stages, knowledge, self.root / STORE / "cache")


def _named(sources: Sequence[Source], name: Path | str) -> Source:
    by_name = [source for source in sources if source.name == str(name)]
    by_origin = [source for source in sources if source.origin == str(Path(name).resolve())]
    if not (found := by_name or by_origin):
        known = ", ".join(source.name for source in sources) or "none"
        raise InputError(f"there is no source named {str(name)!r}; the sources are: {known}")
    return found[0]
