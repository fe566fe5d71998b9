"""A folder of ontologies, rules, shapes and sources, and all that can be done with it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from faultlore.compute.settings import ENGINES
from faultlore.errors import InputError
from faultlore.store.manifest import Manifest, Source
from faultlore.store.stages import Stages
from faultlore.validate.findings import Finding
from faultlore.workspace.inbox import Inbox
from faultlore.workspace.knowledge import KNOWLEDGE_FOLDERS, Knowledge
from faultlore.workspace.layout import CONFIG, STORE, lay_out, read_config
from faultlore.workspace.library import find_query
from faultlore.workspace.outputs import writing
from faultlore.workspace.snapshot import Snapshot
from faultlore.workspace.sources import Receipt, Sources, stage_of

if TYPE_CHECKING:
    import owlready2
    import pandas as pd
    import rdflib

    from faultlore.answer.advice import Diagnosis
    from faultlore.answer.questions import Answer
    from faultlore.events.mining.mine import Mining
    from faultlore.fmea.audit import Audit
    from faultlore.link.codes.clustering import Method
    from faultlore.link.codes.embeddings import Embedding
    from faultlore.report import Corrections
    from faultlore.report.orders import OrderEntry
    from faultlore.workspace.chronicles import Chronicles
    from faultlore.workspace.codes import Codes, Discovery
    from faultlore.workspace.explanation import Step
    from faultlore.workspace.predicting import Predictions
    from faultlore.workspace.reasoning import Engine, Reasoned
    from faultlore.workspace.summary import Summary

__all__ = ["Workspace"]


class Workspace:
    """Every method first redoes what an edit or a new source has outdated, and no more."""

    def __init__(
        self, root: Path | str = ".", *, skip_missing_imports: bool = False, **compute: str | None
    ) -> None:
        """`engine`, `master`, `memory_limit` and `scratch` outrank those in faultlore.toml."""
        self.root = Path(root).resolve()
        self._skip_missing_imports, self._compute = skip_missing_imports, compute
        self._manifest = Manifest(self.root / STORE)
        read_config(self.root).choosing(**compute)
        self._stages = Stages(self.root / STORE / "stages", self._manifest.lock)

    @classmethod
    def create(cls, root: Path | str, **settings: Any) -> Self:
        """Make a workspace, or refresh the unedited shipped files of one."""
        lay_out(Path(root))
        return cls(root, **settings)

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

    def snapshot(self, engine: "Engine | None" = None) -> Snapshot:
        """The workspace as it is now."""
        reader = self._reader(engine if engine in ENGINES else None)
        return Snapshot(self._manifest.sources(), reader, read_config(self.root).validator)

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
        self, engine: "Engine | None" = None, *, tautologies: bool = False, time_limit: float = 300
    ) -> "Reasoned":
        """The closure of the ontologies, rules and sources."""
        from faultlore.workspace.reasoning import reason_snapshot

        return reason_snapshot(self.snapshot(engine), engine, tautologies, time_limit)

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

    def report(self, page: Path | str | None = None, *, force: bool = False) -> "Summary":
        """Costs, worst assets, open predictions and top findings; `page` is an .html file."""
        from faultlore.report.charts import write_charts
        from faultlore.workspace.summary import summarise

        snapshot = self.snapshot()
        with writing(snapshot, page, force=force, suffix=".html"):
            summary = summarise(snapshot)
            if page:
                write_charts("summary.html", Path(page), summary=summary)
        return summary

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
        embedding: "Embedding | Discovery | None" = "default",
        report: Path | str | None = None,
        *,
        clusterer: "Method" = "ward",
        k: int | None = None,
        iso: bool = False,
        force: bool = False,
    ) -> "Codes":
        """Propose ontologies/codes.ttl and count by it; with `iso`, just count by ISO 14224."""
        from faultlore.report.charts import write_charts
        from faultlore.workspace.codes import Discovery, find_codes

        discovery = Discovery(embedding, clusterer, k) if isinstance(embedding, str) else embedding
        with self._manifest.lock, writing(self.snapshot(), report, force=force, suffix=".html"):
            found = find_codes(self.snapshot, None if iso else discovery, force=force)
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
        self,
        horizon: "str | timedelta | Mining",
        report: Path | str | None = None,
        *,
        force: bool = False,
        **options: Any,
    ) -> "Chronicles":
        """Write rules/chronicles.ttl; the options are those of `chronicles.mining_for`."""
        from faultlore.events.mining.mine import Mining
        from faultlore.report.chronicles import write_chronicles
        from faultlore.workspace.chronicles import Chronicles, mining_for
        from faultlore.workspace.predicting import mine_rules

        mining = horizon if isinstance(horizon, Mining) else mining_for(horizon, **options)
        snapshot = self.snapshot()
        with self._manifest.lock, writing(snapshot, report, force=force, suffix=".html"):
            mined, labels = mine_rules(snapshot, mining, force=force)
            if report:
                write_chronicles(mined, labels, Path(report))
        return Chronicles(mined, labels)

    def predict(
        self, since: str | datetime | None = None, engine: "Engine | None" = None
    ) -> "Predictions":
        """The open predictions, or all that were issued since an ISO 8601 time."""
        from faultlore.events.durations import read_time
        from faultlore.workspace.predicting import predict

        return predict(self.snapshot(engine), read_time(str(since)) if since else None, engine)

    def explain(self, *names: str) -> "list[Step]":
        """Prove a finding or a prediction by its id, a triple, or else the inconsistency."""
        from faultlore.workspace.proofs import SnapshotProofs

        return SnapshotProofs(self.snapshot()).explain(names)

    def rules(self) -> "pd.DataFrame":
        """The name and text of each SWRL rule."""
        from faultlore.workspace.rule_list import rule_frame

        return rule_frame(self.snapshot().knowledge.loaded)

    def query(self, query: Path | str, **values: str) -> "pd.DataFrame | rdflib.Graph | bool":
        """Run SPARQL, a file of it or a competency question: a frame, a graph or a bool."""
        import pyoxigraph as ox

        from faultlore.ontology.python_graphs import to_rdflib
        from faultlore.store.answers import to_frame
        from faultlore.workspace.constructing import as_stated

        text, snapshot = find_query(query, self.root)[0], self.snapshot()
        answer = snapshot.index.query(text, values=values)
        if not isinstance(answer, ox.QueryTriples):
            return to_frame(answer)
        return to_rdflib(as_stated(answer, snapshot), snapshot.knowledge.prefixes)

    def table(
        self, what: str, *, since: str | datetime | None = None, iso: bool = False
    ) -> "pd.DataFrame":
        """The findings, codes, predictions or orders as they stand, and as `export` writes them."""
        from faultlore.workspace.frames import frame_of, table_of

        return frame_of(table_of(self.snapshot(), what, since=since, iso=iso))

    def findings(self) -> "pd.DataFrame":
        """What `check` finds, as a frame."""
        return self.table("findings")

    def predictions(self, since: str | datetime | None = None) -> "pd.DataFrame":
        """What `predict` lists, as a frame."""
        return self.table("predictions", since=since)

    def graph(self, *, inferred: bool = True) -> "rdflib.Graph":
        """A copy of all that SPARQL sees, with each literal as it was stated."""
        from faultlore.ontology.python_graphs import to_rdflib
        from faultlore.rdf.triples import concat
        from faultlore.workspace.exports import named_graphs

        snapshot = self.snapshot()
        graphs = named_graphs(snapshot, inferred=inferred)
        return to_rdflib(concat(graphs.values()), snapshot.knowledge.prefixes)

    def world(self, *, inferred: bool = True, rules: bool = False) -> "owlready2.World":
        """A new world that holds the ontology that `export` writes."""
        from faultlore.ontology.python_graphs import to_world
        from faultlore.workspace.exports import ONTOLOGY, one_ontology

        snapshot = self.snapshot()
        ontology = one_ontology(snapshot, inferred=inferred, rules=rules)
        return to_world(ontology, ONTOLOGY, snapshot.knowledge.prefixes)

    def export(self, path: Path | str, what: str | None = None, **options: Any) -> int:
        """Write the graph or a table, with the options of `Export`; counts the triples or rows."""
        from faultlore.workspace.exporting import Export

        return sum(Export(Path(path), what, **options).write(self.snapshot()).counts.values())

    def _reported(self, report: Path | str | None, force: bool) -> Snapshot:
        snapshot = self.snapshot()
        if report:
            from faultlore.workspace.exports import write_report

            with writing(snapshot, Path(report), force=force):
                write_report(snapshot, Path(report))
        return snapshot

    def _reader(self, engine: str | None = None) -> Sources:
        config = read_config(self.root)
        skips = self._skip_missing_imports or config.skip_missing_imports
        knowledge = Knowledge(self.root, skip_missing_imports=skips)
        compute = config.choosing(**self._compute).choosing(engine=engine)
        return Sources(
            self._manifest, self._stages, knowledge, self.root / STORE / "cache", compute
        )


def _named(sources: Sequence[Source], name: Path | str) -> Source:
    by_name = [source for source in sources if source.name == str(name)]
    by_origin = [source for source in sources if source.origin == str(Path(name).resolve())]
    if not (found := by_name or by_origin):
        known = ", ".join(source.name for source in sources) or "none"
        raise InputError(f"there is no source named {str(name)!r}; the sources are: {known}")
    return found[0]
