"""What a tagger found, as individuals."""

from collections.abc import Sequence

from faultlore.rdf.terms import CORE, EXTRACTION, RDF, RDFS, XSD, literal, local_name
from faultlore.rdf.triples import TripleColumns
from faultlore.text.annotated import Annotated
from faultlore.text.tagger.schema import Schema

__all__ = ["add_mentions", "confidence"]


def confidence(share: float) -> str:
    """The literal for a confidence."""
    return literal(f"{share:.2f}", XSD.decimal)


def add_mentions(
    out: TripleColumns, owners: Sequence[str], records: Sequence[Annotated], schema: Schema
) -> list[list[str]]:
    """Add each text's entities and relations; returns the terms of each one's mentions."""
    classes = {kind.name: kind.term for kind in schema.types}
    mentions = [
        [f"{owner[:-1]}-{entity.start}-{entity.end}>" for entity in record.entities]
        for owner, record in zip(owners, records, strict=True)
    ]
    flat = [mention for own in mentions for mention in own]
    entities = [(record, entity) for record in records for entity in record.entities]
    out.add(
        [o for o, own in zip(owners, mentions, strict=True) for _ in own], EXTRACTION.mentions, flat
    )
    out.add(flat, RDF.type, [classes[entity.type] for _, entity in entities])
    out.add(flat, RDFS.label, [literal(record.phrase(entity)) for record, entity in entities])
    out.add(flat, EXTRACTION.start, [literal(entity.start) for _, entity in entities])
    out.add(flat, EXTRACTION.end, [literal(entity.end) for _, entity in entities])
    out.add(flat, CORE.confidence, [confidence(entity.confidence) for _, entity in entities])
    for relation, _ in schema.relations:
        name = local_name(relation)
        edges = [
            (own[edge.head], own[edge.tail])
            for own, record in zip(mentions, records, strict=True)
            for edge in record.relations
            if edge.type == name
        ]
        out.add([head for head, _ in edges], relation, [tail for _, tail in edges])
    return mentions
