"""A log's entries, and what they say, as individuals."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from faultlore.faultlogs.reading import LogReader
from faultlore.faultlogs.relations import Record
from faultlore.faultlogs.vocabulary import CAUSE, CMP, EQUIPMENT, FAULT, LEADS_TO, REQUEST, SOLUTION
from faultlore.rdf.identity import concept_of, individual, item_term, normal_form
from faultlore.rdf.terms import CORE, EXTRACTION, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import TripleColumns, Triples, concat, from_rows
from faultlore.text.annotated import Annotated
from faultlore.text.mentions import add_mentions
from faultlore.text.tagger.choosing import ByLanguage

__all__ = ["populate"]

_Statements = Iterator[tuple[str, str, str]]


def populate(source: str, reader: LogReader, cache: Path | None, rows: pa.Table) -> Triples:
    """The paper's triples for each entry, and a causal claim for each cause."""
    entries = pd.DataFrame(rows.to_pydict(), dtype=object)
    cells = entries[["text", "cause", "solution"]].fillna("")
    read = reader.read_entries([*cells.itertuples(index=False, name=None)], cache)
    records = [record for record, _ in read]
    entries = entries.assign(text=[record.text for record in records])
    terms = [individual("entry", key) for key in entries["key"]]
    out = TripleColumns()
    untrained = sorted(ByLanguage(reader.models, reader.schema).untrained)
    out.add([source] * len(untrained), EXTRACTION.untrainedClass, untrained)
    out.add(terms, RDF.type, CMP.LogEntry)
    out.add(terms, CORE.source, source)
    out.add(terms, CORE.model, [literal(model.identity) for _, model in read])
    for column, predicate in {
        "text": RDFS.label,
        "sheet": CORE.sheet,
        "row": CORE.row,
        "id": CMP.entryId,
    }.items():
        out.add(
            terms,
            predicate,
            [
                value and literal(value)
                for value in entries[column].where(entries[column] != "", None)
            ],
        )
    out.add(
        terms,
        CMP.date,
        [day and literal(f"{day}T00:00:00", XSD.dateTime) for day in entries["date"]],
    )
    mentions = add_mentions(out, terms, records, reader.schema)
    statements: dict[tuple[str, str, str], None] = {}
    for row, term, record, own in zip(entries.itertuples(), terms, records, mentions, strict=True):
        parts = Record(record, reader.schema.labels.root_of)
        statements |= dict.fromkeys(_within(term, record, parts, own, row.asset))
        statements |= dict.fromkeys(_machine(term, row, reader))
        statements |= dict.fromkeys(_claims(term, record, own))
    return concat([out.build(), from_rows(statements)])


def _within(
    entry: str, record: Annotated, parts: Record, own: list[str], asset: Any
) -> _Statements:
    names = [record.phrase(entity) for entity in record.entities]
    for mention, name in zip(own, names, strict=True):
        yield mention, CORE.statedIn, entry
        yield mention, CORE.concept, concept_of(name)
    for equipment in parts.of(EQUIPMENT):
        item = item_term(*filter(None, (asset, names[equipment])))
        yield own[equipment], CORE.item, item
        yield item, RDF.type, CORE.Item
        yield item, RDFS.label, literal(normal_form(names[equipment]))
        if asset:
            yield item, CORE.directPartOf, item_term(asset)
    for cause in parts.of(CAUSE):
        yield from ((own[cause], CMP.concerns, own[n]) for n in parts.equipment_in(cause))
    for fault in parts.of(FAULT):
        yield from ((own[n], CMP.shows, own[fault]) for n in parts.equipment_in(fault))
    if requests := parts.of(REQUEST):
        for solution in parts.of(SOLUTION):
            yield own[solution], CMP.answers, own[parts.nearest(solution, requests)]


def _machine(entry: str, row: Any, reader: LogReader) -> _Statements:
    if row.asset:
        yield entry, CMP.asset, item_term(row.asset)
        yield item_term(row.asset), RDF.type, CORE.Asset
        yield item_term(row.asset), RDFS.label, literal(row.asset)
    kind = reader.machine_type(row.type or row.text or "")
    if row.type and not kind:
        kind = individual("machine-type", normal_form(row.type))
        yield kind, RDF.type, CMP.CompressorType
        yield kind, RDFS.label, literal(row.type)
    if kind:
        yield entry, CMP.machineType, kind
    if name := row.model or reader.machine_model(row.text or ""):
        model = individual("machine-model", normal_form(name))
        yield entry, CMP.machineModel, model
        yield model, RDF.type, CMP.CompressorModel
        yield model, RDFS.label, literal(name)


def _claims(entry: str, record: Annotated, own: list[str]) -> _Statements:
    for edge in (edge for edge in record.relations if edge.type == LEADS_TO):
        claim = individual("claim", own[edge.head], own[edge.tail])
        yield claim, RDF.type, CORE.CausalClaim
        yield claim, CORE.statedIn, entry
        yield claim, CORE.cause, own[edge.head]
        yield claim, CORE.effect, own[edge.tail]
        cause, effect = (
            concept_of(record.phrase(record.entities[n])) for n in (edge.head, edge.tail)
        )
        if cause != effect:
            yield claim, CORE.fromConcept, cause
            yield claim, CORE.toConcept, effect
