"""Links each failure that rules can predict, asset by asset, to what the FMEAs say of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from faultlore.events.history import History
from faultlore.link.cross.scope import Scopes
from faultlore.link.cross.settings import CrossSettings
from faultlore.link.cross.sheets import Mode, Sheet
from faultlore.link.cross.words import Words
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import individual
from faultlore.rdf.terms import CROSS, FMEA, RDF, RDFS, literal, plain

__all__ = ["outlook_triples", "read_outlook"]


def read_outlook(graph: Graph, asset: str, kind: str) -> dict[str, Any]:
    """A predicted failure's effects, severity, past fixes (commonest first) and procedures."""

    def reached(subjects: Sequence[str], link: str) -> list[str]:
        return [found for subject in subjects for found in graph.objects(subject, link)]

    def labels(terms: Sequence[str]) -> tuple[str, ...]:
        return tuple(label for label, _ in Counter(map(graph.label, terms)).most_common())

    modes = graph.objects(_outlook(asset, kind), CROSS.foreseenAs)
    rows = [row for mode in modes for row in graph.subjects(FMEA.describes, mode)]
    ratings = [float(r) for r in map(plain, reached(rows, FMEA.severity)) if r.isdecimal()]
    return {
        "effects": labels(reached(rows, FMEA.endsIn)),
        "severity": max(ratings, default=None),
        "fixes": labels(reached(modes, CROSS.fixedBy)),
        "procedures": labels(reached(modes, CROSS.procedure)),
    }


def outlook_triples(
    history: History, sheets: Sequence[Sheet], scopes: Scopes, words: Words, settings: CrossSettings
) -> Iterator[tuple[str, str, str]]:
    """Rules need to be told what "now" and "the last failure" are."""
    last, now = history.last_failures(), history.now()
    for kind, chronicles in settings.chronicles.items():
        label = settings.labels.get(kind) or history.labels.get(kind) or ""
        found = {sheet.term: _modes(label, sheet, words) for sheet in sheets}
        for asset in history.assets:
            modes = [
                m for source, own in found.items() if scopes.allows(source, asset) for m in own
            ]
            if not modes:
                continue
            term = _outlook(asset, kind)
            yield term, RDF.type, CROSS.Outlook
            yield term, RDFS.label, literal(f"{label} on {history.labels[asset]}")
            yield term, CROSS.seenOn, asset
            yield term, CROSS.asOf, literal(now)
            yield term, CROSS.lastFailed, literal(last.get((asset, kind), -1))
            yield from ((term, CROSS.watches, chronicle) for chronicle in chronicles)
            yield from ((term, CROSS.foreseenAs, mode.term) for mode in modes)


def _outlook(asset: str, kind: str) -> str:
    return individual("outlook", asset, kind)


def _modes(label: str, sheet: Sheet, words: Words) -> list[Mode]:
    """By its words; or else by its item and, if it says how that fails, by its family."""
    if worded := [mode for link, _, mode in sheet.naming(label) if link == CROSS.namesModeOf]:
        return list(dict.fromkeys(worded))
    if same := [
        m for m in sheet.modes if label.casefold() in map(str.casefold, (m.label, *m.path[-1:]))
    ]:
        return same
    name = words.name(label)
    for size in range(len(name), 0, -1):
        if name[size - 1] in words.things and (found := sheet.locate((name[:size],))):
            [family] = words.families([words.observation(label, name[:size])]).values()
            fitting = [mode for mode in found.modes if family in mode.families]
            return fitting or list(found.modes) if found.is_exact else []
    return []
