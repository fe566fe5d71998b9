"""Decides what work orders amount to, and finds the failures that they report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd

from faultlore.link.order_rules import Correction, OrderRules
from faultlore.rdf.identity import individual, item_term, normal_form
from faultlore.rdf.terms import CORE, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import TripleColumns, Triples, concat
from faultlore.workorders.events import Report, grouped, kind_of
from faultlore.workorders.history import KINDS, read_orders
from faultlore.workorders.listed import ListedCode, covering
from faultlore.workorders.modes import NO_MODE, Mode
from faultlore.workorders.populate import BETWEEN_PARTS
from faultlore.workorders.vocabulary import MODES, WO

__all__ = ["link_orders"]


@dataclass(frozen=True, slots=True)
class _Order:
    term: str
    row: Any
    kind: str
    mode: Mode
    recorded: Mode | ListedCode | None
    correction: Correction | None
    path: tuple[str, ...]
    """The asset and the component's wholes, down to the component."""

    @property
    def day(self) -> int | None:
        return None if self.row.date is pd.NaT else int(self.row.date.toordinal())


def link_orders(data: Triples, rules: OrderRules) -> Triples:
    """The orders with their kinds and codes, their components, and their failures."""
    orders = [_decided(row, rules) for row in read_orders(data).itertuples()]
    return concat([data, _decisions(orders, rules), _items(orders), _failures(orders, rules)])


def _decided(row: Any, rules: OrderRules) -> _Order:
    correction = rules.by_key.get(row.key) or rules.by_text.get(normal_form(row.text or ""))
    recorded = _recorded(row.written or "", rules)
    unstated = rules.unstated
    # The file's own code fills in where the text states no mode.
    wanted = correction and correction.code, rules.modes.get(row.suggested), recorded
    modes = [
        each
        for n, each in enumerate(wanted)
        if isinstance(each, Mode) and (not n or each is not unstated)
    ]
    tells = "fault" if modes and row.tells != "void" else row.tells
    if not set(normal_form(row.status or "").split()).isdisjoint(rules.void_statuses):
        tells = "void"
    order_type = rules.types.get(normal_form(row.type or ""))
    kind = kind_of(tells, order_type, says_planned=bool(row.says_planned))
    parts = row.component.split(BETWEEN_PARTS) if row.component else ()
    path = (row.asset, *parts) if row.asset else tuple(parts)
    mode = modes[0] if modes else unstated
    return _Order(
        row.Index, row, (correction and correction.kind) or kind, mode, recorded, correction, path
    )


def _recorded(written: str, rules: OrderRules) -> Mode | ListedCode | None:
    """The code that a cell names, alone or before its words, as in "ELU - external leak"."""
    name = normal_form(written)
    return rules.codes.get(name) or rules.codes.get(name.partition(" ")[0].rstrip(":"))


def _standard(code: Mode | ListedCode, rules: OrderRules) -> list[str]:
    if isinstance(code, Mode):
        return [code.term]
    return [m.term for m in rules.modes.values() if m.term in code.modes or m.family in code.modes]


def _decisions(orders: Sequence[_Order], rules: OrderRules) -> Triples:
    out = TripleColumns()
    terms = [order.term for order in orders]
    out.add(terms, RDF.type, [KINDS[order.kind] for order in orders])
    out.add(terms, MODES.hasCode, [o.mode.term if o.kind == "failure" else None for o in orders])
    out.add(terms, WO.recordedCode, [o.recorded.term if o.recorded else None for o in orders])
    recorded = [
        (o.term, mode) for o in orders if o.recorded for mode in _standard(o.recorded, rules)
    ]
    out.add([order for order, _ in recorded], WO.recordedMode, [mode for _, mode in recorded])
    out.add(terms, WO.correctedBy, [o.correction.term if o.correction else None for o in orders])
    unknown = {o.row.written: o.term for o in reversed(orders) if o.row.written and not o.recorded}
    out.add(list(unknown.values()), WO.unknownCode, [literal(code) for code in unknown])
    return out.build()


def _items(orders: Sequence[_Order]) -> Triples:
    out = TripleColumns()
    terms = {path: item_term(*path) for path in {order.path for order in orders} if path}
    out.add([order.term for order in orders], CORE.item, [terms.get(o.path) for o in orders])
    paths = sorted({path[:n] for path in terms for n in range(1, len(path) + 1)})
    items = [item_term(*path) for path in paths]
    out.add(items, RDF.type, CORE.Item)
    out.add(items, RDFS.label, [literal(path[-1]) for path in paths])
    out.add(items, CORE.directPartOf, [item_term(*p[:-1]) if p[1:] else None for p in paths])
    return out.build()


def _report(order: _Order) -> Report:
    row = order.row
    words = (row.component or "").replace(BETWEEN_PARTS, " ").split()
    return Report(
        order.term,
        row.asset,
        order.day,
        tuple(words or ([normal_form(row.text)] if row.text else [])),
        frozenset((row.position or "").split()),
        None if order.mode.code == NO_MODE else order.mode.family,
    )


def _failures(orders: Sequence[_Order], rules: OrderRules) -> Triples:
    by_term = {order.term: order for order in orders}
    reports = (_report(order) for order in orders if order.kind == "failure")
    groups = [
        [by_term[report.order] for report in group]
        for group in grouped(reports, rules.repeat_days, rules.positions)
    ]
    terms = [individual("failure", group[0].row.key) for group in groups]
    # A failure is described by its most telling order.
    leaders = [
        min(group, key=lambda o: (not o.correction, o.mode.code == NO_MODE, -len(o.path)))
        for group in groups
    ]

    @cache
    def listed(item_class: str | None, mode: str) -> ListedCode | None:
        return covering(rules.listed, rules.lineages.get(item_class or "", ()), rules.modes[mode])

    def listed_term(order: _Order) -> str | None:
        chosen = order.correction and order.correction.code
        code = (
            chosen
            if isinstance(chosen, ListedCode)
            else listed(order.row.item_class, order.mode.term)
        )
        return code.term if code else None

    out = TripleColumns()
    members = [
        (order.term, term) for term, group in zip(terms, groups, strict=True) for order in group
    ]
    out.add([order for order, _ in members], WO.reports, [term for _, term in members])
    out.add([order.term for order in leaders], WO.leads, terms)
    out.add(terms, RDF.type, WO.Failure)
    out.add(terms, CORE.statedIn, [order.term for order in leaders])
    out.add(terms, WO.asset, [o.row.asset and item_term(o.row.asset) for o in leaders])
    dates = [None if g[0].day is None else g[0].row.date.isoformat() for g in groups]
    out.add(terms, WO.date, [date and literal(date, XSD.dateTime) for date in dates])
    items = [item_term(*order.path) if order.path else None for order in leaders]
    out.add(terms, CORE.item, items)
    codes = [order.mode.term for order in leaders]
    out.add(terms, MODES.hasCode, codes)
    out.add(terms, MODES.hasListedCode, [listed_term(order) for order in leaders])
    ages = _ages(orders, groups, leaders)
    out.add(terms, WO.daysSincePrevious, [None if age is None else literal(age) for age in ages])
    modes = [
        individual("mode", item, order.mode.code) if item and order.mode.code != NO_MODE else None
        for item, order in zip(items, leaders, strict=True)
    ]
    out.add(terms, WO.failureMode, modes)
    out.add(modes, RDF.type, CORE.FailureMode)
    out.add(modes, RDFS.label, [literal(order.mode.label) for order in leaders])
    out.add(modes, CORE.item, items)
    out.add(modes, MODES.hasCode, codes)
    return out.build()


def _ages(
    orders: Sequence[_Order], groups: Sequence[Sequence[_Order]], leaders: Sequence[_Order]
) -> list[int | None]:
    """For each failure, the days since its component last failed or was replaced as planned."""
    ends = [(g[0].day, o, n) for n, (g, o) in enumerate(zip(groups, leaders, strict=True))]
    ends += [(order.day, order, -1) for order in orders if order.kind == "suspension"]
    ages: dict[int, int] = {}
    last: dict[tuple[object, ...], int] = {}
    for day, order, number in sorted(ends, key=lambda end: end[0] or 0):
        if day is not None and order.row.asset and order.row.component:
            component = order.row.asset, " ".join(order.path[1:]), order.row.position
            if component in last:
                ages[number] = day - last[component]
            last[component] = day
    return [ages.get(number) for number in range(len(groups))]
