"""Manuals as a kind of source."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from faultlore.manuals.populate import populate, procedure_keys
from faultlore.manuals.procedures import Procedure
from faultlore.manuals.reading import ManualReader
from faultlore.rdf.arrays import strings
from faultlore.rdf.triples import Triples
from faultlore.workspace.kinds.base import Reading
from faultlore.workspace.knowledge import Knowledge
from faultlore.workspace.layout import STORE, Config

__all__ = ["KIND"]


class _Manual:
    options = ("encoding", "applies_to")

    def defaults(self, config: Config) -> dict[str, Any]:
        return {}

    def settings(self, knowledge: Knowledge, options: Mapping[str, Any]) -> ManualReader:
        return ManualReader.of(
            knowledge.graph, knowledge.root, cache=knowledge.root / STORE / "cache"
        )

    def read(
        self, path: Path, settings: ManualReader, options: Mapping[str, Any]
    ) -> Reading[list[Procedure]]:
        procedures = settings.read(path, options.get("encoding"))
        steps = [step for procedure in procedures for step in procedure.steps]
        columns = {
            "key": strings(map(repr, procedure_keys(procedures))),
            "values": strings(repr([(s.text, s.notices) for s in p.steps]) for p in procedures),
        }
        facts = {
            "jobs": len({procedure.job.title for procedure in procedures}),
            "steps": len(steps),
            "warnings and notes": sum(len(step.notices) for step in steps),
            "told in prose": sum(procedure.model is not None for procedure in procedures),
        }
        shown = {name: f"{count:,}" for name, count in facts.items()}
        return Reading(procedures, pa.table(columns), "job and unit", "procedures", facts=shown)

    def populate(
        self, content: list[Procedure], source: str, settings: ManualReader, cache: Path
    ) -> Triples:
        return populate(content, source)


KIND = _Manual()
