"""Reads a manual's procedures, numbered or told in prose."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from faultlore.manuals.blocks import read_blocks
from faultlore.manuals.documents import read_lines
from faultlore.manuals.names import parts_in, tools_in
from faultlore.manuals.procedures import Passage, Procedure, find_procedures
from faultlore.manuals.prose import may_tell_steps, told_procedures
from faultlore.manuals.wording import KIND, Wording, read_wording
from faultlore.rdf.graph import Graph
from faultlore.text.models import Model, taggers
from faultlore.text.tagger.choosing import ByLanguage
from faultlore.text.tagger.schema import Schema, read_schema

__all__ = ["ManualReader"]


@dataclass(frozen=True)
class ManualReader:
    """All that reading a manual takes from the ontologies."""

    wording: Wording
    schema: Schema
    models: dict[str, Model]
    cache: Path | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls, graph: Graph, root: Path, model: Path | None = None, cache: Path | None = None
    ) -> Self:
        """With the taggers in use, or with this one."""
        return cls(
            read_wording(graph), read_schema(graph, KIND), taggers(graph, root, KIND, model), cache
        )

    def read(self, path: Path, encoding: str | None = None) -> list[Procedure]:
        """All procedures in the order of the document, with their parts and tools."""
        blocks = read_blocks(read_lines(path, self.wording, encoding), self.wording)
        structure = [
            one
            for one in find_procedures(blocks, self.wording)
            if isinstance(one, Procedure) or may_tell_steps(one.text, self.wording)
        ]
        texts = [one.text for one in structure if isinstance(one, Passage)]
        tagged = iter(ByLanguage(self.models, self.schema, self.cache)(texts))
        found: list[Procedure] = []
        for one in structure:
            if isinstance(one, Procedure):
                found.append(one)
                continue
            record, model = next(tagged)
            for told in told_procedures(one, record, model.identity, self.wording):
                last = found[-1] if found else None
                if (
                    last
                    and last.model
                    and one.is_task
                    and (last.job, last.unit) == (told.job, told.unit)
                ):
                    last.steps += told.steps
                else:
                    found.append(told)
        for step in (step for procedure in found for step in procedure.steps):
            step.parts, step.tools = (
                parts_in(step.text, self.wording),
                tools_in(step.text, self.wording),
            )
        return found
