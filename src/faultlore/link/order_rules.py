"""What linking work orders takes from the ontologies, people's corrections included."""

from dataclasses import dataclass
from typing import NamedTuple

from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest, normal_form
from faultlore.rdf.terms import BASE, CORE, OWL, RDF, RDFS, Namespace, literal
from faultlore.tables.records import record_key
from faultlore.text.tagger.schema import read_schema
from faultlore.workorders.conventions import order_types, repeat_days, text_words
from faultlore.workorders.history import KINDS
from faultlore.workorders.listed import ListedCode, read_list
from faultlore.workorders.modes import NO_MODE, Mode, by_name, read_modes
from faultlore.workorders.vocabulary import KIND, WO

__all__ = ["Correction", "OrderRules", "order_correction", "read_rules"]


class Correction(NamedTuple):
    """A person's decision on an order; what it leaves open is None."""

    term: str
    kind: str | None
    code: Mode | ListedCode | None


@dataclass(frozen=True)
class OrderRules:
    """The link stage is stale when its repr changes."""

    types: dict[str, str]
    void_statuses: tuple[str, ...]
    repeat_days: int
    positions: tuple[str, ...]
    modes: dict[str, Mode]
    """By term."""
    unstated: Mode
    listed: tuple[ListedCode, ...]
    codes: dict[str, Mode | ListedCode]
    """By the normal form of each name."""
    lineages: dict[str, tuple[str, ...]]
    """The terms of each class's ancestors and its own, by term."""
    by_key: dict[str, Correction]
    by_text: dict[str, Correction]


def read_rules(graph: Graph) -> OrderRules:
    """A correction whose code or kind does not exist is left out, and so is reported as unused."""
    modes, listed, types = read_modes(graph), read_list(graph), read_schema(graph, KIND).types
    codes: dict[str, Mode | ListedCode] = {
        **{normal_form(name): code for code in listed for name in (code.label, code.code)},
        **by_name(modes),
    }
    by_key: dict[str, Correction] = {}
    by_text: dict[str, Correction] = {}
    for term in graph.subjects(RDF.type, WO.OrderCorrection):
        kind, code = (
            normal_form(graph.text(term, p) or "") for p in (WO.correctKind, WO.correctCode)
        )
        if kind in ("", *KINDS) and code in ("", *codes) and (kind or code):
            correction = Correction(term, kind or "failure", codes.get(code))
            by_key |= {record_key(key): correction for key in graph.texts(term, WO.forOrder)}
            by_text |= {normal_form(text): correction for text in graph.texts(term, CORE.forText)}
    terms = {kind.name: kind.term for kind in types}
    return OrderRules(
        order_types(graph),
        tuple(map(normal_form, graph.all_texts(WO.voidStatus))),
        repeat_days(graph),
        text_words(graph).positions,
        {mode.term: mode for mode in modes},
        next(mode for mode in modes if mode.code == NO_MODE),
        listed,
        codes,
        {kind.term: tuple(terms[name] for name in kind.lineage) for kind in types},
        by_key,
        by_text,
    )


def order_correction(key: str, kind: str | None, code: str | None) -> list[tuple[str, str, str]]:
    """The statements that give an order its kind, its code or both."""
    term = Namespace(f"{BASE}corrections#")[f"order-{digest(record_key(key))}"]
    values = {WO.forOrder: key, WO.correctKind: kind, WO.correctCode: code}
    return [
        (term, RDF.type, OWL.NamedIndividual),
        (term, RDF.type, WO.OrderCorrection),
        (term, RDFS.label, literal(f"correction of order {key}")),
        *((term, predicate, literal(value)) for predicate, value in values.items() if value),
    ]
