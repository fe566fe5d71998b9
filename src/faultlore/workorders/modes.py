"""The standard failure-mode codes, as the ontology has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import RDF, SKOS, local_name
from faultlore.workorders.vocabulary import MODES

__all__ = ["NO_MODE", "Mode", "by_name", "code_of", "read_modes"]

NO_MODE = "UNK"


@dataclass(frozen=True)
class Mode:
    """One standard code."""

    term: str
    code: str
    label: str
    family: str
    """The term of its family, or its own if it has none."""
    corpus_labels: tuple[str, ...]
    names: tuple[str, ...]
    """Observations that always get this code."""
    examples: tuple[str, ...]
    narrows: str | None
    cues: tuple[str, ...]


def read_modes(graph: Graph) -> tuple[Mode, ...]:
    """The standard codes, in the order of their ids."""
    modes = [
        Mode(
            term,
            code_of(graph, term),
            graph.label(term),
            next(iter(graph.subjects(MODES.includes, term)), term),
            tuple(graph.texts(term, MODES.corpusLabel)),
            tuple(graph.texts(term, SKOS.altLabel)),
            tuple(graph.texts(term, SKOS.example)),
            (wider := graph.value(term, MODES.narrows)) and code_of(graph, wider),
            tuple(map(normal_form, graph.texts(term, MODES.cueWord))),
        )
        for term in graph.subjects(RDF.type, MODES.StandardCode)
    ]
    if not any(mode.code == NO_MODE for mode in modes):
        raise InputError(f"the ontologies lack the code {NO_MODE}; `faultlore init` restores it")
    return tuple(sorted(modes, key=lambda mode: mode.code))


def code_of(graph: Graph, term: str) -> str:
    """The short id of a code."""
    return graph.text(term, MODES.code) or local_name(term)


def by_name(modes: Sequence[Mode]) -> dict[str, Mode]:
    """Each code under the normal form of its id, its label and its corpus labels."""
    return {
        normal_form(name): mode
        for mode in modes
        for name in (*mode.corpus_labels, mode.label, mode.code)
    }
