"""Finds the terms that a person means by an IRI, a prefixed name, a label or a value."""

import re
from collections.abc import Mapping, Sequence

import pyarrow.compute as pc

from faultlore.errors import InputError
from faultlore.rdf.terms import RDF, RDFS, literal
from faultlore.rdf.triples import Triples, rows, where

__all__ = ["resolve_triple"]


def resolve_triple(
    triples: Triples, names: Sequence[str], prefixes: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """The graph's triples that fit the three names; it is an error if there are none."""
    if len(names) != 3:
        raise InputError("give a finding's id, or a subject, a property and an object")
    labels = where(triples, "p", RDFS.label)
    found = triples
    for column, name in zip("spo", names, strict=True):
        narrowed = _fitting(found, column, name, labels, prefixes)
        if not narrowed.num_rows:
            if _fitting(triples, column, name, labels, prefixes).num_rows:
                raise InputError(f"“{' '.join(names)}” is neither stated nor inferred")
            role = {"s": "subject", "p": "property", "o": "object"}[column]
            raise InputError(f"no statement has the {role} “{name}”")
        found = narrowed
    return sorted(set(rows(found)))


def _fitting(
    triples: Triples, column: str, name: str, labels: Triples, prefixes: Mapping[str, str]
) -> Triples:
    prefix, colon, local = name.partition(":")
    exact = [name, f"<{name}>"]
    if colon and prefix in prefixes:
        exact.append(f"<{prefixes[prefix]}{local}>")
    if column == "p" and name in ("a", "is a"):
        exact.append(RDF.type)
    if (found := where(triples, column, *exact)).num_rows:
        return found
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
