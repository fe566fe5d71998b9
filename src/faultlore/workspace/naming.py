"""Finds the terms that a person means by an IRI, a prefixed name, a label or a value."""

import re
from collections.abc import Mapping, Sequence

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.rdf.expressions import describing
from faultlore.rdf.provenance import name_of
from faultlore.rdf.terms import CORE, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import Triples, rows, where
from faultlore.reason.builtins.comparisons import compare
from faultlore.reason.values import value_of

__all__ = ["resolve_triple"]


def resolve_triple(
    triples: Triples, names: Sequence[str], prefixes: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """The graph's triples that fit the three names; it is an error if there are none."""
    if len(names) != 3:
        raise InputError("give a finding's id, or a subject, a property and an object")
    found = triples
    for column, name in zip("spo", names, strict=True):
        narrowed = _fitting(found, column, name, triples, prefixes)
        if not narrowed.num_rows:
            if _fitting(triples, column, name, triples, prefixes).num_rows:
                raise InputError(f"“{' '.join(names)}” is neither stated nor inferred")
            role = {"s": "subject", "p": "property", "o": "object"}[column]
            raise InputError(f"no statement has the {role} “{name}”")
        found = narrowed
    return sorted(set(rows(found)))


def _fitting(
    triples: Triples, column: str, name: str, whole: Triples, prefixes: Mapping[str, str]
) -> Triples:
    prefix, colon, local = name.partition(":")
    exact = [name, f"<{name}>"]
    if colon and prefix in prefixes:
        exact.append(f"<{prefixes[prefix]}{local}>")
    if column == "p" and name in ("a", "is a"):
        exact.append(RDF.type)
    if (found := where(triples, column, *exact)).num_rows:
        return found
    if column == "s" and (numbered := re.search(r" row (\d+)$", name)):
        places = where(whole, "p", CORE.row)
        records = where(places, "o", literal(int(numbered[1])))["s"].to_pylist()
        graph = describing(whole, records)
        if named := [record for record in records if name_of(graph, record) == name]:
            return where(triples, "s", *named)
    if column == "o" and triples is not whole and (number := value_of(literal(name, XSD.decimal))):
        objects = pc.unique(triples["o"]).to_pylist()
        if same := [o for o in objects if (v := value_of(o)) and compare(v, number) == 0]:
            return where(triples, "o", *same)
    labels = where(whole, "p", RDFS.label)
    value = literal(name.strip('"'))
    labelled = labels.filter(pc.starts_with(labels["o"], value, ignore_case=True))["s"]
    fits = pc.or_(
        pc.is_in(triples[column], labelled.combine_chunks()),
        pc.starts_with(triples[column], value),
    )
    if re.fullmatch(r"[\w.-]+", name):
        for separator in "#/":
            fits = pc.or_(fits, pc.ends_with(triples[column], f"{separator}{name}>"))
    return triples.filter(fits)
