"""All that reading an order's text takes from the ontologies."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, CORE, EXTRACTION, FMEA, RDF, is_literal, parse_literal
from faultlore.shipped import MODELS
from faultlore.text.models import Model, taggers
from faultlore.text.shorthand.lexicon import Lexicon
from faultlore.text.shorthand.normaliser import Normaliser
from faultlore.text.tagger.schema import EntityType, Schema, read_schema
from faultlore.workorders.conventions import TextWords, setting, text_words
from faultlore.workorders.modes import Mode, read_modes
from faultlore.workorders.vocabulary import KIND, WO

__all__ = ["Settings", "read_settings"]

_SHIPPED = {"lexicon": "shorthand", "coder": "failure-codes"}


@dataclass(frozen=True)
class Settings:
    """Label sets, words and models."""

    schema: Schema
    parts: dict[str, str | None]
    """What a mention of each type tells about an order."""
    modes: tuple[Mode, ...]
    words: TextWords
    abbreviations: dict[str, str]
    general_abbreviations: dict[str, str]
    """Those that ship with the package, which the lexicon outranks."""
    lexicon: Model
    tagger: Model
    coder: Model

    @cached_property
    def normaliser(self) -> Normaliser:
        """The lexicon with the site's abbreviations, which leaves the ontologies' words alone."""
        lexicon = Lexicon.load(self.lexicon.folder)
        general = {
            s: long for s, long in self.general_abbreviations.items() if s not in lexicon.forms
        }
        kinds: list[EntityType | Mode] = [*self.schema.types, *self.modes]
        names = [name.lower() for kind in kinds for name in kind.names]
        examples = [one for kind in kinds for one in kind.examples]
        words = {word for text in (*names, *examples) for word in text.lower().split()}
        own = [name for name in names if " " not in name]
        return Normaliser(lexicon.knowing(words), general | self.abbreviations, own)

    def __getstate__(self) -> dict[str, Any]:
        """A Spark worker loads the lexicon itself."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def function_of(self, kind: str) -> str | None:
        """The inherent function of a type of object, if it tells one."""
        lineage = self._lineages[kind]
        return lineage[1] if self.parts[kind] == "item" and len(lineage) > 1 else None

    @cached_property
    def _lineages(self) -> dict[str, tuple[str, ...]]:
        return self.schema.labels.lineages


def read_settings(graph: Graph, root: Path, **folders: Path | None) -> Settings:
    """The settings; `lexicon`, `tagger` and `coder` name other models than the ontologies do."""
    schema = read_schema(graph, KIND)
    own_parts = {kind.name: graph.text(kind.term, EXTRACTION.tells) for kind in schema.types}
    models = {"tagger": taggers(graph, root, KIND, folders.get("tagger"))["en"]}
    for name, shipped in _SHIPPED.items():
        chosen = setting(graph, WO[name])
        models[name] = Model.at(
            folders.get(name) or (root / chosen if chosen else MODELS / shipped)
        )
    return Settings(
        schema,
        {
            kind.name: next(filter(None, map(own_parts.get, reversed(kind.lineage))), None)
            for kind in schema.types
        },
        read_modes(graph),
        text_words(graph),
        _abbreviations(graph, shipped=False),
        _abbreviations(graph, shipped=True),
        **models,
    )


def _abbreviations(graph: Graph, *, shipped: bool) -> dict[str, str]:
    return {
        short.lower().strip(): long.lexical
        for term in graph.subjects(RDF.type, CORE.Abbreviation)
        if term.startswith((f"<{BASE}fmea", f"<{BASE}work-order")) == shipped
        and not graph.objects(term, FMEA.abbreviatesIn)
        for long in map(parse_literal, filter(is_literal, graph.objects(term, CORE.longForm)))
        if (long.language or "en").startswith("en")
        for short in graph.texts(term, CORE.shortForm)
        if short.strip()
    }
