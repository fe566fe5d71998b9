"""What the workspace needs from a kind of source."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import pyarrow as pa

from faultlore.rdf.identity import individual
from faultlore.rdf.triples import Triples
from faultlore.tables import ReadOptions, SetAside, TableFile
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = [
    "READ_OPTIONS",
    "Divided",
    "Reading",
    "SheetLayout",
    "SourceKind",
    "file_facts",
    "layouts",
    "read_options",
    "source_term",
]

SettingsT = TypeVar("SettingsT")
ContentT = TypeVar("ContentT")

READ_OPTIONS = tuple(option.name for option in fields(ReadOptions))


@dataclass(frozen=True)
class SheetLayout:
    """Where a sheet's table was found; each role has its columns' indexes and headers."""

    name: str | None
    header_row: int
    columns: Mapping[str, Sequence[tuple[int, str]]]


@dataclass(frozen=True)
class Reading(Generic[ContentT]):
    """A file as read, before any model has run."""

    content: ContentT
    records: pa.Table
    """A row a record, with no nulls: its key's columns, and `values` if more can change."""
    key: str
    """What records are known by, in words."""
    unit: str = "rows"
    sheets: Sequence[SheetLayout] = ()
    set_aside: Sequence[SetAside] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    """More for the receipt, such as the encoding."""
    overlaps: bool = False
    """Whether a record of another file of this kind, with the same key, is the same record."""
    table: pa.Table | None = None
    """Rows that are kept beside the graph, for the logs stage or for `clash`."""
    clash: Callable[[pa.Table, pa.Table], str | None] | None = None
    """Why these rows and those of another source cannot be of the same records."""


@dataclass(frozen=True)
class Divided:
    """A graph most of which models make from rows, in pieces that any machine can take."""

    rest: Triples
    rows: pa.Table
    extract: Callable[[Path | None, pa.Table], Triples]
    """From a cache, if there is one, and some of the rows."""


class SourceKind(Protocol[SettingsT, ContentT]):
    """File in, triples out."""

    options: tuple[str, ...]
    """The names of the options that are saved with a source."""

    def defaults(self, config: Config) -> dict[str, Any]:
        """Options that a new source gets unless others are given."""

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> SettingsT:
        """All that this kind reads from the ontologies; the source is stale if its repr changes."""

    def read(
        self, path: Path, settings: SettingsT, options: Mapping[str, Any]
    ) -> Reading[ContentT]:
        """Read a file, quickly."""

    def populate(
        self, content: ContentT, source: str, settings: SettingsT, cache: Path
    ) -> Triples | Divided:
        """The individuals of the source with this term."""


def source_term(name: str) -> str:
    """The individual that stands for the source with this name."""
    return individual("source", name)


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    """The spreadsheet reader's part of a source's saved options."""
    given = {name: options[name] for name in READ_OPTIONS if name in options}
    columns, where = given.get("columns", ()), given.get("where", ())
    # From Python, these come most naturally as a dictionary and as one text.
    given["columns"] = tuple(
        columns.items() if isinstance(columns, Mapping) else map(tuple, columns)
    )
    given["where"] = (where,) if isinstance(where, str) else tuple(where)
    return ReadOptions(**given)


def layouts(file: TableFile) -> list[SheetLayout]:
    """Where the file's tables were found; a file with a record a line has no header."""
    return [
        SheetLayout(table.sheet, table.header_row, table.columns)
        for table in file.tables
        if table.header_row
    ]


def file_facts(file: TableFile) -> dict[str, str]:
    """What a receipt says of any table."""
    facts = {
        "encoding": file.encoding,
        "sheets left out": ", ".join(file.skipped_sheets),
        "left out by --where": f"{file.filtered:,} rows" if file.filtered else None,
    }
    return {name: fact for name, fact in facts.items() if fact}
