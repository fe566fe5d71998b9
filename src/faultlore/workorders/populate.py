"""An export's orders, and what their texts say, as individuals."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.rdf.identity import individual, item_term
from faultlore.rdf.terms import CORE, EXTRACTION, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import TripleColumns, Triples, concat
from faultlore.text.mentions import add_mentions, confidence
from faultlore.workorders.extraction import Extracted, Extractor
from faultlore.workorders.settings import Settings
from faultlore.workorders.vocabulary import WO

__all__ = ["BETWEEN_PARTS", "component_name", "describe", "populate"]

BETWEEN_PARTS = " > "
_AT_ONCE = 5000


def component_name(path: str) -> str:
    """A component in plain words; a part's name may repeat its whole's."""
    return " ".join(dict.fromkeys(path.replace(BETWEEN_PARTS, " ").split()))


def populate(orders: pd.DataFrame, source: str, settings: Settings) -> Triples:
    """The orders as they stand in the file; the link stage decides what they amount to."""
    out = TripleColumns()
    untrained = [kind.term for kind in Extractor(settings).tagging.untrained]
    out.add([source] * len(untrained), EXTRACTION.untrainedClass, untrained)
    assets = orders["asset"].dropna().unique().tolist()
    names = {item_term(name): literal(name) for name in reversed(assets)}
    out.add(list(names), RDF.type, CORE.Asset)
    out.add(list(names), RDFS.label, list(names.values()))
    return concat([out.build(), _orders(orders, source)])


def describe(settings: Settings, cache: Path | None, texts: pa.Table) -> Triples:
    """What the column `text` says."""
    graphs, results = [], Extractor(settings, cache)(texts["text"].to_pylist())
    while some := list(islice(results, _AT_ONCE)):
        graphs.append(_descriptions(some, settings))
    return concat(graphs)


def _description(text: str) -> str:
    return individual("description", text)


def _orders(orders: pd.DataFrame, source: str) -> Triples:
    out = TripleColumns()
    terms = [individual("order", key) for key in orders["key"]]
    out.add(terms, RDF.type, WO.WorkOrder)
    out.add(terms, CORE.source, source)
    columns: list[tuple[str, str, Callable[[Any], str]]] = [
        ("sheet", CORE.sheet, literal),
        ("row", CORE.row, literal),
        ("key", WO.key, literal),
        ("id", WO.orderId, literal),
        ("text", WO.description, _description),
        ("asset", WO.asset, item_term),
        ("date", WO.date, lambda day: literal(f"{day}T00:00:00", XSD.dateTime)),
        ("cost", WO.cost, lambda cost: literal(f"{cost:f}", XSD.decimal)),
        ("type", WO.orderType, literal),
        ("status", WO.status, literal),
        ("code", WO.writtenCode, literal),
    ]
    for column, predicate, term in columns:
        out.add(terms, predicate, _terms(orders[column], term))
    return out.build()


def _terms(values: Iterable[Any], term: Callable[[Any], str] = literal) -> list[str | None]:
    return [None if value is None or value == "" else term(value) for value in values]


def _descriptions(results: Sequence[Extracted], settings: Settings) -> Triples:
    out = TripleColumns()
    classes = {kind.name: kind.term for kind in settings.schema.types}
    codes = {mode.code: mode.term for mode in settings.modes}
    terms = [_description(each.record.text) for each in results]
    mentions = add_mentions(out, terms, [each.record for each in results], settings.schema)
    out.add(terms, RDF.type, WO.Description)
    out.add(terms, RDFS.label, [literal(each.record.text) for each in results])
    out.add(terms, CORE.model, literal(f"{settings.tagger.identity}, {settings.coder.identity}"))
    items = [None if r.item is None else m[r.item] for r, m in zip(results, mentions, strict=True)]
    out.add(terms, WO.failedItem, items)
    kinds = [
        None if r.item is None else r.function and r.record.entities[r.item].type for r in results
    ]
    out.add(terms, WO.itemClass, _terms(kinds, classes.__getitem__))
    out.add(terms, WO.function, _terms((r.function for r in results), classes.__getitem__))
    out.add(terms, WO.componentName, _terms(BETWEEN_PARTS.join(r.component) for r in results))
    out.add(terms, WO.position, _terms(r.position for r in results))
    out.add(terms, WO.tells, _terms(r.tells for r in results))
    out.add(terms, WO.saysPlanned, _terms(r.is_planned or None for r in results))
    out.add(terms, WO.observation, _terms(r.observation for r in results))
    out.add(terms, WO.suggestedCode, [codes[r.code] for r in results])
    out.add(terms, CORE.confidence, [confidence(r.confidence) for r in results])
    return out.build()
