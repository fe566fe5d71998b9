"""Reads service records with the taggers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from faultlore.errors import InputError
from faultlore.faultlogs.relations import Record
from faultlore.faultlogs.vocabulary import CMP, KIND
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import RDF, RDFS, SKOS
from faultlore.text.annotated import Annotated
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
