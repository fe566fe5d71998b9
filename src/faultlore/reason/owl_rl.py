"""Reads the table of OWL 2 RL rules, and fits those over lists to an ontology's lists."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from faultlore.rdf.graph import Graph
from faultlore.rdf.terms import OWL, RDF, RDFS, XSD, literal
from faultlore.reason.rules import INTERNAL, Atom, Call, Pattern, Rule, Triple
from faultlore.reason.values import DATATYPES
from faultlore.reason.vocabulary import ANNOTATION_PROPERTIES

__all__ = ["AXIOMATIC", "TAUTOLOGY", "OwlRule", "describe_rule", "list_cells", "owl_rules"]

TAUTOLOGY = "tautology*"
AXIOMATIC: dict[Triple, str] = {
    (OWL.Thing, RDF.type, OWL.Class): "cls-thing",
    (OWL.Nothing, RDF.type, OWL.Class): "cls-nothing1",
    **{(name, RDF.type, OWL.AnnotationProperty): "prp-ap" for name in ANNOTATION_PROPERTIES},
    **{(name, RDF.type, RDFS.Datatype): "dt-type1" for name in DATATYPES},
}

_WORDS = {
    "a": RDF.type,
    "true": literal(True),
    **{digit: literal(digit, XSD.nonNegativeInteger) for digit in "01"},
    **{name: RDF[name] for name in ("first", "rest", "nil")},
    **{name: RDFS[name] for name in ("subClassOf", "subPropertyOf", "domain", "range")},
    **{name: RDFS[name] for name in ("Datatype", "Literal")},
    **{name: INTERNAL[name] for name in ("cell", "empty")},
}
_HOLD_LISTS = "intersectionOf unionOf disjointUnionOf oneOf members distinctMembers"


@dataclass(frozen=True)
class OwlRule(Rule):
    """A rule of the table; owl-rl.toml explains the fields."""

    stage: str = ""
    ignores: tuple[str, ...] = ()


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("owl-rl.toml").read_text("utf-8"))


def describe_rule(name: str) -> str | None:
    """What an OWL 2 RL rule says, in plain words; None for any other name."""
    if name in (*AXIOMATIC.values(), TAUTOLOGY):
        return "OWL itself says so"
    return _table()[name]["says"] if name in _table() else None


def owl_rules(graph: Graph) -> list[OwlRule]:
    """The table's rules; one over a whole list comes once for each length that the graph has."""
    return [
        _parse(name, text)
        for name, entry in _table().items()
        for fitted in _fitted(entry, graph)
        for text in _alternatives(fitted)
    ]


def list_cells(graph: Graph) -> Iterator[Triple]:
    """Links each list of an axiom to all its cells, so that no rule has to walk it."""
    for predicate in map(_term, _HOLD_LISTS.split()):
        for head in _lists(graph, predicate):
            for cell in _cells(graph, head):
                yield head, INTERNAL.cell, cell


def _lists(graph: Graph, predicate: str) -> list[str]:
    return [head for heads in graph.by_subject(predicate).values() for head in heads]


def _cells(graph: Graph, head: str) -> list[str]:
    cells: dict[str, None] = {}
    cell: str | None = head
    while cell and cell != RDF.nil and cell not in cells:
        cells[cell] = None
        cell = graph.value(cell, RDF.rest)
    return list(cells)


def _fitted(entry: dict[str, str], graph: Graph) -> Iterator[str]:
    if "each" not in entry:
        yield entry["rule"]
        return
    body, head = entry["rule"].split(" -> ")
    lists = _lists(graph, _term(body.split()[1]))
    for n in sorted({len(_cells(graph, head)) for head in lists} - {0}):
        cells = ["?l", *(f"?l{i}" for i in range(1, n)), "nil"]
        atoms = [body]
        atoms += [f"{cells[i]} first ?m{i + 1}, {cells[i]} rest {cells[i + 1]}" for i in range(n)]
        atoms += [entry["each"].format(h=i, i=i + 1) for i in range(n)]
        yield f"{', '.join(atoms)} -> {head.format(n=n)}"


def _alternatives(text: str) -> list[str]:
    choice = re.search(r"\w+\|\w+", text)
    return [text.replace(choice[0], word) for word in choice[0].split("|")] if choice else [text]


@cache
def _parse(name: str, text: str) -> OwlRule:
    entry = _table()[name]
    text = re.sub(r"\bin\((\S+) (\S+) (\S+)\)", r"\1 cell \3, \3 first \2", text)
    body, head = (
        tuple(map(_atom, filter(str.strip, side.split(",")))) for side in text.split("->")
    )
    ignores = tuple(entry.get("ignores", ()))
    return OwlRule(name, body, head, entry["says"], stage=entry["stage"], ignores=ignores)


def _atom(text: str) -> Atom:
    if call := re.fullmatch(r"\s*(\w+)\((.*)\)\s*", text):
        return Call(INTERNAL[call[1]], tuple(map(_term, call[2].split())))
    return Pattern(*map(_term, text.split()))


def _term(word: str) -> str:
    return word if word.startswith("?") else _WORDS.get(word, OWL[word])
