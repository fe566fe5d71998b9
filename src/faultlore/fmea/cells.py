"""A worksheet's distinct texts as individuals, with what the models make of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultlore.fmea.concepts import Scheme, classify, read_scheme
from faultlore.fmea.merged import Cues, Merged, find_merged, read_cues
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import concept_of, individual, normal_form
from faultlore.rdf.terms import CORE, FMEA, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import TripleColumns

__all__ = ["CellSettings", "add_cells", "read_cell_settings"]


@dataclass(frozen=True)
class CellSettings:
    """The part of the ontologies that the models read."""

    scheme: Scheme
    cues: Cues
    joiners: tuple[tuple[str, str], ...]


def read_cell_settings(graph: Graph, scheme: str, root: Path) -> CellSettings:
    """The settings for one scheme; model folders are relative to `root`."""
    kinds = sorted(graph.by_subject(FMEA.joiner))
    joiners = tuple((kind, graph.text(kind, FMEA.joiner) or "") for kind in kinds)
    return CellSettings(read_scheme(graph, scheme, root), read_cues(graph), joiners)


def add_cells(
    out: TripleColumns,
    source: str,
    first_rows: Mapping[str, str],
    empty: Collection[str],
    chains: Sequence[Sequence[str | None]],
    settings: CellSettings,
    cache_dir: Path,
) -> dict[str, str]:
    """Add a cell for each text, given with the row that first holds it; returns their terms.

    The `empty` texts, such as "N/A", name no concept, so rows never meet in them.
    """
    terms = {text: individual("cell", source, text) for text in first_rows}
    cells = list(terms.values())
    out.add(cells, RDF.type, FMEA.Cell)
    out.add(cells, RDFS.label, [literal(text) for text in terms])
    out.add(cells, CORE.statedIn, list(first_rows.values()))
    out.add([terms[text] for text in sorted(empty)], FMEA.hasClass, FMEA.OutOfScheme)

    texts = [text for text in terms if text not in empty]
    cells = [terms[text] for text in texts]
    out.add(cells, CORE.concept, _add_concepts(out, texts))

    answers = classify(texts, settings.scheme, cache_dir, chains)
    pairs = [(c, term) for c, a in zip(cells, answers, strict=True) for term, _ in a.classes]
    out.add([cell for cell, _ in pairs], FMEA.hasClass, [term for _, term in pairs])
    out.add(
        cells, CORE.confidence, [_decimal(a.classes[0][1]) if a.classes else None for a in answers]
    )
    out.add(cells, CORE.model, [literal(a.model) if a.classified else None for a in answers])
    out.add(cells, FMEA.position, [_decimal(a.position) for a in answers])
    if unclassified := sum(not answer.classified for answer in answers):
        out.add([source], FMEA.unclassifiedCells, literal(unclassified))

    merges = zip(cells, find_merged(texts, settings.cues, answers), strict=True)
    _add_merges(out, {cell: merge for cell, merge in merges if merge}, dict(settings.joiners))
    return terms


def _add_concepts(out: TripleColumns, texts: Sequence[str]) -> list[str]:
    concepts = [concept_of(text) for text in texts]
    out.add(concepts, RDF.type, CORE.Concept)
    out.add(concepts, RDFS.label, [literal(normal_form(text)) for text in texts])
    return concepts


def _add_merges(out: TripleColumns, merges: dict[str, Merged], joiners: dict[str, str]) -> None:
    cells = list(merges)
    kinds = [FMEA[merge.kind.title()] for merge in merges.values()]
    splits = [
        joiners.get(kind, " ").join(f"“{part}”" for part in merge.parts)
        for kind, merge in zip(kinds, merges.values(), strict=True)
    ]
    out.add(cells, FMEA.mergedAs, kinds)
    out.add(cells, FMEA.split, [literal(split) if split else None for split in splits])
    out.add(cells, FMEA.mergeConfidence, [_decimal(merge.confidence) for merge in merges.values()])
    parts = [(cell, part) for cell, merge in merges.items() for part in merge.parts]
    concepts = _add_concepts(out, [part for _, part in parts])
    out.add([cell for cell, _ in parts], FMEA.part, concepts)


def _decimal(value: float | None) -> str | None:
    return None if value is None else literal(f"{value:.2f}", XSD.decimal)
