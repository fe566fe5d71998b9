"""Adding sources, and the stage that turns each into its graph."""

import filecmp
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from faultlore.compute.settings import Compute
from faultlore.errors import InputError
from faultlore.limits import check_source_size
from faultlore.rdf.identity import digest, individual
from faultlore.rdf.terms import CORE, CROSS, RDF, RDFS, literal
from faultlore.rdf.triples import TripleColumns, Triples, concat
from faultlore.store.manifest import Manifest, Source
from faultlore.store.stages import Artifact, Stages
from faultlore.workspace.kinds import source_kind
from faultlore.workspace.kinds.base import Divided, Reading, source_term
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["Receipt", "Sources", "source_options", "stage_of"]


@dataclass(frozen=True)
class Receipt:
    """How a file was read, and how it differs from the one that it replaced."""

    source: str
    kind: str
    options: dict[str, Any]
    unit: str
    key: str
    read: int
    new: int
    changed: int
    removed: int
    sheets: list[dict[str, Any]]
    set_aside: list[dict[str, Any]]
    facts: dict[str, str]


def source_options(columns: Sequence[str] | None, **others: Any) -> dict[str, Any]:
    """The options that were given, as they are saved with a source."""
    for column in columns or ():
        if "=" not in column:
            raise InputError(f"--column takes ROLE=HEADER, such as cause=Why, not {column!r}")
    pairs = [[part.strip() for part in column.split("=", 1)] for column in columns or ()]
    given = {"columns": pairs or None, **others}
    return {name: value for name, value in given.items() if value is not None}


def stage_of(source: Source) -> str:
    """The name of the stage that populates a source."""
    return f"source-{digest(source.name)}"


@dataclass(frozen=True)
class Sources:
    """Reads sources with one state of the ontologies."""

    manifest: Manifest
    stages: Stages
    knowledge: Knowledge
    cache: Path
    compute: Compute
    _known_settings: dict[str, object] = field(default_factory=dict)

    def add(
        self, known: list[Source], kind: str, file: Path, given: Mapping[str, Any], config: Config
    ) -> Receipt:
        """Put a file last in `known`; if it was there, it keeps the options that are not given."""
        reader = source_kind(kind)
        for option in given.keys() - set(reader.options):
            raise InputError(f"{kind} sources have no option --{option.replace('_', '-')}", file)
        if given.get("applies_to") and not self.knowledge.graph.objects(CROSS.scope, RDF.type):
            raise InputError(
                "--applies-to needs newer ontologies; run `faultlore init` first", file
            )
        if not file.is_file():
            raise InputError("is a folder" if file.is_dir() else "there is no such file", file)
        check_source_size(file, kind)
        origin, copy = file.resolve(), self.manifest.keep(file)
        earlier = next((s for s in known if s.origin == str(origin) or s.copy == copy), None)
        same_kind = earlier if earlier and earlier.kind == kind else None
        options = reader.defaults(config) | (same_kind.options if same_kind else {}) | dict(given)
        source = Source(
            name=earlier.name if earlier else _free_name(file, {s.name for s in known}),
            kind=kind,
            origin=str(origin),
            copy=copy,
            options=json.loads(json.dumps(options)),
            added=datetime.now(UTC).isoformat(timespec="seconds"),
        )
        with self._reported_as(source, file):
            reading = self._read(source)
            notes = self.graph(source, reading).notes()
        before = self._records(same_kind)
        new, changed, removed = _differences(reading.records, before)
        others = [s for s in known if s.kind == kind and s is not earlier and reading.overlaps]
        for other in others:
            if reading.clash and (
                cause := reading.clash(reading.table, self.graph(other).table("rows"))
            ):
                raise InputError(
                    f"its records would replace those of {other.name}, but {cause}", file
                )
        if elsewhere := [t for t in map(self._stored_records, others) if t is not None]:
            everywhere = pa.concat_tables([*elsewhere, *([] if before is None else [before])])
            new, changed, _ = _differences(reading.records, everywhere)
            if (
                shared := len(reading.records)
                - _differences(reading.records, pa.concat_tables(elsewhere))[0]
            ):
                notes["facts"]["in other sources too"] = f"{shared:,}, which count once"
        notes["facts"] = {**notes["facts"], **reading.facts}
        known[:] = [*(s for s in known if s is not earlier), source]
        return Receipt(
            source.name, kind, source.options, new=new, changed=changed, removed=removed, **notes
        )

    def find(self, source: Source) -> Artifact | None:
        """The source's graph, if it is up to date."""
        return self.stages.find(stage_of(source), self._inputs(source))

    def status(self, source: Source) -> dict[str, Any]:
        """A source, its size if its graph is up to date, and whether its file has changed since."""
        graph, origin = self.find(source), Path(source.origin)
        notes = graph.notes() if graph else {}
        return asdict(source) | {
            "read": notes.get("read"),
            "unit": notes.get("unit"),
            "set_aside": notes.get("set_aside"),
            "triples": graph and graph.count(),
            "file_changed": origin.is_file()
            and not filecmp.cmp(origin, self.manifest.path(source), shallow=False),
        }

    def graph(self, source: Source, reading: Reading[Any] | None = None) -> Artifact:
        """The source's graph, populated again if what it depends on has changed."""

        def build(artifact: Artifact) -> None:
            read = reading or self._read(source)
            term = source_term(source.name)
            own = source_kind(source.kind).populate(
                read.content, term, self._settings(source), self.cache
            )
            if isinstance(own, Divided):
                own = self._extracted(own, artifact)
            if read.overlaps:
                artifact.save_table("records", read.records)
            if read.table is not None:
                artifact.save_table("rows", read.table)
            artifact.save(
                concat([_provenance(source, read), own]),
                unit=read.unit,
                key=read.key,
                read=read.records.num_rows,
                sheets=[asdict(sheet) for sheet in read.sheets],
                set_aside=[row._asdict() for row in read.set_aside],
                facts=read.facts,
            )

        with self._reported_as(source, source.name):
            return self.stages.run(stage_of(source), self._inputs(source), build)

    def _extracted(self, work: Divided, artifact: Artifact) -> Triples:
        """The triples still to be saved; Spark's workers write theirs to the store."""
        if self.compute.engine != "spark":
            return concat([work.rest, work.extract(self.cache, work.rows)])
        from faultlore.compute.spreading import spread

        compute = self.compute.beside(artifact.folder)
        spread(partial(work.extract, None), work.rows, artifact.take, compute)
        return work.rest

    def _inputs(self, source: Source) -> object:
        return source.kind, source.copy, sorted(source.options.items()), self._settings(source)

    def _settings(self, source: Source) -> object:
        key = repr((source.kind, source.options))
        if key not in self._known_settings:
            kind = source_kind(source.kind)
            self._known_settings[key] = kind.settings(self.knowledge, source.options)
        return self._known_settings[key]

    def _stored_records(self, source: Source) -> pa.Table | None:
        graph = self.find(source)
        return graph.table("records") if graph else self._records(source)

    def _read(self, source: Source) -> Reading[Any]:
        path = self.manifest.path(source)
        return source_kind(source.kind).read(path, self._settings(source), source.options)

    def _records(self, source: Source | None) -> pa.Table | None:
        try:
            return source and self._read(source).records
        except InputError:
            # Adding the file again is how a source that no longer reads is mended.
            return None

    @contextmanager
    def _reported_as(self, source: Source, name: Path | str) -> Iterator[None]:
        """Errors name the user's file, not our copy."""
        try:
            yield
        except InputError as error:
            if error.file != self.manifest.path(source):
                raise
            raise InputError(error.cause, name, error.place) from error


def _free_name(file: Path, taken: set[str]) -> str:
    """The file's name, with as many of its folders as it takes to replace no other file."""
    parts = (*file.resolve().parent.parts, file.name)
    names = [Path(*parts[-count:]).as_posix() for count in range(1, len(parts) + 1)]
    return next((name for name in names if name not in taken), f"{file.name} ({len(taken) + 1})")


def _differences(records: pa.Table, earlier: pa.Table | None) -> tuple[int, int, int]:
    """How many records are new, changed and gone."""
    if earlier is None:
        return records.num_rows, 0, 0
    key = [column for column in records.column_names if column != "values"]
    new = records.join(earlier, key, join_type="left anti").num_rows
    unlike = records.join(earlier, records.column_names, join_type="left anti").num_rows
    return new, unlike - new, earlier.join(records, key, join_type="left anti").num_rows


def _provenance(source: Source, reading: Reading[Any]) -> Triples:
    out = TripleColumns()
    term = source_term(source.name)
    out.add([term], RDF.type, CORE.Source)
    out.add([term], RDFS.label, literal(source.name))
    roles = [literal(role) for sheet in reading.sheets for role, at in sheet.columns.items() if at]
    out.add([term] * len(roles), CORE.hasColumn, roles)
    given = source.options.get("applies_to", ())
    scopes = [literal(str(scope)) for scope in ([given] if isinstance(given, str) else given)]
    out.add([term] * len(scopes), CROSS.scope, scopes)
    unread = [each for each in reading.set_aside if each.is_record]
    records = [individual("unread", term, each.sheet, each.row) for each in unread]
    out.add(records, RDF.type, CORE.UnreadRecord)
    out.add(records, CORE.source, term)
    out.add(records, CORE.sheet, [each.sheet and literal(each.sheet) for each in unread])
    out.add(records, CORE.row, [literal(each.row) for each in unread])
    out.add(records, CORE.reason, [literal(each.reason) for each in unread])
    return out.build()
