"""Tables of assets and their attributes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from faultlore.events.logs import numbers_under, other_columns
from faultlore.events.vocabulary import ATTRIBUTE, term_for
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import item_term, normal_form
from faultlore.rdf.terms import CORE, OWL, RDF, RDFS, XSD, literal, parse_literal
from faultlore.rdf.triples import TripleColumns, Triples
from faultlore.tables import ColumnRole, ReadOptions, SetAside, TableFile, read_tables
from faultlore.tables.cell_words import CellWords
from faultlore.tables.costs import DecimalMark

__all__ = ["asset_triples", "attributes", "decimal", "read_assets"]


def read_assets(
    path: Path,
    roles: Sequence[ColumnRole],
    words: CellWords,
    options: ReadOptions,
    mark: DecimalMark | None = None,
) -> tuple[pd.DataFrame, TableFile, list[SetAside]]:
    """A row an asset, indexed by its name; a column an attribute, holding literals or None."""
    file = read_tables(path, roles, options)
    rows: dict[str, tuple[str, int, dict[str, str | None]]] = {}
    set_aside = list(file.set_aside)
    for table in file.tables:
        columns = {}
        for header, cells in other_columns(table).items():
            texts = [
                None if normal_form(text or "") in ("", *words.unknown) else text
                for text in cells.to_pylist()
            ]
            numbers = numbers_under(header, cells, mark, path)
            is_numeric = all(
                text is None or np.isfinite(n) for text, n in zip(texts, numbers, strict=True)
            )
            columns[header] = [
                text and (decimal(n) if is_numeric else literal(normal_form(text)))
                for text, n in zip(texts, numbers, strict=True)
            ]
        for at, (name, row) in enumerate(
            zip(table.values("asset").to_pylist(), table.rows.tolist(), strict=True)
        ):
            if not name or not any(map(str.isalnum, name)):
                set_aside.append(SetAside(table.sheet, row, "it names no asset"))
                continue
            if earlier := rows.get(normal_form(name)):
                set_aside.append(
                    SetAside(
                        table.sheet,
                        earlier[1],
                        f"{name} is given again in row {row}, which is used",
                    )
                )
            rows[normal_form(name)] = (
                name,
                row,
                {h: own[at] for h, own in columns.items() if own[at]},
            )
    frame = pd.DataFrame(
        [values for _, _, values in rows.values()],
        [name for name, _, _ in rows.values()],
        dtype=object,
    )
    return frame.where(frame.notna(), None), file, set_aside


def decimal(number: float) -> str:
    """The literal for a number, with no exponent."""
    return literal(np.format_float_positional(number, trim="0"), XSD.decimal)


def asset_triples(frame: pd.DataFrame) -> Triples:
    """The assets, with a data property for each attribute."""
    out = TripleColumns()
    terms = [item_term(name) for name in frame.index]
    out.add(terms, RDF.type, CORE.Asset)
    out.add(terms, RDFS.label, [literal(name) for name in frame.index])
    for header in frame.columns:
        predicate = term_for(ATTRIBUTE, header)
        out.add([predicate], RDF.type, OWL.DatatypeProperty)
        out.add([predicate], RDFS.label, literal(header))
        out.add(terms, predicate, frame[header].tolist())
    return out.build()


def attributes(
    graph: Graph, assets: Sequence[str]
) -> dict[str, "pd.Series[float] | pd.Series[str]"]:
    """By property, each asset's number or text, in the order given."""
    found: dict[str, pd.Series[float] | pd.Series[str]] = {}
    for predicate in graph.subjects(RDF.type, OWL.DatatypeProperty):
        values = [
            term and parse_literal(term) for term in (graph.value(a, predicate) for a in assets)
        ]
        is_numeric = all(value.datatype == XSD.decimal for value in values if value)
        texts = pd.Series([value.lexical if value else None for value in values], dtype=object)
        found[predicate] = texts.astype(float) if is_numeric else texts
    return found
