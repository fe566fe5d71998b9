"""Service logs as a kind of source."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.faultlogs import vocabulary
from faultlore.faultlogs.populate import populate
from faultlore.faultlogs.reading import LogReader
from faultlore.rdf.triples import concat
from faultlore.workspace.kinds.base import Divided, Reading
from faultlore.workspace.kinds.records import OPTIONS, Columns
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND"]


@dataclass(frozen=True)
class _Settings:
    columns: Columns
    reader: LogReader


class _FaultLogs:
    options = tuple(name for name in OPTIONS if name != "decimal")

    def defaults(self, config: Config) -> dict[str, Any]:
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> _Settings:
        graph = knowledge.graph
        return _Settings(Columns.of(graph, vocabulary.KIND), LogReader.of(graph, knowledge.root))

    def read(
        self, path: Path, settings: _Settings, options: Mapping[str, Any]
    ) -> Reading[pd.DataFrame]:
        return settings.columns.read(path, options, "records")

    def populate(
        self, content: pd.DataFrame, source: str, settings: _Settings, cache: Path
    ) -> Divided:
        rows = pa.Table.from_pandas(content, preserve_index=False)
        return Divided(concat([]), rows, partial(populate, source, settings.reader))


KIND = _FaultLogs()
