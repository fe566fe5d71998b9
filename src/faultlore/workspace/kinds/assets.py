"""Tables of assets as a kind of source."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.events.assets import asset_triples, read_assets
from faultlore.rdf.arrays import strings
from faultlore.rdf.identity import normal_form
from faultlore.rdf.triples import Triples
from faultlore.workspace.kinds.base import Reading, file_facts, layouts, read_options
from faultlore.workspace.kinds.records import Columns
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND"]


class _Assets:
    options = ("columns", "where", "sheet", "encoding", "decimal")

    def defaults(self, config: Config) -> dict[str, Any]:
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> Columns:
        return Columns.of(knowledge.graph, "assets")

    def read(
        self, path: Path, settings: Columns, options: Mapping[str, Any]
    ) -> Reading[pd.DataFrame]:
        roles = [replace(role, required=role.name == "asset") for role in settings.roles]
        frame, file, set_aside = read_assets(
            path, roles, settings.words, read_options(options), options.get("decimal")
        )
        records = {
            "key": strings(map(normal_form, frame.index)),
            "values": strings(map(repr, frame.to_numpy().tolist())),
        }
        facts = file_facts(file) | {"attributes": ", ".join(frame.columns) or "none"}
        return Reading(
            frame,
            pa.table(records),
            "asset",
            "assets",
            layouts(file),
            set_aside,
            facts,
            overlaps=True,
        )

    def populate(
        self, content: pd.DataFrame, source: str, settings: Columns, cache: Path
    ) -> Triples:
        return asset_triples(content)


KIND = _Assets()
