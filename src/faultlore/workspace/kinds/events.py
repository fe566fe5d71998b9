"""Logs of events, failures or readings as kinds of source."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.events.durations import iso
from faultlore.events.logs import LogOptions, read_log
from faultlore.events.sequences import is_sequence_file, read_sequences
from faultlore.rdf.triples import Triples, from_rows
from faultlore.workspace.kinds.base import Reading, file_facts, layouts, read_options
from faultlore.workspace.kinds.records import OPTIONS, Columns, spans
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND", "Log"]


@dataclass(frozen=True)
class Log:
    """Its rows stay a table until the logs stage, which needs all logs to tell episodes."""

    kind: str

    @property
    def options(self) -> tuple[str, ...]:
        """Only events can hold failures among them."""
        return (*OPTIONS, "timezone", *["failure_when"] * (self.kind == "events"))

    def defaults(self, config: Config) -> dict[str, Any]:
        """None."""
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> Columns:
        """The roles of the columns."""
        return Columns.of(knowledge.graph, self.kind)

    def read(self, path: Path, settings: Columns, options: Mapping[str, Any]) -> Reading[None]:
        """A table, or one of SPMF's sequence files."""
        if self.kind == "events" and is_sequence_file(path):
            frame, sheets, set_aside, facts = (
                read_sequences(path, options.get("encoding")),
                [],
                [],
                {},
            )
        else:
            given = LogOptions(
                **{f.name: options[f.name] for f in fields(LogOptions) if f.name in options}
            )
            log = read_log(
                self.kind, path, settings.roles, settings.words, read_options(options), given
            )
            frame, sheets, set_aside, facts = (
                log.frame,
                layouts(log.file),
                log.set_aside,
                file_facts(log.file) | log.facts,
            )
        table = pa.Table.from_pandas(frame, preserve_index=False)
        key = [column for column in ("asset", "time", "name", "is_failure") if column in frame]
        records = table.select(key).group_by(key).aggregate([])
        facts |= _facts(frame, len(frame) - len(records))
        return Reading(
            None,
            records,
            "asset, time and name",
            self.kind,
            sheets,
            set_aside,
            facts,
            overlaps=True,
            table=table,
        )

    def populate(self, content: None, source: str, settings: Columns, cache: Path) -> Triples:
        """Nothing yet."""
        return from_rows([])


def _facts(frame: pd.DataFrame, repeats: int) -> dict[str, str]:
    if frame.empty:
        return {}
    names = frame["name"].unique()
    facts = {
        "date range": f"{iso(frame['time'].min())} to {iso(frame['time'].max())}",
        "assets": f"{frame['asset'].nunique():,}",
        "sensors" if "value" in frame else "names": ", ".join(names[:12])
        + f", and {len(names) - 12:,} more" * (len(names) > 12),
    }
    if repeats:
        facts["repeats"] = f"{repeats:,} rows repeat another within the same second, and count once"
    if "is_failure" in frame and len(failures := frame[frame["is_failure"]]):
        facts["failure rows"] = f"{len(failures):,}"
        facts |= {name: fact for name, fact in spans(failures, "time").items() if name not in facts}
    return facts


KIND = Log("events")
