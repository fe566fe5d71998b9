"""Exports of work orders as a kind of source."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.rdf.arrays import strings
from faultlore.rdf.identity import normal_form
from faultlore.workorders import vocabulary
from faultlore.workorders.conventions import order_types
from faultlore.workorders.populate import describe, populate
from faultlore.workorders.settings import Settings, read_settings
from faultlore.workspace.kinds.base import Divided, Reading
from faultlore.workspace.kinds.records import OPTIONS, Columns
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND"]

_TYPES_SHOWN = 12


@dataclass(frozen=True)
class _Settings:
    columns: Columns
    extraction: Settings
    types: dict[str, str] = field(repr=False)
    """Only for the receipt."""


class _WorkOrders:
    options = OPTIONS

    def defaults(self, config: Config) -> dict[str, Any]:
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> _Settings:
        graph = knowledge.graph
        columns = Columns.of(graph, vocabulary.KIND)
        return _Settings(columns, read_settings(graph, knowledge.root), order_types(graph))

    def read(
        self, path: Path, settings: _Settings, options: Mapping[str, Any]
    ) -> Reading[pd.DataFrame]:
        reading = settings.columns.read(path, options, "orders")
        counts = reading.content["type"].value_counts()
        types = [
            f"{name} {settings.types.get(normal_form(str(name)), 'by its text alone')} ({count:,})"
            for name, count in counts.head(_TYPES_SHOWN).items()
        ]
        shown = ", ".join(types + ["…"] * (len(counts) > _TYPES_SHOWN))
        return replace(reading, facts={**reading.facts, "order types": shown}) if shown else reading

    def populate(
        self, content: pd.DataFrame, source: str, settings: _Settings, cache: Path
    ) -> Divided:
        texts = pa.table({"text": strings(content["text"].dropna().unique())})
        rest = populate(content, source, settings.extraction)
        return Divided(rest, texts, partial(describe, settings.extraction))


KIND = _WorkOrders()
