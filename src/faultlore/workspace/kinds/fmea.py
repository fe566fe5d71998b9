"""FMEA worksheets as a kind of source."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from faultlore.fmea.populate import Settings, populate, read_settings, row_keys
from faultlore.fmea.worksheet import Worksheet, read_worksheet
from faultlore.rdf.triples import Triples
from faultlore.tables import ColumnRole, column_roles
from faultlore.workspace.kinds.base import READ_OPTIONS, Reading, SheetLayout, read_options
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import Config

__all__ = ["KIND"]


@dataclass(frozen=True)
class _Settings:
    roles: tuple[ColumnRole, ...]
    populating: Settings


class _Fmea:
    options = (*READ_OPTIONS, "scheme", "applies_to")

    def defaults(self, config: Config) -> dict[str, Any]:
        return {"scheme": config.scheme}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> _Settings:
        populating = read_settings(knowledge.graph, options["scheme"], knowledge.root)
        return _Settings(column_roles(knowledge.graph, "fmea"), populating)

    def read(
        self, path: Path, settings: _Settings, options: Mapping[str, Any]
    ) -> Reading[Worksheet]:
        worksheet = read_worksheet(path, settings.roles, read_options(options))
        keys = [repr(key) for key in row_keys(worksheet.rows)]
        values = [repr(replace(row, row=0)) for row in worksheet.rows]
        facts = {
            "encoding": worksheet.encoding,
            "sheets left out": ", ".join(worksheet.skipped_sheets),
        }
        return Reading(
            worksheet,
            records=pa.table(
                [keys, values], schema=pa.schema({"key": pa.string(), "values": pa.string()})
            ),
            key="item, failure mode, cause and effects",
            sheets=[SheetLayout(**vars(sheet)) for sheet in worksheet.sheets],
            set_aside=worksheet.set_aside,
            facts={name: fact for name, fact in facts.items() if fact},
        )

    def populate(
        self, content: Worksheet, source: str, settings: _Settings, cache: Path
    ) -> Triples:
        return populate(content, source, settings.populating, cache)


KIND = _Fmea()
