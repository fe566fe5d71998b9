"""What the ontology says about the columns of each kind of source."""

from dataclasses import dataclass

from faultlore.errors import InputError
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import BASE, RDF, Namespace, literal

__all__ = ["ColumnRole", "KindWords", "column_roles"]

COLUMNS = Namespace(f"{BASE}columns#")


@dataclass(frozen=True)
class KindWords:
    """Words that mean the same for every role of a source kind."""

    fillers: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    closing: tuple[str, ...] = ()
    dittos: tuple[str, ...] = ()


@dataclass(frozen=True)
class ColumnRole:
    """One thing that a column can hold, and the headers that it goes by."""

    name: str
    headers: tuple[str, ...] = ()
    weak_headers: tuple[str, ...] = ()
    preferred_headers: tuple[str, ...] = ()
    excluded_words: tuple[str, ...] = ()
    required: bool = False
    repeats: bool = False
    takes_first: bool = False
    leads: bool = False
    holds_numbers: bool = False
    holds_text: bool = False
    holds_ids: bool = False
    precedence: int = 0
    kind_words: KindWords = KindWords()


def column_roles(graph: Graph, kind: str) -> tuple[ColumnRole, ...]:
    """The roles of a source kind, by name. Individuals that share a role name add up."""
    of_kind = set(graph.subjects(COLUMNS.sourceKind, literal(kind)))
    word_sets = [
        term
        for term in graph.subjects(RDF.type, COLUMNS.WordSet)
        if term in of_kind or not graph.objects(term, COLUMNS.sourceKind)
    ]
    kind_words = KindWords(
        fillers=_texts(graph, word_sets, COLUMNS.fillerWord),
        ignored=_texts(graph, word_sets, COLUMNS.ignoredWord),
        closing=_texts(graph, word_sets, COLUMNS.closingWord),
        dittos=_texts(graph, word_sets, COLUMNS.dittoWord),
    )
    by_name: dict[str, list[str]] = {}
    for term in of_kind:
        for name in graph.texts(term, COLUMNS.roleName):
            by_name.setdefault(name, []).append(term)
    if not by_name:
        raise InputError(
            f'the ontologies give no column roles for "{kind}"; '
            "run `faultlore init` on the workspace to restore the shipped files"
        )
    return tuple(_role(graph, name, by_name[name], kind_words) for name in sorted(by_name))


def _texts(graph: Graph, terms: list[str], predicate: str) -> tuple[str, ...]:
    return tuple(sorted({text for term in terms for text in graph.texts(term, predicate)}))


def _role(graph: Graph, name: str, terms: list[str], kind_words: KindWords) -> ColumnRole:
    def flag(predicate: str) -> bool:
        return not {"true", "1"}.isdisjoint(_texts(graph, terms, predicate))

    try:
        precedence = max(map(int, _texts(graph, terms, COLUMNS.precedence)), default=0)
    except ValueError:
        raise InputError(f'the precedence of the column role "{name}" is no integer') from None
    return ColumnRole(
        name=name,
        headers=_texts(graph, terms, COLUMNS.header),
        weak_headers=_texts(graph, terms, COLUMNS.weakHeader),
        preferred_headers=_texts(graph, terms, COLUMNS.preferredHeader),
        excluded_words=_texts(graph, terms, COLUMNS.excludedWord),
        required=flag(COLUMNS.isRequired),
        repeats=flag(COLUMNS.repeats),
        takes_first=flag(COLUMNS.takesFirst),
        leads=flag(COLUMNS.leads),
        holds_numbers=flag(COLUMNS.holdsNumbers),
        holds_text=flag(COLUMNS.holdsText),
        holds_ids=flag(COLUMNS.holdsIds),
        precedence=precedence,
        kind_words=kind_words,
    )
