"""Takes decisions from a marked-up workbook or the page into ontologies/corrections.ttl."""

from collections.abc import Sequence
from pathlib import Path

from faultlore.errors import InputError
from faultlore.fmea.order import scheme_classes
from faultlore.link.corrections import acceptance, class_correction, recorded
from faultlore.link.order_rules import order_correction, read_rules
from faultlore.ontology import read, write
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import normal_form
from faultlore.rdf.terms import FMEA, literal, local_name
from faultlore.report import Corrections, read_corrections
from faultlore.report.orders import OrderEntry, read_order_entries
from faultlore.shipped import SHIPPED
from faultlore.workorders.history import KINDS
from faultlore.workspace.knowledge import Knowledge

__all__ = ["record_corrections", "record_decisions"]

_CORRECTIONS = Path("ontologies", "corrections.ttl")


def record_corrections(knowledge: Knowledge, workbook: Path) -> tuple[int, int]:
    """Record all of the workbook's decisions or none; counts corrections and acceptances."""
    orders = read_order_entries(workbook)
    decisions = read_corrections(workbook) if orders is None else Corrections([], [])
    record_decisions(knowledge, decisions, orders or (), workbook)
    return len(decisions.classes) + len(orders or ()), len(decisions.accepted)


def record_decisions(
    knowledge: Knowledge,
    decisions: Corrections,
    orders: Sequence[OrderEntry],
    workbook: Path | None = None,
) -> None:
    """Record all of them or none; errors name the workbook that they came from."""
    graph = knowledge.graph
    statements = _order_statements(orders, graph, workbook) if orders else []
    for text, scheme_name, names in decisions.classes:
        schemes = graph.subjects(FMEA.schemeName, literal(scheme_name))
        if not schemes:
            raise InputError(f"this workspace has no concept scheme {scheme_name!r}", workbook)
        classes = [_class_named(graph, schemes[0], name, workbook) for name in names]
        statements += class_correction(text, schemes[0], classes)
    for finding, reason in decisions.accepted:
        statements += acceptance(finding, reason)
    if statements:
        file = knowledge.root / _CORRECTIONS
        earlier = read(file if file.exists() else SHIPPED / _CORRECTIONS)
        write(recorded(earlier.triples, statements), file, earlier.prefixes)


def _order_statements(
    entries: Sequence[OrderEntry], graph: Graph, workbook: Path | None
) -> list[tuple[str, str, str]]:
    codes, statements = read_rules(graph).codes, []
    for place, key, kind, code in entries:
        if kind and normal_form(kind) not in KINDS:
            raise InputError(f'"{kind}" is not one of {", ".join(KINDS)}', workbook, place)
        if code and normal_form(code) not in codes:
            raise InputError(
                f'"{code}" is neither an ISO 14224 code nor a listed one', workbook, place
            )
        statements += order_correction(
            key, normal_form(kind), code and codes[normal_form(code)].code
        )
    return statements


def _class_named(graph: Graph, scheme: str, name: str, workbook: Path | None) -> str:
    classes = scheme_classes(graph, scheme)
    for term in classes:
        if name.casefold() in (local_name(term).casefold(), graph.label(term).casefold()):
            return term
    known = ", ".join(map(local_name, classes))
    raise InputError(f"{name!r} is not a class of the scheme; there are {known}", workbook)
