"""What the ontology says about the words that join concepts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import FMEA, is_literal, local_name, parse_literal

__all__ = ["METHODS", "Cue", "Cues", "Kind", "Words", "read_cues"]

METHODS = ("model", "cues", "patterns", "union")

Kind = Literal["chain", "interaction", "list"]
_KINDS: dict[Kind, str] = {"chain": FMEA.Chain, "interaction": FMEA.Interaction, "list": FMEA.List}
_Setting = TypeVar("_Setting")


class Words(NamedTuple):
    """Words in lower case; `language` is empty where they hold in every language."""

    text: str
    language: str


class Cue(NamedTuple):
    """Words that join two concepts."""

    words: Words
    kind: Kind
    backward: bool
    weak: bool


@dataclass(frozen=True)
class Cues:
    """The cue words, and the settings of each method."""

    cues: tuple[Cue, ...]
    fixed_phrases: tuple[Words, ...]
    fillers: tuple[Words, ...]
    method: str
    merged_above: float
    least_mutual_information: float
    least_occurrences: int


def read_cues(graph: Graph) -> Cues:
    """Read them from the annotations of the kinds of merge."""
    cues = [
        Cue(words, kind, backward, weak)
        for kind, term in _KINDS.items()
        for annotation, backward, weak in (
            (FMEA.cue, False, False),
            (FMEA.backwardCue, True, False),
            (FMEA.weakCue, False, True),
            (FMEA.weakBackwardCue, True, True),
        )
        for words in _words(graph, term, annotation)
    ]
    return Cues(
        tuple(sorted(cues)),
        _words(graph, FMEA.MergeKind, FMEA.fixedPhrase),
        _words(graph, FMEA.MergeKind, FMEA.filler),
        _setting(graph, FMEA.mergeMethod, _method, f"one of {', '.join(METHODS)}"),
        _setting(graph, FMEA.mergedAbove, float, "a number"),
        _setting(graph, FMEA.leastMutualInformation, float, "a number"),
        _setting(graph, FMEA.leastOccurrences, int, "a whole number"),
    )


def _words(graph: Graph, subject: str, annotation: str) -> tuple[Words, ...]:
    literals = map(parse_literal, filter(is_literal, graph.objects(subject, annotation)))
    return tuple(
        Words(literal.lexical.lower(), (literal.language or "").partition("-")[0])
        for literal in literals
        if literal.lexical.strip()
    )


def _method(name: str) -> str:
    return METHODS[METHODS.index(name)]


def _setting(graph: Graph, name: str, parse: Callable[[str], _Setting], wanted: str) -> _Setting:
    values = graph.texts(FMEA.MergeKind, name)
    try:
        (value,) = values
        return parse(value)
    except ValueError as error:
        raise InputError(
            f"fmea:MergeKind needs exactly one fmea:{local_name(name)}, {wanted}, and has"
            f" {', '.join(values) or 'none'}; set it in fmea-language.ttl"
        ) from error
