"""Writes the graphs that the reasoners are timed on."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from faultlore.ontology import read, write
from faultlore.rdf.terms import OWL, PREFIXES, RDF, XSD
from faultlore.rdf.triples import concat, to_ntriples, without
from faultlore.reason import read_rule_file

PLANT = "http://example.org/plant#"
CLASSES = 224
EVENT_KINDS = 20
HEADER = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in {"": PLANT, **PREFIXES}.items())
SCHEMA = """
:partOf a owl:ObjectProperty, owl:TransitiveProperty ; owl:inverseOf :hasPart .
:directPartOf a owl:ObjectProperty ; rdfs:subPropertyOf :partOf .
:on a owl:ObjectProperty ; rdfs:domain :Order ; rdfs:range :C0 .
:affects a owl:ObjectProperty ; owl:propertyChainAxiom (:on :partOf) .
:hasPart a owl:ObjectProperty . :state a owl:ObjectProperty . :hours a owl:DatatypeProperty .
:Order a owl:Class . :Open a owl:Class . :Rotating a owl:Class . :C0 a owl:Class .
[ a owl:Restriction ; owl:onProperty :on ; owl:someValuesFrom :C1 ] rdfs:subClassOf :Rotating .
[ a owl:Restriction ; owl:onProperty :state ; owl:hasValue :open ] rdfs:subClassOf :Open .
"""


def _ntriples(turtle: str, scratch: Path) -> bytes:
    scratch.write_text(HEADER + turtle, "utf-8")
    return to_ntriples(read(scratch).triples)


def plant(path: Path, triples: int) -> None:
    """A taxonomy, machines of nested parts, and orders on the parts."""
    chance, parts = Random(0), triples // 5
    taxonomy = (
        f":C{n} a owl:Class ; rdfs:subClassOf :C{(n - 1) // 6} .\n" for n in range(1, CLASSES)
    )
    path.write_bytes(_ntriples(SCHEMA + "".join(taxonomy), path))

    def lines() -> Iterator[str]:
        for n in range(parts):
            part, order, place = f"<{PLANT}part{n}>", f"<{PLANT}order{n}>", n % 40
            whole = f"part{n - place + (place - 1) // 3}" if place else f"area{n % 7}"
            yield f"{part} {RDF.type} <{PLANT}C{chance.randrange(CLASSES)}> .\n"
            yield f"{part} <{PLANT}directPartOf> <{PLANT}{whole}> .\n"
            yield f"{order} <{PLANT}on> <{PLANT}part{chance.randrange(parts)}> .\n"
            yield f"{order} <{PLANT}state> <{PLANT}{chance.choice(['open', 'done', 'held'])}> .\n"
            yield f'{order} <{PLANT}hours> "{chance.randrange(999)}"^^{XSD.integer} .\n'

    with path.open("a", encoding="utf-8") as file:
        file.writelines(lines())


def lubm(path: Path, triples: int, folder: Path) -> None:
    """LUBM(1), copied under other names until it is large enough."""
    schema = read(folder / "univ-bench.owl").triples
    files = sorted(folder.glob("data/*.owl"))
    data = without(concat(read(file).triples for file in files), "p", OWL.imports)
    one = to_ntriples(without(data, "o", OWL.Ontology))
    with path.open("wb") as file:
        file.write(to_ntriples(schema))
        for n in range(max(1, round(triples / len(data)))):
            file.write(one.replace(b"University0.", b"University%d." % n))


class Chronicle(NamedTuple):
    """Three kinds of event on one asset, and the bounds on the two gaps in seconds."""

    kinds: list[int]
    gaps: list[tuple[int, int]]


def chronicles(count: int = 20) -> list[Chronicle]:
    """Random chronicles, whose gaps are hours long."""
    chance = Random(1)
    return [
        Chronicle(
            chance.sample(range(EVENT_KINDS), 3),
            [(low, low + 3600 * chance.randint(2, 12)) for low in chance.sample(range(1, 7200), 2)],
        )
        for _ in range(count)
    ]


def events(path: Path, count: int, assets: int) -> None:
    """Events an hour apart on average, as N-Triples with the rules, and as CSV beside it."""
    chance = Random(0)
    span = 3600 * count // assets
    rows = [
        (n, chance.randrange(assets), chance.randrange(EVENT_KINDS), chance.randrange(span))
        for n in range(count)
    ]
    path.with_suffix(".csv").write_text("".join(f"{','.join(map(str, row))}\n" for row in rows))
    rules = path.with_suffix(".swrl")
    rules.write_text("\n".join(_rule(*each) for each in enumerate(chronicles())))
    write(read_rule_file(rules, {"": PLANT, **PREFIXES}), path)
    with path.open("a", encoding="utf-8") as file:
        for n, asset, kind, at in rows:
            event = f"<{PLANT}event{n}>"
            file.write(f"{event} {RDF.type} <{PLANT}Kind{kind}> .\n")
            file.write(f"{event} <{PLANT}on> <{PLANT}asset{asset}> .\n")
            file.write(f'{event} <{PLANT}at> "{at}"^^{XSD.integer} .\n')


def _rule(number: int, chronicle: Chronicle) -> str:
    atoms = [
        f":Kind{kind}(?e{n}) ^ :on(?e{n}, ?asset) ^ :at(?e{n}, ?t{n})"
        for n, kind in enumerate(chronicle.kinds)
    ]
    atoms += [
        f"swrlb:subtract(?d{n}, ?t{n + 1}, ?t{n}) ^ swrlb:greaterThanOrEqual(?d{n}, {low})"
        f" ^ swrlb:lessThanOrEqual(?d{n}, {high})"
        for n, (low, high) in enumerate(chronicle.gaps)
    ]
    return f"c{number}: {' ^ '.join(atoms)} -> :completes(?e2, :chronicle{number})"
