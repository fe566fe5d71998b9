"""A worksheet's rows as individuals: items, rows, failure modes and causal claims."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from faultlore.fmea.cells import CellSettings, add_cells, read_cell_settings
from faultlore.fmea.worksheet import Worksheet, WorksheetRow
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import concept_of, individual, item_term, normal_form
from faultlore.rdf.terms import CORE, FMEA, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import TripleColumns, Triples

__all__ = ["RATINGS", "Settings", "populate", "read_settings", "row_keys"]

RATINGS = ("severity", "occurrence", "detection", "rpn")


@dataclass(frozen=True)
class Settings:
    """The part of the ontologies that populating reads."""

    cells: CellSettings
    words_for_nothing: tuple[str, ...]


def read_settings(graph: Graph, scheme: str, root: Path) -> Settings:
    """The settings for worksheets of one scheme."""
    words = (graph.texts(each, FMEA.wordForNothing) for each in (FMEA.control, FMEA.action))
    nothing = {normal_form(word) for some in words for word in some}
    return Settings(read_cell_settings(graph, scheme, root), tuple(sorted(nothing)))


def row_keys(rows: Sequence[WorksheetRow]) -> list[tuple[object, ...]]:
    """What identifies each row wherever it stands: its texts, and which repeat of them it is."""
    seen: Counter[object] = Counter()
    keys: list[tuple[object, ...]] = []
    for row in rows:
        texts = (*row.item_path, None, row.failure_mode, row.cause, *row.effects)
        key = (row.sheet, *(text and normal_form(text) for text in texts))
        seen[key] += 1
        keys.append((*key, seen[key]))
    return keys


def populate(worksheet: Worksheet, source: str, settings: Settings, cache_dir: Path) -> Triples:
    """The graph of one worksheet; `source` is its term."""
    out = TripleColumns()
    rows = worksheet.rows
    terms = [individual("row", source, key) for key in row_keys(rows)]
    first_rows: dict[str, str] = {}
    for term, row in zip(terms, rows, strict=True):
        for text in filter(None, (row.cause, row.failure_mode, *row.effects)):
            first_rows.setdefault(text, term)
    chains = [(row.cause, row.failure_mode, next(iter(row.effects), None)) for row in rows]
    nothing = {"", *settings.words_for_nothing}
    empty = {text for text in first_rows if normal_form(text) in nothing}
    cells = add_cells(out, source, first_rows, empty, chains, settings.cells, cache_dir)

    out.add([source], RDF.type, FMEA.Worksheet)
    out.add([source], FMEA.scheme, settings.cells.scheme.term)
    items = _add_items(out, rows)
    _add_rows(out, source, terms, rows, cells, nothing)
    out.add(terms, CORE.item, items)
    _add_modes(out, source, terms, rows, items, empty)
    _add_claims(out, terms, rows, cells, empty)
    return out.build()


def _add_items(out: TripleColumns, rows: Sequence[WorksheetRow]) -> list[str | None]:
    @cache
    def item(path: tuple[str, ...]) -> str | None:
        return item_term(*path) if path else None

    whole = dict.fromkeys(row.item_path for row in rows)
    paths = list(
        {item(p[:n]): p[:n] for p in reversed(whole) for n in range(1, len(p) + 1)}.values()
    )
    terms = [item(path) for path in paths]
    out.add(terms, RDF.type, CORE.Item)
    out.add(terms, RDFS.label, [literal(path[-1]) for path in paths])
    out.add(terms, CORE.directPartOf, [item(path[:-1]) for path in paths])
    return [item(row.item_path) for row in rows]


def _add_rows(
    out: TripleColumns,
    source: str,
    terms: list[str],
    rows: Sequence[WorksheetRow],
    cells: dict[str, str],
    nothing: set[str],
) -> None:
    def add_each(predicate: str, values: Callable[[WorksheetRow], Iterable[str]]) -> None:
        pairs = [
            (term, value) for term, row in zip(terms, rows, strict=True) for value in values(row)
        ]
        out.add([term for term, _ in pairs], predicate, [value for _, value in pairs])

    def measures(texts: Iterable[str]) -> list[str]:
        return [literal(text) for text in texts if normal_form(text) not in nothing]

    out.add(terms, RDF.type, FMEA.Row)
    out.add(terms, CORE.source, source)
    out.add(terms, CORE.sheet, [row.sheet and literal(row.sheet) for row in rows])
    out.add(terms, CORE.row, [literal(row.row) for row in rows])
    out.add(terms, FMEA.function, [row.function and literal(row.function) for row in rows])
    out.add(terms, FMEA.cause, [row.cause and cells[row.cause] for row in rows])
    out.add(terms, FMEA.failureMode, [row.failure_mode and cells[row.failure_mode] for row in rows])
    add_each(FMEA.effect, lambda row: [cells[text] for text in row.effects[:1]])
    add_each(FMEA.furtherEffect, lambda row: [cells[text] for text in row.effects[1:]])
    add_each(FMEA.control, lambda row: measures(row.controls))
    add_each(FMEA.action, lambda row: measures(row.actions))
    for rating in RATINGS:
        out.add(terms, FMEA[rating], [_rating(getattr(row, rating)) for row in rows])


@cache
def _rating(value: float | str | None) -> str | None:
    if isinstance(value, float):
        return literal(f"{value:.12f}".rstrip("0").rstrip("."), XSD.decimal)
    return None if value is None else literal(value)


def _add_modes(
    out: TripleColumns,
    source: str,
    terms: list[str],
    rows: Sequence[WorksheetRow],
    items: list[str | None],
    empty: set[str],
) -> None:
    def add_groups(
        kind: str, link: str, labels: list[str | None], scopes: Sequence[object]
    ) -> list[str | None]:
        groups = [
            label and individual("group", kind, source, row.sheet, scope, normal_form(label))
            for label, scope, row in zip(labels, scopes, rows, strict=True)
        ]
        firsts = {group: at for at, group in reversed(list(enumerate(groups))) if group}
        out.add(terms, link, groups)
        out.add(list(firsts), RDF.type, kind)
        out.add(list(firsts), RDFS.label, [literal(labels[at] or "") for at in firsts.values()])
        out.add(list(firsts), CORE.statedIn, [terms[at] for at in firsts.values()])
        return groups

    texts = [row.failure_mode for row in rows]
    modes = add_groups(CORE.FailureMode, FMEA.describes, texts, items)
    out.add(modes, CORE.item, items)
    out.add(modes, CORE.concept, [text and concept_of(text) for text in texts])
    effects = ["; ".join(text for text in row.effects if text not in empty) or None for row in rows]
    add_groups(FMEA.Outcome, FMEA.endsIn, effects, [None] * len(rows))


def _add_claims(
    out: TripleColumns,
    terms: list[str],
    rows: Sequence[WorksheetRow],
    cells: dict[str, str],
    empty: set[str],
) -> None:
    stated = [
        (term, kind, cause, effect)
        for term, row in zip(terms, rows, strict=True)
        for kind, cause, effect in (
            (FMEA.CauseToMode, row.cause, row.failure_mode),
            *(
                (FMEA.ModeToEffect, row.failure_mode, effect)
                for effect in dict.fromkeys(row.effects)
            ),
        )
        if cause and effect
    ]
    links = [(concept_of(cause), concept_of(effect)) for _, _, cause, effect in stated]
    claims = [
        individual("claim", *claim[:2], link) for claim, link in zip(stated, links, strict=True)
    ]
    out.add(claims, RDF.type, [kind for _, kind, _, _ in stated])
    out.add(claims, CORE.statedIn, [row for row, _, _, _ in stated])
    out.add(claims, CORE.cause, [cells[cause] for _, _, cause, _ in stated])
    out.add(claims, CORE.effect, [cells[effect] for _, _, _, effect in stated])

    firsts: dict[tuple[str, str], str] = {}
    earlier = [firsts.setdefault(link, claim) for link, claim in zip(links, claims, strict=True)]
    out.add(
        claims, CORE.repeats, [e if e != c else None for e, c in zip(earlier, claims, strict=True)]
    )
    void = set(map(concept_of, empty))
    proper = {
        link: claim
        for link, claim in firsts.items()
        if link[0] != link[1] and void.isdisjoint(link)
    }
    out.add(list(proper.values()), CORE.fromConcept, [cause for cause, _ in proper])
    out.add(list(proper.values()), CORE.toConcept, [effect for _, effect in proper])
