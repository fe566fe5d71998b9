"""What `export` writes for a path and its options."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from faultlore.errors import InputError
from faultlore.files import replacing
from faultlore.ontology import check_writable, write
from faultlore.ontology.writing import QUAD_SUFFIXES, SUFFIXES
from faultlore.rdf.triples import from_rows
from faultlore.store.index import ASSERTED, INFERRED
from faultlore.workspace.exports import named_graphs, one_ontology
from faultlore.workspace.outputs import writing
from faultlore.workspace.snapshot import Snapshot

__all__ = ["TABLES", "Export", "Exported"]

TABLES = ("findings", "codes", "predictions", "orders")
_TABLE_SUFFIXES = (".csv", ".xlsx", ".parquet")
_SCRIPT = "import.sh"


@dataclass(frozen=True)
class Exported:
    """How many of each thing were written, and the command that loads them, if there is one."""

    counts: dict[str, int]
    command: str | None = None


@dataclass(frozen=True)
class Export:
    """A file or folder to write, and what goes into it."""

    path: Path
    what: str | None = None
    to: str | None = None
    inferred: bool = True
    rules: bool = False
    since: str | datetime | None = None
    iso: bool = False
    force: bool = False

    def write(self, snapshot: Snapshot) -> Exported:
        """Nothing in the workspace changes."""
        if self.to not in (None, "neo4j"):
            raise InputError(f"there is no export to {self.to!r}; use neo4j, or a file's extension")
        if not self.to and (self.what or self.path.suffix.lower() in _TABLE_SUFFIXES):
            return self._tables(snapshot)
        if self.what or self.since or self.iso:
            cause = f"--what, --since and --iso are for tables: {' '.join(_TABLE_SUFFIXES)}"
            raise InputError(cause, self.path)
        return self._neo4j(snapshot) if self.to else self._rdf(snapshot)

    def _rdf(self, snapshot: Snapshot) -> Exported:
        if not self.path.suffix:
            cause = "name a file such as plant.ttl or findings.csv, or a folder with --to neo4j"
            raise InputError(cause, self.path)
        check_writable(self.path, (*SUFFIXES, *_TABLE_SUFFIXES))
        with writing(snapshot, self.path, force=self.force):
            if self.path.suffix.lower() in QUAD_SUFFIXES:
                graphs = named_graphs(snapshot, inferred=self.inferred)
            else:
                graphs = {"": one_ontology(snapshot, inferred=self.inferred, rules=self.rules)}
            write(graphs, self.path, snapshot.knowledge.prefixes)
        return Exported({"triples": sum(map(len, graphs.values()))})

    def _tables(self, snapshot: Snapshot) -> Exported:
        from faultlore.workspace.frames import table_of
        from faultlore.workspace.table_files import write_tables

        check_writable(self.path, _TABLE_SUFFIXES)
        names = self._table_names()
        if self.rules or not self.inferred:
            raise InputError("--rules and --no-inferred are for graphs, not tables", self.path)
        for option, given, table in (
            ("since", self.since, "predictions"),
            ("iso", self.iso, "codes"),
        ):
            if given and table not in names:
                raise InputError(f"--{option} is for {table}", self.path)
        with writing(snapshot, self.path, force=self.force):
            tables = {n: table_of(snapshot, n, since=self.since, iso=self.iso) for n in names}
            write_tables(tables, self.path)
        return Exported({name: len(table) for name, table in tables.items()})

    def _table_names(self) -> list[str]:
        if self.what:
            return [self.what]
        words = re.findall("[a-z]+", self.path.stem.lower())
        named = [name for name in TABLES if name in words]
        if self.path.suffix.lower() == ".xlsx":
            return named or list(TABLES)
        if len(named) != 1:
            raise InputError(f"say which table it is to hold: --what {'|'.join(TABLES)}", self.path)
        return named

    def _neo4j(self, snapshot: Snapshot) -> Exported:
        from faultlore.ontology.property_graph import NODES, RELATIONSHIPS, PropertyGraph

        if self.path.exists() and not self.path.is_dir():
            raise InputError("is a file; Neo4j's files need a folder", self.path)
        files = [self.path / name for name in (NODES, RELATIONSHIPS, _SCRIPT)]
        with ExitStack() as stack:
            for file in files:
                check_writable(file, [file.suffix])
                stack.enter_context(writing(snapshot, file, force=self.force))
            graphs = {INFERRED: from_rows([])} | named_graphs(snapshot, inferred=self.inferred)
            graph = PropertyGraph(graphs[ASSERTED], graphs[INFERRED], snapshot.knowledge.prefixes)
            # None takes its place until all three are written.
            nodes, relationships, script = (stack.enter_context(replacing(f)) for f in files)
            graph.write_nodes(nodes)
            graph.write_relationships(relationships)
            script.write_bytes(f'cd "$(dirname "$0")" && {graph.command} "$@"\n'.encode())
        return Exported(graph.counts, graph.command)
