"""Reads service records with the taggers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from faultlore.errors import InputError
from faultlore.faultlogs.relations import Record
from faultlore.faultlogs.vocabulary import CAUSE, CMP, EQUIPMENT, FAULT, KIND, SOLUTION
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import RDF, RDFS, SKOS
from faultlore.text.annotated import Annotated, Entity
from faultlore.text.models import Model, taggers
from faultlore.text.tagger.choosing import ByLanguage
from faultlore.text.tagger.schema import Schema, read_schema

__all__ = ["LogReader"]


@dataclass(frozen=True)
class LogReader:
    """All that reading a log takes from the ontologies."""

    schema: Schema
    models: dict[str, Model]
    model_patterns: tuple[str, ...]
    types: tuple[tuple[str, str], ...]
    """Each name of a type of machine, in lower case, with the type; the longest come first."""

    @classmethod
    def of(cls, graph: Graph, root: Path, model: Path | None = None) -> Self:
        """With the taggers in use, or with this one."""
        patterns = graph.all_texts(CMP.modelPattern)
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise InputError(f"the cmp:modelPattern {pattern!r} is faulty: {error}") from None
        types = [
            (name.lower(), term)
            for term in graph.subjects(RDF.type, CMP.CompressorType)
            for name in (*graph.texts(term, RDFS.label), *graph.texts(term, SKOS.altLabel))
        ]
        types.sort(key=lambda pair: (-len(pair[0]), pair))
        return cls(
            read_schema(graph, KIND),
            taggers(graph, root, KIND, model),
            tuple(patterns),
            tuple(types),
        )

    def read(
        self, texts: Sequence[str], cache: Path | None = None
    ) -> list[tuple[Annotated, Model]]:
        """Each text's entities and relations, and the model that found them."""
        root_of = self.schema.labels.root_of
        tagged = ByLanguage(self.models, self.schema, cache)(texts)
        return [(Record(record, root_of).completed(), model) for record, model in tagged]

    def read_entries(
        self, entries: Sequence[tuple[str, str, str]], cache: Path | None = None
    ) -> list[tuple[Annotated, Model]]:
        """As `read`, for a text with the cells of its cause and its solution, if it has any."""
        root_of = self.schema.labels.root_of
        cells = [cell for entry in entries for cell in entry]
        tagged = ByLanguage(self.models, self.schema, cache)(cells)
        return [
            (
                Record(
                    _joined([own for own, _ in tagged[at : at + 3]], root_of), root_of
                ).completed(),
                tagged[at][1],
            )
            for at in range(0, len(cells), 3)
        ]

    def machine_model(self, text: str) -> str | None:
        """The designation of a model, if the text has one."""
        found = next(
            filter(None, (re.search(pattern, text) for pattern in self.model_patterns)), None
        )
        return found and found[min(1, len(found.groups()))]

    def machine_type(self, text: str) -> str | None:
        """The type of machine that the text names."""
        lower = text.lower()
        return next((term for name, term in self.types if name in lower), None)


def _joined(parts: Sequence[Annotated], root_of: Mapping[str, str]) -> Annotated:
    """One record of a line a cell, in which a cell is what its column says."""
    first, *others = parts
    if not any(part.text for part in others):
        return first
    has_fault = any(root_of[entity.type] == FAULT for entity in first.entities)
    text, entities = (f"{first.text}\n", [*first.entities]) if has_fault else ("", [])
    for kind, part in [*zip((FAULT, CAUSE, SOLUTION), parts, strict=True)][has_fault:]:
        if part.text:
            own = [
                e
                for e in part.entities
                if root_of[e.type] == EQUIPMENT and e.end - e.start < len(part.text)
            ]
            entities += [
                replace(e, start=e.start + len(text), end=e.end + len(text))
                for e in (Entity(0, len(part.text), kind), *own)
            ]
            text += f"{part.text}\n"
    return Annotated(text[:-1], tuple(entities), first.relations if has_fault else ())
