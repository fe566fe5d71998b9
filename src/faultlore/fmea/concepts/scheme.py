"""What the ontology says about a concept scheme, as far as classifying needs it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from faultlore.errors import InputError
from faultlore.fmea.concepts.model import ModelFolder, shipped_models
from faultlore.fmea.concepts.wording import Abbreviation, read_abbreviations
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CORE, FMEA, local_name

__all__ = ["Phrase", "Scheme", "read_scheme", "scheme_names"]


class Phrase(NamedTuple):
    """An example of a concept class."""

    concept_class: str
    text: str


@dataclass(frozen=True)
class Scheme:
    """A scheme without its causal order, so that reordering the classes reruns no model.

    Of `models`, the first that knows a cell's language classifies it.
    """

    term: str
    name: str
    classes: tuple[str, ...]
    phrases: tuple[Phrase, ...]
    abbreviations: tuple[Abbreviation, ...]
    models: tuple[ModelFolder, ...]


def scheme_names(graph: Graph) -> dict[str, str]:
    """The term of each scheme's name."""
    return {
        text: term
        for term in sorted(graph.by_subject(FMEA.schemeName))
        for text in graph.texts(term, FMEA.schemeName)
    }


def read_scheme(graph: Graph, name: str, root: Path | None = Path()) -> Scheme:
    """The scheme called `name`; its `fmea:cellModel` folders are relative to `root`.

    Without a root it has no models, as when one is about to be trained.
    """
    known = scheme_names(graph)
    if name not in known:
        names = ", ".join(sorted(known)) or "none"
        raise InputError(f"there is no concept scheme '{name}'; the ontologies have: {names}")
    term = known[name]
    classes = tuple(sorted({*graph.subjects(FMEA.inScheme, term), FMEA.Control, FMEA.OutOfScheme}))
    phrases = {
        Phrase(concept_class, text)
        for concept_class in classes
        for text in graph.texts(concept_class, CORE.examplePhrase)
        if text.strip()
    }
    scheme = Scheme(
        term, name, classes, tuple(sorted(phrases)), read_abbreviations(graph, term), ()
    )
    if root is None:
        return scheme
    own = [ModelFolder.at(root / folder) for folder in graph.texts(term, FMEA.cellModel)]
    models = (*own, *shipped_models())
    learnt = {name for model in models for name in model.load().classes_of(term)}
    for lacking in sorted({*classes} - learnt - {phrase.concept_class for phrase in phrases}):
        raise InputError(
            f"the class {local_name(lacking)} of the scheme '{name}' has no examples;"
            " give it a few core:examplePhrase annotations"
        )
    return replace(scheme, models=models)
