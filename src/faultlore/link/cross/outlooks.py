"""Links each failure that rules can predict, asset by asset, to what the FMEAs say of it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from faultlore.link.cross.scope import Scopes
from faultlore.link.cross.sheets import Mode, Sheet
from faultlore.link.cross.words import Words
from faultlore.link.logs import outlook_term
from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import CROSS, FMEA, plain

__all__ = ["modes_named", "outlook_triples", "read_outlook"]


def read_outlook(graph: Graph, asset: str, kind: str) -> dict[str, Any]:
    """A predicted failure's effects, severity, past fixes (commonest first) and procedures."""

    def reached(subjects: Sequence[str], link: str) -> list[str]:
        return [found for subject in subjects for found in graph.objects(subject, link)]

    def labels(terms: Sequence[str]) -> tuple[str, ...]:
        return tuple(label for label, _ in Counter(map(graph.label, terms)).most_common())

    modes = graph.objects(outlook_term(asset, kind), CROSS.foreseenAs)
    rows = [row for mode in modes for row in graph.subjects(FMEA.describes, mode)]
    ratings = [float(r) for r in map(plain, reached(rows, FMEA.severity)) if r.isdecimal()]
    return {
        "effects": labels(reached(rows, FMEA.endsIn)),
        "severity": max(ratings, default=None),
        "fixes": labels(reached(modes, CROSS.fixedBy)),
        "procedures": labels(reached(modes, CROSS.procedure)),
    }


def outlook_triples(
    logged: Mapping[str, Any], sheets: Sequence[Sheet], scopes: Scopes, words: Words
) -> Iterator[tuple[str, str, str]]:
    """The modes that each outlook's failure is; `logged` is what the logs stage tells."""
    for kind, label in logged["failures"].items():
        for sheet in sheets:
            modes = modes_named(label, sheet, words)
            for asset in logged["assets"]:
                if scopes.allows(sheet.term, asset):
                    yield from (
                        (outlook_term(asset, kind), CROSS.foreseenAs, m.term) for m in modes
                    )


def modes_named(label: str, sheet: Sheet, words: Words) -> list[Mode]:
    """What a log's name for a failure may be: by its words, or else by its item and family."""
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
            return fitting or list(found.modes)
    return []
